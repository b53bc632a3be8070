// Rings over those who answer, and hand-overs to the rest.
import { describe, expect, test } from 'vitest';
import { hash } from '../../src/core/hash.js';
import { xWing } from '../../src/kem/index.js';
import { ringSuite } from '../../src/group/index.js';
import { createIdentity } from '../../src/index.js';
import { checkIdentity } from '../../src/identity/identity.js';
import { standInSuite } from '../support/stand-in-suite.js';
import { failure } from '../support/failure.js';
import { changePayloads, flipped, inRound, recorder } from '../support/hooks.js';
import { namesIn, World } from '../support/world.js';

/** Virtual milliseconds until a promise settles. */
async function timeOf(world, promise) {
  const start = world.clock.time;
  await world.finish(promise);
  return world.clock.time - start;
}

const TROUBLES = {
  silent: (world, client) => client.stall(world, 60_000),
  slow: (_, client) => (client.delayMs = () => 2500),
  cut: (_, client) => client.goOffline(),
  flapping(world, client) {
    for (let ms = 0; ms < 20_000; ms += 700) world.clock.after(ms, () => client.cut());
  },
  'garbling its rounds': (_, client) => Object.assign(client, inRound(3, changePayloads(flipped))),
};

describe.each(Object.entries(TROUBLES))('with one member %s', (_, trouble) => {
  test.each([
    ['the keeper', 0],
    ['another', 3],
  ])('who is %s, the others send, join, leave and rekey', async (_, index) => {
    const world = await World.create();
    const clients = await world.gather(...'ABCDE');
    const [troubled] = clients.splice(index, 1);
    const [sender, leaver, reader] = clients;
    trouble(world, troubled);
    await world.finish(leaver.room.leave());
    const texts = Array.from({ length: 20 }, (_, i) => `${i}`);
    for (const text of texts) {
      expect(await timeOf(world, sender.room.send(text))).toBeLessThan(1500);
      await world.clock.advance(100);
    }
    expect(namesIn(sender.room.epoch)).not.toContain(leaver.name);
    expect(await timeOf(world, (await world.start('F')).joined)).toBeLessThan(3000);
    expect(await timeOf(world, reader.room.rekey())).toBeLessThan(3000);

    Object.assign(troubled, { isOffline: false, delayMs: () => 1, up: undefined });
    await world.clock.advance(61_000);
    await world.converge();
    expect([reader.texts, troubled.texts, troubled.events.gap]).toEqual([texts, texts, []]);
    expect(sender.events.leave).toEqual([{ member: leaver.room.self, reason: 'left' }]);
  });
});

test('a departure blocks no send, and costs the keeper one frame', async () => {
  const world = await World.create();
  const [keeper, bob, cy, di] = await world.gather(...'ABCD');
  const sent = [];
  keeper.up = (frame) => void sent.push(frame);
  for (const { events } of [keeper, bob, cy]) events.status.length = 0;
  await world.finish(di.room.leave());
  await world.converge();
  expect([keeper, bob, cy].flatMap(({ events }) => events.status)).toEqual([]);
  expect([bob.room.epoch.ring, bob.room.epoch.rounds]).toEqual([[keeper.room.self], []]);
  expect(sent).toMatchObject([{ type: 'hand', slices: { length: 2 * 50 } }]);
});

test('a join is quick even when the only member is silent, and the two meet when it wakes', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  ada.stall(world, 20_000);
  const bob = await world.start('Bob');
  expect(await timeOf(world, bob.joined)).toBeLessThan(3000);
  await world.clock.advance(20_000);
  await world.converge([ada, bob]);
});

test('in a large room a join is handed over, and a rekey takes 32 who contributed longest ago', async () => {
  const world = await World.create({ suite: standInSuite });
  const clients = await world.gather(...Array.from({ length: 40 }, (_, i) => `m${i}`));
  const { room } = clients[5];
  expect(room.epoch.ring).toHaveLength(1);
  const rings = [(await world.finish(room.rekey())).ring, (await world.finish(room.rekey())).ring];
  expect(rings.map(({ length }) => length)).toEqual([32, 32]);
  expect(new Set(rings.flat().map(({ id }) => id)).size).toBe(40);
  await world.converge();
});

test('a busy room spaces its epochs out, and still has a key', async () => {
  const world = await World.create({ suite: standInSuite });
  const clients = await world.gather(...Array.from({ length: 60 }, (_, i) => `m${i}`));
  const { room, events } = clients[7];
  const { number } = room.epoch;
  events.status.length = 0;
  for (const leaver of clients.slice(10)) {
    void leaver.room.leave();
    await world.start('new');
    await world.clock.advance(50);
  }
  await world.converge();
  expect(room.epoch.number - number).toBeLessThan(20);
  expect(events.status).toEqual([]);
});

