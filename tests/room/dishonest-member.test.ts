// Members of wire version 1. rules.test.ts and hand-overs.test.ts have those of version 2.
import { afterEach, describe, expect, test, vi } from 'vitest';
import { readJoin } from '../../server/hub/hub.js';
import { encode } from '../../src/base/codec.js';
import { createIdentity } from '../../src/index.js';
import * as cards from '../../src/identity/cards.js';
import { checkIdentity } from '../../src/identity/identity.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { oldMemberFrames } from '../../src/wire/old-frames.js';
import { failure } from '../support/failure.js';
import { changePayloads, flipped, inRound, recorder } from '../support/hooks.js';
import { World } from '../support/world.js';

const ignoreMessages = (frame) => (frame.type === 'deliver' ? [] : frame);
const everSeenBy = ({ events }, since = 0) =>
  events.epoch.slice(since).flatMap(({ members }) => members.map(({ name }) => name));

afterEach(() => vi.restoreAllMocks());

test.each([3, 6])('in a room of %i, one who frames its neighbour is evicted', async (size) => {
  const world = await World.create({ wire: 1 });
  const [mal, ...honest] = await world.gather('Mal', ...'ABCDE'.slice(0, size - 1));
  let victim;
  const garble = inRound(1, (frame) => {
    victim = frame.directs[0].position;
    return changePayloads((bytes) => flipped(bytes, 0))(frame);
  });
  mal.down = garble.down;
  mal.up = (frame) =>
    frame.type === 'complain' ? { ...frame, suspects: [victim] } : garble.up(frame);
  honest[0].room.rekey();
  await world.clock.advance(10_000);
  await world.converge(honest);
  expect(mal.events.close).toEqual([failure('evicted')]);
  expect(honest.flatMap(({ events }) => events.status)).not.toContain('reconnecting');
});

test('seats that claim an allowed fingerprint without its keys get no key and no vote', async () => {
  const world = await World.create({ wire: 1 });
  const members = await world.gather('Ada', 'Bob');
  await world.finish(members[0].room.lock());
  const identity = await createIdentity();
  checkIdentity(identity).fingerprint = checkIdentity(members[1].identity).fingerprint;
  for (const name of ['Fake 1', 'Fake 2', 'Fake 3']) {
    const answers = [
      { type: 'complain', suspects: [0] },
      { type: 'object', refused: [0, 1], undecided: [] },
    ];
    let count = 0;
    const up = (frame) =>
      ['submit', 'complain'].includes(frame.type) ? answers[count++ % 2] : frame;
    await world.start(name, { identity, hooks: { up } });
  }
  await world.clock.advance(30_000);
  await world.converge(members);
  expect(new Set(everSeenBy(members[0]))).toEqual(new Set(['Ada', 'Bob']));
  expect(members.flatMap(({ events }) => events.status)).not.toContain('reconnecting');
});

test('a stream of broken newcomers does not keep the members from a new key', async () => {
  const world = await World.create({ wire: 1 });
  const [ada] = await world.gather('Ada', 'Bob');
  const { number } = ada.room.epoch;
  for (let i = 0; i < 20; i++) {
    await world.start('Broken', { hooks: inRound(4, changePayloads(flipped)) });
    await world.clock.advance(5);
  }
  expect(ada.room.epoch.number).toBeGreaterThan(number);
});

