// Whatever a member waits for comes, or fails with a reason.
import { describe, expect, test } from 'vitest';
import { createIdentity } from '../../src/index.js';
import { failure } from '../support/failure.js';
import { inRound } from '../support/hooks.js';
import { World } from '../support/world.js';

const never = () => new Promise(() => {});
const admitAfter = (world, ms) => () =>
  new Promise((resolve) => world.clock.after(ms, () => resolve(true)));

describe('a newcomer that is set aside', () => {
  test('waits for as long as the relay lets it', async () => {
    const world = await World.create({ limits: { admitTimeoutMs: 280_000 } });
    const ada = await world.join('Ada', { admit: admitAfter(world, 250_000) });
    const bo = await world.join('Bo');
    expect(bo.joinError).toBeUndefined();
    await world.converge([ada, bo]);
  });

  test('is refused in the end, though it had passed a first round', async () => {
    const world = await World.create({ wire: 1 });
    const ada = await world.join('Ada', { admit: ({ name }) => name === 'Cy' || never() });
    const bo = await world.start('Bo', { admit: ({ name }) => name === 'Ada' || never() });
    await world.clock.advance(100);
    // Ada's leaving spoils Cy's handshake, and brings in Bo, who cannot decide on Cy.
    const hooks = inRound(2, () => void ada.room.leave());
    const cy = await world.join('Cy', { hooks });
    expect(cy.joinError).toEqual(failure('refused', 'in time'));
    await world.converge([bo]);
  });
});

test('a transport that ends while it connects is tried again at once', async () => {
  const world = await World.create();
  let tries = 0;
  const relay = {
    connect(listener) {
      if (++tries > 1) return world.transportFor(world.clients[0]).connect(listener);
      listener.close(1006);
      return { send() {}, close() {} };
    },
  };
  const ada = await world.start('Ada', { relay });
  await world.finish(ada.joined, 1000);
  expect([ada.room.status, tries]).toEqual(['secure', 2]);
});

describe('newcomers who share an epoch stay together', () => {
  /** Returns them once they hold its key. Its only keyed member sends `answer` in place of `done`. */
  async function joinAtOnce(world, answer, ...names) {
    const ada = await world.join('Ada');
    // A rekey holds the joins back, so that they share one attempt.
    void ada.room.rekey();
    ada.delayMs = () => 10;
    await world.clock.advance(5);
    const newcomers = [];
    for (const name of names) newcomers.push(await world.start(name));
    await world.clock.runUntil(() => ada.room.epoch.number === 2, 1000);
    ada.up = (frame) => (frame.type === 'done' ? answer : frame);
    await world.finish(Promise.all(newcomers.map(({ joined }) => joined)));
    return [ada, ...newcomers];
  }
  const sizesSeenBy = ({ events }) => events.epoch.map(({ members }) => members.length);

  test('though its only keyed member left as it began', async () => {
    const world = await World.create({ wire: 1 });
    const [ada, bo, cy, di] = await joinAtOnce(world, [], 'Bo', 'Cy', 'Di');
    await world.finish(ada.room.leave());
    // A second attempt without an epoch is what sets newcomers aside.
    Object.assign(
      di,
      inRound(2, () => void di.room.leave()),
    );
    await world.converge([bo, cy]);
    expect(sizesSeenBy(cy)).toEqual([4, 2]);
  });

  test('though its only keyed member complained of it, and then left', async () => {
    const world = await World.create({ wire: 1 });
    const [ada, bo, cy] = await joinAtOnce(world, { type: 'complain', suspects: [] }, 'Bo', 'Cy');
    ada.down = (frame) => void (frame.type === 'bundle' && ada.room.leave());
    await world.converge([bo, cy]);
    expect(sizesSeenBy(cy)).toEqual([3, 2]);
  });
});

test('a waiting room that fills the room still lets the host in', async () => {
  const host = await createIdentity();
  const limits = { maxMembers: 3 };
  const world = await World.create({ host: host.fingerprint, admission: 'host', limits });
  const guests = [await world.start('Bo'), await world.start('Cy'), await world.start('Di')];
  await world.clock.advance(2000);
  const ada = await world.join('Ada', { identity: host, admit: () => true });
  await world.converge([ada, ...guests.slice(0, 2)], 5000);
  await world.finish(guests[0].room.leave());
  await world.converge([ada, ...guests.slice(1)], 60_000);
});

test("a member that is cut off on its way back to a restarted relay outlasts a newcomer's time limit", async () => {
  const world = await World.create({ limits: { awayTimeoutMs: 300_000 } });
  const [ada, bo] = await world.gather('Ada', 'Bo');
  bo.down = (frame) => {
    if (frame.type !== 'challenge') return frame;
    bo.down = undefined;
    world.clock.after(0, () => bo.goOffline(world, 130_000));
    return [];
  };
  world.restartRelay();
  await world.clock.advance(130_000);
  await world.converge([ada, bo], 60_000);
});
