// Removals, bans and locks hold through cuts, reloads and restarts.
import { describe, expect, test } from 'vitest';
import { createIdentity } from '../../src/index.js';
import { failure } from '../support/failure.js';
import { recorder } from '../support/hooks.js';
import { everSeenBy, namesIn, World } from '../support/world.js';

const identity = await createIdentity();
const ending = (code, reason) => expect.objectContaining({ code, reason });

describe.each([
  ['with a host', { host: identity }],
  ['without a host', {}],
])('%s', (_, invite) => {
  async function scene() {
    const world = await World.create(invite);
    const host = await world.join('Host', { identity });
    const [ann, eve] = await world.gather('Ann', 'Eve');
    const lapse = async (client) => {
      client.goOffline();
      await world.clock.runUntil(() => !namesIn(host.room.epoch).includes(client.name), 200_000);
    };
    return { world, host, ann, eve, lapse };
  }

  test.each(['is away', 'has been away too long', 'has come back under a new id'])(
    'a member who %s is removed',
    async (state) => {
      const { world, host, ann, eve, lapse } = await scene();
      const { id } = eve.room.self;
      if (state === 'is away') eve.goOffline();
      else await lapse(eve);
      if (state.endsWith('id')) {
        eve.isOffline = false;
        await world.converge();
      }
      const epochs = eve.events.epoch.length;
      expect(namesIn(await world.finish(host.room.remove(id), 3000))).toEqual(['Ann', 'Host']);
      await world.finish(ann.room.send('after the removal'));
      eve.isOffline = false;
      await world.clock.advance(20_000);
      expect([eve.events.close, eve.texts, eve.events.epoch.length]).toEqual([
        [failure('removed')],
        [],
        epochs,
      ]);
      expect(ann.events.leave.at(-1).reason).toBe(state.endsWith('long') ? 'lost' : 'removed');
    },
  );

  test('a member who was away hears of a removal before it sends again', async () => {
    const { world, host, ann, eve } = await scene();
    ann.goOffline(world, 5000);
    const sent = ann.room.send('written while away');
    eve.down = (frame) => (frame.type === 'board' ? [] : frame);
    await world.finish(host.room.remove(eve.room.self.id), 3000);
    await world.finish(sent);
    await world.clock.advance(5);
    expect(host.events.message.map(({ epoch }) => namesIn(epoch))).toEqual([['Ann', 'Host']]);
  });

  test('a ban ends every seat of that identity, and keeps it out after its issuer has left', async () => {
    const { world, host, ann, eve } = await scene();
    const twin = await world.join('Twin', { identity: eve.identity });
    await world.converge();
    expect(namesIn(await world.finish(host.room.remove(eve.room.self.id, { ban: true })))).toEqual([
      'Ann',
      'Host',
    ]);
    await world.clock.advance(5);
    expect([...eve.events.close, ...twin.events.close]).toEqual(
      Array(2).fill(ending('removed', 'banned')),
    );
    expect(ann.events.leave.map(({ reason }) => reason)).toEqual(['banned', 'banned']);

    await world.finish(host.room.leave());
    const later = await world.join('Later');
    await world.finish(ann.room.leave());
    const hooks = { down: (frame) => (frame.type === 'board' ? [] : frame) };
    expect((await world.join('Eve', { identity: eve.identity, hooks })).joinError).toEqual(
      ending('refused', 'banned'),
    );
    expect(everSeenBy(later)).not.toContain('Eve');
  });

  test('a lock can be lifted, and no replay brings it back or lifts the next', async () => {
    const { world, host, ann } = await scene();
    const boards = recorder('board');
    ann.down = boards.hook;
    await world.finish(host.room.lock());
    expect((await world.join('Bob')).joinError).toEqual(ending('refused', 'locked'));
    await world.finish(host.room.unlock());
    const [lock, unlock] = boards.frames;
    const replay = async (frame) => {
      // Junk first, so that she has forgotten having seen it.
      ann.inject({ type: 'board', notices: Array(8).fill(new Uint8Array(40)) });
      ann.inject(frame);
      await world.clock.advance(5);
      return ann.room.locked;
    };
    expect(await replay(lock)).toBe(false);
    expect((await world.join('Bob')).isIn).toBe(true);
    await world.finish(host.room.lock());
    expect(await replay(unlock)).toBe(true);
  });

  test('a member that joins a locked room again knows at once, and is told', async () => {
    const { world, host, ann } = await scene();
    await world.finish(host.room.lock());
    await world.finish(Promise.all([ann.room.leave(), host.room.leave()]));
    await world.clock.advance(100);
    const again = await world.start('Ann', { identity: ann.identity });
    expect(await world.finish(again.joined.then((room) => room.locked))).toBe(true);
    expect(again.events.rules).toEqual([again.room.rules]);
  });

  test('a lock counts those who are reconnecting after a restart', async () => {
    const { world, host, ann, eve } = await scene();
    ann.isOffline = eve.isOffline = true;
    world.restartRelay();
    await world.converge([host]);
    await world.finish(host.room.lock());
    ann.isOffline = eve.isOffline = false;
    await world.converge([host, ann, eve]);
    expect(ann.room.locked).toBe(true);
  });

  test('a removed member whose earlier seat had lapsed stays out of a locked room', async () => {
    const { world, host, eve, lapse } = await scene();
    await world.finish(host.room.lock());
    await lapse(eve);
    eve.isOffline = false;
    await world.converge();
    await world.finish(host.room.remove(eve.room.self.id));
    expect((await world.join('Eve', { identity: eve.identity })).joinError).toEqual(
      ending('refused', 'locked'),
    );
  });

  test('stored rules keep a removed member out when their issuer reloads alone', async () => {
    const { world, host, ann, eve } = await scene();
    await world.finish(host.room.lock().then(() => host.room.remove(eve.room.self.id)));
    await world.finish(Promise.all([host.room.leave(), ann.room.leave()]));
    world.restartRelay();
    const mailed = host.events.rules.at(-1).toUpperCase().replace(/.{72}/g, '$&\r\n> ');
    const back = await world.join('Host', { identity, rules: `Rules:\r\n> ${mailed}\r\n` });
    expect((await world.join('Eve', { identity: eve.identity })).joinError).toEqual(
      ending('refused', 'locked'),
    );
    await world.converge([back, await world.join('Ann', { identity: ann.identity })]);
  });

  test('rules that are cut short, or of another room, are refused', async () => {
    const { world, host } = await scene();
    await world.finish(host.room.lock());
    const { rules } = host.room;
    const elsewhere = await World.create(invite);
    expect((await elsewhere.join('Host', { identity, rules })).joinError).toEqual(
      failure('invalid-argument', 'another room'),
    );
    expect((await world.join('Host', { identity, rules: rules.slice(0, -9) })).joinError).toEqual(
      failure('invalid-argument', '9 characters'),
    );
  });
});

