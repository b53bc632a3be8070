// Seats outlive connections.
import { describe, expect, test } from 'vitest';
import { standInSuite } from '../support/stand-in-suite.js';
import { failure } from '../support/failure.js';
import { recorder } from '../support/hooks.js';
import { namesIn, World } from '../support/world.js';

const MIB = 2 ** 20;

test.each([0, 3000, 100_000])(
  'a cut of %i ms loses and repeats nothing, keeps the id and causes no rekey',
  async (ms) => {
    const world = await World.create();
    const [ada, bob] = await world.gather('Ada', 'Bob');
    const [{ id }, epoch] = [bob.room.self, bob.room.epoch];
    for (const client of [ada, bob]) client.delayMs = () => 1 + world.random.below(200);
    const texts = Array.from({ length: 40 }, (_, i) => `${i}`);
    const sends = [];
    for (const text of texts) {
      if (text === '20') bob.goOffline(world, ms);
      sends.push(ada.room.send(text), bob.room.send(text));
      await world.clock.advance(30);
    }
    await world.finish(Promise.all(sends));
    await world.clock.advance(1000);
    expect([ada.texts, bob.texts, ada.events.gap, bob.events.gap]).toEqual([texts, texts, [], []]);
    expect([bob.room.self.id, bob.room.epoch]).toEqual([id, epoch]);
    const presence = ms > 0 ? [true, false] : [];
    expect(ada.events.presence).toEqual(presence.map((away) => ({ member: bob.room.self, away })));
  },
);

test('a member reads what it missed in order, however many epochs have passed, and only then sends', async () => {
  const world = await World.create({ suite: standInSuite });
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const seen = [];
  for (const name of ['join', 'leave', 'message']) {
    bob.room.on(name, (event) =>
      seen.push(`${name} ${event.name ?? event.data ?? event.member.name}`),
    );
  }
  bob.goOffline();
  const sent = bob.room.send('from Bob');
  const expected = [];
  for (let i = 0; i < 100; i++) {
    const guest = await world.join(`g${i}`);
    await world.finish(guest.room.send(`hello ${i}`));
    await world.finish(guest.room.leave());
    await world.converge([ada], 100).catch(() => {});
    expected.push(`join g${i}`, `message hello ${i}`, `leave g${i}`);
  }
  bob.isOffline = false;
  await world.finish(sent);
  await world.clock.advance(5);
  expect([seen, bob.events.gap]).toEqual([expected, []]);
  expect(namesIn(ada.events.message.at(-1).epoch)).toEqual(['Ada', 'Bob']);
});

test('what waited for a member is held until its slow policy has answered', async () => {
  const world = await World.create();
  const admit = () => new Promise((resolve) => world.clock.after(1000, () => resolve(true)));
  const [, bob] = [await world.join('Ada'), await world.join('Bob', { admit })];
  bob.goOffline(world, 10_000);
  const cy = await world.join('Cy');
  await world.finish(cy.room.send('hello'));
  await world.converge();
  expect([bob.texts, bob.events.gap]).toEqual([['hello'], []]);
});

test('a message whose epoch has lost a member is sealed again, and never resent as it was', async () => {
  const world = await World.create();
  const [ada, bob, cy] = await world.gather('Ada', 'Bob', 'Cy');
  const sends = recorder('send');
  bob.up = sends.hook;
  const sent = bob.room.send('secret');
  await Promise.resolve();
  bob.goOffline(world, 2000);
  await world.finish(cy.room.leave());
  await world.finish(sent);
  await world.clock.advance(5);
  expect(ada.events.message.map(({ data, epoch }) => [data, namesIn(epoch)])).toEqual([
    ['secret', ['Ada', 'Bob']],
  ]);
  expect(new Set(sends.frames.map(({ message }) => String(message.subarray(0, 4)))).size).toBe(2);
});

test('a message that arrives long after its epoch has ended is sent again under a new one', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const refusals = recorder('again');
  bob.down = refusals.hook;
  bob.stall(world, 15_000);
  const sent = bob.room.send('late');
  await world.finish(ada.room.rekey());
  await world.finish(sent);
  await world.clock.advance(5);
  expect([ada.texts, ada.events.gap, refusals.frames.length]).toEqual([['late'], [], 1]);
});