describe('after a removal', () => {
  test('an earlier card of the same identity does not pass the lock', async () => {
    const world = await World.create({ wire: 1 });
    const [ada] = await world.gather('Ada');
    const sealing = vi.spyOn(cards, 'sealRecords');
    const [mal] = await world.gather('Mal');
    const firstRecords = sealing.mock.results.at(-1).value;
    mal.cut();
    await world.clock.advance(1000);
    await world.finish(ada.room.lock().then(() => ada.room.remove(mal.room.self.id)));
    world.restartRelay();
    await world.clock.advance(1000);

    sealing.mockReturnValue(firstRecords);
    const { joinError } = await world.join('Mal', { identity: mal.identity });
    expect(joinError).toEqual(failure('refused'));
  });

  test('the remover is shown no epoch with that seat, though it must reconnect', async () => {
    const world = await World.create({ wire: 1 });
    const [mal, ada, bob] = await world.gather('Mal', 'Ada', 'Bob');
    const epochsBefore = ada.events.epoch.length;
    mal.down = ignoreMessages;
    const removal = ada.room.remove(mal.room.self.id);
    ada.cut();
    await world.finish(removal);
    await world.converge([ada, bob]);
    expect(everSeenBy(ada, epochsBefore)).not.toContain('Mal');
  });

  test('a member whose socket had just dropped learns of it on its next seat', async () => {
    const world = await World.create({ wire: 1 });
    const [ada, bob] = await world.gather('Ada', 'Bob');
    bob.cut();
    await world.finish(ada.room.remove(bob.room.self.id));
    await world.clock.advance(1000);
    expect(bob.events.close).toEqual([failure('removed')]);
  });
});

describe('a lock', () => {
  test('turns away those who were halfway through joining', async () => {
    const world = await World.create({ wire: 1 });
    const [ada] = await world.gather('Ada');
    const bundles = recorder('bundle');
    ada.down = bundles.hook;
    const guest = await world.start('Guest');
    await world.clock.runUntil(() => bundles.frames.length === 3, 100);
    await world.finish(ada.room.lock());
    await world.converge([ada]);
    expect(everSeenBy(ada)).not.toContain('Guest');
    expect(guest.events.close).toEqual([failure('refused', 'locked')]);
  });

  test('holds against a stranger who enters while its only member is reconnecting', async () => {
    const world = await World.create({ wire: 1 });
    const [ada] = await world.gather('Ada');
    await world.finish(ada.room.lock());
    ada.cut();
    await world.clock.advance(10);
    const sent = ada.room.send('private');
    const stranger = await world.join('Stranger');
    await world.finish(sent);
    await world.converge([ada]);
    expect([stranger.texts, stranger.events.close]).toEqual([[], [failure('refused', 'locked')]]);
    expect(everSeenBy(ada)).not.toContain('Stranger');
  });

  test('rejects if the relay cannot carry its notice', async () => {
    const world = await World.create({ wire: 1, limits: { maxFrameBytes: 8000 } });
    const [ada] = await world.gather('Ada', 'Bob');
    await expect(world.finish(ada.room.lock())).rejects.toEqual(failure('message-too-large'));
  });
});

describe('the relay bounds what a room can make it copy', () => {
  async function rawRoom(keyBytes, needsEveryKemKey) {
    const { hub, clock } = await World.create({ wire: 1 });
    const closes = [];
    const none = new Uint8Array();
    const frame = encode(oldMemberFrames, {
      type: 'join',
      accessProof: new Uint8Array(32),
      maxMembers: 4096,
      needsEveryKemKey,
      kemKey: new Uint8Array(keyBytes),
      ...{ token: none, card: none, signingKey: none },
    });
    const join = () => hub.join(readJoin(frame), { send() {}, close: (code) => closes.push(code) });
    return { join, closes, clock };
  }

  test('in keys that everyone needs', async () => {
    const { join } = await rawRoom(65_536, true);
    for (let i = 0; i < 64; i++) join();
    expect(join).toThrow(expect.objectContaining({ code: CLOSE.roomFull }));
  });

  test('in broadcasts that come with directs', async () => {
    const { join, closes, clock } = await rawRoom(0, false);
    const [first] = Array.from({ length: 100 }, join);
    await clock.advance(1);
    const directs = [{ position: 1, payload: new Uint8Array() }];
    first.receive(
      encode(oldMemberFrames, { type: 'submit', broadcast: new Uint8Array(10_000), directs }),
    );
    expect(closes).toEqual([CLOSE.frameTooLarge]);
  });
});
