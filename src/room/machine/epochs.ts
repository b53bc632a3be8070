import { type Bytes, toHex } from '../../base/bytes.js';
import { keepNewest } from '../../base/collections.js';
import type { Card } from '../../identity/cards.js';
import { epochExpired, type KeySchedule } from '../../messaging/key-schedule.js';
import type { Epoch, HandshakeRound } from '../types.js';
import type { Context } from './effects.js';
import { type Peer, unmatched } from './roster.js';

/** How long an epoch's keys outlive it, for messages that are still on their way. */
const GRACE_MS = 10_000;
/** How much longer they are kept while the relay says that a backlog needs them. */
const BACKLOG_MS = 300_000;
const MAX_EPOCHS_KEPT = 1024;

export interface Attempt {
  readonly serial: number;
  readonly peers: readonly Peer[];
  /** Its first member is the keeper, unless it is `peers` itself. */
  readonly ring: readonly Peer[];
  readonly self: Peer;
  /** When this member heard of it, as a time and as a step. */
  readonly begunAt: number;
  readonly begunIn: number;
}

/** What is known of when an epoch's key was made. */
export interface Birth {
  /** Every member was alive after this time. The epoch's age counts from it. */
  readonly aliveAfter: number;
  /** The key was made after this step. */
  readonly freshAfter: number;
  readonly rounds: readonly HandshakeRound[];
}

/** The first epoch that this member shared with a seat, and its latest sign of life. */
interface Acquaintance {
  readonly number: number;
  readonly serial: number;
  aliveAfter: number;
}

export class LiveEpoch {
  readonly attempt: Attempt;
  readonly schedule: KeySchedule;
  readonly view: Epoch;
  readonly birth: Birth;
  readonly bornAt: number;
  readonly expiresAt: number;
  /** A member that speaks only wire version 1, if the roster has one. */
  readonly oldMember: Card | undefined;
  /** The app is shown an epoch only if this member admits all of its roster. */
  state: 'undecided' | 'shown' | 'hidden' = 'undecided';
  /** Until when the app may export from it. */
  graceEndsAt: number;
  #peers: Map<number | Card, Peer> | undefined;

  constructor(
    context: Context,
    attempt: Attempt,
    schedule: KeySchedule,
    birth: Birth,
    parts: { number: number; now(): number },
  ) {
    const membersOf = (peers: readonly Peer[]): Epoch['members'] =>
      Object.freeze(peers.map(({ card }) => card.member));
    const members = membersOf(attempt.peers);
    this.attempt = attempt;
    this.schedule = schedule;
    this.birth = birth;
    this.bornAt = context.now;
    this.expiresAt = birth.aliveAfter + context.credentials.maxAgeMs;
    this.graceEndsAt = Math.max(this.expiresAt, context.now) + GRACE_MS;
    this.oldMember = attempt.peers.find(({ card }) => !card.details)?.card;
    this.view = Object.freeze({
      id: toHex(schedule.id),
      number: parts.number,
      safetyCode: schedule.safetyCode,
      longSafetyCode: schedule.longSafetyCode,
      members,
      ring: attempt.ring === attempt.peers ? members : membersOf(attempt.ring),
      rounds: birth.rounds,
      exportKey: (label: string, length: number): Bytes => {
        if (parts.now() >= this.graceEndsAt) throw epochExpired();
        return schedule.exportKey(label, length);
      },
    });
  }

  /** Finds a member of the roster by its seat or its card. */
  peerOf(key: number | Card): Peer | undefined {
    if (!this.#peers) {
      this.#peers = new Map();
      for (const peer of this.attempt.peers) this.#peers.set(peer.seat, peer).set(peer.card, peer);
    }
    return this.#peers.get(key);
  }
}

