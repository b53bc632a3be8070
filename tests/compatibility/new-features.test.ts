// What only wire version 2 can do fails at once and says why, and works once nobody is old.
import { createIdentity, createInvite } from 'pq-conclave';
import { describe, expect, test } from 'vitest';
import { eventually, oneKey } from '../relay/support/members.js';
import { failure } from '../support/failure.js';
import { expectEveryoneHeard, join, meet, RELEASES, startRelay } from './releases.js';

const CALLS = {
  'a private message': (room, to) => room.send('psst', { to }),
  'a topic': (room) => room.send('moved', { topic: 'cursor' }),
  'a stream': (room) => room.sendStream(new Uint8Array(100)),
  'a private stream': (room, to) => room.sendStream(new Uint8Array(100), { to }),
  unlock: (room) => room.unlock(),
};

async function expectNothingLost(members) {
  expect(members.flatMap(({ heard }) => heard)).toEqual([]);
  await expectEveryoneHeard(members);
  expect(members.flatMap(({ gaps, warnings }) => [...gaps, ...warnings])).toEqual([]);
}

describe('beside an old member', () => {
  test('each new call rejects and names it', async () => {
    const { members } = await meet('new', ['new', 'old', 'new']);
    const [{ room }, old] = members;
    await room.lock();
    for (const [what, call] of Object.entries(CALLS)) {
      const error = await call(room, old.room.self.id).catch((error) => error);
      expect(error, what).toEqual(failure('version-mismatch', 'old 1'));
      expect(error.members, what).toMatchObject([old.room.self]);
    }
    expect(room.locked).toBe(true);
    await expectNothingLost(members);
  });

  test('two new members still talk in private, and see their metadata', async () => {
    const optionsOf = (i) => i === 0 && { metadata: 'a claim' };
    const { members } = await meet('new', ['new', 'old', 'new'], { optionsOf });
    const [ada, old, bob] = members;
    expect(bob.room.epoch.members[0].metadata).toBe('a claim');
    await ada.room.send('psst', { to: bob.room.self.id });
    await eventually(() => expect(bob.heard).toEqual([{ from: ada.room.self.id, data: 'psst' }]));
    bob.heard.length = 0;
    await expectNothingLost([ada, old, bob]);
  });

  test('the new calls work as soon as it has left, and it can come back after an unlock', async () => {
    const { members, enter } = await meet('new', ['new', 'old', 'new']);
    const [ada, old, bob] = members;
    await old.room.lock();
    await old.room.leave();
    await oneKey([ada, bob]);
    expect(bob.room.locked).toBe(true);
    bob.room.on('stream', ({ stream }) => stream.pipeTo(new WritableStream()));
    for (const call of Object.values(CALLS)) await call(ada.room, bob.room.self.id);
    await eventually(() => expect(bob.room.locked).toBe(false));

    const stranger = await enter('old');
    await oneKey([ada, bob, stranger]);
    await expectEveryoneHeard([ada, bob, stranger]);
    expect(stranger.room.locked).toBe(false);
    expect([ada, bob, stranger].flatMap(({ gaps }) => gaps)).toEqual([]);
  });
});

test('a stream to everyone fails at both ends when an old member joins', async () => {
  const { members, enter } = await meet('new', ['new', 'new']);
  const [ada, bob] = members;
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const arrived = new Promise((resolve) => bob.room.on('stream', resolve));
  const sent = ada.room.sendStream(readable).catch((error) => error);
  await writer.write(Uint8Array.of(1));
  const reader = (await arrived).stream.getReader();
  expect((await reader.read()).value).toEqual(Uint8Array.of(1));

  await oneKey([ada, bob, await enter('old', { name: 'Olga' })]);
  await writer.write(Uint8Array.of(2));
  expect(await sent).toEqual(failure('version-mismatch', 'Olga'));
  await expect(reader.read()).rejects.toEqual(failure('not-delivered'));
});

test.each([
  ['old', 'old'],
  ['old', 'new'],
  ['new', 'old'],
  ['new', 'new'],
] as const)('on the %s relay, a ban keeps out a member of the %s release', async (relay, age) => {
  const { members, enter } = await meet(relay, ['new', age, 'old'], { isHosted: true });
  const [host, target, other] = members;
  await host.room.remove(target.room.self.id, { ban: true });
  expect(await target.closed).toEqual(failure('removed'));
  await expect(enter(age, { identity: target.identity })).rejects.toEqual(failure('refused'));
  await oneKey([host, other]);
});

describe('on an old relay', () => {
  test('each new call rejects and names the relay', async () => {
    const { members } = await meet('old', ['new', 'new']);
    for (const [what, call] of Object.entries(CALLS)) {
      await expect(call(members[0].room, members[1].room.self.id), what).rejects.toEqual(
        failure('version-mismatch', 'the relay speaks only version 1'),
      );
    }
    await expectNothingLost(members);
  });

  test('a join with metadata or a waiting room rejects and names the relay', async () => {
    const { url: relay } = await startRelay('old');
    const host = await createIdentity();
    const waitingRoom = await createInvite({ host, admission: 'host' });
    for (const [options, cause] of [
      [{ invite: await createInvite(), metadata: 'a claim' }, 'metadata'],
      [{ invite: waitingRoom }, "admission: 'host'"],
      [{ invite: waitingRoom, identity: host.export() }, "admission: 'host'"],
    ]) {
      await expect(join('new', { relay, ...options })).rejects.toEqual(
        failure('version-mismatch', `${cause} needs wire version 2, and the relay`),
      );
    }
  });

  test('a contributory invite works, since every ring there holds everyone', async () => {
    const options = {
      relay: (await startRelay('old')).url,
      invite: await createInvite({ contributory: true }),
    };
    const members = [await join('new', options), await join('new', options)];
    await oneKey(members);
    await expectNothingLost(members);
  });
});

test('the old library refuses a version 2 invite, and says that it is newer', async () => {
  const { url: relay } = await startRelay('new');
  for (const options of [
    { contributory: true },
    { host: await createIdentity(), admission: 'host' },
  ]) {
    const invite = await createInvite(options);
    const refusal = failure('version-mismatch', 'format version 2');
    expect(() => RELEASES.old.parseInvite(invite)).toThrow(refusal);
    await expect(join('old', { relay, invite })).rejects.toEqual(refusal);
  }
});

test('a relay with minWireVersion 2 refuses old members, and seats new ones', async () => {
  const { url: relay } = await startRelay('new', { limits: { minWireVersion: 2 } });
  const options = { relay, invite: await RELEASES.old.createInvite() };
  const members = [await join('new', options), await join('new', options)];
  await expect(join('old', options)).rejects.toEqual(
    failure('version-mismatch', 'needs wire version 2'),
  );
  await oneKey(members);
  await expectNothingLost(members);
});
