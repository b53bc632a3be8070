import { entryOf } from '../../src/base/collections.js';
import type { Lineup } from './lineup.js';
import type { Occupant } from './occupant.js';
import { TokenBucket } from './token-bucket.js';
import type { HubEnvironment } from './types.js';

/** What a round allows for computing, beyond the slowest member's round trips. */
const ROUND_MS = 700;
const MS_PER_OPENING = 3;
const MS_PER_SLICE = 0.1;
/** No ring keeps a newcomer waiting for longer, beyond its members' round trips. */
const RING_MS = 1200;
/** Nothing simpler can follow a lone keeper, so on the slowest links it may take this many rounds' time. */
const LONE_KEEPER_TIMEOUTS = 6;
/** How long a strict ring waits for a seat that has lost its connection. */
const STRICT_AWAY_MS = 1000;
const SEAT_KEY_WAIT_MS = 600;
/** A large room has at most four epochs a second, after a burst of four. A small one may have more. */
const SPACING_MS = 250;
const SPACING_MS_PER_SEAT = 5;
const HANDSHAKE_BYTES_PER_SECOND = 256 * 1024 * 1024;

/** When one table's attempts may begin, and when their rounds are overdue. */
export class Pace {
  /** Of the running round. */
  deadline = Infinity;
  /** No attempt begins before this. */
  resumesAt = 0;
  /** How many attempts in a row have given no epoch. */
  fruitless = 0;
  readonly #environment: HubEnvironment;
  readonly #traffic: TokenBucket;
  readonly #spacing: TokenBucket;
  readonly #retries: TokenBucket;
  readonly #complaints = new WeakMap<Occupant, TokenBucket>();
  #startedAt = 0;
  #extraMs = 0;

  constructor(environment: HubEnvironment) {
    const { clock } = environment;
    this.#environment = environment;
    this.#traffic = new TokenBucket(clock, HANDSHAKE_BYTES_PER_SECOND, HANDSHAKE_BYTES_PER_SECOND);
    this.#spacing = new TokenBucket(clock, 1000, 3 * SPACING_MS);
    this.#retries = new TokenBucket(clock, 1, 4);
  }

  /** `openings` is how many pair keys the keeper has yet to open. */
  begin(lineup: Lineup, openings: number): void {
    this.#startedAt = this.#environment.clock.now();
    this.#extraMs = openings * MS_PER_OPENING + lineup.roster.length * MS_PER_SLICE;
    const spacingMs = Math.min(SPACING_MS, lineup.roster.length * SPACING_MS_PER_SEAT);
    if (!lineup.isStrict) this.#pauseFor(this.#spacing.spend(spacingMs));
    this.beginRound(lineup);
  }

  beginRound({ ring, isStrict }: Lineup): void {
    const { clock, limits } = this.#environment;
    const roundTripMs = ring.reduce((most, { pulse }) => Math.max(most, pulse.roundTripMs), 0);
    // Each keeper that is late in turn gets longer, so that a slow room still reaches an epoch.
    const patience = 2 ** Math.max(0, this.fruitless - 2);
    const roundMs = patience * (ROUND_MS + 2 * roundTripMs) + this.#extraMs;
    const ringEnd =
      ring.length > 1 ? this.#startedAt + RING_MS + 3 * roundTripMs + this.#extraMs : Infinity;
    const isAlone = ring.length === 1 && !isStrict;
    const latest = clock.now() + limits.roundTimeoutMs * (isAlone ? LONE_KEEPER_TIMEOUTS : 1);
    this.deadline = isStrict ? latest : Math.min(latest, clock.now() + roundMs, ringEnd);
  }

  /** A lone keeper outlasts the round timeout only while no other seat could answer in less. */
  isOverdue({ ring, roster, isStrict }: Lineup): boolean {
    const { clock, limits } = this.#environment;
    const now = clock.now();
    if (now >= this.deadline) return true;
    if (isStrict || ring.length > 1 || now - this.#startedAt < limits.roundTimeoutMs) return false;
    const isQuicker = (it: Occupant): boolean =>
      it.isKeyed && it.isResponsive && 2 * it.pulse.roundTripMs < limits.roundTimeoutMs;
    return roster.some((it) => it !== ring[0] && it.table === ring[0]?.table && isQuicker(it));
  }

  /** Returns how long the attempt took. */
  end(isEpoch: boolean): number {
    this.deadline = Infinity;
    this.fruitless = isEpoch ? 0 : this.fruitless + 1;
    return this.#environment.clock.now() - this.#startedAt;
  }

  spend(bytes: number): void {
    this.#pauseFor(this.#traffic.spend(bytes));
  }

  awaitSeatKeys(): void {
    this.#pauseFor(SEAT_KEY_WAIT_MS);
  }

  /** Whether a late keeper has just been heard, and has not used up the longest time for a round. */
  isStillWorking({ pulse }: Occupant): boolean {
    const { clock, limits } = this.#environment;
    const now = clock.now();
    return now - pulse.heardAt < ROUND_MS && now - this.#startedAt < limits.roundTimeoutMs;
  }

  hasGivenUpOn({ link, awaySince }: Occupant): boolean {
    return !link && this.#environment.clock.now() - (awaySince ?? Infinity) >= STRICT_AWAY_MS;
  }

  /** One member can unseat a keeper twice in a row, and then twice a minute. */
  heedsComplaintOf(occupant: Occupant): boolean {
    const ration = entryOf(
      this.#complaints,
      occupant,
      () => new TokenBucket(this.#environment.clock, 1 / 30, 2),
    );
    return ration.take();
  }

  /** Whether a complaint beyond its maker's ration may still cause an attempt. */
  allowsRetry(): boolean {
    return this.#retries.take();
  }

  #pauseFor(ms: number): void {
    if (ms > 0) this.resumesAt = Math.max(this.resumesAt, this.#environment.clock.now() + ms);
  }
}
