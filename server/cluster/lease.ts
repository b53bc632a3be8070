import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { NO_BYTES } from '../../src/base/bytes.js';
import { Alarm, systemClock } from '../../src/base/clock.js';
import { messageOf } from '../relay/listener.js';
import { parseRedisUrl, type RedisEndpoint } from '../relay/redis-url.js';
import type { RedisOptions } from '../relay/types.js';
import { closeClient, createClient, describeError } from './redis-client.js';
import { Replicas } from './replicas.js';
import { KEY_NAMES, type ScriptName, SCRIPTS } from './scripts.js';
import { Sentinels } from './sentinels.js';

export const LEASE_ID_BYTES = 16;
const RENEWALS_PER_LEASE = 10;
/** The holder stops this far into a lease, which leaves a margin for clocks that run apart. */
const TRUSTED_SHARE = 0.9;
const CONNECT_TIMEOUT_MS = 10_000;
const LOADING_POLL_MS = 100;
const RESIGN_TIMEOUT_MS = 1000;
/** In every key and channel. Relays of the first release have none, and so never meet these. */
const CLUSTER_VERSION = 2;

type Argument = string | number | Buffer;

interface Connections {
  readonly commands: Redis;
  readonly subscriber: Redis;
  readonly replicas: Replicas;
}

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

