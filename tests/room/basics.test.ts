import { describe, expect, test } from 'vitest';
import { failure } from '../support/failure.js';
import { World } from '../support/world.js';

const keyOf = ({ room }) => room.epoch.exportKey('test', 32).join();

describe.each([1, 2, 3, 9])('a room of %i', (size) => {
  test('shares one key, roster and safety code, and renews them on request', async () => {
    const world = await World.create();
    const clients = await world.gather(...Array.from({ length: size }, (_, i) => `m${i}`));
    const [{ room }] = clients;
    const before = { key: keyOf(clients[0]), code: room.epoch.safetyCode };
    expect(before.code).toMatch(/^\d{30}$/);
    for (const client of clients) {
      expect({ key: keyOf(client), code: client.room.epoch.safetyCode }).toEqual(before);
      expect(client.room.epoch.members).toEqual(clients.map((other) => other.room.self));
      expect(client.room.self.fingerprint).toBe(client.identity.fingerprint);
    }

    const { number } = room.epoch;
    const epoch = await world.finish(room.rekey());
    await world.converge();
    expect([epoch.number, room.epoch.number]).toEqual([number + 1, number + 1]);
    expect(new Set(clients.map(keyOf)).size).toBe(1);
    expect(keyOf(clients[0])).not.toBe(before.key);
    expect(epoch.safetyCode).not.toBe(before.code);
  });
});

test('text and bytes arrive as they were sent, at the others only', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const buffer = Buffer.from([9, 1, 2, 3, 9]).subarray(1, 4);
  const texts = ['', '\ufeffwith a mark', '🙂 <b>\0</b>'];
  const sends = [...texts, buffer, new Uint8Array(1024 * 1024)].map(ada.room.send);
  buffer.fill(7);
  await world.finish(Promise.all(sends));
  await world.clock.advance(10);

  expect(bob.texts.slice(0, 4)).toEqual([...texts, Uint8Array.of(1, 2, 3)]);
  expect(bob.texts[3].buffer.byteLength).toBe(3);
  expect(bob.texts[4].length).toBe(1024 * 1024);
  expect(bob.events.message[0]).toMatchObject({ from: ada.room.self, epoch: bob.room.epoch });
  expect([ada.texts, [...buffer]]).toEqual([[], [7, 7, 7]]);
});

test('send refuses what it cannot carry', async () => {
  const world = await World.create({ limits: { maxFrameBytes: 10_000 } });
  const [{ room }] = await world.gather('Ada');
  await expect(room.send({ text: 1 })).rejects.toEqual(failure('invalid-argument', 'string'));
  await expect(room.send('\ud83d')).rejects.toEqual(failure('invalid-argument', 'surrogate'));
  await expect(room.send('x'.repeat(2 ** 20 + 1))).rejects.toEqual(failure('message-too-large'));
  await expect(room.send('x'.repeat(6645))).rejects.toEqual(failure('message-too-large', '6644'));
  await world.finish(room.send('x'.repeat(6644)));
});

test.each([1, 2])(
  'wire %i: messages above the rate limit are slowed, and all arrive in order',
  async (wire) => {
    const world = await World.create({ wire, limits: { messagesPerSecond: 20 } });
    const [ada, bob] = await world.gather('Ada', 'Bob');
    const texts = Array.from({ length: 150 }, (_, i) => String(i));
    const start = world.clock.time;
    // Each waits for the last, so that no two share a frame.
    await world.finish(
      texts.reduce((before, text) => before.then(() => ada.room.send(text)), Promise.resolve()),
    );
    expect(world.clock.time - start).toBeGreaterThan(6000);
    await world.clock.advance(5);
    expect(bob.texts).toEqual(texts);
    expect(ada.events.warning).toEqual([]);
  },
);

test('exported keys differ by label and length, and end ten seconds after their epoch', async () => {
  const world = await World.create();
  const [{ room }] = await world.gather('Ada');
  const old = room.epoch;
  const key = old.exportKey('a', 32);
  expect(old.exportKey('b', 32)).not.toEqual(key);
  expect(old.exportKey('a', 16)).not.toEqual(key.slice(0, 16));
  expect(() => old.exportKey('a', 0)).toThrow(failure('invalid-argument', 'length'));
  expect(() => old.exportKey(5, 32)).toThrow(failure('invalid-argument', 'label'));

  await world.finish(room.rekey());
  await world.clock.advance(9900);
  expect(old.exportKey('a', 32)).toEqual(key);
  await world.clock.advance(200);
  expect(() => old.exportKey('a', 32)).toThrow(failure('epoch-expired'));
});

test('leave sends what is waiting, wipes the keys and stops every timer', async () => {
  const world = await World.create();
  const [ada, bob] = await world.gather('Ada', 'Bob');
  const farewell = ada.room.send('bye');
  await world.finish(Promise.all([ada.room.leave(), ada.room.leave(), farewell]));
  await world.converge();
  expect(bob.texts).toEqual(['bye']);
  expect([ada.room.status, ada.events.close]).toEqual(['closed', [undefined]]);
  expect(() => ada.room.epoch.exportKey('a', 32)).toThrow(failure('epoch-expired'));
  await expect(ada.room.send('more')).rejects.toEqual(failure('closed'));
  await expect(ada.room.rekey()).rejects.toEqual(failure('closed'));

  await world.finish(bob.room.leave());
  await world.clock.advance(10);
  expect([world.clock.pendingTimers, world.hub.roomCount]).toEqual([0, 0]);
});

test('status goes through rekeying and back, after the epoch event', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  const seen = [];
  ada.room.on('epoch', ({ members }) => seen.push(`epoch of ${members.length}`));
  const unsubscribe = ada.room.on('status', (status) => seen.push(status));
  await world.gather('Bob');
  unsubscribe();
  await world.gather('Cy');
  expect(seen).toEqual(['rekeying', 'epoch of 2', 'secure', 'epoch of 3']);
  expect(() => ada.room.on('mesage', () => {})).toThrow(failure('invalid-argument', 'message'));
});

test('a member can leave from within a listener', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  ada.room.on('epoch', () => ada.room.leave());
  const bob = await world.join('Bob');
  await world.converge([bob]);
  expect([ada.events.status.at(-1), ada.events.close]).toEqual(['closed', [undefined]]);
});
