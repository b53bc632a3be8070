// The dialog for devices and ICE servers. Nothing applies until it is saved.
import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { messageOf } from '../failures.js';
import { Dialog } from '../ui/dialog.js';
import type { Call } from './call.js';
import { DeviceChoice } from './device-controls.js';
import { type Device, DEVICES } from './devices.js';
import { ownIceText, setOwnIceText } from './ice-servers.js';

export function CallSettings({ call, close }: { call: Call; close: () => void }): VNode {
  const { devices } = call;
  const drafts = useSignal<Partial<Record<Device, string>>>({});
  const problem = useSignal<string>();
  const iceField = useRef<HTMLTextAreaElement>(null);

  const save = (): void => {
    const before = ownIceText();
    try {
      setOwnIceText(iceField.current?.value ?? before);
    } catch (error) {
      problem.value = messageOf(error);
      iceField.current?.focus();
      return;
    }
    if (ownIceText() !== before) call.restart();
    for (const device of DEVICES) {
      const chosen = drafts.value[device];
      if (chosen !== undefined) devices.choose(device, chosen);
    }
    close();
  };

  return (
    <Dialog title="Call settings" close={close} submit={save}>
      {DEVICES.map((device) => (
        <DeviceChoice
          key={device}
          devices={devices}
          device={device}
          draft={drafts.value[device]}
          choose={(id) => (drafts.value = { ...drafts.value, [device]: id })}
        />
      ))}
      <p class="hint">Devices are listed once you have let this page use them.</p>
      <label>
        ICE servers
        <textarea
          ref={iceField}
          defaultValue={ownIceText()}
          rows={2}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          placeholder={'stun:stun.example:3478\nturn:host name password'}
          aria-invalid={problem.value !== undefined}
          aria-describedby="ice-hint ice-error"
        />
      </label>
      <p id="ice-error" class="error" role="alert">
        {problem.value}
      </p>
      <p id="ice-hint" class="hint">
        Unless the relay has a media server, a call runs directly between browsers, which see each
        other’s IP addresses. Between networks that needs a STUN or TURN server. Write one on each
        line, or none to use the relay’s.
      </p>
      <div class="row">
        <button type="button" onClick={close}>
          Close
        </button>
        <button class="primary" autofocus>
          Save
        </button>
      </div>
    </Dialog>
  );
}
