// How long a group call keeps each epoch's keys, and which it may send under. An epoch outlives its
// time as the room's key by the ride-out, unless one of its members is known to have gone.
import { Alarm, type Clock } from '../../base/clock.js';
import type { Member } from '../../base/errors.js';
import type { KeyFollower } from '../../room/key-followers.js';
import type { EpochKeys } from '../../room/machine/effects.js';
import type { Epoch } from '../../room/types.js';
import { MAX_EPOCHS_HELD, RECEIVE_GRACE_MS, SEND_GRACE_MS } from '../held-epochs.js';

export interface KeptEpoch<Keys> {
  readonly id: string;
  readonly keys: Keys;
  readonly heldSince: number;
  /** Unknown while it is only a candidate. */
  epoch: Epoch | undefined;
  /** Whether the relay has said that the present callers hold it, or has had its time to. */
  isWidelyHeld: boolean;
  /** Whether one of its members has gone. */
  isSpoiled: boolean;
  sendUntil: number;
  wipeAt: number;
}

export interface KeyListener {
  /** What is held, what may be sent under, or for how long, may have changed. */
  changed(): void;
  /** A member has gone for good. */
  lost(memberId: string): void;
  close: KeyFollower['close'];
}

export interface KeyStore<Keys> {
  /** Be ready to receive under an epoch. Its `exportKey` works only during this call. */
  hold(epoch: EpochKeys): Keys;
  /** Resolves once all that was asked so far has taken effect. */
  settled(): Promise<void>;
  wipe(keys: Keys): void;
}

export class CallKeys<Keys> implements KeyFollower {
  readonly #clock: Clock;
  readonly #rideOutMs: number;
  readonly #store: KeyStore<Keys>;
  readonly #listener: KeyListener;
  readonly #alarm: Alarm;
  /** Oldest first. */
  #kept: KeptEpoch<Keys>[] = [];
  #allowed: KeptEpoch<Keys> | undefined;
  #leaseEndsAt = -Infinity;

  constructor(clock: Clock, rideOutMs: number, store: KeyStore<Keys>, listener: KeyListener) {
    this.#clock = clock;
    // The grace covers the time that it takes to reconnect after the longest cut.
    this.#rideOutMs = rideOutMs + SEND_GRACE_MS;
    this.#store = store;
    this.#listener = listener;
    this.#alarm = new Alarm(clock);
  }

  /** The agreed epochs that can be received under. */
  get held(): readonly KeptEpoch<Keys>[] {
    return this.#kept.filter(({ epoch }) => epoch);
  }

  /** Newest first. */
  get sendable(): KeptEpoch<Keys>[] {
    return this.#kept.filter((kept) => this.validForMs(kept) > 0).reverse();
  }

