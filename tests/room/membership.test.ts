import { describe, expect, test } from 'vitest';
import { allowList, createIdentity } from '../../src/index.js';
import { HouseRules } from '../../src/room/machine/house-rules.js';
import { failure } from '../support/failure.js';
import { recorder } from '../support/hooks.js';
import { namesIn, World } from '../support/world.js';

/** Makes a member behave as if it had never heard of any notice. */
const ignoreMessages = (frame) => (['deliver', 'board'].includes(frame.type) ? [] : frame);

test.each([1, 2])(
  'wire %i: a leaver cannot open the next epoch, nor a joiner the last',
  async (wire) => {
    const world = await World.create({ wire });
    const [ada, bob, leaver] = await world.gather('Ada', 'Bob', 'Leaver');
    const deliveries = recorder('deliver');
    bob.down = deliveries.hook;
    await world.finish(ada.room.send('before'));

    // The relay tells the others that it left, but keeps its connection and its keys alive.
    leaver.unseat();
    await world.converge([ada, bob]);
    const joiner = await world.join('Joiner');
    await world.converge([ada, bob, joiner]);
    await world.finish(ada.room.send('after'));

    const [before, after] = deliveries.frames;
    leaver.inject({ ...after, attemptId: before.attemptId, serial: before.serial });
    joiner.inject({ ...before, attemptId: after.attemptId, serial: after.serial });
    await world.clock.advance(5);
    expect([leaver.texts, joiner.texts]).toEqual([['before'], ['after']]);
    for (const { events } of [leaver, joiner]) {
      expect(events.warning).toEqual([failure('bad-message', 'Ada')]);
    }
  },
);

test('once a member has left, messages wait for the next epoch if the ring needs everyone', async () => {
  const world = await World.create({ contributory: true });
  const [ada, bob, cy] = await world.gather('Ada', 'Bob', 'Cy');
  bob.delayMs = () => 100;
  await world.finish(cy.room.leave());
  await world.clock.advance(5);
  expect(ada.room.status).toBe('rekeying');
  await world.finish(ada.room.send('secret'));
  await world.clock.advance(500);
  expect(bob.events.message.map(({ epoch }) => namesIn(epoch))).toEqual([['Ada', 'Bob']]);
});

describe.each([1, 2])('wire %i: admit', (wire) => {
  test('is asked once for each other seat, and a refused newcomer never shares an epoch', async () => {
    const world = await World.create({ wire });
    const asked = [];
    const admit = ({ name }) => asked.push(name) && name !== 'Eve';
    const ada = await world.join('Ada', { admit });
    await world.gather('Bob');
    const eve = await world.join('Eve');
    await world.gather('Cy');
    await world.finish(ada.room.rekey());
    expect(eve.joinError).toEqual(failure('refused'));
    expect(asked).toEqual(['Bob', 'Eve', 'Cy']);
    expect(ada.events.epoch.flatMap(namesIn)).not.toContain('Eve');
    expect(namesIn(ada.room.epoch)).toEqual(['Ada', 'Bob', 'Cy']);
  });

  test('a newcomer that refuses a member is the one to go, and is told whom', async () => {
    const world = await World.create({ wire });
    const [ada] = await world.gather('Ada');
    const { joinError } = await world.join('Bob', { admit: allowList([]) });
    await world.converge([ada]);
    expect(joinError).toEqual(failure('refused', '"Ada"'));
    expect(joinError.members).toEqual([ada.room.self]);
  });

  test('an allow-list lets in its fingerprints alone', async () => {
    const world = await World.create({ wire });
    const identity = await createIdentity();
    await world.join('Ada', { admit: allowList([identity.fingerprint.toUpperCase()]) });
    expect((await world.join('Bob', { identity })).isIn).toBe(true);
    expect((await world.join('Bob')).joinError).toEqual(failure('refused'));
  });

  test('may take a minute, while the room goes on and others join', async () => {
    const world = await World.create({ wire });
    const answers = new Map();
    const admit = ({ name }) => new Promise((answer) => answers.set(name, answer));
    const ada = await world.join('Ada', { admit });
    const [slow, quick, eve] = [
      await world.start('Slow'),
      await world.start('Quick'),
      await world.start('Eve'),
    ];
    await world.clock.advance(30_000);
    answers.get('Quick')(true);
    await world.converge([ada, quick]);
    await world.finish(ada.room.send('while they wait'));
    await world.clock.advance(30_000);
    answers.get('Eve')(false);
    answers.get('Slow')(true);
    await world.converge([ada, quick, slow]);
    expect([quick.texts, slow.texts]).toEqual([['while they wait'], []]);
    expect([await world.finish(eve.joined), ada.events.warning]).toEqual([failure('refused'), []]);
  });

  test('that never answers refuses in the end', async () => {
    const world = await World.create({ wire });
    const ada = await world.join('Ada', { admit: () => new Promise(() => {}) });
    expect((await world.join('Bob')).joinError).toEqual(failure('refused', 'in time'));
    expect(ada.room.status).toBe('secure');
  });

  test.each([
    ['throws', () => JSON.parse('{'), [failure('admit-failed', 'Bob')]],
    ['rejects', () => Promise.reject(new Error('offline')), [failure('admit-failed', 'Bob')]],
    ['answers with anything but true', () => 'false', []],
  ])('that %s refuses', async (_, admit, warnings) => {
    const world = await World.create({ wire });
    const ada = await world.join('Ada', { admit });
    expect((await world.join('Bob')).joinError).toEqual(failure('refused'));
    expect(ada.events.warning).toEqual(warnings);
  });
});

