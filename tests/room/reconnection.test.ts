import { describe, expect, test } from 'vitest';
import { ringSuite } from '../../src/group/index.js';
import { createIdentity, createInvite, joinRoom } from '../../src/index.js';
import { mlKem512 } from '../../src/kem/index.js';
import { Events } from '../../src/room/events.js';
import { failure } from '../support/failure.js';
import { recorder } from '../support/hooks.js';
import { World } from '../support/world.js';

const text = (data) => ({ kind: 0, topic: '', data: new TextEncoder().encode(data) });

test('on an old relay, a dropped socket ends the seat, and the gap is reported', async () => {
  const world = await World.create({ wire: 1 });
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const unconfirmed = ada.room.send('in flight');
  await Promise.resolve();
  ada.cut();
  await expect(unconfirmed).rejects.toEqual(failure('not-delivered'));
  expect(ada.room.status).toBe('reconnecting');
  await world.finish(Promise.all(['one', 'two'].map(ada.room.send)));
  await world.converge();
  await world.clock.advance(5);
  expect(bob.texts).toEqual(['one', 'two']);
  expect(bob.events.gap).toEqual([{ from: ada.room.self, missed: 1 }]);
  expect(ada.events.gap).toEqual([{ from: undefined, missed: undefined }]);
  expect(ada.events.status.slice(-2)).toEqual(['reconnecting', 'secure']);
});

test('after a relay restart everyone shares one key again', async () => {
  const world = await World.create();
  const clients = await world.gather(...'ABCDE');
  const { id } = clients[0].room.epoch;
  world.restartRelay();
  await world.clock.advance(5);
  await world.converge(clients);
  expect(clients[0].room.epoch.id).not.toBe(id);
});

test.each([0, 3000, 60_000])(
  'what is sent in an outage of %i ms reaches all who return',
  async (ms) => {
    const world = await World.create({ seed: ms });
    const clients = await world.gather(...'ABCD');
    world.restartRelay();
    world.isRelayUp = false;
    await world.clock.advance(5);
    const sends = Promise.all(clients.map(({ room, name }) => room.send(name)));
    await world.clock.advance(ms);
    world.isRelayUp = true;
    await world.finish(sends);
    await world.clock.advance(5);
    expect(clients.map(({ texts }) => texts.sort().join(''))).toEqual(['BCD', 'ACD', 'ABD', 'ABC']);
  },
);

test('a member that comes back to an empty room does not wait for the others for ever', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  ada.cut();
  await world.finish(bob.room.leave());
  await expect(world.finish(ada.room.send('anyone?'), 2000)).resolves.toBeUndefined();
});

test('tries grow further apart, with jitter and a ceiling, and each asks for a token', async () => {
  const world = await World.create();
  const times = [];
  const joins = recorder('join');
  const token = async ({ roomId }) => `${roomId.length}/${times.push(world.clock.time)}`;
  const ada = await world.join('Ada', { token, hooks: { up: joins.hook } });
  world.isRelayUp = false;
  ada.cut();
  await world.clock.advance(100_000);
  world.isRelayUp = true;
  await world.converge([ada]);

  const gaps = times.slice(2).map((time, i) => time - times[i + 1]);
  gaps.forEach((gap, i) => {
    const ceiling = Math.min(15_000, 400 * 2 ** i);
    expect(gap >= ceiling / 2 && gap <= ceiling).toBe(true);
  });
  expect(new Set(gaps.slice(-4)).size).toBe(4);
  const tokens = joins.frames.map((frame) => Buffer.from(frame.token).toString());
  expect(tokens).toEqual(['64/1', `64/${times.length}`]);
});

test('a socket that dies silently is noticed', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  await world.clock.advance(200_000);
  expect(ada.events.warning).toEqual([]);
  ada.down = () => [];
  await world.clock.runUntil(() => ada.events.warning.length > 0, 46_000);
  expect(ada.room.status).toBe('reconnecting');
  ada.down = undefined;
  await world.converge([ada]);
  expect(ada.events.warning).toEqual([failure('connection-failed', 'does not answer')]);
});

test('the queue is bounded, and every waiting message is rejected when the room closes', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  world.isRelayUp = false;
  ada.cut();
  await world.clock.advance(1);
  const megabyte = new Uint8Array(2 ** 20);
  const results = Promise.allSettled(Array.from({ length: 33 }, () => ada.room.send(megabyte)));
  await ada.room.leave();
  const codes = (await results).map(({ reason }) => reason.code);
  expect(codes).toEqual([...Array(32).fill('closed'), 'queue-full']);
});

