// Calls under seeded schedules of joins, hang-ups, departures, cuts and restarts. For more of them,
// set CONCLAVE_SCHEDULES and CONCLAVE_FIRST_SEED.
import { expect, test } from 'vitest';
import { rollOf } from '../../src/media/group-call/roll.js';
import { seeded } from '../support/seeded.js';
import { Device, devicesOf, expectUnbroken } from './group-caller.js';

const { CONCLAVE_SCHEDULES = 12, CONCLAVE_FIRST_SEED = 0 } = process.env;
const SEEDS = Array.from({ length: +CONCLAVE_SCHEDULES }, (_, i) => +CONCLAVE_FIRST_SEED + i);
const STEPS = 16;

const isCalling = ({ call }) => call !== undefined && call.state !== 'closed';

/** Runs a schedule, and waits until its faults are over. Gives those who are still in the room. */
async function run(seed) {
  const { pick } = seeded(seed);
  const options = { isShared: seed % 2 === 1 };
  const { world, devices } = await devicesOf(['Ada', 'Bo', 'Cy'], { seed });
  const inRoom = () => devices.filter(({ client }) => client.isIn);
  const call = (device) => void device.start(options).then((it) => (device.call = it));
  const acts = [
    (it) => isCalling(it) || call(it),
    (it) => (isCalling(it) ? it.call.hangUp() : call(it)),
    (it) => isCalling(it) && it.call.setMuted('camera', !it.call.published.camera.muted),
    ({ room }) => rollOf(room, world.clock),
    ({ room }) => void room.rekey().catch(() => undefined),
    ({ room }) => inRoom().length > 2 && void room.leave(),
    ({ client }) => client.goOffline(world, pick([100, 3000, 25_000, 50_000, 140_000])),
    ({ client }) => client.stall(world, pick([1000, 8000, 50_000])),
    ({ client }) => (client.delayMs = () => 400),
    () => world.restartRelay(),
    async () => {
      const client = await world.start(`Guest ${world.clients.length}`);
      const begin = pick([call, ({ room }) => rollOf(room, world.clock)]);
      void client.joined.then(() => {
        if (client.isIn) begin(devices[devices.push(new Device(world, client)) - 1]);
      });
    },
  ];
  for (let step = 0; step < STEPS; step++) {
    await pick(acts)(pick(inRoom()));
    await world.clock.advance(pick([0, 5, 100, 1500, 10_000]));
  }
  await world.clock.advance(150_000);
  await world.converge();
  for (const { room } of inRoom()) rollOf(room, world.clock);
  await world.clock.advance(70_000);
  return { world, devices: inRoom(), ...options };
}

test.each(SEEDS)('after schedule %i the call is whole, and leaves no timer', async (seed) => {
  const { world, devices, isShared } = await run(seed);
  const callers = devices.filter(isCalling);
  const truth = callers.map(({ room, call }) => [room.self.name, call.published.camera.muted]);
  for (const { room } of devices) {
    const heard = rollOf(room, world.clock).callers.map(({ member, presence }) => [
      member.name,
      presence.sources.camera === 'muted',
    ]);
    expect(heard.sort(), `as ${room.self.name} has it`).toEqual(truth.sort());
  }
  const lines = callers.slice(1).map(() => 'connected');
  for (const { call, open } of callers) {
    expect(call.state).toBe('connected');
    if (!isShared) expect(open.map(({ remote }) => remote?.connectionState)).toEqual(lines);
  }
  await expectUnbroken(world, callers, 200);

  for (const { room } of devices) void room.leave();
  await world.clock.advance(3000);
  world.restartRelay();
  await world.clock.advance(1000);
  expect(world.clock.pendingTimers).toBe(0);
});
