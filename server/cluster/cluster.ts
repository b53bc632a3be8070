import { Alarm, systemClock } from '../../src/base/clock.js';
import { ConclaveError } from '../../src/base/errors.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import type { JoinRequest } from '../hub/hub.js';
import type { Link, Inlet } from '../hub/types.js';
import { messageOf } from '../relay/listener.js';
import type { Metrics } from '../relay/metrics.js';
import { ENDED_INLET, RESTARTING, type Rooms, type RoomsEnvironment } from '../relay/rooms.js';
import type { RedisOptions } from '../relay/types.js';
import { CUT_OFF, type Tally, Term } from './term.js';

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 2000;

/** Rooms shared through Redis: one term after another, for as long as the relay runs. */
export class Cluster implements Rooms {
  readonly #redis: Required<RedisOptions>;
  readonly #environment: RoomsEnvironment;
  readonly #retryAlarm = new Alarm(systemClock);
  readonly #tally: Tally = { roomsRestored: 0, journalsUnreadable: 0 };
  /** The running term, or one that is still acquiring its lease. */
  #term: Term | undefined;
  #previousLeaseId = '';
  #leasesLost = 0;
  #isClosed = false;

  /** Fails if Redis cannot be used now, since that is more likely a mistake than an outage. */
  static async open(
    redis: Required<RedisOptions>,
    environment: RoomsEnvironment,
    metrics: Metrics,
  ): Promise<Cluster> {
    const cluster = new Cluster(redis, environment);
    await cluster.#beginTerm().catch((error: unknown) => {
      const text = `Redis at ${new URL(redis.url).host} cannot be used: ${messageOf(error)}`;
      throw new ConclaveError('connection-failed', text);
    });
    metrics.addCounter('leases_lost_total', 'Times cut off from Redis', () => cluster.#leasesLost);
    metrics.addGauge(
      'forwarded_members',
      "This relay's members in other relays' rooms",
      () => cluster.#term?.travellerCount ?? 0,
    );
    const tally = cluster.#tally;
    metrics.addCounter(
      'rooms_restored_total',
      'Rooms read from a journal',
      () => tally.roomsRestored,
    );
    metrics.addCounter(
      'journals_unreadable_total',
      'Journals that were thrown away',
      () => tally.journalsUnreadable,
    );
    metrics.addGauge(
      'journal_bytes',
      "In the journals of this relay's rooms",
      () => cluster.#term?.journalUsage.bytes ?? 0,
    );
    metrics.addGauge(
      'rooms_without_journal',
      'Rooms that would not outlive this relay',
      () => cluster.#term?.journals.suspendedCount ?? 0,
    );
    return cluster;
  }

  private constructor(redis: Required<RedisOptions>, environment: RoomsEnvironment) {
    this.#redis = redis;
    this.#environment = environment;
  }

  get isServing(): boolean {
    return this.#term?.lease.isHeld ?? false;
  }

  get roomCount(): number {
    return this.#term?.rooms.roomCount ?? 0;
  }

  get memberCount(): number {
    return this.#term?.rooms.memberCount ?? 0;
  }

  get awayCount(): number {
    return this.#term?.rooms.awayCount ?? 0;
  }

  join(request: JoinRequest, link: Link): Inlet {
    if (this.#term?.lease.isHeld) return this.#term.join(request, link);
    link.close(CLOSE.restarting, CUT_OFF);
    return ENDED_INLET;
  }

  async close(): Promise<void> {
    const term = this.#term;
    this.#term = undefined;
    this.#isClosed = true;
    this.#retryAlarm.clear();
    await term?.end(RESTARTING);
  }

  async #beginTerm(): Promise<void> {
    const term: Term = new Term(this.#redis, this.#environment, this.#tally, (cause) =>
      this.#fail(term, cause),
    );
    this.#term = term;
    await term.lease.acquire(this.#previousLeaseId);
    this.#previousLeaseId = term.lease.id;
    this.#environment.logger.info({ lease: term.lease.id }, 'lease acquired');
  }

  #fail(term: Term, cause: string): void {
    if (term !== this.#term) return;
    this.#term = undefined;
    this.#leasesLost++;
    this.#environment.logger.warn({ lease: term.lease.id, cause }, 'lease lost');
    void term.end(CUT_OFF);
    this.#retryAfter(FIRST_RETRY_MS);
  }

  #retryAfter(delayMs: number): void {
    this.#retryAlarm.set(delayMs, () => {
      this.#beginTerm().catch((error: unknown) => {
        if (this.#isClosed) return;
        this.#environment.logger.warn({ cause: messageOf(error) }, 'Redis cannot be used');
        this.#retryAfter(Math.min(MAX_RETRY_MS, 2 * delayMs));
      });
    });
  }
}