describe('a first join fails quickly', () => {
  test('when the room is full, or the relay is', async () => {
    const world = await World.create({ limits: { maxMembers: 2, maxRooms: 1 } });
    await world.gather('Ada', 'Bob');
    expect((await world.join('Cy')).joinError).toEqual(failure('room-full', '2 members'));
    const elsewhere = await world.join('Di', { invite: await createInvite() });
    expect(elsewhere.joinError).toEqual(failure('limit-exceeded', '1 rooms'));
  });

  test.each(['up', 'down'])('when the wire version differs going %s', async (direction) => {
    const world = await World.create();
    const client = await world.join('Ada', { hooks: { [direction]: () => Uint8Array.of(3, 1) } });
    expect(client.joinError).toEqual(failure('version-mismatch', 'version 3'));
  });

  test('when the relay is down, or the token function fails', async () => {
    const world = await World.create();
    const token = () => Promise.reject(new Error('signed out'));
    expect((await world.join('Ada', { token })).joinError).toEqual(failure('unauthorized'));
    world.isRelayUp = false;
    expect((await world.join('Ada')).joinError).toEqual(failure('connection-failed'));
  });

  test('when it is cancelled, and leaves no seat or timer behind', async () => {
    const world = await World.create();
    const controller = new AbortController();
    const down = (frame) => void (frame.type === 'attempt' && controller.abort());
    const { joinError } = await world.join('Ada', { signal: controller.signal, hooks: { down } });
    await world.clock.advance(10);
    expect(joinError).toEqual(failure('aborted'));
    expect([world.hub.roomCount, world.clock.pendingTimers]).toEqual([0, 0]);
  });

  test('on a bad option, before it connects', async () => {
    const suite = await ringSuite({ staticKem: await mlKem512() });
    const relay = { connect: () => expect.unreachable() };
    const good = {
      relay,
      invite: await createInvite(),
      identity: await createIdentity(),
      name: '',
    };
    for (const [change, code, text] of [
      [{ relay: 'relay.example' }, 'invalid-argument', 'wss://'],
      [{ relay: undefined }, 'invalid-argument', 'relay'],
      [{ name: undefined }, 'invalid-argument', 'name'],
      [{ name: 'é'.repeat(128) }, 'invalid-argument', '256'],
      [{ identity: createIdentity() }, 'invalid-argument', 'identity'],
      [{ invite: createInvite() }, 'invalid-argument', 'invite'],
      [{ admit: [] }, 'invalid-argument', 'admit'],
      [{ admits: () => false }, 'invalid-argument', 'admits'],
      [{ onWaiting: true }, 'invalid-argument', 'onWaiting'],
      [{ metadata: { user: 1 } }, 'invalid-argument', 'metadata'],
      [{ metadata: 'é'.repeat(2049) }, 'invalid-argument', '4098'],
      [{ rules: 'locked' }, 'invalid-argument', 'conclave-rules-1-'],
      [{ token: 'abc' }, 'invalid-argument', 'token'],
      [{ signal: AbortSignal.abort() }, 'aborted', ''],
      [{ invite: await createInvite({ suite }) }, 'suite-mismatch', 'invite'],
      [{ identity: await createIdentity({ suite }) }, 'suite-mismatch', 'identity'],
    ]) {
      await expect(joinRoom({ ...good, ...change })).rejects.toEqual(failure(code, text));
    }
  });
});

test('messages wait for the first listener, and those beyond the limit become a gap', async () => {
  const events = new Events();
  for (let i = 0; i < 10_003; i++) events.deliver(text(String(i)));
  const seen = [];
  events.on('message', ({ data }) => seen.push(data));
  events.on('gap', ({ missed }) => seen.push(`missed ${missed}`));
  await Promise.resolve();
  events.deliver(text('live'));
  expect([seen.length, seen[0], seen[1], seen.at(-1)]).toEqual([10_002, 'missed 3', '3', 'live']);
});

test('a message waits two minutes for the room, and is then rejected', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  world.isRelayUp = false;
  ada.cut();
  await world.clock.advance(1);
  const start = world.clock.time;
  await expect(world.finish(ada.room.send('hello'))).rejects.toEqual(failure('not-delivered'));
  expect(world.clock.time - start).toBe(120_000);
});

test('a relay that answers pings and withholds acknowledgements makes the send fail', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  ada.down = (frame) => (frame.type === 'acknowledge' ? [] : frame);
  await expect(world.finish(ada.room.send('hello'))).rejects.toEqual(failure('not-delivered'));
});

test('a slow token is waited for, and one that hangs is named', async () => {
  const world = await World.create();
  const slow = () => new Promise((resolve) => world.clock.after(60_000, () => resolve('token')));
  expect((await world.join('Ada', { token: slow })).isIn).toBe(true);
  const { joinError } = await world.join('Bob', { token: () => new Promise(() => {}) });
  expect(joinError).toEqual(failure('unauthorized', 'token'));
});

test('nothing is emitted after close', async () => {
  const events = new Events();
  const seen = [];
  for (const name of ['message', 'warning', 'close']) events.on(name, () => seen.push(name));
  await Promise.resolve();
  events.emit('close', undefined);
  events.deliver(text('late'));
  events.emit('warning', new Error());
  expect(seen).toEqual(['close']);
});

test('a member whose seat ended unheard before a restart gets back in among old members', async () => {
  const world = await World.create();
  const ada = await world.join('Ada', { hooks: { isOld: true } });
  const [bo] = await world.gather('Bo');
  bo.unseat();
  await world.clock.advance(2000);
  world.restartRelay();
  await world.clock.advance(5000);
  bo.cut();
  await world.converge([ada, bo], 60_000);
});

test('an old newcomer who refuses everyone ends no seat that came back long before', async () => {
  const world = await World.create();
  const members = await world.gather('Ada', 'Bo');
  const ids = members.map(({ room }) => room.self.id);
  world.restartRelay();
  await world.clock.advance(200_000);
  await world.join('Old', { hooks: { isOld: true }, admit: () => false });
  await world.converge(members);
  expect(members.map(({ room }) => room.self.id)).toEqual(ids);
});

test('a message that is sent again after a restart is not repeated to a reader on a new seat', async () => {
  const world = await World.create();
  const [ada, bo] = await world.gather('Ada', 'Bo');
  ada.down = (frame) => (frame.type === 'acknowledge' ? [] : frame);
  const sent = ada.room.send('once');
  await world.clock.advance(100);
  bo.inject({ type: 'acknowledge', accepted: 999 });
  await world.clock.advance(3000);
  ada.down = undefined;
  world.restartRelay();
  await world.finish(sent);
  await world.converge([ada, bo]);
  await world.finish(ada.room.send('next'));
  await world.clock.advance(100);
  expect(bo.texts).toEqual(['once', 'next']);
});
