import { describe, expect, test } from 'vitest';
import { concat } from '../../src/base/bytes.js';
import { createIdentity, createInvite } from '../../src/index.js';
import { followKeys } from '../../src/media/follow-keys.js';
import { checkIdentity } from '../../src/identity/identity.js';
import { failure } from '../support/failure.js';
import { changePayloads, flipped, recorder } from '../support/hooks.js';
import { World } from '../support/world.js';

const ROUNDS = [1, 2, 3, 4, 5];

/**
 * Lets `meddle` change what some members get in one round of one attempt, and then checks the
 * promise: whoever would send under a key, every member of its roster holds it, with that roster.
 */
async function runMeddledAttempt({ size, victims, round, meddle }) {
  const world = await World.create();
  const clients = await world.gather(...['Ada', 'Bob', 'Cy', 'Di'].slice(0, size));
  const describeKeys = (epoch) =>
    `${epoch.exportKey('test', 32)}/${epoch.members.map(({ id }) => id)}`;
  const held = new Map(clients.map(({ room }) => [room.self.id, new Set()]));
  const bundles = clients.map(() => []);
  const breaches = [];
  const earlierRounds = ROUNDS.length;

  clients.forEach((client, index) => {
    client.down = (frame) => {
      if (frame.type !== 'bundle') return frame;
      const count = bundles[index].push(frame);
      if (count !== earlierRounds + round || !victims.includes(index)) return frame;
      return meddle(frame, { replay: bundles[index][round - 1], position: index, size });
    };
    const firstEpoch = client.room.epoch;
    followKeys(client.room, {
      ...Object.fromEntries(['abandon', 'begin', 'pause', 'close'].map((name) => [name, () => {}])),
      prepare: async (keys) => void held.get(client.room.self.id)?.add(describeKeys(keys)),
      send: (epoch) => {
        if (epoch === firstEpoch) return;
        const lacks = ({ id }) => held.get(id)?.has(describeKeys(epoch)) === false;
        if (epoch.members.some(lacks)) breaches.push(client.name);
      },
    });
  });

  await world.finish(clients[0].room.rekey());
  await world.converge();
  await world.finish(clients[0].room.rekey());
  await world.converge(clients);
  expect(breaches).toEqual([]);
  const warnings = clients.flatMap(({ events }) => events.warning);
  expect(warnings).toContainEqual(failure('handshake-failed'));
}

const swapHalves = (bytes) =>
  concat(bytes.subarray(bytes.length >> 1), bytes.subarray(0, bytes.length >> 1));

const MEDDLING = {
  'flips the first bit': changePayloads((bytes) => flipped(bytes, 0)),
  'flips a bit in the middle': changePayloads(flipped),
  'flips a bit at the end': changePayloads((bytes) => flipped(bytes, bytes.length - 1)),
  'cuts a byte': changePayloads((bytes) => bytes.subarray(1)),
  'swaps payloads': changePayloads(swapHalves),
  'withholds payloads': (frame) => ({ ...frame, broadcasts: new Uint8Array(), directs: [] }),
  'replays the last attempt': (_, { replay }) => replay,
};

describe.each(Object.entries(MEDDLING))('a relay that %s', (_, meddle) => {
  test.each(ROUNDS)(
    'in round %i leaves nobody sending under a key that others lack',
    async (round) => {
      await runMeddledAttempt({ size: 2, victims: [1], round, meddle });
      await runMeddledAttempt({ size: 4, victims: [1], round, meddle });
      await runMeddledAttempt({ size: 4, victims: [0, 1, 2, 3], round, meddle });
    },
  );
});

describe('a relay that shows one member another roster', () => {
  test.each([
    ['in another order', (frame) => ({ ...frame, order: [1, 0, 2, 3, 4] })],
    ['without a member', (frame) => ({ ...frame, removed: [{ seat: 2, closeCode: 0 }] })],
    ['under another attempt id', (frame) => ({ ...frame, attemptId: flipped(frame.attemptId) })],
  ])('%s gives nobody an epoch', async (_, change) => {
    const world = await World.create();
    const clients = await world.gather('Ada', 'Bob', 'Cy', 'Di', 'Ed');
    const { id } = clients[0].room.epoch;
    const complaints = recorder('complain');
    for (const client of clients) client.up = complaints.hook;
    clients[0].down = (frame) => (frame.type === 'attempt' ? change(frame) : frame);
    clients[1].room.rekey().catch(() => {});
    expect(await world.clock.runUntil(() => complaints.frames.length > 0, 1000)).toBe(true);
    expect(clients.map(({ room }) => room.epoch.id)).toEqual(clients.map(() => id));
  });

  test('without its own card loses that member', async () => {
    const world = await World.create();
    const down = (frame) => (frame.type === 'attempt' ? { ...frame, added: [] } : frame);
    const { joinError } = await world.join('Ada', { hooks: { down } });
    expect(joinError).toEqual(failure('protocol-violation', 'card'));
  });
});

