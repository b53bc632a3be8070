// The host decides who is in the room, whoever comes first and whatever drops.
import { describe, expect, test } from 'vitest';
import { allowList, createIdentity, createInvite } from '../../src/index.js';
import { checkIdentity } from '../../src/identity/identity.js';
import { failure } from '../support/failure.js';
import { everSeenBy, World } from '../support/world.js';

const identity = await createIdentity();
const hosted = (options = {}) => World.create({ host: identity, ...options });
const refusal = (reason) => expect.objectContaining({ code: 'refused', reason });
const notStrangers = ({ name }) => name !== 'Stranger';

/** A policy that a test answers by hand. */
function door() {
  const knocks = new Map();
  const admit = (member, { signal }) =>
    new Promise((answer) => knocks.set(member.name, { answer, signal, member }));
  return { knocks, admit };
}

describe('a host with a policy', () => {
  test.each([
    ['alone', []],
    ['with a guest', ['Ann']],
  ])('is waited for while her link is down, %s', async (_, names) => {
    const world = await hosted();
    const host = await world.join('Host', { identity, admit: notStrangers });
    const guests = await world.gather(...names);
    host.goOffline(world, 30_000);
    const [stranger, friend] = [await world.start('Stranger'), await world.start('Friend')];
    await world.clock.advance(29_000);
    expect([stranger.room, friend.room]).toEqual([undefined, undefined]);
    expect(await world.finish(stranger.joined)).toEqual(refusal('denied'));
    await world.converge([host, friend, ...guests]);
  });

  test('sends away a guest who came before her, and keeps the others', async () => {
    const world = await hosted();
    const [stranger, ann] = await world.gather('Stranger', 'Ann');
    const host = await world.join('Host', { identity, admit: notStrangers });
    await world.converge([host, ann]);
    expect([stranger.events.close, everSeenBy(host)]).toEqual([
      [refusal('denied')],
      ['Host', 'Ann'].sort(),
    ]);
  });

  test('is not shut out by guests who refuse her, and closes none of them unasked', async () => {
    const world = await hosted();
    const options = { admit: ({ name }) => name !== 'Host' };
    const clique = [await world.join('A', options), await world.join('B', options)];
    const host = await world.join('Host', { identity });
    const ann = await world.join('Ann');
    await world.converge([host, ann]);
    await world.converge(clique);
  });

  test('cannot be played by a seat that only claims her fingerprint', async () => {
    const world = await hosted();
    const guests = await world.gather('Ann', 'Bob');
    const impostor = await createIdentity();
    checkIdentity(impostor).fingerprint = checkIdentity(identity).fingerprint;
    await world.start('Impostor', { identity: impostor, admit: () => false });
    await world.clock.advance(10_000);
    await world.converge(guests);
  });

  test.each(['open', 'host'])(
    'keeps a second guest waiting across her reload, with admission %s',
    async (admission) => {
      const world = await hosted({ admission });
      const { knocks, admit } = door();
      const host = await world.join('Host', { identity, admit });
      const [first, second] = [await world.start('First'), await world.start('Second')];
      await world.clock.advance(100);
      knocks.get('First').answer(true);
      await world.converge([host, first]);
      const { rules } = host.room;
      await world.finish(host.room.leave());
      await world.clock.advance(10_000);
      expect([second.room, knocks.get('Second').signal.aborted]).toEqual([undefined, true]);

      knocks.clear();
      const back = await world.join('Host', { identity, admit, rules });
      await world.clock.advance(100);
      // An approval survives in the rules. Without a waiting room there is none to survive.
      expect([...knocks.keys()].sort()).toEqual(
        admission === 'host' ? ['Second'] : ['First', 'Second'],
      );
      expect(second.room).toBeUndefined();
      for (const { answer } of knocks.values()) answer(true);
      await world.converge([back, first, second]);
    },
  );
});

