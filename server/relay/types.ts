import type { IncomingHttpHeaders, Server } from 'node:http';
import type { SecureContextOptions } from 'node:tls';
import type { IceServer } from '../../src/wire/permit.js';
import type { RelayLimits } from './limits.js';

export interface AuthorizationRequest {
  /** What the member's `token` function returned, or '' if it has none. */
  readonly token: string;
  /** In hexadecimal, as the member's `token` function was given it. */
  readonly roomId: string;
  /** The member's IP address, after `trustedProxies`. */
  readonly address: string;
  /** Of the WebSocket's opening request. */
  readonly headers: IncomingHttpHeaders;
}

export type Authorize = (request: AuthorizationRequest) => boolean | Promise<boolean>;

/** The part of a pino logger that the relay calls. */
export type Logger = Record<
  'debug' | 'info' | 'warn' | 'error',
  (fields: object, message: string) => void
>;

export interface RedisOptions {
  /** Starts with redis:// or rediss://. With `sentinels`, its host is their name for the primary. */
  url: string;
  /** The URLs of the Redis Sentinels that say which server is the primary. */
  sentinels?: readonly string[];
  /** How many replicas must have a write before any member hears of it. None by default. */
  replicas?: number;
  /** Relays with one prefix serve the same rooms. `pq-conclave` by default. */
  prefix?: string;
  /** How long a dead relay keeps its rooms. Ten seconds by default. */
  leaseMs?: number;
  /** What this relay's rooms may keep in Redis, so that they outlive it. 512 MiB by default. */
  maxJournalBytes?: number;
}

export interface TurnOptions {
  /** As browsers reach the server, such as `turn:turn.example:3478`. */
  urls: string | readonly string[];
  /** coturn's `static-auth-secret`, of 16 characters or more. */
  secret: string;
  /** How long a credential can open connections. An hour by default. */
  ttlSeconds?: number;
}

export interface LiveKitServerOptions {
  /** As browsers reach the server, such as `wss://livekit.example`. */
  url: string;
  apiKey: string;
  apiSecret: string;
}

export interface RelayOptions {
  /** 8080 by default. 0 picks a free port. */
  port?: number;
  /** 127.0.0.1 by default, which only this machine can reach. */
  host?: string;
  /** Serves wss://. Takes `cert`, `key` and whatever else `tls.createSecureContext` does. */
  tls?: SecureContextOptions;
  /** Your own HTTP or HTTPS server, in place of `port`, `host`, `tls` and `metrics`. */
  server?: Server;
  /** Where the WebSocket is. `/` by default. */
  path?: string;
  /** How many entries the proxies in front of the relay add to X-Forwarded-For. None by default. */
  trustedProxies?: number;
  /** How long `close` goes on serving, unhealthy, while load balancers turn away. 0 by default. */
  drainDelayMs?: number;
  /** The origins whose pages may connect. Any by default. */
  origins?: readonly string[];
  /** Asked once for each connection. Only `true` admits; after a throw the member tries again. */
  authorize?: Authorize;
  limits?: Partial<RelayLimits>;
  /**
   * Who may read /metrics: by default only this machine; anyone; nobody; or whoever can reach a
   * port of its own.
   */
  metrics?: boolean | { port: number; host?: string };
  /** Shares rooms with every relay that uses this Redis. */
  redis?: string | RedisOptions;
  /** STUN or TURN servers that members are given for their calls, as they stand. */
  iceServers?: readonly IceServer[];
  /** Gives members short-lived credentials for this TURN server. */
  turn?: TurnOptions;
  /** Gives members tokens for this LiveKit server, which then carries their calls. */
  livekit?: LiveKitServerOptions;
  /** Without one the relay logs nothing. */
  logger?: Logger;
}

export interface Relay {
  /** What to give `joinRoom`. On your own server, it throws unless that listens on a port. */
  readonly url: string;
  /** False once closing, and while cut off from Redis. */
  readonly healthy: boolean;
  /** In Prometheus's text format. */
  metrics(): Promise<string>;
  /** Tells every member to reconnect, and resolves when all sockets are closed. */
  close(): Promise<void>;
}
