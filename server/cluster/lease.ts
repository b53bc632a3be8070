import { randomBytes } from 'node:crypto';
import { Redis } from 'ioredis';
import { NO_BYTES } from '../../src/base/bytes.js';
import { Alarm, systemClock } from '../../src/base/clock.js';
import { messageOf } from '../relay/listener.js';
import { parseRedisUrl, type RedisEndpoint } from '../relay/redis-url.js';
import type { RedisOptions } from '../relay/types.js';
import { KEY_NAMES, type ScriptName, SCRIPTS } from './scripts.js';

export const LEASE_ID_BYTES = 16;
const RENEWALS_PER_LEASE = 10;
/** The holder stops this far into a lease, which leaves a margin for clocks that run apart. */
const TRUSTED_SHARE = 0.9;
const CONNECT_TIMEOUT_MS = 10_000;
const RESIGN_TIMEOUT_MS = 1000;
/** In every key and channel. Relays of the first release have none, and so never meet these. */
const CLUSTER_VERSION = 2;

type Argument = string | number | Buffer;

export interface LeaseListener {
  packet(packet: Uint8Array): void;
  /** Another relay's lease has ended, or nobody listens for it. */
  peerGone(leaseId: string): void;
  /** Called once, and never from within one of the lease's methods. */
  lost(cause: string): void;
}

async function within(timeoutMs: number, work: Promise<unknown>): Promise<void> {
  const alarm = new Alarm(systemClock);
  const timeout = new Promise((_resolve, reject) => {
    alarm.set(timeoutMs, () => reject(new Error(`no answer in ${timeoutMs} ms`)));
  });
  await Promise.race([work, timeout]).finally(() => alarm.clear());
}

export function toBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** ioredis listens for a socket's first error only. A TLS socket's second would end the process. */
function absorbLaterErrors({ stream }: Partial<Pick<Redis, 'stream'>>): void {
  stream?.on('error', () => undefined);
}

/**
 * One relay's right to own rooms and to send to others, with the two connections that carry it.
 * Neither ever reconnects: once a command or packet may have been lost, the lease is over.
 */
export class Lease {
  readonly id = randomBytes(LEASE_ID_BYTES).toString('hex');
  readonly #options: Required<RedisOptions>;
  readonly #endpoint: RedisEndpoint;
  readonly #listener: LeaseListener;
  readonly #commands: Redis;
  readonly #subscriber: Redis;
  readonly #keys: readonly string[];
  readonly #channels: string;
  readonly #renewal = new Alarm(systemClock);
  readonly #expiry = new Alarm(systemClock);
  #heldUntil = -Infinity;
  #firstError: unknown;
  #state: 'acquiring' | 'held' | 'over' = 'acquiring';

