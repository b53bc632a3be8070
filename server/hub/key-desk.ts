// Seat keys: the relay asks each seat for a fresh one in turn, and offers them to those who need them.
import { concat, copyOf, equalBytes } from '../../src/base/bytes.js';
import { entryOf } from '../../src/base/collections.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import type { FromMember, Purpose } from '../../src/wire/frames.js';
import { LEAST_ROOM_AGE_MS, NONCE_BYTES } from '../../src/wire/limits.js';
import type { Occupant, SeatKey } from './occupant.js';
import type { Table } from './table.js';
import { type HubEnvironment, Violation } from './types.js';

/** How many times within the room's maximum epoch age each seat key is replaced. */
const RENEWALS_PER_AGE = 8;
/** Offers that an officer may have unanswered while no attempt needs them. */
const LEAST_OFFERS_AHEAD = 16;
/** About what a signing key and a seat key of the default suite take. */
const OFFER_BYTES = 7000;
/** With the relay's own nonce, theirs fill a challenge's 255 bytes. */
export const MAX_WITNESSES = 14;
/** How many seats are challenged early at one time, so that the officers keep up. */
const EARLY_CHALLENGES = 64;
/** A seat that holds the room's age back is still waited for this long. */
const BRIEF_ABSENCE_MS = 15_000;
const MAX_RECORD_BYTES = 32 * 1024;

interface Challenge extends Pick<SeatKey, 'challenge' | 'challengedAt' | 'provenTo'> {
  /** False once the connection that it was sent on has ended, when its answer measures nothing. */
  isTimed: boolean;
  answersLeft: number;
}

/** The shortest maximum epoch age among these seats. */
export function roomAgeOf(seats: readonly Occupant[]): number {
  return Math.max(
    LEAST_ROOM_AGE_MS,
    seats.reduce((least, { join }) => Math.min(least, join.maxAgeMs), Infinity),
  );
}

function checkSize({ length }: Uint8Array): void {
  if (length <= MAX_RECORD_BYTES) return;
  throw new Violation(
    CLOSE.frameTooLarge,
    `a seat key or an opening may take ${MAX_RECORD_BYTES} bytes`,
  );
}

export class KeyDesk {
  readonly #environment: HubEnvironment;
  readonly #challenges = new WeakMap<Occupant, Challenge>();
  readonly #unanswered = new WeakMap<Occupant, Set<Occupant>>();

  constructor(environment: HubEnvironment) {
    this.#environment = environment;
  }

