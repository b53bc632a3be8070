import { checkInteger, checkOptions } from '../../src/base/checks.js';
import { MAX_MEMBERS, WIRE_VERSION } from '../../src/wire/limits.js';
import { DEFAULT_HUB_LIMITS, type HubLimits } from '../hub/types.js';

export interface RelayLimits extends HubLimits {
  readonly maxConnections: number;
  /** An IPv6 address counts as its /64 network. */
  readonly maxConnectionsPerAddress: number;
  /** The time to a connection's first frame. */
  readonly joinTimeoutMs: number;
  readonly authorizeTimeoutMs: number;
  /** A socket that is silent from one ping to the next is dropped. */
  readonly pingIntervalMs: number;
  /** How long a socket that is told to close may take to do so. */
  readonly closeTimeoutMs: number;
}

const KIB = 1024;
const MIB = 1024 * KIB;

export const DEFAULT_LIMITS: RelayLimits = {
  ...DEFAULT_HUB_LIMITS,
  maxConnections: 20_000,
  maxConnectionsPerAddress: 2048,
  joinTimeoutMs: 10_000,
  authorizeTimeoutMs: 10_000,
  pingIntervalMs: 25_000,
  closeTimeoutMs: 5000,
};

/** What a queued frame costs in memory beyond its bytes, so that tiny frames fill a queue too. */
export const FRAME_OVERHEAD_BYTES = 512;

type Range = readonly [least: number, most: number];

const COUNT: Range = [1, 1_000_000_000];
const DURATION: Range = [10, 86_400_000];

export const LIMIT_RANGES: Record<keyof RelayLimits, Range> = {
  maxFrameBytes: [16 * KIB, 32 * MIB],
  maxKeyBytes: [KIB, 32 * MIB],
  maxMembers: [1, MAX_MEMBERS],
  maxRooms: COUNT,
  maxConnections: COUNT,
  maxConnectionsPerAddress: COUNT,
  maxBacklogBytes: [64 * KIB, 1024 * MIB],
  messagesPerSecond: COUNT,
  bytesPerSecond: [KIB, 1024 * MIB],
  joinTimeoutMs: DURATION,
  authorizeTimeoutMs: DURATION,
  roundTimeoutMs: DURATION,
  admitTimeoutMs: DURATION,
  hostWaitMs: DURATION,
  awayTimeoutMs: DURATION,
  minWireVersion: [1, WIRE_VERSION],
  pingIntervalMs: DURATION,
  closeTimeoutMs: DURATION,
};

export const LIMIT_NAMES = Object.keys(LIMIT_RANGES) as readonly (keyof RelayLimits)[];

export function resolveLimits(given: Partial<RelayLimits> = {}): RelayLimits {
  checkOptions('limits', given, LIMIT_NAMES);
  const limits = { ...DEFAULT_LIMITS };
  for (const name of LIMIT_NAMES) {
    limits[name] = given[name] ?? limits[name];
    checkInteger(`limits.${name}`, limits[name], ...LIMIT_RANGES[name]);
  }
  return limits;
}
