import { BaseKeyProvider, KeyProviderEvent } from 'livekit-client';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createLiveKitKeyProvider } from '../../src/media/index.js';
import { failure } from '../support/failure.js';
import { replaceSystemClock } from '../support/system-clock.js';
import { toHex } from '../support/vectors.js';
import { World } from '../support/world.js';

afterEach(() => vi.restoreAllMocks());

const until = (holds) => vi.waitUntil(holds, { timeout: 50_000 });

async function digestOf({ key }) {
  const hkdf = { name: 'HKDF', hash: 'SHA-256', salt: new Uint8Array(), info: new Uint8Array() };
  return toHex(new Uint8Array(await crypto.subtle.deriveBits(hkdf, key, 128)));
}

async function setUp() {
  const world = await World.create();
  replaceSystemClock(world.clock);
  const clients = await world.gather('Ada', 'Bo');
  const sides = [];
  for (const { room, name } of clients) {
    const identityOf = (member) => member.name;
    const provider = await createLiveKitKeyProvider(room, BaseKeyProvider, { identityOf });
    const events = [];
    provider.on(KeyProviderEvent.SetKey, (info, isCurrent) => events.push({ ...info, isCurrent }));
    const find = (identity, index) =>
      provider.getKeys().find((k) => k.participantIdentity === identity && k.keyIndex === index);
    const sendKey = () => find(name, provider.getLatestManuallySetKeyIndex());
    sides.push({ room, provider, events, find, sendKey });
  }
  return { world, clients, ada: sides[0], bo: sides[1] };
}

test("members agree on each participant's key and index, and the keys differ", async () => {
  const { ada, bo } = await setUp();
  const { keyIndex } = ada.sendKey();
  expect(ada.provider).toBeInstanceOf(BaseKeyProvider);
  expect(await digestOf(bo.find('Ada', keyIndex))).toBe(await digestOf(ada.sendKey()));
  expect(await digestOf(ada.find('Bo', keyIndex))).toBe(await digestOf(bo.sendKey()));
  expect(await digestOf(ada.sendKey())).not.toBe(await digestOf(bo.sendKey()));
});

test('a new key is held before it is sent under, and the old one is then overwritten', async () => {
  const { world, ada } = await setUp();
  let old;
  // One rekey in 255 lands on the same index, which the test below covers.
  do {
    old = ada.sendKey();
    ada.events.length = 0;
    await world.finish(ada.room.rekey());
    await until(() => ada.events.some(({ isCurrent }) => isCurrent));
  } while (ada.sendKey().keyIndex === old.keyIndex);
  const { keyIndex } = ada.sendKey();
  expect(ada.events.map((event) => [event.keyIndex, event.isCurrent])).toEqual(
    [false, false, true].map((isCurrent) => [keyIndex, isCurrent]),
  );

  await world.clock.advance(42_100);
  await until(() => !ada.find('Ada', old.keyIndex) && !ada.find('Bo', old.keyIndex));
  const replacement = ada.events.findLast((event) => event.participantIdentity === 'Ada');
  expect(replacement).toMatchObject({ keyIndex: old.keyIndex, isCurrent: false });
  expect(await digestOf(replacement)).not.toBe(await digestOf(old));
});

test('members still agree when an epoch takes the index of the one before', async () => {
  const { world, ada, bo } = await setUp();
  const parse = parseInt;
  const { keyIndex } = ada.sendKey();
  const before = await digestOf(ada.sendKey());
  vi.spyOn(globalThis, 'parseInt').mockImplementation((text, radix) =>
    text.length === 8 && radix === 16 ? keyIndex : parse(text, radix),
  );
  await world.finish(ada.room.rekey());
  await world.clock.advance(10_100);
  await until(() => [ada, bo].every(({ events }) => events.at(-1)?.isCurrent));
  expect(ada.sendKey().keyIndex).toBe(keyIndex);
  expect(await digestOf(ada.sendKey())).not.toBe(before);
  expect(await digestOf(bo.find('Ada', keyIndex))).toBe(await digestOf(ada.sendKey()));
});

test('once the ride-out is over, media goes under a key that nobody else has', async () => {
  const { world, clients, ada, bo } = await setUp();
  world.isRelayUp = false;
  clients[0].cut();
  await world.clock.advance(31_900);
  const riding = await digestOf(ada.sendKey());
  expect(riding).toBe(await digestOf(bo.find('Ada', ada.sendKey().keyIndex)));
  await world.clock.advance(200);
  await until(() => ada.events.length > 0);
  expect(ada.events).toMatchObject([
    { participantIdentity: 'Ada', keyIndex: 255, isCurrent: true },
  ]);
  expect(bo.find('Ada', 255)).toBeUndefined();
});

describe.each([1, 2])('with an identity for each seat, on wire version %i', (wire) => {
  async function reseat() {
    const world = await World.create({ wire });
    replaceSystemClock(world.clock);
    const [ada, bo] = await world.gather('Ada', 'Bo');
    const provide = ({ room }) =>
      createLiveKitKeyProvider(room, BaseKeyProvider, { identityOf: ({ id }) => id });
    const [sender, ...receivers] = [await provide(ada), await provide(bo)];
    const sendKeys = new Map();
    sender.on(KeyProviderEvent.SetKey, (info, isCurrent) => {
      if (isCurrent) sendKeys.set(info.participantIdentity, info);
    });
    const oldId = ada.room.self.id;
    ada.goOffline(world, 150_000);
    await world.clock.advance(150_000);
    await world.converge();
    // Only cards of version 2 tell a newcomer of earlier seats.
    if (wire === 2) receivers.push(await provide(await world.join('Cy')));
    await world.clock.advance(2000);
    return { world, ada, receivers, sendKeys, ids: [oldId, ada.room.self.id] };
  }

  test('the others read a member that takes a new seat, under its old identity or its new', async () => {
    const { receivers, sendKeys, ids } = await reseat();
    expect(ids[0]).not.toBe(ids[1]);
    await vi.waitFor(async () => {
      for (const id of ids) {
        const sent = sendKeys.get(id);
        for (const receiver of receivers) {
          const held = receiver
            .getKeys()
            .find((it) => it.participantIdentity === id && it.keyIndex === sent.keyIndex);
          expect(await digestOf(held)).toBe(await digestOf(sent));
        }
      }
    }, 50_000);
  });

  test('it stops sending under both', async () => {
    const { world, ada, sendKeys, ids } = await reseat();
    await until(() => ids.every((id) => sendKeys.get(id)?.keyIndex < 255));
    await world.finish(ada.room.leave());
    await until(() => ids.every((id) => sendKeys.get(id).keyIndex === 255));
  });
});

test('every key is gone once the room closes', async () => {
  const { world, ada } = await setUp();
  await world.finish(ada.room.leave());
  await until(() => ada.provider.getKeys().length === 1);
  expect(ada.sendKey().keyIndex).toBe(255);
});

test('arguments are checked', async () => {
  const { ada } = await setUp();
  const create = (...args) => createLiveKitKeyProvider(ada.room, ...args);
  await expect(create(BaseKeyProvider, { rideOutMs: -1 })).rejects.toEqual(
    failure('invalid-argument', 'rideOutMs'),
  );
  expect(() => ada.provider.guard({})).toThrow(failure('invalid-argument', 'encryption'));
  await expect(create(undefined)).rejects.toEqual(failure('invalid-argument', 'BaseKeyProvider'));
  await expect(create(BaseKeyProvider, { identityOf: () => 1 })).rejects.toEqual(
    failure('invalid-argument', 'identity'),
  );
});