test('under a contributory invite, members refuse a hand-over', async () => {
  const world = await World.create({ contributory: true });
  const lying = {
    up: (frame) => (frame.type === 'join' ? { ...frame, needsEveryone: false } : frame),
  };
  const [ada, bob, cy] = [
    await world.join('A', { hooks: lying }),
    await world.join('B', { hooks: lying }),
    await world.join('C', { hooks: lying }),
  ];
  await world.finish(cy.room.leave());
  await world.clock.advance(100);
  expect(ada.events.warning).toContainEqual(failure('protocol-violation', 'needs everyone'));
  for (const { ring, members } of [...ada.events.epoch, ...bob.events.epoch])
    expect(ring).toEqual(members);
});

describe('a hand-over', () => {
  async function handedTo(change) {
    const world = await World.create();
    const [keeper, victim, other, leaver] = await world.gather(...'ABCD');
    await world.clock.advance(100);
    let count = 0;
    victim.down = (frame) => (frame.type === 'attempt' && count++ === 0 ? change(frame) : frame);
    await world.finish(leaver.room.leave());
    await world.clock.advance(10);
    return { world, keeper, victim, other };
  }

  test.each([
    ['its epoch id', 0],
    ['its age', 35],
    ["its key's number", 37],
    ['its seed', 40],
    ['its tag', 85],
  ])('with %s altered is refused, and another keeper makes a new one', async (_, at) => {
    const { world, keeper, victim, other } = await handedTo((frame) => ({
      ...frame,
      handOver: flipped(frame.handOver, at),
    }));
    await world.converge([keeper, victim, other]);
    expect(victim.events.warning).toEqual([failure('handshake-failed', '"A"')]);
    expect(victim.room.epoch.ring).not.toContainEqual(keeper.room.self);
  });

  test.each([
    ['another keeper', (frame) => ({ ...frame, ring: [2] })],
    ['a roster that keeps the leaver', (frame) => ({ ...frame, removed: [] })],
    ['another order', (frame) => ({ ...frame, order: [1, 0, 2] })],
  ])('that the relay shows with %s does not open', async (_, change) => {
    const { victim } = await handedTo(change);
    expect(victim.events.warning).toContainEqual(failure('handshake-failed'));
  });

  test('cannot be given twice', async () => {
    const { victim } = await handedTo((frame) => [frame, { ...frame, removed: [] }]);
    expect(victim.events.warning).toContainEqual(failure('protocol-violation', 'repeated'));
    expect(new Set(victim.events.epoch.map(({ id }) => id)).size).toBe(victim.events.epoch.length);
  });

  test('that the relay holds back past the maximum age is never sent under', async () => {
    const world = await World.create();
    const ada = await world.join('Ada');
    const bob = await world.join('Bob', { maxEpochAgeMs: 60_000 });
    const [cy] = await world.gather('Cy');
    await world.clock.advance(100);
    let held;
    bob.down = (frame) =>
      frame.type === 'attempt' ? ((held ??= frame), []) : frame.type === 'ping' ? frame : [];
    await world.finish(cy.room.leave());
    await world.clock.advance(20);
    bob.unseat();
    const sends = recorder('send');
    bob.up = (frame) => sends.hook(frame) ?? (frame.type === 'rekey' ? [] : frame);
    // The relay keeps the connection alive meanwhile.
    for (let i = 0; i < 6; i++) {
      await world.clock.advance(10_100);
      bob.inject({ type: 'pong' });
    }
    bob.inject(held);
    await world.clock.advance(5);
    expect(namesIn(bob.room.epoch)).toEqual(['Ada', 'Bob']);
    bob.room.send('stale').catch(() => {});
    await world.clock.advance(5);
    expect([bob.room.status, sends.frames, ada.texts]).toEqual(['rekeying', [], []]);
  });
});

describe('a seat that is not alive', () => {
  test('gets no key from a replayed join', async () => {
    const world = await World.create();
    const [ada] = await world.gather('Ada');
    const recorded = {};
    const ghost = await world.join('Ghost', {
      hooks: { up: (frame) => void (recorded[frame.type] ??= frame) },
    });
    await world.finish(ghost.room.leave());
    await world.finish(ada.room.leave());
    await world.clock.advance(1000);

    // Members who never saw it leave have only its signature to go by.
    const members = await world.gather('Bob', 'Cy');
    const up = (frame) => {
      if (frame.type === 'join') return recorded.join;
      return frame.type === 'publish' ? { ...recorded.publish, challenge: frame.challenge } : frame;
    };
    await world.start('Replay', {
      hooks: { up, down: (frame) => (frame.type === 'attempt' ? [] : frame) },
    });
    await world.clock.advance(10_000);
    expect(members.flatMap(({ events }) => events.epoch.flatMap(namesIn))).not.toContain('Ghost');
    await world.converge(members);
  });

  test("gets no key by claiming another's fingerprint", async () => {
    const world = await World.create();
    const members = await world.gather('Ada', 'Bob');
    await world.finish(members[0].room.lock());
    const identity = await createIdentity();
    checkIdentity(identity).fingerprint = checkIdentity(members[1].identity).fingerprint;
    expect((await world.join('Fake', { identity })).joinError).toEqual(failure('evicted'));
    expect(members[0].events.epoch.flatMap(namesIn)).not.toContain('Fake');
  });

  test('holds no key that is sent under after the maximum age, though the relay hides its absence', async () => {
    const world = await World.create();
    const options = { maxEpochAgeMs: 60_000 };
    const [ada, bob, gone] = [
      await world.join('Ada', options),
      await world.join('Bob', options),
      await world.join('Gone', options),
    ];
    await world.converge();
    // The relay answers for it, and offers its last seat key again and again.
    let last;
    gone.up = (frame) =>
      frame.type === 'publish'
        ? { ...(last ??= frame), challenge: frame.challenge }
        : frame.type === 'submit'
          ? []
          : frame;
    const goneAt = world.clock.time + 8000;
    const { id } = gone.room.self;
    const sentWithIt = [];
    bob.room.on(
      'message',
      ({ epoch }) => epoch.members.some((it) => it.id === id) && sentWithIt.push(world.clock.time),
    );
    for (let i = 0; i < 150; i++) {
      ada.room.send('tick').catch(() => {});
      await world.clock.advance(1000);
    }
    expect(sentWithIt.length).toBeGreaterThan(10);
    expect(Math.max(...sentWithIt)).toBeLessThan(goneAt + 60_000);
    expect(bob.texts.length).toBeGreaterThan(sentWithIt.length);
  });
});

