import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { messageOf } from '../relay/listener.js';
import type { RedisEndpoint } from '../relay/redis-url.js';

/** ioredis listens for a socket's first error only. A TLS socket's second would end the process. */
function absorbLaterErrors({ stream }: Partial<Pick<Redis, 'stream'>>): void {
  stream?.on('error', () => undefined);
}

/** A client that connects when told to, and never again by itself. */
export function createClient(
  { isTls, ...endpoint }: RedisEndpoint,
  options: Pick<RedisOptions, 'connectTimeout' | 'socketTimeout' | 'enableOfflineQueue'> = {},
): Redis {
  const client = new Redis({
    ...endpoint,
    // Node sends no server name unless given one, and hosted servers often route by it.
    ...(isTls && { tls: isIP(endpoint.host) ? {} : { servername: endpoint.host } }),
    lazyConnect: true,
    retryStrategy: null,
    enableOfflineQueue: false,
    // The check needs INFO, and writes to the console if the user may not run that.
    enableReadyCheck: false,
    // With these, the client would move to another connection without a word.
    maintNotifications: 'disabled',
    connectionName: 'pq-conclave',
    disableClientInfo: true,
    disconnectTimeout: 100,
    ...options,
  });
  return client.on('error', () => absorbLaterErrors(client));
}

export function closeClient(client: Redis): void {
  absorbLaterErrors(client);
  if (client.status !== 'end') client.disconnect();
}

/** The client's errors carry the failed command, which may be the one with the password. */
export function describeError(error: unknown, { password }: RedisEndpoint): string {
  const text = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return password ? text.replaceAll(password, '[password]') : text;
}
