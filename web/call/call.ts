// The room's call as state that components can draw. `joinCall` does the calling.
import { batch, effect, type ReadonlySignal, signal, untracked } from '@preact/signals';
import type { ErrorCode, Member, Room, RoomStatus } from 'pq-conclave';
import {
  type Caller,
  type GroupCall,
  type GroupCallState,
  joinCall,
  watchCallers,
} from 'pq-conclave/media';
import type { Log } from '../chat/log.js';
import { reasonOf } from '../failures.js';
import { type Devices, SOURCES } from './devices.js';
import { ownIceServers } from './ice-servers.js';

/** The other warnings are routine around a join, or show on a tile. */
const WARNINGS: Partial<Record<ErrorCode, string>> = {
  'bad-frame': 'Some sound or video was damaged or forged, and was dropped.',
  'wrong-sender': 'Some sound or video came under another person’s name, and was dropped.',
  'unsupported-codec': 'Some sound or video is in a format that cannot be encrypted.',
};

/** With more than this, faces are small enough that the speaker is enlarged unasked. */
const MAX_IN_GRID = 12;

export class Call {
  readonly devices: Devices;
  /** From the moment that this member asks to join. */
  readonly isJoined = signal(false);
  /** None until the call has started. */
  readonly state = signal<GroupCallState>();
  readonly callers = signal<readonly Caller[]>([]);
  /** Everyone in the call, as those outside it see too. */
  readonly present = signal<readonly Member[]>([]);
  readonly speaking = signal<readonly Member[]>([]);
  /** The id of whoever else spoke last. */
  readonly speaker = signal<string>();
  readonly prefersSpeaker = signal<boolean>();
  readonly problem = signal<string>();
  readonly isSoundBlocked = signal(false);
  readonly #room: Room;
  readonly #status: ReadonlySignal<RoomStatus>;
  readonly #log: Log;
  readonly #attempt = signal<AbortController>();

  constructor(
    room: Room,
    devices: Devices,
    status: ReadonlySignal<RoomStatus>,
    log: Log,
    ended: AbortSignal,
  ) {
    this.#room = room;
    this.devices = devices;
    this.#status = status;
    this.#log = log;
    const stops = [
      watchCallers(room, (members) => (this.present.value = members)),
      effect(() => {
        if (devices.wantsCall) this.join();
      }),
      effect(() => {
        const isDue = this.isJoined.value && !this.#attempt.value;
        if (isDue && status.value !== 'reconnecting') untracked(() => this.#start());
      }),
    ];
    ended.addEventListener('abort', () => {
      for (const stop of stops) stop();
      this.#stop();
    });
  }

  get showsSpeaker(): boolean {
    const others = this.callers.value.length;
    return others > 0 && (this.prefersSpeaker.value ?? others >= MAX_IN_GRID);
  }

  join(): void {
    this.problem.value = undefined;
    this.isJoined.value = true;
  }

  hangUp(): void {
    batch(() => {
      this.devices.stopAll();
      this.isJoined.value = false;
      this.#stop();
    });
  }

  /** Starts over with the same devices, as after a change of ICE servers. */
  restart(): void {
    this.#stop();
  }

  #start(): void {
    const attempt = new AbortController();
    this.#attempt.value = attempt;
    this.#run(attempt.signal).catch((error: unknown) => this.#fail(attempt.signal, error));
  }

  #stop(): void {
    batch(() => {
      this.#attempt.value?.abort();
      this.#attempt.value = this.state.value = undefined;
      this.callers.value = this.speaking.value = [];
      this.isSoundBlocked.value = false;
    });
  }

  #fail(attempt: AbortSignal, error: unknown): void {
    if (attempt.aborted) return;
    // With the relay down, the call starts again when it is back.
    if (this.#status.value === 'reconnecting') {
      this.#stop();
      return;
    }
    this.hangUp();
    this.problem.value = `The call stopped, and chat still works. ${reasonOf(error)}`;
  }

  async #run(attempt: AbortSignal): Promise<void> {
    const call = await joinCall(this.#room, {
      iceServers: ownIceServers(),
      workerUrl: new URL('call/worker.js', document.baseURI),
      signal: attempt,
    });
    if (attempt.aborted) {
      call.hangUp();
      return;
    }
    const stops = [...this.#follow(call, attempt), ...this.#publish(call, attempt)];
    attempt.addEventListener('abort', () => {
      for (const stop of stops) stop();
      call.hangUp();
    });
  }

  #follow(call: GroupCall, attempt: AbortSignal): (() => void)[] {
    const copy = (): void => {
      this.state.value = call.state;
      this.callers.value = call.callers;
    };
    copy();
    const warned = new Set<ErrorCode>();
    return [
      call.on('change', copy),
      call.on('speaking', (members) => {
        this.speaking.value = members;
        const other = members.find(({ id }) => id !== this.#room.self.id);
        if (other) this.speaker.value = other.id;
      }),
      call.on('track', ({ member, source }) => {
        if (source === 'screen') this.#log.notice('is sharing a screen.', member);
      }),
      call.on('warning', ({ code }) => {
        if (WARNINGS[code] && !warned.has(code)) this.#log.warn(WARNINGS[code]);
        warned.add(code);
      }),
      call.on('close', (error) => {
        if (error) this.#fail(attempt, error);
      }),
    ];
  }

  #publish(call: GroupCall, attempt: AbortSignal): (() => void)[] {
    return SOURCES.map((source) =>
      effect(() => {
        const track = this.devices.track(source);
        const change = untracked(() =>
          track ? call.publish(source, track) : call.unpublish(source),
        );
        change.catch((error: unknown) => {
          if (attempt.aborted || !track || track !== this.devices.track(source)) return;
          this.devices.toggle(source);
          this.problem.value = `Your ${source} could not be sent. ${reasonOf(error)}`;
        });
      }),
    );
  }
}