test('a member that is always handed its keys stays secure through many maximum ages', async () => {
  const world = await World.create({ suite: standInSuite });
  const [, slow] = await world.gather('Ada', 'Slow', 'Cy');
  slow.delayMs = () => 1000;
  await world.clock.advance(100_000);
  for (let i = 0; i < 200; i++) {
    expect(await timeOf(world, slow.room.send('still here'))).toBeLessThan(2100);
    await world.clock.advance(10_000);
  }
  expect([slow.room.epoch.rounds, slow.events.warning]).toEqual([[], []]);
});

test('a maximum age too short for the link gives a warning, and the tries grow further apart', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  const bob = await world.join('Bob', { maxEpochAgeMs: 100, hooks: { delayMs: () => 100 } });
  await world.clock.advance(60_000);
  expect(bob.events.warning).toEqual([failure('epoch-expired', 'too short for this link')]);
  expect(ada.room.epoch.number).toBeLessThan(20);
});

test.each([
  [1, true],
  [2, false],
])(
  "on wire %i, whether the relay can tie a 'kem' commitment to a public key is %s",
  async (wire, isTied) => {
    const world = await World.create({ wire, suite: await ringSuite({ commitment: 'kem' }) });
    const submissions = recorder('submit');
    const clients = [
      await world.start('Ada', { hooks: { up: submissions.hook } }),
      await world.start('Bob'),
    ];
    // WebCrypto answers in real time, so the virtual clock must not run ahead of it.
    while (!clients.every(({ room }) => room?.epoch.members.length === 2)) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      await world.clock.advance(1);
    }
    const [commitment, opening] = submissions.frames.slice(-3).map(({ broadcast }) => broadcast);
    const coins = hash('commit coins', [opening.subarray(32, 64)], 64);
    const { cipherText } = (await xWing()).encapsulate(
      checkIdentity(clients[0].identity).kem.publicKey,
      coins,
    );
    expect(Buffer.from(cipherText).equals(commitment.subarray(0, cipherText.length))).toBe(isTied);
  },
);

test('a room whose every round trip outlasts a round still gets a key', async () => {
  const world = await World.create();
  const members = await world.gather('Ada', 'Bo', 'Cy', 'Di');
  const leaver = members.pop();
  const stall = () => {
    for (const member of members) member.stall(world, 12_000);
    world.clock.after(12_000, stall);
  };
  for (const member of members) member.delayMs = () => 20;
  stall();
  await world.clock.advance(12_000);
  void leaver.room.leave();
  const outcomes = [];
  for (let turn = 0; turn < 20; turn++) {
    await world.clock.advance(15_000);
    for (const { room } of members) outcomes.push(room.send('hello').catch(({ code }) => code));
  }
  expect(await world.finish(Promise.all(outcomes))).not.toContain('not-delivered');
});

test('a silent keeper does not get the longer time after an outage, once the others are back', async () => {
  const world = await World.create();
  const members = await world.gather('Ada', 'Bo', 'Cy', 'Di');
  const leaver = members.pop();
  await world.clock.advance(1000);
  const serials = new Set();
  let silent;
  for (const member of members) {
    member.up = (frame) => {
      if (frame.type !== 'hand' || silent || serials.has(frame.serial)) return frame;
      if (serials.add(frame.serial).size < 10) world.clock.after(0, () => member.cut());
      else (silent = member).stall(world, 100_000);
      return [];
    };
  }
  void leaver.room.leave();
  expect(await world.clock.runUntil(() => silent, 100_000)).toBeTruthy();
  const sender = members.find((it) => it !== silent);
  await world.clock.advance(2000);
  expect(await timeOf(world, sender.room.send('hello'))).toBeLessThan(10_000);
});