describe("after a relay's restart, a stranger who is back first", () => {
  async function restart(world, members, order) {
    for (const member of members) member.isOffline = true;
    world.restartRelay();
    const stranger = await world.join('Stranger');
    for (const index of order) {
      await world.clock.advance(8000);
      members[index].isOffline = false;
    }
    await world.converge(members);
    await world.finish(members[0].room.send('for members'));
    await world.clock.advance(5);
    expect([members[1].texts, stranger.texts]).toEqual([['for members'], []]);
    return stranger;
  }

  test.each([[[0, 1]], [[1, 0]]])(
    'never meets a guest of the host, in the order %j',
    async (order) => {
      const world = await hosted();
      const members = [
        await world.join('Host', { identity, admit: notStrangers }),
        await world.join('Ann'),
      ];
      const stranger = await restart(world, members, order);
      expect([stranger.events.close, everSeenBy(members[1])]).toEqual([
        [refusal('denied')],
        ['Ann', 'Host'],
      ]);
    },
  );

  test.each([[[0, 1]], [[1, 0]]])(
    'is left alone where there is no host, in the order %j',
    async (order) => {
      const world = await World.create();
      const friend = await createIdentity();
      const members = [
        await world.join('Ada', { admit: allowList([friend.fingerprint]) }),
        await world.join('Bob', { identity: friend }),
      ];
      await world.converge([await restart(world, members, order)]);
    },
  );
});

test('a member who was away keeps its say on a newcomer', async () => {
  const world = await World.create();
  const [ada, bob] = [await world.join('Ada', { admit: notStrangers }), await world.join('Bob')];
  ada.goOffline(world, 10_000);
  const stranger = await world.join('Stranger');
  await world.converge([ada, bob]);
  expect([stranger.events.close, everSeenBy(ada)]).toEqual([[refusal('denied')], ['Ada', 'Bob']]);
});

describe('a waiting room', () => {
  test('gives nobody a key before the host arrives, however long that takes', async () => {
    const world = await hosted({ admission: 'host' });
    let waits = 0;
    const guests = [
      await world.start('Ann', { onWaiting: () => waits++ }),
      await world.start('Bob'),
    ];
    await world.clock.advance(3_600_000);
    world.restartRelay();
    await world.clock.advance(5000);
    expect([waits, ...guests.map(({ room, joinError }) => room ?? joinError)]).toEqual([
      1,
      undefined,
      undefined,
    ]);
    await world.converge([await world.join('Host', { identity }), ...guests]);
  });

  test('holds though the relay seats a guest whom the host has not approved', async () => {
    const world = await hosted({ admission: 'host' });
    const host = await world.join('Host', { identity, admit: notStrangers });
    const [ann] = await world.gather('Ann');
    await world.finish(host.room.leave());
    await world.converge([ann]);
    const admitAll = ({ verdicts, ...frame }) =>
      verdicts
        ? { ...frame, verdicts: verdicts.map(({ seat }) => ({ seat, verdict: 'admitted' })) }
        : frame;
    ann.up = admitAll;
    const stranger = await world.start('Stranger', { hooks: { up: admitAll } });
    await world.clock.advance(5000);
    expect([stranger.room, everSeenBy(ann)]).toEqual([undefined, ['Ann', 'Host']]);
  });

  test('tells a timeout from a denial, and withdraws the knock of a guest who has gone', async () => {
    const world = await hosted({ admission: 'host', limits: { hostWaitMs: 60_000 } });
    const { knocks, admit } = door();
    await world.join('Host', { identity, admit });
    const leaving = new AbortController();
    const [denied, ignored] = [
      await world.start('Denied'),
      await world.start('Ignored'),
      await world.start('Gone', { signal: leaving.signal }),
    ];
    await world.clock.advance(100);
    knocks.get('Denied').answer(false);
    leaving.abort();
    await world.clock.advance(100);
    expect([...knocks.values()].map(({ signal }) => signal.aborted)).toEqual([false, false, true]);
    expect(await world.finish(Promise.all([denied.joined, ignored.joined]))).toEqual([
      refusal('denied'),
      refusal('timeout'),
    ]);
    await world.clock.advance(5);
    expect(knocks.get('Ignored').signal.aborted).toBe(true);
  });

  test('makes a guest who left knock again, even with the same card', async () => {
    const world = await hosted({ admission: 'host' });
    let knocks = 0;
    const admit = () => knocks++ === 0;
    const host = await world.join('Host', { identity, admit });
    const sameCard = { random: (length) => new Uint8Array(length).fill(7) };
    const guest = await world.join('Guest', sameCard);
    await world.finish(guest.room.leave());
    await world.converge([host]);
    const { rules } = host.room;
    await world.finish(host.room.leave());
    await world.clock.advance(1000);
    await world.join('Host', { identity, admit, rules });
    const again = await world.join('Guest', { identity: guest.identity, ...sameCard });
    expect([again.joinError, knocks]).toEqual([refusal('denied'), 2]);
  });

  test('needs a host', async () => {
    await expect(createInvite({ admission: 'host' })).rejects.toEqual(
      failure('invalid-argument', 'host'),
    );
    await expect(createInvite({ admission: 'closed' })).rejects.toEqual(
      failure('invalid-argument', 'admission'),
    );
  });
});

