// Turns the relay's flags into the options of createRelay.
import { readFileSync } from 'node:fs';
import type { IceServer } from '../src/wire/permit.js';
import { isIceServer, TURN_TTL_RANGE_SECONDS } from '../server/relay/call-servers.js';
import { jwtAuthorizer } from '../server/relay/jwt.js';
import { LIMIT_NAMES, LIMIT_RANGES } from '../server/relay/limits.js';
import { messageOf } from '../server/relay/listener.js';
import {
  invalid,
  JOURNAL_RANGE_BYTES,
  LEASE_RANGE_MS,
  MAX_DRAIN_DELAY_MS,
  MAX_PORT,
  MAX_REPLICAS,
  MAX_TRUSTED_PROXIES,
} from '../server/relay/settings.js';
import type { RelayOptions } from '../server/relay/types.js';
import { flagOfLimit, KUBERNETES_DRAIN_DELAY_MS, type RelayFlags } from './relay-flags.js';

function fileOf(flags: RelayFlags, name: string): string | undefined {
  const file = flags.text(name);
  // The error below would print the key.
  if (file?.includes('-----BEGIN')) throw invalid(`${flags.sourceOf(name)} must name a file`);
  try {
    return file === undefined ? undefined : readFileSync(file, 'utf8');
  } catch (error) {
    throw invalid(`${flags.sourceOf(name)} cannot be read: ${messageOf(error)}`);
  }
}

export function tlsFrom(flags: RelayFlags): RelayOptions['tls'] {
  const cert = fileOf(flags, 'tls-cert');
  const key = fileOf(flags, 'tls-key');
  if (cert !== undefined && key !== undefined) return { cert, key };
  flags.forbid(['tls-cert'], 'needs --tls-key');
  flags.forbid(['tls-key'], 'needs --tls-cert');
  return undefined;
}

function authorizerFrom(flags: RelayFlags): RelayOptions['authorize'] {
  const key = {
    secret: flags.text('jwt-secret'),
    publicKey: fileOf(flags, 'jwt-public-key'),
    jwksUrl: flags.text('jwt-jwks-url'),
  };
  if (Object.values(key).every((value) => value === undefined)) {
    flags.forbid(
      ['jwt-algorithms', 'jwt-issuer', 'jwt-audience', 'jwt-room-claim'],
      'needs --jwt-secret, --jwt-public-key or --jwt-jwks-url',
    );
    return undefined;
  }
  return jwtAuthorizer({
    ...key,
    algorithms: flags.list('jwt-algorithms'),
    issuer: flags.text('jwt-issuer'),
    audience: flags.text('jwt-audience'),
    roomClaim: flags.text('jwt-room-claim'),
  });
}

function redisFrom(flags: RelayFlags): RelayOptions['redis'] {
  const url = flags.text('redis')?.trim();
  if (url === undefined) {
    const details = ['sentinels', 'replicas', 'prefix', 'lease-ms', 'max-journal-bytes'];
    flags.forbid(
      details.map((name) => `redis-${name}`),
      'needs --redis',
    );
    return undefined;
  }
  return {
    url,
    sentinels: flags.list('redis-sentinels'),
    replicas: flags.integer('redis-replicas', 0, MAX_REPLICAS),
    prefix: flags.text('redis-prefix'),
    leaseMs: flags.integer('redis-lease-ms', ...LEASE_RANGE_MS),
    maxJournalBytes: flags.integer('redis-max-journal-bytes', ...JOURNAL_RANGE_BYTES),
  };
}

function metricsFrom(flags: RelayFlags): RelayOptions['metrics'] {
  const port = flags.integer('metrics-port', 1, MAX_PORT);
  if (port !== undefined) {
    flags.forbid(['metrics'], 'cannot be given with --metrics-port');
    return { port, host: flags.text('metrics-host') };
  }
  flags.forbid(['metrics-host'], 'needs --metrics-port');
  const readers = flags.choice('metrics', ['local', 'public', 'off']) ?? 'local';
  return readers === 'local' ? undefined : readers === 'public';
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function iceServersFrom(flags: RelayFlags): IceServer[] {
  const text = flags.text('ice-servers')?.trim() ?? '[]';
  const servers = text.startsWith('[')
    ? parseJson(text)
    : flags.list('ice-servers')?.map((urls) => ({ urls }));
  if (Array.isArray(servers) && servers.every(isIceServer)) return servers;
  throw invalid(
    `${flags.sourceOf('ice-servers')} must be stun: URLs, or JSON such as ` +
      '[{"urls":"turn:turn.example","username":"name","credential":"password"}]',
  );
}

function turnFrom(flags: RelayFlags): RelayOptions['turn'] {
  const [urls, secret] = [flags.list('turn-urls'), flags.text('turn-secret')];
  if (urls && secret) {
    return {
      urls,
      secret,
      ttlSeconds: flags.integer('turn-ttl-seconds', ...TURN_TTL_RANGE_SECONDS),
    };
  }
  flags.forbid(['turn-urls'], 'needs --turn-secret');
  flags.forbid(['turn-secret', 'turn-ttl-seconds'], 'needs --turn-urls');
  return undefined;
}

function liveKitFrom(flags: RelayFlags): RelayOptions['livekit'] {
  const names = ['livekit-url', 'livekit-api-key', 'livekit-api-secret'];
  const [url, apiKey, apiSecret] = names.map((name) => flags.text(name));
  if (url && apiKey && apiSecret) return { url, apiKey, apiSecret };
  const missing = names.filter((name) => flags.text(name) === undefined);
  flags.forbid(names, `needs --${missing.join(' and --')}`);
  return undefined;
}

export function relayOptionsFrom(flags: RelayFlags): RelayOptions {
  const limits = LIMIT_NAMES.map(
    (name) => [name, flags.integer(flagOfLimit(name), ...LIMIT_RANGES[name])] as const,
  );
  return {
    port: flags.integer('port', 0, MAX_PORT),
    host: flags.text('host'),
    path: flags.text('path'),
    tls: tlsFrom(flags),
    trustedProxies: flags.integer('trusted-proxies', 0, MAX_TRUSTED_PROXIES),
    drainDelayMs:
      flags.integer('drain-delay-ms', 0, MAX_DRAIN_DELAY_MS) ??
      (flags.isInKubernetes ? KUBERNETES_DRAIN_DELAY_MS : 0),
    origins: flags.list('origins'),
    authorize: authorizerFrom(flags),
    limits: Object.fromEntries(limits),
    metrics: metricsFrom(flags),
    redis: redisFrom(flags),
    iceServers: iceServersFrom(flags),
    turn: turnFrom(flags),
    livekit: liveKitFrom(flags),
  };
}
