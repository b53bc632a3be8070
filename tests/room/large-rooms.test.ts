// What only shows with hundreds of seats, where opening pair keys takes longer than a late keeper.
import { expect, test } from 'vitest';
import { createIdentity } from '../../src/index.js';
import { recorder } from '../support/hooks.js';
import { standInSuite } from '../support/stand-in-suite.js';
import { World } from '../support/world.js';

const SEATS = 320;

async function largeRoom() {
  const world = await World.create({ suite: standInSuite });
  const identity = await createIdentity({ suite: standInSuite });
  for (let i = 0; i < 3; i++) await world.join(`officer ${i}`, { identity });
  for (let i = 3; i < SEATS; i++) await world.start(`m${i}`, { identity });
  await world.converge(world.clients);
  await world.clock.advance(2000);
  return { world, officers: world.clients.slice(0, 3), others: world.clients.slice(3) };
}

async function keeperAfterDeparture(world, leaver, watcher) {
  const { id } = leaver.room.self;
  const startedAt = world.clock.time;
  void leaver.room.leave();
  await world.clock.runUntil(() => watcher.room.epoch.members.every((it) => it.id !== id), 30_000);
  return { name: watcher.room.epoch.ring[0].name, tookMs: world.clock.time - startedAt };
}

test('when everyone is slow, the key stays with those who hold pair keys', async () => {
  const { world, others } = await largeRoom();
  for (const client of world.clients) client.delayMs = () => 650;
  const { name, tookMs } = await keeperAfterDeparture(world, others[0], others[1]);
  expect(name).toMatch(/^officer/);
  expect(tookMs).toBeLessThan(8000);
});

test('a silent keeper gives way at once, also when its deputies have just gone', async () => {
  const { world, officers, others } = await largeRoom();
  officers[0].stall(world, 60_000);
  for (const client of others) client.delayMs = () => 20;
  void officers[1].room.leave();
  const { name, tookMs } = await keeperAfterDeparture(world, officers[2], others[9]);
  expect(name).toMatch(/^m\d/);
  expect(tookMs).toBeLessThan(1500);
});

test('a keeper that answers pings but hands nothing over gives way once a deputy is ready', async () => {
  const { world, officers, others } = await largeRoom();
  officers[0].up = (frame) => (frame.type === 'hand' ? [] : frame);
  for (const client of others) client.delayMs = () => 50;
  void officers[1].room.leave();
  const { name, tookMs } = await keeperAfterDeparture(world, officers[2], others[9]);
  expect(name).toMatch(/^m\d/);
  expect(tookMs).toBeLessThan(1500);
});

test('when most of the room is cut off at once, the rest hear of it in one frame', async () => {
  const { world, officers, others } = await largeRoom();
  const [watcher] = officers;
  const presences = recorder('presence');
  watcher.down = presences.hook;
  for (const client of others) client.goOffline(world, 3000);
  await world.clock.advance(2500);
  expect(presences.frames).toHaveLength(1);
  expect(watcher.events.presence.filter(({ away }) => away)).toHaveLength(others.length);
  await world.clock.advance(20_000);
  expect(watcher.events.presence.filter(({ away }) => !away)).toHaveLength(others.length);
  const [{ room, events }] = others;
  expect(events.presence.map(({ member }) => member.id)).not.toContain(room.self.id);
});
