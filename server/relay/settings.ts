// Checks the options of createRelay and fills in their defaults.
import { Server } from 'node:net';
import {
  checkInteger,
  checkOptionalFunction,
  checkOptions,
  checkString,
  wrongType,
} from '../../src/base/checks.js';
import { ConclaveError, quote } from '../../src/base/errors.js';
import { type CallServers, resolveCallServers } from './call-servers.js';
import { type RelayLimits, resolveLimits } from './limits.js';
import { parseRedisUrl, parseSentinelUrl } from './redis-url.js';
import type { Logger, RedisOptions, RelayOptions } from './types.js';

export const DEFAULT_PORT = 8080;
export const DEFAULT_HOST = '127.0.0.1';
export const MAX_PORT = 65_535;
export const MAX_TRUSTED_PROXIES = 16;
export const MAX_DRAIN_DELAY_MS = 600_000;
export const MAX_REPLICAS = 16;
export const LEASE_RANGE_MS = [500, 600_000] as const;
const DEFAULT_LEASE_MS = 10_000;
/** A quarter of the most is the longest string that Redis takes. */
export const JOURNAL_RANGE_BYTES = [2 ** 16, 2 ** 31] as const;
export const DEFAULT_JOURNAL_BYTES = 2 ** 29;

export interface Endpoint {
  readonly port: number;
  readonly host: string;
}

export interface Settings extends Endpoint, Pick<RelayOptions, 'tls' | 'server' | 'authorize'> {
  readonly path: string;
  readonly trustedProxies: number;
  readonly drainDelayMs: number;
  readonly origins: ReadonlySet<string> | undefined;
  readonly limits: RelayLimits;
  readonly metrics: boolean | 'local' | Endpoint;
  readonly redis: Required<RedisOptions> | undefined;
  readonly callServers: CallServers;
  readonly logger: Logger;
}

const LISTENING_OPTIONS = ['port', 'host', 'tls', 'metrics'] as const;
const OPTIONS: readonly (keyof RelayOptions)[] = [
  ...LISTENING_OPTIONS,
  'server',
  'path',
  'trustedProxies',
  'drainDelayMs',
  'origins',
  'authorize',
  'limits',
  'redis',
  'iceServers',
  'turn',
  'livekit',
  'logger',
];

const ignore = (): void => undefined;
const SILENT: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export function invalid(message: string): ConclaveError {
  return new ConclaveError('invalid-argument', message);
}

function resolveEndpoint(prefix: string, port: number, host = DEFAULT_HOST): Endpoint {
  checkInteger(`${prefix}port`, port, 0, MAX_PORT);
  checkString(`${prefix}host`, host);
  // Node would take an empty host to mean every interface.
  if (host === '') throw invalid(`${prefix}host is empty. For every interface, give 0.0.0.0 or ::`);
  return { port, host };
}

function resolveOrigin(text: unknown): string {
  checkString('Each of origins', text);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.host || url.host.includes('*') || !['', '/'].includes(url.pathname)) {
    throw invalid(`${quote(text)} is not an origin such as https://app.example`);
  }
  // Unlike url.origin, this also serves schemes such as chrome-extension.
  return `${url.protocol}//${url.host}`;
}

function resolveOrigins(origins: unknown): Settings['origins'] {
  if (origins === undefined) return undefined;
  if (!Array.isArray(origins)) throw wrongType('origins', 'an array of strings', origins);
  return new Set(origins.map(resolveOrigin));
}

function resolveMetrics(metrics: RelayOptions['metrics']): Settings['metrics'] {
  if (metrics === undefined) return 'local';
  if (typeof metrics === 'boolean') return metrics;
  checkOptions('metrics', metrics, ['port', 'host']);
  return resolveEndpoint('metrics.', metrics.port, metrics.host);
}