async function isLoading(client: Redis): Promise<boolean> {
  try {
    await client.ping();
    return false;
  } catch (error) {
    if (messageOf(error).startsWith('LOADING')) return true;
    throw error;
  }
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
  readonly #sentinels: Sentinels | undefined;
  readonly #keys: readonly string[];
  readonly #channels: string;
  readonly #renewal = new Alarm(systemClock);
  readonly #expiry = new Alarm(systemClock);
  #connections: Connections | undefined;
  #heldUntil = -Infinity;
  #firstError: unknown;
  #state: 'acquiring' | 'held' | 'over' = 'acquiring';

  constructor(options: Required<RedisOptions>, listener: LeaseListener) {
    this.#options = options;
    this.#endpoint = parseRedisUrl(options.url);
    this.#listener = listener;
    this.#keys = KEY_NAMES.map((name) => this.#keyOf(name));
    this.#channels = `${options.prefix}:${CLUSTER_VERSION}:`;
    if (options.sentinels.length > 0) {
      this.#sentinels = new Sentinels(this.#endpoint.host, options.sentinels);
    }
  }

  /** Reads the clock, since after a pause other events can come before the expiry's timer. */
  get isHeld(): boolean {
    return this.#state === 'held' && systemClock.now() < this.#heldUntil;
  }

  get #connected(): Connections {
    if (!this.#connections) throw new Error('the lease has no connection yet');
    return this.#connections;
  }

  /** Rejects with an error that is safe to log. */
  async acquire(previousId: string): Promise<void> {
    try {
      await within(CONNECT_TIMEOUT_MS, this.#connect());
      const { leaseMs } = this.#options;
      const askedAt = systemClock.now();
      await within(leaseMs, this.#replicated(this.#run('acquireLease', leaseMs, previousId)));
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
    const owner = await this.#orLose(this.#replicated(this.#run('claimRoom', roomId)));
    return this.isHeld && typeof owner === 'string' ? owner : undefined;
  }

  release(roomId: string): void {
    if (this.#state === 'held') void this.#orLose(this.#run('releaseRoom', roomId));
  }

  send(leaseId: string, packet: Uint8Array): void {
    if (!this.isHeld) return;
    void this.#orLose(this.#run('sendPacket', leaseId, toBuffer(packet))).then((receivers) => {
      if (receivers === 0) this.#listener.peerGone(leaseId);
    });
  }

  /** Runs a script on the journal of a room that this lease owns. Resolves to nothing if it is lost. */
  async runOnJournal(name: ScriptName, roomId: string, ...args: Argument[]): Promise<unknown> {
    if (this.#state !== 'held') return undefined;
    const keys = [...this.#keys, this.#keyOf(`journal:${roomId}`)];
    return this.#orLose(this.#replicated(this.#runOn(keys, name, [roomId, ...args])));
  }

  /** Rejects with an error that is safe to log. */
  async readJournal(roomId: string): Promise<Uint8Array[]> {
    const items = await this.#connected.commands
      .xrangeBuffer(this.#keyOf(`journal:${roomId}`), '-', '+')
      .catch((error: unknown) => Promise.reject(new Error(this.#describe(error))));
    return items.map(([, [, entry = NO_BYTES]]) => entry);
  }

  /** Frees the rooms at once if Redis can be told, and otherwise leaves them to expire. */
  async resign(): Promise<void> {
    this.#state = 'over';
    this.#renewal.clear();
    this.#expiry.clear();
    this.#sentinels?.close();
    if (!this.#connections) return;
    const { commands, subscriber } = this.#connections;
    if (commands.status === 'ready') {
      await within(RESIGN_TIMEOUT_MS, this.#run('resignLease')).catch(() => undefined);
    }
    closeClient(commands);
    closeClient(subscriber);
  }

  #createClient(endpoint: RedisEndpoint): Redis {
    return createClient(endpoint)
      .on('error', (error) => this.#lose(error))
      .on('end', () => this.#lose(new Error('the connection closed')));
  }

  async #connect(): Promise<void> {
    const endpoint = { ...this.#endpoint, ...(await this.#sentinels?.findPrimary()) };
    if (this.#state === 'over') throw new Error('the relay is closing');
    this.#sentinels?.watch(endpoint, (cause) => this.#lose(cause));
    const [commands, subscriber] = [this.#createClient(endpoint), this.#createClient(endpoint)];
    const { replicas, leaseMs } = this.#options;
    // Half a lease, so that one lost for want of replicas is logged as that.
    const timeoutMs = Math.ceil(leaseMs / 2);
    this.#connections = {
      commands,
      subscriber,
      replicas: new Replicas(commands, replicas, timeoutMs),
    };
    subscriber.on('messageBuffer', (channel: Buffer, message: Buffer) => {
      if (!this.isHeld) return;
      if (channel.toString().endsWith(this.id)) this.#listener.packet(message);
      else this.#listener.peerGone(message.toString());
    });
    await Promise.all([commands.connect(), subscriber.connect()]);
    while (await isLoading(commands)) await sleep(LOADING_POLL_MS);
    await subscriber.subscribe(this.#channels + this.id, `${this.#channels}ended`);
  }

  // Counted from before the request, so the holder's lease always ends before Redis's does.
  #extendFrom(askedAt: number): void {
    const { leaseMs } = this.#options;
    this.#heldUntil = askedAt + TRUSTED_SHARE * leaseMs;
    this.#expiry.set(this.#heldUntil - systemClock.now(), () => {
      this.#lose(new Error('the lease was not renewed in time'));
    });
    this.#renewal.set(leaseMs / RENEWALS_PER_LEASE, () => {
      this.#renew().catch((error: unknown) => this.#lose(error));
    });
  }

  async #renew(): Promise<void> {
    const askedAt = systemClock.now();
    // A relay that has gone deaf must not keep its rooms.
    const renewed = this.#replicated(this.#run('renewLease', this.#options.leaseMs));
    await Promise.all([renewed, this.#connected.subscriber.ping()]);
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
    return this.#connected.commands.eval(
      SCRIPTS[name],
      keys.length,
      ...keys,
      this.#channels,
      this.id,
      ...args,
    );
  }

  /** The result of a write that a failover must not undo. */
  async #replicated(write: Promise<unknown>): Promise<unknown> {
    const [result] = await Promise.all([write, this.#connected.replicas.confirm()]);
    return result;
  }

  #orLose(work: Promise<unknown>): Promise<unknown> {
    return work.catch((error: unknown) => this.#lose(error));
  }

  #lose(error: unknown): void {
    this.#firstError ??= error;
    if (this.#state !== 'held') return;
    this.#state = 'over';
    this.#listener.lost(this.#describe(error));
  }

  #describe(error: unknown): string {
    return describeError(error, this.#endpoint);
  }
}
