import { checkInteger, checkOptionalFunction, checkOptions, wrongType } from '../base/checks.js';
import { type Clock, systemClock } from '../base/clock.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes, type RandomBytes } from '../base/random.js';
import { resolveSuite } from '../group/suite.js';
import { checkName } from '../identity/cards.js';
import { xWing } from '../kem/standard.js';
import { readRulesText } from '../messaging/rules-text.js';
import { checkSignal, toMetadata } from './arguments.js';
import { Driver } from './driver.js';
import { prepareCredentials } from './machine/credentials.js';
import { Machine } from './machine/machine.js';
import { followPageLife } from './page-life.js';
import { createRoom } from './room.js';
import { fetchToken } from './token.js';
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
  'metadata',
  'rules',
  'admit',
  'onWaiting',
  'token',
  'agent',
  'headers',
  'signal',
  'maxEpochAgeMs',
];

function transportFor({ relay, agent, headers }: JoinOptions): Transport {
  if (typeof relay === 'string' || relay instanceof URL) {
    return webSocketTransport(relay, { agent, headers });
  }
  if (typeof (relay as Partial<Transport> | null)?.connect !== 'function') {
    throw wrongType('relay', 'a URL or a transport', relay);
  }
  if (agent ?? headers) throw wrongType('With agent or headers, relay', 'a URL', relay);
  return relay;
}

function aborted(signal: AbortSignal): ConclaveError {
  return new ConclaveError('aborted', 'The join was cancelled', { cause: signal.reason });
}

/** `joinRoom` on a given clock and source of randomness, for simulations. */
export async function joinRoomWith(
  options: JoinOptions,
  clock: Clock,
  random: RandomBytes,
): Promise<Room> {
  checkOptions('The options of joinRoom', options, OPTIONS);
  const {
    invite,
    identity,
    name,
    admit,
    onWaiting,
    token,
    signal,
    maxEpochAgeMs: maxAgeMs = DEFAULT_MAX_EPOCH_AGE_MS,
  } = options;
  const transport = transportFor(options);
  const metadata = toMetadata(options.metadata);
  const rules = options.rules ?? undefined;
  const notices = rules === undefined ? [] : readRulesText(rules);
  checkName(name);
  for (const [what, value] of Object.entries({ admit, onWaiting, token }))
    checkOptionalFunction(what, value);
  checkInteger('maxEpochAgeMs', maxAgeMs, 100, DAY_MS);
  checkSignal(signal);
  const suite = await resolveSuite(options.suite);
  const seatKem = suite.handOverKem ?? (await xWing());
  if (signal?.aborted) throw aborted(signal);

  const profile = { name, metadata, maxAgeMs, hasPolicy: admit !== undefined };
  const credentials = prepareCredentials({ suite, seatKem, invite, identity, random }, profile);
  const machine = new Machine(credentials, notices, random, () => clock.now());
  const { roomId } = credentials.invite;
  const driver = new Driver(machine, {
    transport,
    clock,
    admit,
    onWaiting,
    fetchToken: () => fetchToken(token, roomId),
  });
  driver.events.on(
    'close',
    followPageLife((input) => driver.feed(input)),
  );
  const cancel = function (this: AbortSignal): void {
    driver.feed({ type: 'abort', error: aborted(this) });
  };
  signal?.addEventListener('abort', cancel);
  try {
    await driver.call({ type: 'join' });
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
  return createRoom(driver, clock);
}

/** Joins the room that an invite names, and resolves at this member's first epoch. */
export function joinRoom(options: JoinOptions): Promise<Room> {
  return joinRoomWith(options, systemClock, randomBytes);
}