describe.each([
  ['time', (world) => world.clock.advance(125_000)],
  [
    'bytes',
    async (world, { room }) => {
      for (let i = 0; i < 9; i++) await world.finish(room.send(new Uint8Array(MIB)));
      await world.clock.advance(500);
    },
  ],
])('past the away limit in %s', (_, pass) => {
  test('a member departs, and comes back as a new seat with a gap at both ends', async () => {
    const world = await World.create();
    const [ada, bob] = await world.gather('Ada', 'Bob');
    const before = bob.room.self;
    const inFlight = bob.room.send('in flight').catch((error) => error);
    await Promise.resolve();
    bob.goOffline();
    await pass(world, ada);
    expect(ada.events.leave).toEqual([{ member: before, reason: 'lost' }]);
    bob.isOffline = false;
    await world.converge([ada, bob]);
    await world.clock.advance(5);
    expect(bob.room.self.id).not.toBe(before.id);
    expect(await inFlight).toEqual(failure('not-delivered'));
    expect(bob.events.gap).toEqual([{ from: undefined, missed: undefined }]);
    expect(ada.events.gap).toEqual([{ from: bob.room.self, missed: 1 }]);
  });
});

test('a message whose key is gone is a gap', async () => {
  const world = await World.create({ wire: 1 });
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const held = [];
  bob.down = (frame) => (frame.type === 'deliver' ? (held.push(frame), []) : frame);
  await world.finish(ada.room.send('late'));
  await world.finish(ada.room.rekey());
  await world.clock.advance(11_000);
  bob.inject(held[0]);
  await world.clock.advance(5);
  expect([bob.texts, bob.events.gap]).toEqual([[], [{ from: ada.room.self, missed: undefined }]]);
});

test('a message that its sender never finishes is a gap', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  let pieces = 0;
  ada.up = (frame) => (frame.type === 'send' && pieces++ > 0 ? [] : frame);
  ada.room.send(new Uint8Array(100_000)).catch(() => {});
  await world.finish(ada.room.leave());
  await world.clock.advance(30_000);
  expect([bob.texts, bob.events.gap]).toEqual([[], [{ from: ada.room.self, missed: 1 }]]);
});

test("after a lone relay's restart, members keep their ids and nothing in flight arrives twice", async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const ids = [ada, bob].map(({ room }) => room.self.id);
  ada.down = (frame) => (frame.type === 'acknowledge' ? [] : frame);
  const first = ada.room.send('arrived, but not confirmed');
  await world.clock.advance(10);
  ada.down = undefined;
  world.restartRelay();
  await world.finish(Promise.all([first, ada.room.send('next')]));
  await world.converge();
  expect(bob.texts).toEqual(['arrived, but not confirmed', 'next']);
  expect([ada, bob].map(({ room }) => room.self.id)).toEqual(ids);
});

test('after sleep, the status is right before any timer has run', async () => {
  const world = await World.create();
  let sleptMs = 0;
  const clock = { now: () => world.clock.time + sleptMs, after: world.clock.after };
  const [tab] = [await world.join('Tab', { clock }), await world.join('Bob')];
  await world.converge();
  const { epoch } = tab.room;
  sleptMs = 3_600_000;
  expect(tab.room.status).toBe('reconnecting');
  expect(() => epoch.exportKey('a', 32)).toThrow(failure('epoch-expired'));
  await world.converge();
  expect(tab.room.epoch.id).not.toBe(epoch.id);
});