  constructor(options: Required<RedisOptions>, listener: LeaseListener) {
    this.#options = options;
    this.#endpoint = parseRedisUrl(options.url);
    this.#listener = listener;
    this.#keys = KEY_NAMES.map((name) => this.#keyOf(name));
    this.#channels = `${options.prefix}:${CLUSTER_VERSION}:`;
    this.#commands = this.#createClient();
    this.#subscriber = this.#createClient();
    this.#subscriber.on('messageBuffer', (channel: Buffer, message: Buffer) => {
      if (!this.isHeld) return;
      if (channel.toString().endsWith(this.id)) listener.packet(message);
      else listener.peerGone(message.toString());
    });
  }

  /** Reads the clock, since after a pause other events can come before the expiry's timer. */
  get isHeld(): boolean {
    return this.#state === 'held' && systemClock.now() < this.#heldUntil;
  }

  /** Rejects with an error that is safe to log. */
  async acquire(previousId: string): Promise<void> {
    try {
      await within(CONNECT_TIMEOUT_MS, this.#connect());
      const { leaseMs } = this.#options;
      const askedAt = systemClock.now();
      await within(leaseMs, this.#run('acquireLease', leaseMs, previousId));
      if (this.#state === 'over' || this.#firstError) throw new Error('the connection closed');
      this.#state = 'held';
      this.#extendFrom(askedAt);
    } catch (error) {
      this.#firstError ??= error;
      await this.resign();
    }
    if (this.#state !== 'held') throw new Error(this.#describe(this.#firstError));
  }

  /** Resolves to the id of the room's owner, or to nothing if the lease is lost. */
  async claim(roomId: string): Promise<string | undefined> {
    const owner = await this.#runOrLose('claimRoom', roomId);
    return this.isHeld && typeof owner === 'string' ? owner : undefined;
  }

  release(roomId: string): void {
    if (this.#state === 'held') void this.#runOrLose('releaseRoom', roomId);
  }

  send(leaseId: string, packet: Uint8Array): void {
    if (!this.isHeld) return;
    void this.#runOrLose('sendPacket', leaseId, toBuffer(packet)).then((receivers) => {
      if (receivers === 0) this.#listener.peerGone(leaseId);
    });
  }

  /** Runs a script on the journal of a room that this lease owns. Resolves to nothing if it is lost. */
  async runOnJournal(name: ScriptName, roomId: string, ...args: Argument[]): Promise<unknown> {
    if (this.#state !== 'held') return undefined;
    const keys = [...this.#keys, this.#keyOf(`journal:${roomId}`)];
    return this.#runOn(keys, name, [roomId, ...args]).catch((error: unknown) => this.#lose(error));
  }

  /** Rejects with an error that is safe to log. */
  async readJournal(roomId: string): Promise<Uint8Array[]> {
    const items = await this.#commands
      .xrangeBuffer(this.#keyOf(`journal:${roomId}`), '-', '+')
      .catch((error: unknown) => Promise.reject(new Error(this.#describe(error))));
    return items.map(([, [, entry = NO_BYTES]]) => entry);
  }

  /** Frees the rooms at once if Redis can be told, and otherwise leaves them to expire. */
  async resign(): Promise<void> {
    this.#state = 'over';
    this.#renewal.clear();
    this.#expiry.clear();
    if (this.#commands.status === 'ready') {
      await within(RESIGN_TIMEOUT_MS, this.#run('resignLease')).catch(() => undefined);
    }
    for (const client of [this.#commands, this.#subscriber]) {
      absorbLaterErrors(client);
      if (client.status !== 'end') client.disconnect();
    }
  }

  #createClient(): Redis {
    const client = new Redis({
      ...this.#endpoint,
      lazyConnect: true,
      retryStrategy: null,
      enableOfflineQueue: false,
      // With these, the client would move to another connection without a word.
      maintNotifications: 'disabled',
      connectionName: 'pq-conclave',
      disconnectTimeout: 100,
    });
    return client
      .on('error', (error) => {
        absorbLaterErrors(client);
        this.#lose(error);
      })
      .on('end', () => this.#lose(new Error('the connection closed')));
  }

  async #connect(): Promise<void> {
    await Promise.all([this.#commands.connect(), this.#subscriber.connect()]);
    await this.#subscriber.subscribe(this.#channels + this.id, `${this.#channels}ended`);
  }

  // Counted from before the request, so the holder's lease always ends before Redis's does.
  #extendFrom(askedAt: number): void {
    const { leaseMs } = this.#options;
    this.#heldUntil = askedAt + TRUSTED_SHARE * leaseMs;
    this.#expiry.set(Math.max(0, this.#heldUntil - systemClock.now()), () => {
      this.#lose(new Error('the lease was not renewed in time'));
    });
    this.#renewal.set(leaseMs / RENEWALS_PER_LEASE, () => {
      this.#renew().catch((error: unknown) => this.#lose(error));
    });
  }

  async #renew(): Promise<void> {
    const askedAt = systemClock.now();
    // A relay that has gone deaf must not keep its rooms.
    await Promise.all([this.#run('renewLease', this.#options.leaseMs), this.#subscriber.ping()]);
    if (!this.isHeld) throw new Error('the lease was not renewed in time');
    this.#extendFrom(askedAt);
  }

  #keyOf(name: string): string {
    return `{${this.#options.prefix}}:${CLUSTER_VERSION}:${name}`;
  }

  #run(name: ScriptName, ...args: Argument[]): Promise<unknown> {
    return this.#runOn(this.#keys, name, args);
  }

  // Never by digest: Redis may drop a cached script, and the retry would run out of order.
  #runOn(keys: readonly string[], name: ScriptName, args: Argument[]): Promise<unknown> {
    return this.#commands.eval(
      SCRIPTS[name],
      keys.length,
      ...keys,
      this.#channels,
      this.id,
      ...args,
    );
  }

  #runOrLose(name: ScriptName, ...args: Argument[]): Promise<unknown> {
    return this.#run(name, ...args).catch((error: unknown) => this.#lose(error));
  }

  #lose(error: unknown): void {
    this.#firstError ??= error;
    if (this.#state !== 'held') return;
    this.#state = 'over';
    this.#listener.lost(this.#describe(error));
  }

  /** The client's errors carry the failed command, which may be the one with the password. */
  #describe(error: unknown): string {
    const { password } = this.#endpoint;
    const text = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    return password ? text.replaceAll(password, '[password]') : text;
  }
}