function checkSentinels(sentinels: unknown, url: string): void {
  if (!Array.isArray(sentinels)) throw wrongType('redis.sentinels', 'an array of URLs', sentinels);
  if (sentinels.length === 0) throw invalid('The list of sentinels is empty');
  for (const sentinel of sentinels) {
    checkString('Each of redis.sentinels', sentinel);
    parseSentinelUrl(sentinel);
  }
  if (new URL(url).port !== '') {
    throw invalid(
      "With sentinels, the Redis URL holds the primary's name and no port, as redis://mymaster",
    );
  }
}

function resolveRedis(redis: RelayOptions['redis']): Settings['redis'] {
  if (redis === undefined) return undefined;
  const given: RedisOptions = typeof redis === 'string' ? { url: redis } : redis;
  checkOptions('redis', given, [
    'url',
    'sentinels',
    'replicas',
    'prefix',
    'leaseMs',
    'maxJournalBytes',
  ]);
  const { url, prefix = 'pq-conclave', leaseMs = DEFAULT_LEASE_MS } = given;
  const { maxJournalBytes = DEFAULT_JOURNAL_BYTES, sentinels, replicas = 0 } = given;
  checkString('redis.url', url);
  parseRedisUrl(url);
  if (sentinels !== undefined) checkSentinels(sentinels, url);
  checkInteger('redis.replicas', replicas, 0, MAX_REPLICAS);
  checkString('redis.prefix', prefix);
  checkInteger('redis.leaseMs', leaseMs, ...LEASE_RANGE_MS);
  checkInteger('redis.maxJournalBytes', maxJournalBytes, ...JOURNAL_RANGE_BYTES);
  return { url, sentinels: [...(sentinels ?? [])], replicas, prefix, leaseMs, maxJournalBytes };
}

function checkTls(tls: unknown): void {
  if (tls === undefined) return;
  if (typeof tls !== 'object' || tls === null) throw wrongType('tls', 'an object', tls);
  const { cert, key, pfx } = tls as NonNullable<RelayOptions['tls']>;
  if (!pfx && !(cert && key)) throw invalid('tls needs both cert and key, or pfx');
}

function checkServer(options: RelayOptions): void {
  const server: unknown = options.server;
  if (server === undefined) return;
  if (!(server instanceof Server)) throw wrongType('server', 'an HTTP or HTTPS server', server);
  const clash = LISTENING_OPTIONS.find((name) => options[name] !== undefined);
  if (clash) throw invalid(`${clash} cannot be given with server, which does its own listening`);
}

function checkLogger(logger: unknown): void {
  for (const level of Object.keys(SILENT)) {
    const method = (logger as Record<string, unknown> | null)?.[level];
    if (typeof method !== 'function') throw wrongType(`logger.${level}`, 'a function', method);
  }
}

export function resolveSettings(options: RelayOptions): Settings {
  checkOptions('The options of createRelay', options, OPTIONS);
  const { port = DEFAULT_PORT, path = '/', trustedProxies = 0, logger = SILENT } = options;
  const { tls, server, authorize, drainDelayMs = 0 } = options;
  checkServer(options);
  checkTls(tls);
  checkString('path', path);
  if (!/^\/[\w\-.~/]*$/.test(path)) {
    throw invalid('path must start with / and hold only letters, digits and - . _ ~ /');
  }
  checkInteger('trustedProxies', trustedProxies, 0, MAX_TRUSTED_PROXIES);
  checkInteger('drainDelayMs', drainDelayMs, 0, MAX_DRAIN_DELAY_MS);
  checkOptionalFunction('authorize', authorize);
  checkLogger(logger);
  return {
    ...resolveEndpoint('', port, options.host),
    tls,
    server,
    path,
    trustedProxies,
    drainDelayMs,
    authorize,
    logger,
    origins: resolveOrigins(options.origins),
    limits: resolveLimits(options.limits),
    metrics: resolveMetrics(options.metrics),
    redis: resolveRedis(options.redis),
    callServers: resolveCallServers(options),
  };
}
