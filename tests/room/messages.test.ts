import { describe, expect, test } from 'vitest';
import { standInSuite } from '../support/stand-in-suite.js';
import { failure } from '../support/failure.js';
import { flipped, recorder } from '../support/hooks.js';
import { World } from '../support/world.js';

async function steadyRoom() {
  const world = await World.create();
  const [ada, bob, cy] = await world.gather('Ada', 'Bob', 'Cy');
  const sends = recorder('send');
  ada.up = sends.hook;
  for (let i = 0; i < 10; i++) await world.finish(ada.room.send('warming up'));
  await world.clock.advance(5);
  for (const { events } of [bob, cy]) events.message.length = 0;
  return { world, ada, bob, cy, forms: () => sends.frames.splice(0).map(({ form }) => form) };
}

/** Keeps a member's deliveries from it, for the test to hand over as it likes. */
function intercept(client) {
  const held = [];
  client.down = (frame) => (frame.type === 'deliver' ? (held.push(frame), []) : frame);
  return held;
}

test('a sender signs at first, then tags, and signs again only until it has met a newcomer', async () => {
  const { world, ada, bob, forms } = await steadyRoom();
  expect([...new Set(forms())]).toEqual(['signed', 'opening', 'tagged']);
  const [di] = await world.gather('Di');
  for (const text of 'abc') await world.finish(ada.room.send(text));
  await world.clock.advance(5);
  expect([...new Set(forms())]).toEqual(['signed', 'opening', 'tagged']);
  expect([bob.texts, di.texts]).toEqual([[...'abc'], [...'abc']]);
});

test('the messages of one turn share one signature', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const sends = recorder('send');
  ada.up = sends.hook;
  const texts = Array.from({ length: 100 }, (_, i) => `message ${i}`);
  await world.finish(Promise.all(texts.map(ada.room.send)));
  await world.clock.advance(5);
  expect([sends.frames.map(({ form }) => form), bob.texts]).toEqual([['signed'], texts]);
});

test('a steady sender keeps tagging as its pair keys are renewed', async () => {
  const world = await World.create({ suite: standInSuite });
  const [ada, bob] = await world.gather('Ada', 'Bob', 'Cy');
  const sends = recorder('send');
  ada.up = sends.hook;
  for (let i = 0; i < 300; i++) {
    await world.finish(ada.room.send(`${i}`));
    await world.clock.advance(5000);
  }
  const count = (form) => sends.frames.filter((frame) => frame.form === form).length;
  expect([bob.texts.length, bob.events.gap, count('signed'), count('opening')]).toEqual([
    300,
    [],
    5,
    6,
  ]);
});

test("a tag that is altered, missing or another receiver's proves nothing", async () => {
  const { world, ada, bob, cy } = await steadyRoom();
  const [forBob, forCy] = [intercept(bob), intercept(cy)];
  await world.finish(ada.room.send('tagged'));
  await world.clock.advance(5);
  const [frame] = forBob;
  for (const tag of [flipped(frame.tag), new Uint8Array(), forCy[0].tag])
    bob.inject({ ...frame, tag });
  for (const form of ['signed', 'private', 'old']) bob.inject({ ...frame, form });
  await world.clock.advance(5);
  expect([frame.form, bob.texts, bob.events.warning]).toEqual([
    'tagged',
    [],
    Array(6).fill(failure('bad-message', 'Ada')),
  ]);
  bob.inject(frame);
  await world.clock.advance(5);
  expect(bob.texts).toEqual(['tagged']);
});