describe('a newcomer of wire version 1 gets no key', () => {
  async function joinAltered(change, options = {}) {
    const world = await World.create({ wire: 1 });
    const joins = recorder('join');
    const ada = await world.join('Ada', { hooks: { up: joins.hook } });
    await world.gather('Bob');
    const up = (frame) => (frame.type === 'join' ? change(frame, joins.frames[0]) : frame);
    const intruder = await world.join('Eve', { hooks: { up }, ...options });
    await world.converge();
    const everSeen = ada.events.epoch.flatMap(({ members }) => members.map(({ name }) => name));
    expect([intruder.room, [...new Set(everSeen)]]).toEqual([undefined, ['Ada', 'Bob']]);
    return intruder.joinError;
  }

  test('with the access proof that the relay sees, and another invite', async () => {
    const change = (join, { accessProof }) => ({ ...join, accessProof });
    expect(await joinAltered(change, { invite: await createInvite() })).toEqual(failure('refused'));
  });

  test("with a copy of a member's card", async () => {
    expect(await joinAltered((_, original) => original)).toEqual(failure('protocol-violation'));
  });

  test('with a public key that its card does not name', async () => {
    const change = (join, { kemKey }) => ({ ...join, kemKey });
    expect(await joinAltered(change)).toEqual(failure('evicted'));
  });

  test("with someone's public keys but not their secret key", async () => {
    const identity = await createIdentity();
    checkIdentity(identity).kem.secretKey[0] ^= 1;
    expect(await joinAltered((join) => join, { identity })).toEqual(failure('evicted'));
  });
});

describe.each([1, 2])('wire %i: a relay that meddles with messages', (wire) => {
  async function withDeliveries(change) {
    const world = await World.create({ wire });
    const [ada, bob, cy] = await world.gather('Ada', 'Bob', 'Cy');
    await world.finish(cy.room.send('from Cy'));
    await world.clock.advance(5);
    const deliveries = [];
    bob.down = (frame) => (frame.type === 'deliver' ? (deliveries.push(frame), []) : frame);
    for (const text of '012') await world.finish(ada.room.send(text));
    await world.clock.advance(5);
    change(deliveries).forEach(bob.inject);
    await world.clock.advance(5);
    const gaps = bob.events.gap.map(({ from, missed }) => `${missed} from ${from.name}`);
    return { texts: bob.texts.slice(1), gaps, warnings: bob.events.warning };
  }

  test('cannot replay one', async () => {
    expect(await withDeliveries(([a, b, c]) => [a, a, b, a, c, c])).toEqual({
      texts: ['0', '1', '2'],
      gaps: [],
      warnings: [],
    });
  });

  test('cannot drop or reorder one unnoticed', async () => {
    expect(await withDeliveries(([a, b, c]) => [c, a, b])).toMatchObject({
      texts: ['2'],
      gaps: ['2 from Ada'],
    });
  });

  test("cannot alter one, or pass it off as another member's", async () => {
    const result = await withDeliveries(([a, b, c]) => [
      ...[0, 3, 7, 8, 20, a.message.length - 1].map((at) => ({
        ...a,
        message: flipped(a.message, at),
      })),
      { ...b, seat: 2 },
      { ...b, seat: 1 },
      c,
    ]);
    expect(result).toEqual({
      texts: ['2'],
      gaps: ['undefined from Ada', 'undefined from Cy', '2 from Ada'],
      warnings: [...Array(6).fill(failure('bad-message', 'Ada')), failure('bad-message', 'Cy')],
    });
  });

  test('cannot hide the loss of an epoch’s last message once the sender speaks again', async () => {
    const world = await World.create({ wire });
    const [ada, bob] = await world.gather('Ada', 'Bob');
    await world.finish(ada.room.send('before Cy came'));
    const [cy] = await world.gather('Cy');
    const [di] = await world.gather('Di');
    bob.down = cy.down = (frame) => (frame.type === 'deliver' ? [] : frame);
    await world.finish(ada.room.send('lost'));
    bob.down = cy.down = undefined;
    const [ed] = await world.gather('Ed');
    await world.finish(ada.room.rekey().then(() => ada.room.send('kept')));
    await world.clock.advance(5);
    const from = ada.room.self;
    expect([bob, cy, di, ed].map(({ events }) => events.gap)).toEqual([
      [{ from, missed: 1 }],
      [{ from, missed: undefined }],
      [],
      [],
    ]);
  });
});
