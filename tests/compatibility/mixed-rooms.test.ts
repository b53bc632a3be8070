// All that the first release could do works in every mix of old and new members and relays.
import { describe, expect, test } from 'vitest';
import { eventually, oneKey } from '../relay/support/members.js';
import { tcpProxy } from '../relay/support/proxy.js';
import { failure } from '../support/failure.js';
import { type Age, expectEveryoneHeard, meet, startRelay } from './releases.js';

const AGES: Age[] = ['old', 'new'];
const MIXES = ['old old old', 'old new old', 'old new new', 'new old new', 'new old old'];
const ROOMS = AGES.flatMap((relay) =>
  [...MIXES, 'new new new'].map((mix) => ({ relay, mix, ages: mix.split(' ') as Age[] })),
).filter(({ relay, ages }) => ages.some((age) => age !== relay));

const LONG_NAME = `${'é'.repeat(127)}x`;
/** A burst would carry it in pieces. */
const LARGE = 'a long story '.repeat(3000);
const identify = ({ id, name, fingerprint }) => ({ id, name, fingerprint });

describe.each(ROOMS)('members $mix on the $relay relay', ({ relay, ages }) => {
  test.each(['hash', 'kem'])(
    'join, talk, rekey and leave, with the %s commitment',
    async (commitment) => {
      const optionsOf = (i) => i < 2 && { name: LONG_NAME };
      const { members } = await meet(relay, ages, { commitment, optionsOf });
      for (const { room } of members) {
        expect(room.epoch.members.map(identify)).toEqual(
          members.map((it) => identify(it.room.self)),
        );
        expect(room.epoch.members[1].name).toBe(LONG_NAME);
        expect(room.epoch.safetyCode).toBe(members[0].room.epoch.safetyCode);
      }
      // Enough that a new member would turn to tags.
      for (let turn = 0; turn < 6; turn++)
        await Promise.all(members.map(({ room }) => room.send('hi')));
      await eventually(() => members.forEach(({ heard }) => expect(heard).toHaveLength(12)));
      for (const { room } of members) {
        const before = room.epoch.id;
        await room.rekey();
        await oneKey(members, before);
      }
      await expectEveryoneHeard(members, ['', 'grüß dich', Uint8Array.of(0, 255), LARGE]);
      await members[0].room.leave();
      await oneKey(members.slice(1));
      await expectEveryoneHeard(members.slice(1));
      expect(members.flatMap(({ gaps, warnings }) => [...gaps, ...warnings])).toEqual([]);
    },
  );

  test.each([true, false])('remove and lock, with a host: %s', async (isHosted) => {
    const { members, enter } = await meet(relay, ages, { isHosted });
    const [issuer, target, other] = members;
    await issuer.room.lock();
    await eventually(() =>
      expect(members.map(({ room }) => room.locked)).toEqual([true, true, true]),
    );

    const epoch = await issuer.room.remove(target.room.self.id);
    expect(epoch.members.map(({ id }) => id)).not.toContain(target.room.self.id);
    expect(await target.closed).toEqual(failure('removed'));
    await oneKey([issuer, other]);

    for (const age of AGES) {
      await expect(enter(age)).rejects.toEqual(failure('refused'));
      await expect(enter(age, { identity: target.identity })).rejects.toEqual(failure('refused'));
    }
    // One whom the lock allows comes back in the other release, and is told of the lock.
    await other.room.leave();
    const back = await enter(other.age === 'old' ? 'new' : 'old', { identity: other.identity });
    await oneKey([issuer, back]);
    await eventually(() => expect(back.room.locked).toBe(true));
    await expectEveryoneHeard([issuer, back]);
    expect(target.heard).toEqual([]);
  });

  test('come back after a cut, and report whatever they missed', async () => {
    let proxy;
    const optionsOf = async (i, { url }) => i === 1 && { relay: (proxy = await tcpProxy(url)).url };
    const { members } = await meet(relay, ages, { optionsOf });
    const [sender, cutOff] = members;
    await expectEveryoneHeard(members);
    const { id } = cutOff.room.self;
    proxy.cut();
    await sender.room.send('meanwhile');
    await eventually(() => expect(cutOff.warnings).not.toEqual([]));
    await oneKey(members);

    const keepsSeat = relay === 'new' && cutOff.age === 'new';
    expect(cutOff.room.self.id === id).toBe(keepsSeat);
    await eventually(() =>
      keepsSeat
        ? expect(cutOff.heard.at(-1).data).toBe('meanwhile')
        : expect(cutOff.gaps).not.toEqual([]),
    );
    await sender.room.send('all read');
    await eventually(() =>
      members.slice(1).forEach(({ heard }) => expect(heard.at(-1).data).toBe('all read')),
    );
    await expectEveryoneHeard(members);
  });
});

describe.each(AGES)('on the %s relay', (relay) => {
  test.each(AGES)('a policy of the %s release admits and refuses either', async (age) => {
    const admit = async ({ name }) => {
      await new Promise((resolve) => setTimeout(resolve, 50));
      return name !== 'Mallory';
    };
    const { members, enter } = await meet(relay, [age, ...AGES], {
      optionsOf: (i) => i === 0 && { admit },
    });
    for (const it of AGES)
      await expect(enter(it, { name: 'Mallory' })).rejects.toEqual(failure('refused'));
    await oneKey(members);
    await expectEveryoneHeard(members);
  });

  test('a locked room goes on when the relay is replaced by the other release', async () => {
    const {
      members,
      relay: first,
      enter,
    } = await meet(relay, ['new', 'old', 'new'], { isHosted: true });
    const { url } = first;
    await members[0].room.lock();
    const before = await oneKey(members);
    await first.close();
    await startRelay(relay === 'old' ? 'new' : 'old', { port: Number(new URL(url).port) });
    await oneKey(members, before);
    await expectEveryoneHeard(members);
    for (const age of AGES)
      await expect(enter(age, { relay: url })).rejects.toEqual(failure('refused'));
  });
});
