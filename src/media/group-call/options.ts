import { checkInteger, checkOptions, wrongType } from '../../base/checks.js';
import { ConclaveError } from '../../base/errors.js';
import { checkSignal } from '../../room/arguments.js';
import { checkWorkerUrl } from '../worker-link.js';
import type { CarrierHost } from './carrier.js';
import type { JoinCallOptions } from './types.js';

const DEFAULT_RIDE_OUT_MS = 30_000;
/** A relay keeps an away member's seat for this long by default. */
const MAX_RIDE_OUT_MS = 120_000;
const POLICIES: readonly unknown[] = [undefined, 'all', 'relay'];

export function readRideOutMs({ rideOutMs = DEFAULT_RIDE_OUT_MS }: { rideOutMs?: number }): number {
  checkInteger('rideOutMs', rideOutMs, 0, MAX_RIDE_OUT_MS);
  return rideOutMs;
}

export function readOptions(options: JoinCallOptions): CarrierHost['options'] {
  checkOptions('options', options, [
    'stream',
    'iceServers',
    'iceTransportPolicy',
    'sfu',
    'rideOutMs',
    'workerUrl',
    'signal',
  ]);
  const { stream, iceServers, iceTransportPolicy } = options;
  if (stream !== undefined && !(typeof MediaStream === 'function' && stream instanceof MediaStream))
    throw wrongType('stream', 'a MediaStream', stream);
  if (iceServers !== undefined && typeof iceServers !== 'function' && !Array.isArray(iceServers))
    throw wrongType('iceServers', 'an array or a function', iceServers);
  if (!POLICIES.includes(iceTransportPolicy))
    throw new ConclaveError('invalid-argument', "iceTransportPolicy must be 'all' or 'relay'");
  checkWorkerUrl(options.workerUrl);
  checkSignal(options.signal);
  return { ...options, rideOutMs: readRideOutMs(options) };
}
