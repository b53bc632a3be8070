// This member's microphone, camera and screen. Nothing is opened until the user turns it on, and
// turning it off releases the device.
import { batch, signal } from '@preact/signals';
import type { Source } from 'pq-conclave/media';
import { messageOf } from '../failures.js';
import { settings } from '../memory.js';

export const DEVICES = ['microphone', 'camera'] as const;
export const SOURCES = [...DEVICES, 'screen'] as const;

export type Device = (typeof DEVICES)[number];

/** The browser is asked for a track, and then gives one or fails. */
type Slot = MediaStreamTrack | Promise<MediaStream> | 'failed' | undefined;

// Modest, because a mesh encodes each picture once for every other caller.
const CAMERA: MediaTrackConstraints = {
  width: 640,
  height: 360,
  frameRate: 24,
  facingMode: 'user',
};
const SCREEN: MediaTrackConstraints = { width: { max: 1920 }, frameRate: { max: 15 } };

async function capture(source: Source): Promise<MediaStream> {
  const { mediaDevices } = navigator;
  if (source === 'screen') return mediaDevices.getDisplayMedia({ video: SCREEN });
  const open = (choice: MediaTrackConstraints): Promise<MediaStream> =>
    mediaDevices.getUserMedia(
      source === 'camera' ? { video: { ...CAMERA, ...choice } } : { audio: choice },
    );
  const chosen = settings.read(source);
  if (chosen === '') return open({});
  return open({ deviceId: { exact: chosen } }).catch((error: unknown) => {
    // The chosen device may have been unplugged since.
    if ((error as Error).name === 'OverconstrainedError') return open({});
    throw error;
  });
}

function describeScreenProblem(error: unknown): string {
  // Browsers report a cancelled picker and a refusal by the system alike.
  return error instanceof Error && error.name === 'NotAllowedError'
    ? 'Your screen was not shared. If you did not cancel, let this browser record the screen in your system settings.'
    : `Your screen could not be shared. ${messageOf(error)}`;
}

export class Devices {
  /** A source that stopped by itself, or a screen that could not be shared. */
  readonly problem = signal<string>();
  /** A device that would not start, until the user has read why. */
  readonly refusal = signal<{ readonly device: Device; readonly error: unknown }>();
  readonly #slots = { microphone: signal<Slot>(), camera: signal<Slot>(), screen: signal<Slot>() };

  /** Someone whose device failed still meant to be in the call. */
  get wantsCall(): boolean {
    const isAsked = DEVICES.some((device) => this.#slots[device].value !== undefined);
    return isAsked || this.track('screen') !== undefined;
  }

  track(source: Source): MediaStreamTrack | undefined {
    const slot = this.#slots[source].value;
    return typeof slot === 'object' && !(slot instanceof Promise) ? slot : undefined;
  }

  /** Also true while the browser is asking for permission. */
  isOn(source: Source): boolean {
    return typeof this.#slots[source].value === 'object';
  }

  turnOn(sources: readonly Source[]): void {
    for (const source of sources) if (!this.isOn(source)) void this.#start(source);
  }

  toggle(source: Source): void {
    if (this.isOn(source)) this.#set(source, undefined);
    else void this.#start(source);
  }

  /** It starts if the last one was on, or was meant to be. */
  choose(device: Device, deviceId: string): void {
    settings.write(device, deviceId);
    if (this.#slots[device].value !== undefined) void this.#start(device);
  }

  stopAll(): void {
    batch(() => {
      for (const source of SOURCES) this.#set(source, undefined);
      this.problem.value = this.refusal.value = undefined;
    });
  }

  async #start(source: Source): Promise<void> {
    // A phone cannot open its second camera while the first is in use.
    this.track(source)?.stop();
    const request = capture(source);
    const isWanted = (): boolean => this.#slots[source].value === request;
    this.#set(source, request);
    this.problem.value = undefined;
    try {
      const [track] = (await request).getTracks();
      if (track && isWanted()) this.#adopt(source, track);
      else track?.stop();
    } catch (error) {
      if (!isWanted()) return;
      this.#set(source, 'failed');
      if (source === 'screen') this.problem.value = describeScreenProblem(error);
      else this.refusal.value = { device: source, error };
    }
  }

  #adopt(source: Source, track: MediaStreamTrack): void {
    if (source === 'screen') track.contentHint = 'detail';
    track.addEventListener('ended', () => {
      this.#set(source, 'failed');
      if (source === 'screen') return;
      this.problem.value = `Your ${source} stopped. Check that it is plugged in, and turn it on again.`;
    });
    this.#set(source, track);
  }

  #set(source: Source, slot: Slot): void {
    this.track(source)?.stop();
    this.#slots[source].value = slot;
  }
}
