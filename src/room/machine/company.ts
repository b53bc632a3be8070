import { fromHex } from '../../base/bytes.js';
import { keepNewest } from '../../base/collections.js';
import type { Card } from '../../identity/cards.js';
import { CLOSE } from '../../wire/close-codes.js';
import { COMPANY_TOKEN_BYTES, MAX_COMPANY_TOKENS, MAX_MEMBERS } from '../../wire/limits.js';
import type { Context } from './effects.js';
import type { LiveEpoch } from './epochs.js';
import type { Roster } from './roster.js';

const LEAST_WAIT_MS = 1000;
// A little over the longest backoff.
const MOST_WAIT_MS = 16_000;
/** How long a member that vanished without leaving still counts as one of the company. */
export const REMEMBERED_MS = 120_000;

/**
 * Who was with this member. After a relay's restart they come back one by one, and the first finds
 * itself alone. Its messages wait a little for the others, and a lock or a removal still counts them.
 */
export class Company {
  readonly #context: Context;
  readonly #roster: Roster;
  /** Those who have vanished, and when. */
  readonly #absent = new Map<Card, number>();
  #epochIds: string[] = [];
  #last: LiveEpoch | undefined;
  #lostAt = 0;
  #awaited: readonly string[] = [];
  #waitsUntil = -Infinity;

  constructor(context: Context, roster: Roster) {
    this.#context = context;
    this.#roster = roster;
  }

  /** They tell a new relay which seats were together. A stranger cannot guess them. */
  get tokens(): Uint8Array[] {
    return this.#epochIds.map((id) => fromHex(id.slice(0, 2 * COMPANY_TOKEN_BYTES)));
  }

  /** Whether messages should wait. */
  get isRegathering(): boolean {
    return !this.#context.isDue(this.#waitsUntil);
  }

  /** The latest roster that the app was shown. */
  get present(): Card[] {
    return this.#last?.attempt.peers.map(({ card }) => card) ?? [];
  }

  /** Those who have lately gone from it without leaving. */
  get vanished(): Card[] {
    const oldest = this.#context.now - REMEMBERED_MS;
    return [...this.#absent].flatMap(([card, since]) => (since > oldest ? card : []));
  }

  get cards(): Card[] {
    return [...this.present, ...this.vanished];
  }

  noteLoss(): void {
    this.#lostAt = this.#context.now;
  }

  noteEpoch(epoch: LiveEpoch): void {
    const { now } = this.#context;
    const before = this.#last?.attempt;
    const { self } = epoch.attempt;
    this.#last = epoch;
    this.#epochIds = [...this.#epochIds.slice(1 - MAX_COMPANY_TOKENS), epoch.view.id];
    if (before && before.self !== self && !this.isRegathering) {
      // A new seat among old ones shows that the room went on, with nobody to wait for.
      const wentOn =
        before.self.card !== self.card && before.peers.some(({ card }) => epoch.peerOf(card));
      // The others' backoff has grown for as long as this member's.
      if (!wentOn)
        this.#waitsUntil = now + Math.min(MOST_WAIT_MS, LEAST_WAIT_MS + 2 * (now - this.#lostAt));
      this.#awaited = before.peers.map(({ card }) => card.member.fingerprint);
    }
    if (this.isRegathering) {
      const present = new Set(epoch.view.members.map(({ fingerprint }) => fingerprint));
      if (this.#awaited.every((fingerprint) => present.has(fingerprint)))
        this.#waitsUntil = -Infinity;
    }
  }

  noteChanges(left: readonly Card[], joined: readonly Card[]): void {
    for (const card of left) {
      const closeCode = this.#roster.departureOf(card) ?? CLOSE.expired;
      if (closeCode === CLOSE.expired || closeCode === CLOSE.late)
        this.#absent.set(card, this.#context.now);
    }
    for (const card of joined) this.#absent.delete(card);
    keepNewest(this.#absent, MAX_MEMBERS);
  }
}
