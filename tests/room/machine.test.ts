// The member's state machine on its own: no socket, timer or listener.
import { expect, test } from 'vitest';
import { decode, encode } from '../../src/base/codec.js';
import { resolveSuite } from '../../src/group/suite.js';
import { createIdentity, createInvite } from '../../src/index.js';
import { prepareCredentials } from '../../src/room/machine/credentials.js';
import { Machine } from '../../src/room/machine/machine.js';
import { memberFrames, relayFrames } from '../../src/wire/frames.js';
import { failure } from '../support/failure.js';
import { seeded } from '../support/seeded.js';

const NONE = new Uint8Array();
const suite = await resolveSuite(undefined);
const given = {
  suite,
  seatKem: suite.handOverKem,
  invite: await createInvite(),
  identity: await createIdentity(),
};

/** Takes a member as far as its welcome. */
function welcomed(seed) {
  const random = seeded(seed).bytes;
  const profile = { name: 'Ada', metadata: undefined, hasPolicy: false, maxAgeMs: 600_000 };
  const machine = new Machine(
    prepareCredentials({ ...given, random }, profile),
    [],
    random,
    () => 0,
  );
  const receive = (frame, now = 0) =>
    machine.step({ type: 'frame', bytes: encode(relayFrames, frame) }, now);
  expect(machine.step({ type: 'call', call: { type: 'join' }, ticket: {} }, 0)).toEqual([
    { type: 'fetchToken' },
  ]);
  expect(machine.step({ type: 'token', token: NONE }, 0)).toEqual([{ type: 'connect' }]);
  const [{ bytes }] = machine.step({ type: 'opened' }, 0);
  receive({
    type: 'welcome',
    maxFrameBytes: 2 ** 20,
    awayMs: 1000,
    seat: 0,
    stay: new Uint8Array(8).fill(1),
    accepted: 0,
    controlEnd: 0,
  });
  return { machine, receive, join: decode(memberFrames, bytes) };
}

test('the same inputs and randomness give the same frames', () => {
  expect(welcomed(1).join).toEqual(welcomed(1).join);
  expect(welcomed(1).join.card).not.toEqual(welcomed(2).join.card);
});

test('a ring is work for the driver, and its result gives the epoch', async () => {
  const { machine, receive, join } = welcomed(1);
  const attemptId = Uint8Array.of(0, 0, 0, 1, ...new Uint8Array(12));
  const [work] = receive({
    type: 'attempt',
    attemptId,
    removed: [],
    added: [{ seat: 0, ...join }],
    order: [],
    ring: [],
    kemKeys: [],
    handOver: NONE,
  });
  expect([work.type, machine.isBusy]).toEqual(['compute', true]);
  const effects = machine.step({ type: 'result', outcome: { value: await work.run() } }, 5);
  expect(effects.filter(({ type }) => type !== 'keys').map(({ type }) => type)).toEqual([
    'transmit',
    'epoch',
    'settle',
    'event',
  ]);
  expect([machine.statusAt(5), machine.statusAt(600_000)]).toEqual(['secure', 'reconnecting']);
});

test('a silent relay is pinged at one deadline, and given up at a later one', () => {
  const { machine } = welcomed(1);
  const story = [];
  while (machine.deadline < Infinity) {
    const now = machine.deadline;
    for (const effect of machine.step({ type: 'tick' }, now))
      story.push([now, effect.event ?? effect.type]);
  }
  expect([story[0], story.at(-1)]).toEqual([
    [30_000, 'transmit'],
    [45_000, failure('connection-failed', 'does not answer')],
  ]);
});

test('a page that wakes gives up on a connection that has long been opening, and not on a new one', () => {
  const { machine } = welcomed(1);
  const loss = { error: new Error('cut'), retry: 'always' };
  const typesAfter = (input, now) => machine.step(input, now).map(({ type }) => type);
  machine.step({ type: 'lost', loss }, 0);
  expect(typesAfter({ type: 'wake' }, 0)).toEqual(['fetchToken']);
  expect(typesAfter({ type: 'token', token: NONE }, 0)).toEqual(['connect']);
  expect(typesAfter({ type: 'wake' }, 1000)).toEqual([]);
  expect(typesAfter({ type: 'wake' }, 10_000)).toEqual(['disconnect', 'fetchToken']);
});
