import { checkInteger, checkOptionalFunction, checkOptions, wrongType } from '../base/checks.js';
import { type Clock, systemClock } from '../base/clock.js';
import { ConclaveError } from '../base/errors.js';
import { resolveSuite } from '../group/suite.js';
import { checkName } from '../identity/cards.js';
import { prepareCredentials } from './credentials.js';
import { Membership } from './membership.js';
import { createRoom } from './room.js';
import type { JoinOptions, Room, Transport } from './types.js';
import { webSocketTransport } from './websocket-transport.js';

const DEFAULT_MAX_EPOCH_AGE_MS = 600_000;
const DAY_MS = 86_400_000;

const OPTIONS: readonly (keyof JoinOptions)[] = [
  'relay',
  'invite',
  'identity',
  'name',
  'suite',
  'admit',
  'token',
  'signal',
  'maxEpochAgeMs',
];

function transportFor(relay: unknown): Transport {
  if (typeof relay === 'string' || relay instanceof URL) return webSocketTransport(relay);
  if (typeof (relay as Partial<Transport> | null)?.connect === 'function') {
    return relay as Transport;
  }
  throw wrongType('relay', 'a URL or a transport', relay);
}

function aborted(signal: AbortSignal): ConclaveError {
  return new ConclaveError('aborted', 'The join was cancelled', { cause: signal.reason });
}

/** `joinRoom` on a given clock and source of jitter, for simulations. */
export async function joinRoomWith(
  options: JoinOptions,
  clock: Clock,
  random: () => number,
): Promise<Room> {
  checkOptions('The options of joinRoom', options, OPTIONS);
  const { admit, token, signal, maxEpochAgeMs = DEFAULT_MAX_EPOCH_AGE_MS } = options;
  const transport = transportFor(options.relay);
  checkName(options.name);
  checkOptionalFunction('admit', admit);
  checkOptionalFunction('token', token);
  checkInteger('maxEpochAgeMs', maxEpochAgeMs, 100, DAY_MS);
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw wrongType('signal', 'an AbortSignal', signal);
  }
  const suite = await resolveSuite(options.suite);
  if (signal?.aborted) throw aborted(signal);

  const membership = new Membership(
    prepareCredentials(suite, options),
    { admit, token, maxEpochAgeMs },
    { transport, clock, random },
  );
  const cancel = function (this: AbortSignal): void {
    membership.close(aborted(this));
  };
  signal?.addEventListener('abort', cancel);
  try {
    await membership.join();
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
  return createRoom(membership);
}

/** Joins the room that an invite names, and resolves at this member's first epoch. */
export function joinRoom(options: JoinOptions): Promise<Room> {
  return joinRoomWith(options, systemClock, Math.random);
}
