// A page that wakes from a long sleep must not go back to a key that a leaver holds.
import { expect, test } from 'vitest';
import { followKeys } from '../../src/media/follow-keys.js';
import { World } from '../support/world.js';
import { callOf } from './caller.js';
import { Device, expectUnbroken } from './group-caller.js';

/** Ada, Bo and Cy. Ada's timers stand still while she sleeps, and her socket dies. */
async function roomWithSleeper() {
  const world = await World.create();
  let overdue;
  const clock = {
    now: () => world.clock.now(),
    after(ms, callback) {
      let isCancelled = false;
      const run = () => isCancelled || callback();
      const cancel = world.clock.after(ms, () => (overdue ? overdue.push(run) : run()));
      return () => {
        isCancelled = true;
        cancel();
      };
    },
  };
  const clients = [await world.join('Ada', { clock }), await world.join('Bo')];
  clients.push(await world.join('Cy'));
  await world.converge();
  const [ada, , cy] = clients;

  async function sleepWhileCyLeaves() {
    const timers = (overdue = []);
    ada.stall(world, 300_000);
    await world.clock.advance(1000);
    void cy.room.leave();
    await world.clock.advance(298_000);
    overdue = undefined;
    ada.stalledUntil = 0;
    ada.cut();
    for (const run of timers) run();
  }
  return { world, clock, clients, sleepWhileCyLeaves };
}

test.each([
  ['a mesh', {}],
  ['one key for all', { isShared: true }],
])('over %s, a new lease revives no key whose lease has run out', async (_, options) => {
  const { world, clock, clients, sleepWhileCyLeaves } = await roomWithSleeper();
  const [ada, bo, cy] = clients.map((client) => new Device(world, client));
  ada.clock = clock;
  for (const device of [ada, bo, cy]) await device.join(options);
  await world.clock.advance(3000);
  expect(await cy.sees(ada)).toBe(true);
  cy.isBlocked = true;
  await sleepWhileCyLeaves();
  for (let ms = 0; ms < 5000; ms += 50) {
    expect(await cy.sees(ada), `after ${ms} ms`).toBe(false);
    await world.clock.advance(50);
  }
  await expectUnbroken(world, [ada, bo], 500);
});

test('nor does it under createCall, in the grace that follows a pause', async () => {
  const { world, callers, out } = await callOf('Ada', 'Bo');
  const [ada] = callers;
  await world.clock.advance(100);
  expect(await out.pass()).toBeDefined();
  ada.tell({ type: 'lease', validForMs: -60_000 });
  ada.tell({ type: 'pause' });
  ada.tell({ type: 'lease', validForMs: 30_000 });
  expect(await out.pass()).toBeUndefined();
});

test('a follower is told which epoch is allowed before it is given a lease', async () => {
  const { world, clients } = await callOf('Ada', 'Bo');
  const told = [];
  const [allow, lease] = ['allow', 'lease'].map((name) => () => told.push(name));
  followKeys(clients[0].room, { begin() {}, send() {}, pause() {}, close() {}, allow, lease });
  await world.clock.advance(100);
  expect(told).toEqual(['allow', 'lease']);
});
