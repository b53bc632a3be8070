import { type Bytes, equalBytes, toHex } from '../base/bytes.js';
import { Alarm, type Clock } from '../base/clock.js';
import { KeySchedule } from '../messaging/key-schedule.js';
import type { Attempt } from './handshake.js';
import type { Peer } from './roster.js';
import type { Epoch, HandshakeRound } from './types.js';

/** How long an epoch's keys outlive it, for messages that are still on their way. */
const GRACE_MS = 10_000;
const MAX_EPOCHS_KEPT = 16;

export class LiveEpoch {
  readonly attempt: Attempt;
  readonly schedule: KeySchedule;
  readonly view: Epoch;
  wipeAt: number;
  /** An epoch that began with an excluded seat carries notices, and the app never sees it. */
  isHidden = false;
  #peersBySeat: Map<number, Peer> | undefined;

  constructor(attempt: Attempt, schedule: KeySchedule, view: Epoch, wipeAt: number) {
    this.attempt = attempt;
    this.schedule = schedule;
    this.view = view;
    this.wipeAt = wipeAt;
  }

  peerAt(seat: number): Peer | undefined {
    this.#peersBySeat ??= new Map(this.attempt.peers.map((peer) => [peer.seat, peer]));
    return this.#peersBySeat.get(seat);
  }
}

/** The epochs whose keys this member holds. Every use checks the clock, as timers can be late. */
export class Epochs {
  readonly #clock: Clock;
  readonly #maxAgeMs: number;
  readonly #alarm: Alarm;
  #live: LiveEpoch[] = [];
  #count = 0;

  constructor(clock: Clock, maxAgeMs: number) {
    this.#clock = clock;
    this.#maxAgeMs = maxAgeMs;
    this.#alarm = new Alarm(clock);
  }

  /** Age counts from the start of the handshake, whose last round a relay could hold back. */
  msUntilExpiry(epoch: LiveEpoch): number {
    return epoch.attempt.startedAt + this.#maxAgeMs - this.#clock.now();
  }

  msUntilRefresh(epoch: LiveEpoch): number {
    return this.msUntilExpiry(epoch) - this.#maxAgeMs / 2;
  }

  /** Takes ownership of `secret`, and ends the epochs before. */
  begin(attempt: Attempt, rounds: readonly HandshakeRound[], secret: Bytes): LiveEpoch {
    const schedule = new KeySchedule(secret);
    const view: Epoch = Object.freeze({
      id: toHex(schedule.id),
      number: ++this.#count,
      safetyCode: schedule.safetyCode,
      members: Object.freeze(attempt.peers.map(({ card }) => card.member)),
      rounds,
      exportKey: (label: string, length: number): Bytes => {
        this.#sweep();
        return schedule.exportKey(label, length);
      },
    });
    const wipeAt = attempt.startedAt + this.#maxAgeMs + GRACE_MS;
    const epoch = new LiveEpoch(attempt, schedule, view, wipeAt);
    this.#wipeWithin(GRACE_MS);
    if (this.#live.length === MAX_EPOCHS_KEPT) this.#live.shift()?.schedule.wipe();
    this.#live.push(epoch);
    this.#sweepOnTime();
    return epoch;
  }

  find(attemptId: Uint8Array): LiveEpoch | undefined {
    this.#sweep();
    return this.#live.findLast(({ attempt }) => equalBytes(attempt.id, attemptId));
  }

  endAll(): void {
    this.#wipeWithin(GRACE_MS);
    this.#sweepOnTime();
  }

  wipeAll(): void {
    this.#wipeWithin(0);
    this.#sweepOnTime();
  }

  #wipeWithin(delayMs: number): void {
    const deadline = this.#clock.now() + delayMs;
    for (const epoch of this.#live) epoch.wipeAt = Math.min(epoch.wipeAt, deadline);
  }

  #sweep(): void {
    const now = this.#clock.now();
    while (this.#live[0] && this.#live[0].wipeAt <= now) this.#live.shift()?.schedule.wipe();
  }

  #sweepOnTime(): void {
    this.#sweep();
    const [oldest] = this.#live;
    if (!oldest) this.#alarm.clear();
    else this.#alarm.set(oldest.wipeAt - this.#clock.now(), this.#sweepOnTime.bind(this));
  }
}
