import { decode, encode } from '../../base/codec.js';
import { ConclaveError } from '../../base/errors.js';
import {
  type FromRelay,
  laneOf,
  type MemberFrame,
  memberFrames,
  type RelayFrame,
  relayFrames,
} from '../../wire/frames.js';
import { UNTOLD_BYTES, UNTOLD_FRAMES } from '../../wire/limits.js';
import { SendWindow } from '../../wire/send-window.js';
import { type Loss, lossFromError, violation } from './close-reasons.js';
import type { Context } from './effects.js';
import type { OldWire } from './old-wire.js';

const TOKEN_MS = 120_000;
const CONNECT_MS = 30_000;
const STALLED_MS = 3000;
/** A relay that is quiet for this long is pinged, and has `PATIENCE_MS` to answer. */
const QUIET_MS = 30_000;
const QUIET_WHILE_OWING_MS = 5000;
const PATIENCE_MS = 15_000;
/** How long the relay may owe this member a round or an acknowledgement, though it answers pings. */
const MAX_OWED_MS = 120_000;

type Phase = 'idle' | 'token' | 'connecting' | 'joining' | 'open';

/** The way to the relay: one connection after another, and the count of the frames read on them. */
export class Connection {
  readonly window = new SendWindow();
  readonly read = { control: 0, data: 0 };
  /** Set while the relay speaks only version 1. */
  oldWire: OldWire | undefined;
  maxFrameBytes = Infinity;
  awayMs = 0;
  readonly #context: Context;
  #phase: Phase = 'idle';
  /** When the phase began, or the last frame came. While idle, when to connect. */
  #since = Infinity;
  #pingedAt: number | undefined;
  #controlEnd = 0;
  #untoldFrames = 0;
  #untoldBytes = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  get isOpen(): boolean {
    return this.#phase === 'open';
  }

  get isJoining(): boolean {
    return this.#phase === 'joining';
  }

  /** Whether a connection has been opening for so long that, after a sleep, a fresh one is quicker. */
  get isStalled(): boolean {
    const isOpening = this.#phase === 'connecting' || this.isJoining;
    return isOpening && this.#context.now - this.#since > STALLED_MS;
  }

  /** Until when the relay's last frame vouches for the roster. */
  get recentUntil(): number {
    return this.oldWire ? Infinity : this.#since + QUIET_MS;
  }

  /** Whether this member has read all that it missed, and has heard from the relay lately. */
  isCurrentAt(now: number): boolean {
    return this.isOpen && this.read.control >= this.#controlEnd && now < this.recentUntil;
  }

  connectAt(time: number): void {
    if (this.#phase === 'idle') this.#since = time;
  }

  noteToken(): void {
    this.#enter('connecting');
    this.#context.emit({ type: 'connect' });
  }

  join(frame: MemberFrame): void {
    this.#enter('joining');
    this.#transmit(frame);
  }

  /** Call before the welcome's other effects. `isResumed` says whether the counts go on. */
  welcome(frame: FromRelay<'welcome'>, isResumed: boolean): void {
    if (!this.isJoining) throw violation('it sent a second welcome');
    this.window.noteRoundTrip(this.#context.now - this.#since);
    this.#enter('open');
    if (!isResumed) this.read.control = this.read.data = 0;
    this.maxFrameBytes = frame.maxFrameBytes;
    this.awayMs = frame.awayMs;
    this.#controlEnd = frame.controlEnd;
  }

  close(): void {
    if (this.#phase !== 'idle') this.#context.emit({ type: 'disconnect' });
    this.#phase = 'idle';
    this.#since = Infinity;
  }

  /** Drops the frame unless the connection is open. Each part says again what still matters. */
  send(frame: MemberFrame): void {
    if (this.isOpen) this.#transmit(frame);
  }

  receive(bytes: Uint8Array): RelayFrame {
    const frame = this.oldWire ? this.oldWire.read(bytes) : decode(relayFrames, bytes);
    if (!this.isOpen) return frame;
    this.#enter('open');
    const lane = !this.oldWire && laneOf(frame);
    if (lane) {
      this.read[lane]++;
      this.#untoldFrames++;
      this.#untoldBytes += bytes.length;
    }
    if (
      frame.type === 'ping' ||
      this.#untoldFrames >= UNTOLD_FRAMES ||
      this.#untoldBytes >= UNTOLD_BYTES
    ) {
      this.#untoldFrames = this.#untoldBytes = 0;
      this.send({ type: frame.type === 'ping' ? 'pong' : 'received', read: this.read });
    }
    return frame;
  }

  /** Connects and pings when it is time. Returns a loss if the relay has kept this member waiting. */
  watch(owedSince: number): Loss | undefined {
    const context = this.#context;
    const since = this.#since;
    if (this.#phase === 'idle') {
      if (!context.isDue(since)) return undefined;
      this.#enter('token');
      context.emit({ type: 'fetchToken' });
    }
    if (this.#phase === 'token') {
      if (!context.isDue(this.#since + TOKEN_MS)) return undefined;
      return lossFromError(new ConclaveError('unauthorized', 'The token function hangs'));
    }
    // Patience counts from the ping, so a throttled tab gives the relay longer, never shorter.
    const quietMs = owedSince < Infinity && !this.oldWire ? QUIET_WHILE_OWING_MS : QUIET_MS;
    if (this.isOpen && this.#pingedAt === undefined && context.isDue(since + quietMs)) {
      this.#pingedAt = context.now;
      this.send({ type: 'ping' });
    }
    const limit = this.isOpen ? (this.#pingedAt ?? Infinity) + PATIENCE_MS : since + CONNECT_MS;
    if (!context.isDue(limit) && !(this.isOpen && context.isDue(owedSince + MAX_OWED_MS)))
      return undefined;
    return lossFromError(new ConclaveError('connection-failed', 'The relay does not answer'));
  }

  #enter(phase: Phase): void {
    this.#phase = phase;
    this.#since = this.#context.now;
    this.#pingedAt = undefined;
  }

  #transmit(frame: MemberFrame): void {
    const bytes = this.oldWire ? this.oldWire.write(frame) : encode(memberFrames, frame);
    if (bytes) this.#context.emit({ type: 'transmit', bytes });
  }
}
