// ioredis believes the first sentinel that answers, and lets each connection ask for itself. A lease
// needs both of its connections on one server, and must not follow a sentinel that is out of date.
import type { Redis } from 'ioredis';
import { Alarm, systemClock } from '../../src/base/clock.js';
import { messageOf } from '../relay/listener.js';
import { parseSentinelUrl, type RedisEndpoint } from '../relay/redis-url.js';
import { closeClient, createClient, describeError } from './redis-client.js';

const ANSWER_MS = 3000;
const ASK_EVERY_MS = 500;

export type Address = Pick<RedisEndpoint, 'host' | 'port'>;

function textOf({ host, port }: Address): string {
  return `${host}:${port}`;
}

class Sentinel {
  readonly #endpoint: RedisEndpoint;
  #client: Redis | undefined;
  #socketError: unknown;

  constructor(url: string) {
    this.#endpoint = parseSentinelUrl(url);
  }

  /** Rejects with an error that is safe to log. */
  async primaryOf(name: string): Promise<Address> {
    try {
      const answer = await this.#connection().call('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', name);
      if (!Array.isArray(answer)) throw new Error('it has no primary of that name');
      return { host: String(answer[0]), port: Number(answer[1]) };
    } catch (error) {
      const cause = describeError(this.#socketError ?? error, this.#endpoint);
      // eslint-disable-next-line preserve-caught-error -- The error may hold the password.
      throw new Error(`${textOf(this.#endpoint)}: ${cause}`);
    }
  }

  close(): void {
    if (this.#client) closeClient(this.#client);
  }

  #connection(): Redis {
    if (this.#client && this.#client.status !== 'end') return this.#client;
    this.#socketError = undefined;
    const options = { connectTimeout: ANSWER_MS, socketTimeout: ANSWER_MS };
    this.#client = createClient(this.#endpoint, { ...options, enableOfflineQueue: true });
    return this.#client.on('error', (error) => (this.#socketError ??= error));
  }
}

/** Which server is the primary, by the word of most of the sentinels that answer. */
export class Sentinels {
  readonly #name: string;
  readonly #sentinels: readonly Sentinel[];
  readonly #alarm = new Alarm(systemClock);
  #isClosed = false;

  constructor(name: string, urls: readonly string[]) {
    this.#name = name;
    this.#sentinels = urls.map((url) => new Sentinel(url));
  }

  async findPrimary(): Promise<Address> {
    const votes = new Map<string, { address: Address; count: number }>();
    const failures: string[] = [];
    await new Promise<void>((resolve) => {
      const asked = this.#sentinels.map(async (sentinel) => {
        const address = await sentinel.primaryOf(this.#name);
        const count = (votes.get(textOf(address))?.count ?? 0) + 1;
        votes.set(textOf(address), { address, count });
        if (2 * count > this.#sentinels.length) resolve();
      });
      const noted = asked.map((ask) =>
        ask.catch((error: unknown) => failures.push(messageOf(error))),
      );
      void Promise.all(noted).then(() => resolve());
    });
    const [first, second] = [...votes.values()].sort((a, b) => b.count - a.count);
    if (!first) throw new Error(`no sentinel names its primary (${failures.join('; ')})`);
    if (first.count === second?.count) throw new Error('the sentinels disagree on its primary');
    return first.address;
  }

  /** Calls `moved` once, when another server is named. While none is, the relay carries on. */
  watch(primary: Address, moved: (cause: Error) => void): void {
    if (this.#isClosed) return;
    const check = async (): Promise<void> => {
      const named = textOf(await this.findPrimary().catch(() => primary));
      if (named === textOf(primary)) this.watch(primary, moved);
      else moved(new Error(`the sentinels have made ${named} the primary`));
    };
    this.#alarm.set(ASK_EVERY_MS, () => void check());
  }

  close(): void {
    this.#isClosed = true;
    this.#alarm.clear();
    for (const sentinel of this.#sentinels) sentinel.close();
  }
}
