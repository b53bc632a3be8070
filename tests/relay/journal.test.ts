import { createIdentity } from 'pq-conclave';
import { describe, expect, test } from 'vitest';
import { RoomImage } from '../../server/journal/image.js';
import { MalformedError } from '../../src/base/codec.js';
import { journalledWorld } from './support/journalled-world.js';

const SCHEDULES = Number(process.env.CONCLAVE_TEST_SCHEDULES ?? 8);

const idsOf = (clients) => clients.map(({ room }) => room.self.id);
const gapsOf = (clients) => clients.flatMap(({ events }) => events.gap);

describe('a room that moves to another relay', () => {
  test('keeps its key, its ids and the messages for a member that is away', async () => {
    const { world, move } = await journalledWorld();
    const all = await world.gather('Ada', 'Bo', 'Cy');
    const [ada, bo, cy] = all;
    await world.clock.advance(100);
    const [ids, { id: epochId }] = [idsOf(all), ada.room.epoch];
    cy.isOffline = true;
    cy.cut();
    await world.finish(ada.room.send('before'));
    await world.finish(bo.room.send('private', { to: cy.room.self.id }));
    move();
    await world.finish(ada.room.send('between'));
    move();
    cy.isOffline = false;
    await world.converge();
    await world.clock.advance(1000);
    expect(cy.texts).toEqual(['before', 'private', 'between']);
    expect(bo.texts).toEqual(['before', 'between']);
    expect([idsOf(all), cy.room.epoch.id, gapsOf(all)]).toEqual([ids, epochId, []]);
    expect(ada.events.presence.filter(({ member }) => member.name === 'Bo')).toEqual([]);
  });

  test.each(Array.from({ length: SCHEDULES }, (_, seed) => seed))(
    'at any moment loses and repeats nothing, in schedule %i',
    async (seed) => {
      const contributory = seed % 4 === 3;
      const { world, move, redis } = await journalledWorld({ seed, contributory });
      const { random, clock } = world;
      const all = await world.gather('Ada', 'Bo', 'Cy', 'Di');
      const ids = idsOf(all);
      const expected = new Map(all.map((it) => [it, [] as string[]]));
      const calls = [];
      const guests = [];
      for (const client of all) client.delayMs = () => 1 + random.below(8);
      for (let step = 0; step < 50; step++) {
        const [actor, other] = [random.pick(all), random.pick(all)];
        const choice = random.below(12);
        if (choice < 7) {
          const to = choice < 2 && other !== actor ? other : undefined;
          const text = `${actor.name} ${to ? 'to one' : 'to all'} ${step}`;
          const padding = ' '.repeat(choice === 6 ? 70_000 : 0);
          for (const reader of to ? [to] : all)
            if (reader !== actor) expected.get(reader).push(text);
          calls.push(actor.room.send(text + padding, { to: to?.room.self.id }));
        } else if (choice === 7) {
          calls.push(actor.room.rekey());
        } else if (choice === 8) {
          const seated = guests.find((it) => it.isIn);
          if (seated) calls.push(seated.room.leave());
          else if (guests.length < 3) guests.push(await world.start('Guest'));
        } else if (choice === 9) {
          if (!contributory) actor.cut();
        } else {
          move();
        }
        redis.delayMs = 1 + random.below(6);
        await clock.advance(random.below(choice < 10 ? 25 : 500));
      }
      await world.finish(Promise.all(calls));
      await world.finish(Promise.all(guests.map(({ joined }) => joined)));
      await world.converge();
      await clock.advance(2000);
      const inOrder = (texts) =>
        texts.map((it) => it.trim()).toSorted((a, b) => a.slice(0, 8).localeCompare(b.slice(0, 8)));
      for (const client of all)
        expect(inOrder(client.texts)).toEqual(inOrder(expected.get(client)));
      expect([idsOf(all), gapsOf(all)]).toEqual([ids, []]);
      const warnings = all.flatMap(({ events }) => events.warning);
      // A guest's leave() can be lost with the relay, and a ring that needs everyone then drops it.
      const isExpected = ({ code, members }) =>
        code === 'connection-failed' || (code === 'member-dropped' && members[0].name === 'Guest');
      expect(warnings.filter((it) => !isExpected(it))).toEqual([]);
    },
  );

  test('ends the seats of old members, who come back in new ones', async () => {
    const { world, move } = await journalledWorld();
    const [ada, bo] = await world.gather('Ada', 'Bo');
    const old = await world.join('Old', { hooks: { isOld: true } });
    await world.converge();
    const ids = idsOf([ada, bo, old]);
    await world.finish(old.room.send('acknowledged'));
    move();
    await world.clock.advance(100);
    await world.converge();
    expect([ada.texts, bo.texts]).toEqual([['acknowledged'], ['acknowledged']]);
    expect(idsOf([ada, bo, old]).map((id, i) => id === ids[i])).toEqual([true, true, false]);
  });

  test('keeps a guest waiting for the host, who is asked once', async () => {
    const identity = await createIdentity();
    const { world, move } = await journalledWorld({ host: identity, admission: 'host' });
    const answers = [];
    const admit = () => new Promise((resolve) => answers.push(resolve));
    await world.join('Host', { identity, admit });
    const guest = await world.start('Guest');
    await world.clock.advance(2000);
    move();
    await world.clock.advance(5000);
    expect([guest.room, answers.length]).toEqual([undefined, 1]);
    answers[0](true);
    await world.finish(guest.joined);
    await world.converge();
    expect(guest.room.epoch.members).toHaveLength(2);
  });

  test('keeps its lock, and tells a member who was away that it was removed', async () => {
    const identity = await createIdentity();
    const { world, move } = await journalledWorld({ host: identity });
    const host = await world.join('Host', { identity });
    const [bo, cy] = await world.gather('Bo', 'Cy');
    cy.isOffline = true;
    cy.cut();
    await world.finish(host.room.remove(cy.room.self.id));
    await world.finish(host.room.lock());
    await world.clock.advance(2000);
    move();
    cy.isOffline = false;
    const late = await world.join('Late');
    await world.clock.advance(20_000);
    await world.converge([host, bo]);
    expect(late.joinError).toMatchObject({ code: 'refused', reason: 'locked' });
    expect(cy.events.close).toMatchObject([{ code: 'removed' }]);
  });

  test('gives the first member back no majority over the others', async () => {
    const { world, move } = await journalledWorld();
    const all = await world.gather('Ada', 'Bo', 'Cy');
    const [ada, bo, cy] = all;
    const ids = idsOf([ada, bo]);
    ada.isOffline = bo.isOffline = true;
    move();
    await world.clock.advance(1000);
    const verdicts = [{ seat: 0, verdict: 'denied' }];
    cy.up = (frame) => (frame.type === 'send' ? [frame, { type: 'verdict', verdicts }] : undefined);
    await world.finish(cy.room.send('hello'));
    await world.clock.advance(2000);
    ada.isOffline = bo.isOffline = false;
    await world.converge([ada, bo]);
    expect(idsOf([ada, bo])).toEqual(ids);
  });

  test('holds a bulk sender back for a reader that has yet to reconnect', async () => {
    const { world, move } = await journalledWorld({ limits: { maxBacklogBytes: 200_000 } });
    const [ada, bo] = await world.gather('Ada', 'Bo');
    bo.isOffline = true;
    move();
    const sent = Promise.all([1, 2, 3, 4].map(() => ada.room.send(new Uint8Array(150_000))));
    await world.clock.advance(3000);
    bo.isOffline = false;
    await world.finish(sent);
    await world.clock.advance(10_000);
    expect([bo.texts.length, bo.events.gap]).toEqual([4, []]);
  });

  test('does not start the away limit again', async () => {
    const { world, move } = await journalledWorld({ limits: { awayTimeoutMs: 30_000 } });
    const [ada, bo] = await world.gather('Ada', 'Bo');
    bo.isOffline = true;
    bo.cut();
    await world.clock.advance(20_000);
    move();
    await world.clock.advance(9000);
    expect(ada.events.leave).toEqual([]);
    await world.clock.advance(3000);
    expect(ada.events.leave).toMatchObject([{ member: { name: 'Bo' } }]);
  });
});