describe('on a slow link', () => {
  test('a reader that makes progress gets everything, while bulk is paced and chat flows', async () => {
    const world = await World.create({ suite: standInSuite });
    const [ada, slow, cy] = await world.gather('Ada', 'Slow', 'Cy');
    slow.bytesPerSecond.down = 1_250_000;
    const bulk = Promise.all(Array.from({ length: 24 }, () => ada.room.send(new Uint8Array(MIB))));
    await world.clock.advance(5000);
    await world.finish(cy.room.send('chat'), 100);
    expect(await world.clock.runUntil(() => slow.texts.includes('chat'), 2000)).toBe(true);
    // The ring does not wait behind the backlog.
    expect((await world.finish(slow.room.rekey(), 5000)).members).toHaveLength(3);
    await world.finish(bulk);
    await world.clock.advance(3000);
    expect([slow.texts.length, slow.events.gap, slow.events.warning]).toEqual([25, [], []]);
  });

  test('a reader that only just makes progress does not make a sender time out', async () => {
    const world = await World.create({ suite: standInSuite });
    const [ada, slow] = await world.gather('Ada', 'Slow');
    slow.bytesPerSecond.down = 7500;
    const bulk = Promise.all(Array.from({ length: 3 }, () => ada.room.send(new Uint8Array(MIB))));
    await world.finish(bulk, 300_000);
    expect(await world.clock.runUntil(() => slow.texts.length === 3, 600_000)).toBe(true);
    expect([ada.events.warning, slow.events.gap]).toEqual([[], []]);
  });

  test('an upload holds up no join, and outlasts many epochs', async () => {
    const world = await World.create();
    const [ada, bob] = await world.gather('Ada', 'Bob');
    ada.bytesPerSecond.up = 62_500;
    const data = world.random.bytes(MIB);
    const upload = ada.room.send(data);
    for (let i = 0; i < 4; i++) {
      await world.clock.advance(2000);
      const guest = await world.finish((await world.start('Guest')).joined, 3000);
      await world.finish(guest.leave());
    }
    await world.finish(upload);
    await world.clock.advance(5);
    expect([bob.texts.map((got) => Buffer.compare(got, data)), ada.events.warning]).toEqual([
      [0],
      [],
    ]);
  });
});

test('a founder whose link is cut just as it gets its first key loses no message', async () => {
  const world = await World.create();
  const [ada, bob] = [await world.start('Ada'), await world.start('Bob')];
  bob.up = (frame) => {
    if (frame.type !== 'done') return frame;
    bob.up = undefined;
    world.clock.after(0, () => bob.goOffline(world, 3000));
    return [];
  };
  await world.finish(Promise.all([ada.joined, bob.joined]));
  for (const text of ['one', 'two', 'three']) {
    await world.clock.advance(500);
    await world.finish(ada.room.send(text));
  }
  await world.converge();
  await world.clock.advance(1000);
  expect([bob.texts, bob.events.gap]).toEqual([['one', 'two', 'three'], []]);
});

test('a newcomer hears who is away, whether or not it is in the ring', async () => {
  const world = await World.create();
  const [, bob] = await world.gather('Ada', 'Bob');
  bob.goOffline(world, 20_000);
  await world.clock.advance(3000);
  const newcomers = [
    await world.join('Cy'),
    await world.join('Di', { hooks: { delayMs: () => 300 } }),
  ];
  await world.clock.advance(40_000);
  for (const { events } of newcomers) {
    expect(events.presence.map(({ member, away }) => [member.name, away])).toEqual([
      ['Bob', true],
      ['Bob', false],
    ]);
  }
});

test('what a member said on a new seat before it found one who was away shows as a gap', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  ada.goOffline(world, 25_000);
  // Its old seat stays, since the relay never hears it leave.
  bob.up = (frame) => (frame.type === 'leave' ? [] : frame);
  bob.inject({ type: 'acknowledge', accepted: 999 });
  await world.clock.advance(5000);
  await world.finish(bob.room.send('alone'));
  await world.clock.advance(45_000);
  await world.finish(bob.room.send('after'));
  await world.clock.advance(100);
  expect([ada.texts, ada.events.gap]).toMatchObject([['after'], [{ from: { name: 'Bob' } }]]);
});

test.each([
  [10_000, 3000],
  [3000, 10_000],
  [10_000, 10_000],
])(
  'cuts of %i and %i ms that swallow both last words of a join show nobody leaving',
  async (adaMs, boMs) => {
    const world = await World.create();
    const [ada, bo] = await world.gather('Ada', 'Bo');
    ada.goOffline(world, adaMs);
    bo.goOffline(world, boMs);
    const cy = await world.join('Cy');
    await world.converge([ada, bo, cy], 60_000);
    expect([ada.events.leave, bo.events.leave]).toEqual([[], []]);
  },
);