describe('metadata', () => {
  test('reaches admit and the members as it was given, beside a name of any length', async () => {
    const world = await World.create();
    const seen = [];
    await world.join('Ada', { admit: ({ metadata }) => seen.push(metadata) > 0 });
    const given = ['é'.repeat(2048), Uint8Array.of(1, 2), undefined];
    for (const metadata of given) await world.join('n'.repeat(255), { metadata });
    await world.converge();
    expect(seen).toEqual(given);
    expect(world.clients[3].room.epoch.members.slice(1).map(({ metadata }) => metadata)).toEqual(
      given,
    );
  });

  test.each(['swapped', 'stripped'])(
    'that the relay has %s makes the card a forgery',
    async (trick) => {
      const world = await World.create();
      let details;
      const ada = await world.join('Ada', {
        metadata: 'admin',
        hooks: { up: (frame) => void (details ??= frame.details) },
      });
      const up = (frame) =>
        frame.type === 'join'
          ? { ...frame, details: trick === 'swapped' ? details : new Uint8Array() }
          : frame;
      expect((await world.join('Eve', { hooks: { up } })).room).toBeUndefined();
      expect(everSeenBy(ada)).toEqual(['Ada']);
    },
  );
});

test('a waiting room opens though its host is cut off just as she gets her first key', async () => {
  const identity = await createIdentity();
  const world = await World.create({ host: identity.fingerprint, admission: 'host' });
  const guest = await world.start('Guest');
  await world.clock.advance(500);
  const host = await world.start('Host', { identity, admit: () => true });
  host.up = (frame) => {
    if (frame.type !== 'done' && frame.type !== 'post') return frame;
    world.clock.after(1, () => {
      host.up = undefined;
      host.goOffline(world, 3000);
    });
    return [];
  };
  await world.converge([host, guest], 30_000);
});

test('a guest that has waited long is not closed for refusing one who is about to be put out', async () => {
  const world = await hosted({ admission: 'host' });
  let letIn;
  const admit = ({ name }) => name !== 'Di' || new Promise((resolve) => (letIn = resolve));
  const ada = await world.join('Ada', { identity, admit });
  const bo = await world.join('Bo', { hooks: { delayMs: () => 300 } });
  const eve = await world.join('Eve');
  const di = await world.start('Di');
  await world.clock.advance(10_000);
  eve.goOffline();
  // The host's own verdict is lost, so it takes Bo's to put Eve out.
  ada.up = (frame) =>
    frame.type === 'verdict'
      ? { ...frame, verdicts: frame.verdicts.filter(({ verdict }) => verdict !== 'banned') }
      : frame;
  ada.room.remove(eve.room.self.id, { ban: true }).catch(() => {});
  letIn(true);
  await world.clock.advance(100);
  void ada.room.leave();
  await world.finish(di.joined);
  expect(di.joinError).toBeUndefined();
  await world.converge([bo, di]);
});