  /**
   * Challenges the seats that are due, since one old sign of life shortens the life of every epoch.
   * Returns those that can be waited for no longer.
   */
  renew({ seats, officers, witnesses, age }: Table): Occupant[] {
    const now = this.#environment.clock.now();
    const roomAgeMs = roomAgeOf(seats);
    const eighthMs = roomAgeMs / 8;
    // For a seat that has not signed its nonce, a keeper inherits the last one's oldest sign of life.
    const [keeper] = officers.sitting;
    const unproven =
      keeper && age.ms > 3 * eighthMs
        ? seats.filter((it) => !it.seatKey?.provenTo.has(keeper))
        : [];
    const unasked = unproven.filter((it) => this.#challengedAt(it) === undefined);
    for (const it of unasked.slice(0, EARLY_CHALLENGES)) this.challenge(it, witnesses);
    for (const it of seats) if (this.isDue(it, roomAgeMs)) this.challenge(it, witnesses);
    const isLongAway = (it: Occupant): boolean => now - (it.awaySince ?? now) > BRIEF_ABSENCE_MS;
    return [
      ...seats.filter((it) => now - (this.#challengedAt(it) ?? now) > 3 * eighthMs),
      ...(age.ms > 5 * eighthMs ? unproven.filter(isLongAway) : []),
    ];
  }

  /** When the challenge that this seat has yet to answer was sent, if there is one. */
  #challengedAt(occupant: Occupant): number | undefined {
    const latest = this.#challenges.get(occupant);
    return latest?.challenge === occupant.seatKey?.challenge ? undefined : latest?.challengedAt;
  }

  /** The relay's own nonce keeps one member from passing off another's key as fresh. */
  challenge(occupant: Occupant, witnesses: readonly Occupant[]): void {
    if (occupant.isOld || this.#challengedAt(occupant) !== undefined) return;
    const { clock, randomBytes } = this.#environment;
    const challenge = concat(randomBytes(NONCE_BYTES), ...witnesses.map(({ nonce }) => nonce));
    const provenTo = new WeakSet(witnesses);
    const isTimed = occupant.isResponsive && occupant.mailbox.isClear;
    this.#challenges.set(occupant, {
      challenge,
      challengedAt: clock.now(),
      provenTo,
      isTimed,
      answersLeft: 1,
    });
    occupant.send({ type: 'challenge', challenge });
  }

  isDue({ seatKey }: Occupant, roomAgeMs: number): boolean {
    return (
      this.#environment.clock.now() - (seatKey?.challengedAt ?? -Infinity) >=
      roomAgeMs / RENEWALS_PER_AGE
    );
  }

  /** Returns whether the key answers the seat's latest challenge. */
  publish(occupant: Occupant, frame: FromMember<'publish'>): boolean {
    checkSize(frame.record);
    const latest = this.#challenges.get(occupant);
    if (!latest || !equalBytes(latest.challenge, frame.challenge) || latest.answersLeft-- <= 0)
      return false;
    const { challenge, challengedAt, provenTo } = latest;
    if (latest.isTimed) occupant.noteRoundTrip(this.#environment.clock.now() - challengedAt);
    occupant.nonce = frame.nonce;
    occupant.seatKey = {
      keyNumber: frame.keyNumber,
      record: copyOf(frame.record),
      challenge,
      challengedAt,
      provenTo,
    };
    return true;
  }

  /** Asks again for whatever answers may have been lost with a connection. */
  resume(occupant: Occupant): void {
    const latest = this.#challenges.get(occupant);
    if (latest && this.#challengedAt(occupant) !== undefined) {
      latest.isTimed = false;
      latest.answersLeft = 2;
      occupant.send({ type: 'challenge', challenge: latest.challenge });
    }
    for (const [other, { openingsOwed }] of occupant.views)
      if (openingsOwed) this.#offerOne(occupant, other);
    this.#unanswered.delete(occupant);
  }

  show(to: Occupant, owner: Occupant, purpose: Purpose): void {
    if (!owner.seatKey) return;
    const { keyNumber, challenge, record } = owner.seatKey;
    to.introduce(owner);
    to.send({ type: 'seatKey', seat: owner.seat, purpose, keyNumber, challenge, record });
  }

  offersOut(officer: Occupant): number {
    return this.#unanswered.has(officer) ? this.#unansweredBy(officer).size : 0;
  }

  /** Offers an officer a seat's key, unless it has seen that one. */
  offer(officer: Occupant, owner: Occupant): void {
    if (owner === officer || !owner.seatKey) return;
    if (officer.views.get(owner)?.offered === owner.seatKey) return;
    entryOf(this.#unanswered, officer, () => new Set()).add(owner);
    this.#offerOne(officer, owner);
  }

  /** Takes as many from `backlog` as the officer gets through in a moment, so that nothing waits long behind them. */
  offerSome(officer: Occupant, backlog: Set<Occupant>): void {
    if (backlog.size === 0) return;
    const unanswered = this.#unansweredBy(officer);
    const windowBytes = officer.mailbox.window.bytesAt(this.#environment.clock.now());
    const limit = Math.max(LEAST_OFFERS_AHEAD, windowBytes / OFFER_BYTES);
    if (unanswered.size > limit / 2) return;
    for (const owner of backlog) {
      if (unanswered.size >= limit) return;
      backlog.delete(owner);
      this.offer(officer, owner);
    }
  }

  /** Passes on an officer's answer to an offer, which is empty if it found the key forged. */
  open(officer: Occupant, owner: Occupant, opening: Uint8Array): void {
    checkSize(opening);
    const view = officer.views.get(owner);
    if (view?.openingsOwed) {
      view.openingsOwed--;
      this.#unanswered.get(officer)?.delete(owner);
    } else if (view?.openingsAllowed) {
      view.openingsAllowed--;
    } else {
      return;
    }
    if (opening.length === 0) return;
    owner.introduce(officer);
    owner.send({ type: 'opening', seat: officer.seat, purpose: 'handOver', opening });
  }

  #unansweredBy(officer: Occupant): Set<Occupant> {
    const unanswered = entryOf(this.#unanswered, officer, () => new Set<Occupant>());
    for (const owner of unanswered) if (owner.hasLeft) unanswered.delete(owner);
    return unanswered;
  }

  #offerOne(officer: Occupant, owner: Occupant): void {
    const view = officer.viewOf(owner);
    view.offered = owner.seatKey;
    view.openingsOwed = (view.openingsOwed ?? 0) + 1;
    this.show(officer, owner, 'handOver');
  }
}