/** The epochs whose keys this member holds. */
export class Epochs {
  /** The latest of this stay. */
  latest: LiveEpoch | undefined;
  readonly #context: Context;
  /** The app exports between transitions, and timers can be late, so exporting reads the time itself. */
  readonly #now: () => number;
  readonly #acquaintances = new WeakMap<Peer, Acquaintance>();
  readonly #seenIds = new Set<string>();
  #live: LiveEpoch[] = [];
  /** How many of the live epochs are of earlier stays, and can no longer be read under. */
  #ended = 0;
  /** The relay has no more messages for epochs up to this serial. */
  #passed = 0;
  #count = 0;
  /** The last shown epoch's members, who are all known to have been alive after this time. */
  #vouched: { peers: readonly Peer[]; aliveAfter: number } = { peers: [], aliveAfter: -Infinity };

  constructor(context: Context, now: () => number) {
    this.#context = context;
    this.#now = now;
  }

  begin(attempt: Attempt, schedule: KeySchedule, birth: Birth): LiveEpoch {
    const number = ++this.#count;
    const epoch = new LiveEpoch(this.#context, attempt, schedule, birth, {
      number,
      now: this.#now,
    });
    for (const peer of unmatched(this.latest?.attempt.peers ?? [], attempt.peers)) {
      if (!this.#acquaintances.has(peer))
        this.#acquaintances.set(peer, { number, serial: attempt.serial, aliveAfter: -Infinity });
    }
    keepNewest(this.#seenIds.add(epoch.view.id), MAX_EPOCHS_KEPT);
    this.#endLatest();
    this.#live.push((this.latest = epoch));
    return epoch;
  }

  /** Only an epoch whose every member is admitted vouches for anyone's being alive. */
  show(epoch: LiveEpoch): void {
    epoch.state = 'shown';
    const { aliveAfter } = epoch.birth;
    const { peers } = epoch.attempt;
    const last = this.#vouched;
    const isOlder = aliveAfter <= last.aliveAfter;
    this.#vouched = { peers, aliveAfter };
    for (const peer of isOlder ? unmatched(last.peers, peers) : peers) {
      const known = this.#acquaintances.get(peer);
      if (known && known.aliveAfter < aliveAfter) known.aliveAfter = aliveAfter;
    }
  }

  /** Serials refuse a replay within a stay, and this does across stays. */
  hasSeen(epochId: Uint8Array): boolean {
    return this.#seenIds.has(toHex(epochId));
  }

  firstSharedWith(peer: Peer): Pick<Acquaintance, 'number' | 'serial'> | undefined {
    return this.#acquaintances.get(peer);
  }

  aliveAfter(peer: Peer): number {
    return this.#acquaintances.get(peer)?.aliveAfter ?? -Infinity;
  }

  find(serial: number): LiveEpoch | undefined {
    if (this.latest?.attempt.serial === serial && this.#live.length > 0) return this.latest;
    return this.#live.findLast(({ attempt }, i) => i >= this.#ended && attempt.serial === serial);
  }

  /** Whether a message from this seat could still be opened. */
  holds(card: Card): boolean {
    return (
      this.#live.findLast(({ attempt }) => attempt.peers.some((peer) => peer.card === card)) !==
      undefined
    );
  }

  notePassed(serial: number): void {
    this.#passed = Math.max(this.#passed, serial);
  }

  /** `keepsNoBacklog` is for a relay that never says which epochs have passed. */
  endStay(keepsNoBacklog = false): void {
    this.#endLatest();
    this.latest = undefined;
    this.#ended = this.#live.length;
    this.#passed = keepsNoBacklog ? Infinity : 0;
  }

  /** Wipes the keys whose time is up. */
  sweep(): void {
    for (let oldest = this.#live[0]; oldest; oldest = this.#live[0]) {
      const mayBeNeeded = this.#ended === 0 && oldest.attempt.serial > this.#passed;
      const wipeAt = oldest.graceEndsAt + (mayBeNeeded ? BACKLOG_MS : 0);
      if (this.#live.length <= MAX_EPOCHS_KEPT && !this.#context.isDue(wipeAt)) return;
      this.#live.shift()?.schedule.wipe();
      this.#ended = Math.max(0, this.#ended - 1);
    }
  }

  wipe(): void {
    for (const { schedule } of this.#live.splice(0)) schedule.wipe();
  }

  #endLatest(): void {
    const { latest } = this;
    if (latest) latest.graceEndsAt = Math.min(latest.graceEndsAt, this.#context.now + GRACE_MS);
  }
}