describe('a journal', () => {
  test('holds a message once, is trimmed, and ends with its room', async () => {
    const { world, redis, countedBytes } = await journalledWorld();
    const all = await world.gather('Ada', 'Bo', 'Cy', 'Di');
    const before = redis.bytes;
    await world.finish(all[0].room.send(new Uint8Array(10_000)));
    expect(redis.bytes - before).toBeGreaterThan(10_000);
    expect(redis.bytes - before).toBeLessThan(15_000);
    for (let i = 0; i < 60; i++) {
      await world.finish(all[0].room.send(new Uint8Array(30_000)));
      expect(redis.bytes).toBeLessThan(400_000);
    }
    await world.clock.advance(70_000);
    expect(redis.bytes).toBeLessThan(150_000);
    expect(countedBytes()).toBe(redis.bytes);
    await world.finish(Promise.all(all.map(({ room }) => room.leave())));
    await world.clock.advance(100);
    expect([redis.journals.size, countedBytes()]).toEqual([0, 0]);
  });

  test('is written before any member hears of a message', async () => {
    const { world, redis } = await journalledWorld();
    const [ada, bo] = await world.gather('Ada', 'Bo');
    await world.clock.advance(1000);
    redis.delayMs = 500;
    let isAcknowledged = false;
    void ada.room.send('hello').then(() => (isAcknowledged = true));
    await world.clock.advance(990);
    expect([isAcknowledged, bo.texts]).toEqual([false, []]);
    await world.clock.advance(100);
    expect([isAcknowledged, bo.texts]).toEqual([true, ['hello']]);
  });

  test('is not kept for old members alone', async () => {
    const { world, redis } = await journalledWorld({ wire: 1 });
    await world.gather('Ada', 'Bo');
    expect(redis.journals.size).toBe(0);
  });

  test('is written afresh if Redis has dropped it', async () => {
    const { world, redis, move } = await journalledWorld();
    const [ada, bo] = await world.gather('Ada', 'Bo');
    bo.isOffline = true;
    bo.cut();
    redis.journals.clear();
    await world.finish(ada.room.send('kept'));
    move();
    bo.isOffline = false;
    await world.clock.advance(5000);
    expect(bo.texts).toEqual(['kept']);
  });

  test.each([
    ['the room is too large for it', /needs \d+ bytes/],
    ['Redis is full', /refused/],
  ])('is removed while %s, and the room goes on', async (trouble, cause) => {
    const { world, redis, suspensions } = await journalledWorld({ maxBytes: 400_000 });
    const [ada, bo] = await world.gather('Ada', 'Bo');
    redis.isFull = trouble === 'Redis is full';
    bo.isOffline = true;
    bo.cut();
    await world.finish(ada.room.send(new Uint8Array(redis.isFull ? 1 : 300_000)));
    expect([redis.journals.size, suspensions]).toEqual([0, [expect.stringMatching(cause)]]);
    redis.isFull = bo.isOffline = false;
    await world.clock.advance(61_000);
    expect([redis.journals.size, bo.texts.length]).toEqual([1, 1]);
  });

  test.each([0, 3000])(
    'that has lost its end leaves a gap, for a reader %i ms late too',
    async (lateMs) => {
      const { world, redis, move } = await journalledWorld();
      const [ada, bo, cy] = await world.gather('Ada', 'Bo', 'Cy');
      await world.finish(ada.room.send('first'));
      await world.clock.advance(100);
      const earlier = new Map(redis.journals);
      cy.isOffline = true;
      cy.cut();
      await world.finish(ada.room.send('lost'));
      await world.clock.advance(100);
      move(() => (redis.journals = earlier));
      if (lateMs > 0) bo.goOffline(world, lateMs);
      await world.clock.advance(lateMs);
      cy.isOffline = false;
      await world.clock.advance(5000);
      await world.converge([ada, bo, cy]);
      await world.finish(ada.room.send('last'));
      await world.clock.advance(100);
      expect([bo.texts, cy.texts]).toEqual([
        ['first', 'lost', 'last'],
        ['first', 'last'],
      ]);
      expect(cy.events.gap).not.toEqual([]);
    },
  );

  test('is refused with a wrong bit, a hole, a wrong order or in another room', async () => {
    const { world, redis } = await journalledWorld();
    await world.gather('Ada', 'Bo');
    const [[roomId, entries]] = redis.journals;
    const [first, second, third, ...rest] = entries;
    expect(new RoomImage(roomId, entries).seats.size).toBe(2);
    expect(() => new RoomImage('0'.repeat(64), entries)).toThrow(MalformedError);
    for (const damaged of [
      [first, second.with(-1, second.at(-1) ^ 1), third],
      [first, third, ...rest],
      [first, third, second],
      [second, third],
      [first, new Uint8Array()],
    ]) {
      expect(() => new RoomImage(roomId, damaged)).toThrow(MalformedError);
    }
  });
});
