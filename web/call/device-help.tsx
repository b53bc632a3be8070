// The dialog that says why a microphone or camera did not start, and what to do about it.
import type { VNode } from 'preact';
import { messageOf } from '../failures.js';
import { Dialog } from '../ui/dialog.js';
import type { Device, Devices } from './devices.js';

interface Help {
  readonly title: string;
  readonly steps: readonly string[];
}

function helpFor(device: Device, error: unknown): Help {
  switch (error instanceof Error ? error.name : '') {
    case 'NotAllowedError':
    case 'SecurityError':
      return {
        title: `The ${device} is blocked`,
        steps: [
          'Open the site settings, beside the address bar.',
          `Allow the ${device} for this site.`,
          `If it is allowed there, let this browser use the ${device} in your system settings.`,
        ],
      };
    case 'NotFoundError':
    case 'OverconstrainedError':
      return {
        title: `No ${device} was found`,
        steps: [`Plug a ${device} in.`, 'If one is built in, check that it is not switched off.'],
      };
    case 'NotReadableError':
    case 'AbortError':
      return {
        title: `The ${device} is in use, or not responding`,
        steps: [
          'Close other apps and tabs that use it.',
          'Or choose another in the call settings.',
        ],
      };
    default:
      return {
        title: `The ${device} did not start`,
        steps: [`Check that it works in another app. The browser said: ${messageOf(error)}`],
      };
  }
}

/** Covers the lobby or the room, which goes on behind it. */
export function DeviceHelp({ devices }: { devices: Devices }): VNode | null {
  if (!devices.refusal.value) return null;
  const { device, error } = devices.refusal.value;
  const { title, steps } = helpFor(device, error);
  const close = (): void => (devices.refusal.value = undefined);
  const retry = (): void => {
    close();
    devices.turnOn([device]);
  };
  return (
    <Dialog title={title} close={close} submit={retry}>
      <ol>
        {steps.map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      <p class="hint">You can still chat, and see and hear the others.</p>
      <div class="row">
        <button type="button" onClick={close}>
          Go on without it
        </button>
        <button class="primary" autofocus>
          Try again
        </button>
      </div>
    </Dialog>
  );
}