describe('a private message', () => {
  test('reaches one member, in order with the others, and leaves no gap for anyone', async () => {
    const world = await World.create();
    const [ada, bob, cy] = await world.gather('Ada', 'Bob', 'Cy');
    const deliveries = recorder('deliver');
    cy.down = deliveries.hook;
    const to = bob.room.self.id;
    await world.finish(
      Promise.all([ada.room.send('1'), ada.room.send('2', { to }), ada.room.send('3')]),
    );
    await world.clock.advance(5);
    expect(bob.events.message.map(({ data, isPrivate }) => [data, isPrivate])).toEqual([
      ['1', false],
      ['2', true],
      ['3', false],
    ]);
    expect([cy.texts, deliveries.frames.length, cy.events.gap, bob.events.gap]).toEqual([
      ['1', '3'],
      2,
      [],
      [],
    ]);
  });

  test('cannot be read by another member, reflected or replayed, nor dropped unnoticed', async () => {
    const { world, ada, bob, cy } = await steadyRoom();
    await world.finish(bob.room.send('so that Ada holds a key of his', { to: ada.room.self.id }));
    const held = intercept(bob);
    for (const text of ['dropped', 'secret'])
      await world.finish(ada.room.send(text, { to: bob.room.self.id }));
    await world.clock.advance(5);
    const [, frame] = held;
    cy.inject(frame);
    ada.inject({ ...frame, seat: 1 });
    for (let i = 0; i < 2; i++) bob.inject(frame);
    await world.clock.advance(5);
    expect([cy.texts, ada.texts.slice(1), bob.texts]).toEqual([[], [], ['secret']]);
    expect(bob.events.gap).toEqual([{ from: ada.room.self, missed: 1 }]);
  });

  test('waits for a member that is away', async () => {
    const world = await World.create();
    const [ada, bob] = await world.gather('Ada', 'Bob');
    bob.goOffline(world, 90_000);
    await world.finish(ada.room.send('for later', { to: bob.room.self.id }), 100);
    await world.clock.advance(110_000);
    expect(bob.texts).toEqual(['for later']);
  });

  test('stops at a removal', async () => {
    const { world, ada, bob } = await steadyRoom();
    const to = bob.room.self.id;
    bob.down = (frame) => (frame.type === 'board' ? [] : frame);
    const [, outcome] = await world.finish(
      Promise.allSettled([ada.room.remove(to), ada.room.send('secret', { to })]),
    );
    expect([outcome.reason, bob.texts]).toEqual([failure('unknown-member', '"Bob"'), []]);
  });
});

test('topics keep messages apart, and hold them for their first subscriber', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const say = async (...message) => {
    await world.finish(ada.room.send(...message));
    await world.clock.advance(5);
  };
  await say('early', { topic: 'doc' });
  await say('nobody listens', { topic: 'message' });
  const seen = [];
  const stop = bob.room.subscribe('doc', ({ data, isPrivate }) => seen.push([data, isPrivate]));
  await say('chat');
  await say('yours', { topic: 'doc', to: bob.room.self.id });
  stop();
  await say('late', { topic: 'doc' });
  expect([seen, bob.texts, bob.events.gap]).toEqual([
    [
      ['early', false],
      ['yours', true],
    ],
    ['chat'],
    [],
  ]);
});

test('bytes may come as a buffer or a view of part of one', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const { buffer } = Uint8Array.of(1, 2, 3, 4);
  await world.finish(Promise.all([buffer, new DataView(buffer, 1, 2)].map(ada.room.send)));
  await world.clock.advance(5);
  expect([bob.texts, [...new Uint8Array(buffer)]]).toEqual([
    [Uint8Array.of(1, 2, 3, 4), Uint8Array.of(2, 3)],
    [1, 2, 3, 4],
  ]);
});

test('send names what is wrong with its arguments, and sends nothing', async () => {
  const world = await World.create();
  const [{ room }, bob] = await world.gather('Ada', 'Bob');
  const buffer = new ArrayBuffer(8);
  const detached = [buffer, new Uint8Array(buffer), new DataView(buffer)];
  structuredClone(buffer, { transfer: [buffer] });
  for (const [data, options, code, text] of [
    ...detached.map((data) => [data, undefined, 'invalid-argument', 'detached']),
    [new Float32Array(1), undefined, 'invalid-argument', 'Uint8Array'],
    ['a', { too: 'Bob' }, 'invalid-argument', 'too'],
    ['a', bob.room.self.id, 'invalid-argument', 'options'],
    ['a', { to: bob.room.self }, 'invalid-argument', 'to'],
    ['a', { to: null }, 'invalid-argument', 'to'],
    ['a', { to: 'Bob' }, 'unknown-member', ''],
    ['a', { to: room.self.id }, 'invalid-argument', 'itself'],
    ['a', { topic: '' }, 'invalid-argument', 'topic'],
    ['a', { topic: 'x'.repeat(256) }, 'invalid-argument', '256'],
  ]) {
    await expect(room.send(data, options)).rejects.toEqual(failure(code, text));
  }
  await world.clock.advance(5);
  expect(bob.texts).toEqual([]);
});

test('a request for a seat key that goes unanswered is made again at the next epoch', async () => {
  const world = await World.create();
  const [ada, bo] = await world.gather('Ada', 'Bo');
  ada.up = (frame) => (frame.type === 'fetch' ? [] : frame);
  const sent = ada.room.send('psst', { to: bo.room.self.id });
  await world.clock.advance(100);
  ada.up = undefined;
  await world.finish(Promise.all([sent, bo.room.rekey()]), 1000);
  await world.clock.advance(100);
  expect(bo.texts).toEqual(['psst']);
});