describe('without a host', () => {
  test('a member who was gone learns of a ban by a later joiner', async () => {
    const world = await World.create();
    const [ada, bob, eve] = await world.gather('Ada', 'Bob', 'Eve');
    bob.goOffline();
    await world.converge([ada, eve]);
    const cy = await world.join('Cy');
    await world.finish(cy.room.remove(eve.room.self.id, { ban: true }));
    bob.isOffline = false;
    await world.converge([ada, bob, cy]);
    await world.finish(Promise.all([ada.room.leave(), cy.room.leave()]));
    await world.converge([bob]);
    expect((await world.join('Eve', { identity: eve.identity })).joinError).toEqual(
      ending('refused', 'banned'),
    );
  });

  test('a removed member cannot unlock through a member who reloads', async () => {
    const world = await World.create();
    const [ada, bob, eve] = await world.gather('Ada', 'Bob', 'Eve');
    await world.finish(ada.room.lock());
    await world.finish(ada.room.remove(eve.room.self.id));
    await world.finish(bob.room.leave());
    ada.isOffline = true;
    world.restartRelay();
    const intruder = await world.join('Eve', {
      identity: eve.identity,
      rules: eve.events.rules[0],
    });
    await world.finish(intruder.room.unlock());
    const reloaded = await world.join('Bob', { identity: bob.identity });
    await world.finish(intruder.room.leave());
    await world.clock.advance(3000);
    ada.isOffline = false;
    await world.converge([ada, reloaded]);
    await world.clock.advance(3000);
    expect(ada.room.locked).toBe(true);
  });

  test('a notice from a holder of the invite who is not in the room changes nothing', async () => {
    const world = await World.create();
    const posts = recorder('post');
    const stranger = await world.join('Stranger', { hooks: { up: posts.hook } });
    await world.finish(stranger.room.lock().then(stranger.room.leave));
    await world.clock.advance(100);
    const [ada] = await world.gather('Ada', 'Bob');
    ada.inject({ type: 'board', notices: [posts.frames[0].notice] });
    await world.finish(ada.room.rekey());
    expect([ada.room.locked, ada.room.rules]).toEqual([false, undefined]);
  });
});