describe.each([1, 2])('wire %i: remove', (wire) => {
  test.each([
    ['goes quietly', 4, undefined],
    ['ignores the notice', 4, ignoreMessages],
    ['ignores the notice in a room of two', 2, ignoreMessages],
  ])('ends the seat of an elder that %s', async (_, size, down) => {
    const world = await World.create({ wire });
    const [target, ...others] = await world.gather(...['T', 'A', 'B', 'C'].slice(0, size));
    const { room } = others.at(-1);
    const deliveries = recorder('deliver');
    target.down = (frame) => deliveries.hook(frame) ?? down?.(frame);
    const removal = room.remove(target.room.self.id);
    const sent = room.send('after the call');
    const [epoch] = await world.finish(Promise.all([removal, sent]));
    await world.converge(others);

    expect(namesIn(epoch)).toEqual(others.map(({ name }) => name));
    expect(target.events.close).toEqual([failure(down ? 'refused' : 'removed')]);
    // In version 1 the notice is a message.
    expect(deliveries.frames).toHaveLength(wire === 1 ? 1 : 0);
    for (const other of others.slice(0, -1)) expect(other.texts).toEqual(['after the call']);
  });

  test('holds though newcomers outnumber those who heard the notice', async () => {
    const world = await World.create({ wire });
    const [target, ada] = await world.gather('Target', 'Ada');
    target.down = ignoreMessages;
    const newcomers = [];
    for (const name of 'BCDEF') newcomers.push(await world.start(name));
    await world.clock.runUntil(() => ada.room.epoch.members.length === 3, 1000);
    await world.clock.advance(5);
    await world.finish(ada.room.remove(target.room.self.id));
    await world.converge([ada, ...newcomers]);
    expect(target.events.close).toEqual([failure('refused')]);
  });

  test('sends nothing under a key that the relay makes it share with the removed seat', async () => {
    const world = await World.create({ wire });
    const [ada, target] = await world.gather('Ada', 'Target');
    const deliveries = recorder('deliver');
    target.down = (frame) => deliveries.hook(frame) ?? ignoreMessages(frame);
    ada.up = (frame) => (['object', 'rekey', 'verdict'].includes(frame.type) ? [] : frame);
    void Promise.allSettled([ada.room.remove(target.room.self.id), ada.room.send('secret')]);
    await world.clock.advance(5000);
    expect([ada.room.status, deliveries.frames.length]).toEqual(['rekeying', wire === 1 ? 1 : 0]);
  });

  test('needs the id of another member', async () => {
    const world = await World.create({ wire });
    const [{ room }] = await world.gather('Ada');
    await expect(room.remove('nobody')).rejects.toEqual(failure('unknown-member'));
    await expect(room.remove(room.self.id)).rejects.toEqual(failure('invalid-argument', 'leave'));
    await expect(room.remove(room.self)).rejects.toEqual(failure('invalid-argument', 'memberId'));
  });
});

describe.each([1, 2])('wire %i: lock', (wire) => {
  test('keeps strangers out, lets members back, and outlives its issuer', async () => {
    const host = await createIdentity();
    const world = await World.create({ wire, host });
    const ada = await world.join('Ada', { identity: host });
    const [bob, cy] = await world.gather('Bob', 'Cy');
    await world.finish(ada.room.lock());
    expect([ada, bob, cy].map(({ room }) => room.locked)).toEqual([true, true, true]);
    expect((await world.join('Eve')).joinError).toEqual(failure('refused'));

    await world.finish(Promise.all([ada.room.leave(), cy.room.leave()]));
    const returned = await world.join('Cy', { identity: cy.identity });
    await world.clock.advance(10);
    await world.finish(bob.room.leave());
    await world.converge([returned]);
    expect(returned.room.locked).toBe(true);
    expect((await world.join('Eve')).joinError).toEqual(failure('refused'));
  });

  test('makes a removal last, across a relay restart', async () => {
    const world = await World.create({ wire });
    const [ada, bob, eve] = await world.gather('Ada', 'Bob', 'Eve');
    await world.finish(ada.room.lock().then(() => bob.room.remove(eve.room.self.id)));
    world.restartRelay();
    await world.clock.advance(10);
    await world.converge([ada, bob]);
    const again = await world.join('Eve', { identity: eve.identity });
    expect(again.joinError).toEqual(failure('refused'));
  });
});

describe.each([1, 2])('wire %i: with a host', (wire) => {
  async function hostedRoom() {
    const host = await createIdentity();
    const world = await World.create({ wire, host: host.fingerprint });
    const [guest, other] = await world.gather('Guest', 'Other');
    const ada = await world.join('Ada', { identity: host });
    await world.converge();
    return { world, ada, guest, other };
  }

  test('only the host may remove or lock', async () => {
    const { world, ada, guest, other } = await hostedRoom();
    await expect(guest.room.remove(other.room.self.id)).rejects.toEqual(failure('not-host'));
    await expect(guest.room.lock()).rejects.toEqual(failure('not-host'));
    const epoch = await world.finish(ada.room.remove(guest.room.self.id));
    expect(namesIn(epoch)).toEqual(['Ada', 'Other']);
  });

  test('a guest that skips its own check removes nobody but itself', async ({ onTestFinished }) => {
    const { checkAuthority } = HouseRules.prototype;
    HouseRules.prototype.checkAuthority = () => {};
    onTestFinished(() => void (HouseRules.prototype.checkAuthority = checkAuthority));

    const { world, ada, guest, other } = await hostedRoom();
    const outcome = await world.finish(guest.room.remove(ada.room.self.id).catch((error) => error));
    await world.converge([ada, other]);
    // A new relay cannot tell who is right, so it gives the guest a roster of its own.
    if (wire === 2) expect(namesIn(outcome)).toEqual(['Guest']);
    else
      expect([outcome, ...other.events.warning]).toEqual([
        failure('refused', '"Ada"'),
        failure('bad-message', 'Guest'),
      ]);
  });
});