  validForMs({ sendUntil }: KeptEpoch<Keys>): number {
    return Math.min(sendUntil, this.#leaseEndsAt) - this.#clock.now();
  }

  prepare(candidate: EpochKeys): Promise<void> {
    this.#dropCandidateUnless(candidate.id);
    this.#keep(candidate);
    this.#enforce();
    return this.#store.settled();
  }

  abandon(): void {
    this.#dropCandidateUnless(undefined);
    this.#enforce();
  }

  begin(epoch: Epoch): void {
    this.#dropCandidateUnless(epoch.id);
    const kept = this.#keep(epoch);
    kept.epoch = epoch;
    // The others may send under it for as long, though it never becomes this member's.
    kept.wipeAt = Math.max(kept.wipeAt, this.#clock.now() + this.#rideOutMs + RECEIVE_GRACE_MS);
    this.#enforce();
  }

  allow(epoch: Epoch | undefined, validForMs: number): void {
    // A later lease must not revive it: its holders may have left while this member heard nothing.
    const leaseLeftMs = this.#leaseEndsAt - this.#clock.now();
    if (this.#allowed) this.#limit(this.#allowed, Math.min(this.#rideOutMs, leaseLeftMs));
    const allowed = (this.#allowed = this.#kept.find(({ id }) => id === epoch?.id));
    if (allowed) {
      allowed.sendUntil = this.#clock.now() + validForMs + SEND_GRACE_MS;
      allowed.wipeAt = allowed.sendUntil + RECEIVE_GRACE_MS;
    }
    this.#enforce();
  }

  send(epoch: Epoch): void {
    for (const kept of this.#kept) kept.isWidelyHeld ||= kept.id === epoch.id;
    this.#enforce();
  }

  lease(validForMs: number): void {
    this.#leaseEndsAt = this.#clock.now() + validForMs + this.#rideOutMs;
    this.#enforce();
  }

  lose(memberId: string, isRemoval: boolean): void {
    for (const kept of this.#knownTo(memberId)) {
      kept.isSpoiled = true;
      this.#limit(kept, isRemoval ? 0 : SEND_GRACE_MS);
    }
    this.#enforce();
    this.#listener.lost(memberId);
  }

  pause(): void {
    // `allow` and `lose` say why, and so for how long sending may go on.
  }

  close(reason: Parameters<KeyFollower['close']>[0]): void {
    this.wipeAll();
    this.#listener.close(reason);
  }

  wipeAll(): void {
    for (const kept of this.#kept) kept.wipeAt = -Infinity;
    this.#enforce();
  }

  #keep(epoch: EpochKeys): KeptEpoch<Keys> {
    const known = this.#kept.find(({ id }) => id === epoch.id);
    if (known) return known;
    const kept = {
      id: epoch.id,
      keys: this.#store.hold(epoch),
      heldSince: this.#clock.now(),
      epoch: undefined,
      isSpoiled: false,
      isWidelyHeld: false,
      sendUntil: -Infinity,
      wipeAt: this.#clock.now() + RECEIVE_GRACE_MS,
    };
    this.#kept.push(kept);
    for (const oldest of this.#kept.slice(0, -MAX_EPOCHS_HELD)) oldest.wipeAt = -Infinity;
    return kept;
  }

  /** With those of its identity's earlier seats, which may have only vanished with a relay. */
  #knownTo(memberId: string): KeptEpoch<Keys>[] {
    const isIt = ({ id }: Member): boolean => id === memberId;
    const last = this.#kept.findLastIndex(({ epoch }) => epoch?.members.some(isIt));
    const seated = this.#kept[last]?.epoch?.members ?? [];
    const fingerprint = seated.find(isIt)?.fingerprint;
    const wasIt = (member: Member): boolean =>
      member.fingerprint === fingerprint && !seated.some(({ id }) => id === member.id);
    return this.#kept
      .slice(0, last + 1)
      .filter(({ epoch }) => epoch?.members.some((member) => isIt(member) || wasIt(member)));
  }

  #dropCandidateUnless(id: string | undefined): void {
    for (const kept of this.#kept) if (!kept.epoch && kept.id !== id) kept.wipeAt = -Infinity;
  }

  #limit(kept: KeptEpoch<Keys>, sendForMs: number): void {
    const end = this.#clock.now() + sendForMs;
    kept.sendUntil = Math.min(kept.sendUntil, end);
    kept.wipeAt = Math.min(kept.wipeAt, end + RECEIVE_GRACE_MS);
  }

  #enforce(): void {
    const now = this.#clock.now();
    const expired = this.#kept.filter(({ wipeAt }) => wipeAt <= now);
    this.#kept = this.#kept.filter(({ wipeAt }) => wipeAt > now);
    const next = Math.min(
      ...this.#kept
        .flatMap(({ sendUntil, wipeAt }) => [Math.min(sendUntil, this.#leaseEndsAt), wipeAt])
        .filter((time) => time > now),
    );
    if (next === Infinity) this.#alarm.clear();
    else this.#alarm.set(Math.min(next - now, 2 ** 31 - 1), () => this.#enforce());
    // Sending moves off a key before that key goes.
    this.#listener.changed();
    for (const { keys } of expired) this.#store.wipe(keys);
  }
}
