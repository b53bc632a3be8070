// When a group call's media flows, and when it must not.
import { describe, expect, test } from 'vitest';
import { Device, devicesOf, expectUnbroken, groupCallOf } from './group-caller.js';

const TRIO = ['Ada', 'Bo', 'Cy'];

describe.each([
  ['a mesh', {}],
  ['one key for all', { isShared: true }],
])('over %s', (_, options) => {
  test('joins, leaves and rekeys lose no frame', async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    devices[1].client.delayMs = () => 150;
    const guest = await world.start('Guest');
    await expectUnbroken(world, devices, 2000);
    void devices[0].room.rekey();
    await expectUnbroken(world, devices, 2000);
    void guest.room.leave();
    await expectUnbroken(world, devices, 3000);
    expect(devices[0].room.epoch.members).toHaveLength(3);
    expect(devices.flatMap(({ told }) => told)).toEqual([]);
  });

  test('a member that is away for 30 s keeps its picture through rekeys', async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    const [ada, , cy] = devices;
    // The relay was last heard from a good while ago.
    await world.clock.advance(10_000);
    cy.client.goOffline(world, 30_000);
    for (const ms of [1000, 9000, 20_000]) world.clock.after(ms, () => void ada.room.rekey());
    await expectUnbroken(world, devices, 45_000, 1000);
    expect(cy.told).toEqual(['state reconnecting', 'state connected']);
    expect(ada.told).toEqual([]);
    expect(cy.room.epoch.id).toBe(ada.room.epoch.id);
  });

  test('a relay that is down for 30 s and starts empty loses no frame and no caller', async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    world.isRelayUp = false;
    world.restartRelay();
    world.clock.after(30_000, () => (world.isRelayUp = true));
    await expectUnbroken(world, devices, 29_000, 2000);
    await expectUnbroken(world, devices, 5000, 200);
    await expectUnbroken(world, devices, 44_000, 2000);
    for (const { told } of devices) expect(told).toEqual(['state reconnecting', 'state connected']);
    for (const it of devices) expect(it.connections).toHaveLength(options.isShared ? 0 : 2);
  });

  test('a caller that comes back late from a restart loses no frame', async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    devices[2].client.goOffline(world, 25_000);
    world.restartRelay();
    await expectUnbroken(world, devices, 50_000, 1000);
    expect(devices[0].told).toEqual(['state reconnecting', 'state connected']);
  });

  test('media stops when the ride-out is over, and starts again with the relay', async () => {
    const { world, devices } = await groupCallOf(['Ada', 'Bo'], { ...options, rideOutMs: 5000 });
    const [ada, bo] = devices;
    const frame = await ada.frameFor(bo);
    expect(await bo.plays(frame)).toBe(true);
    bo.client.goOffline(world, 30_000);
    await expectUnbroken(world, devices, 7000, 500);
    expect(await bo.frameFor(ada)).toBeUndefined();
    expect(bo.call.state).toBe('paused');
    await world.clock.advance(10_000);
    expect(await bo.sees(ada)).toBe(false);
    await world.converge();
    await expectUnbroken(world, devices, 500);
    expect(await bo.plays(frame)).toBe(false);
    expect(bo.told).toEqual(['state reconnecting', 'state paused', 'state connected']);
  });

  test('the remover stops at once, and a removed member opens nothing more', async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    const [ada, bo, cy] = devices;
    cy.isBlocked = true;
    ada.client.delayMs = () => 100;
    void ada.room.remove(cy.room.self.id);
    expect(await ada.frameFor(bo)).toBeUndefined();
    expect(await ada.frameFor(cy)).toBeUndefined();
    expect(ada.open).toHaveLength(options.isShared ? 0 : 1);
    await world.clock.runUntil(() => bo.room.rules !== undefined, 1000);
    expect(await cy.plays(await bo.frameFor(ada))).toBe(false);
    await world.clock.advance(500);
    await expectUnbroken(world, [ada, bo], 500);
    expect(await cy.plays(await ada.frameFor(bo))).toBe(false);
    expect(bo.states).not.toHaveProperty('Cy');
    expect(cy.told.at(-1)).toBe('close removed');
  });

  test.each([
    ['is removed', (ada, cy) => ada.room.remove(cy.room.self.id), 100],
    ['leaves', (_, cy) => cy.room.leave(), 2100],
  ])('no old key is kept up for an away caller once one of its holders %s', async (_, act, ms) => {
    const { world, devices } = await groupCallOf([...TRIO, 'Di'], options);
    const [ada, bo, cy, di] = devices;
    di.client.goOffline(world, 20_000);
    await world.clock.advance(100);
    await world.finish(ada.room.rekey());
    cy.isBlocked = true;
    void act(ada, cy);
    await world.clock.advance(ms);
    for (const sender of [ada, bo]) expect(await cy.plays(await sender.frameFor(di))).toBe(false);
    await expectUnbroken(world, [ada, bo], 1000);
    await world.converge();
    await world.clock.advance(1100);
    await expectUnbroken(world, [ada, bo, di], 500);
  });

  test('a caller that vanished with the relay can be removed', async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    const [ada, bo, cy] = devices;
    cy.client.goOffline();
    world.restartRelay();
    await world.converge([ada.client, bo.client]);
    expect(await cy.sees(bo)).toBe(true);
    await world.finish(ada.room.remove(cy.room.self.id));
    await world.clock.advance(100);
    for (const sender of [ada, bo]) {
      expect(await cy.sees(sender)).toBe(false);
      expect(sender.states).not.toHaveProperty('Cy');
    }
  });

  test('a departure cuts a caller that is away off from the others, until it is back', async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    const [ada, bo, cy] = devices;
    const guest = await world.join('Guest');
    // By then the key from before the guest came is no longer sent under.
    await world.clock.advance(35_000);
    cy.client.goOffline(world, 25_000);
    void guest.room.leave();
    await world.clock.runUntil(() => ada.client.events.leave.length > 0, 2000);
    await expectUnbroken(world, [ada, bo], 2100);
    expect(await cy.sees(ada)).toBe(false);
    await world.clock.advance(9500);
    expect(await ada.sees(cy)).toBe(true);
    await world.clock.advance(600);
    expect(await ada.sees(cy)).toBe(false);
    await world.converge();
    await world.clock.advance(1100);
    await expectUnbroken(world, devices, 500);
  });

  test.each([
    ['leaves', (_, seat) => seat.room.leave(), 2100],
    ['is removed by a newcomer', (host, seat) => host.room.remove(seat.room.self.id), 100],
  ])('a member that %s loses the keys of its seat from before a restart', async (_, act, ms) => {
    const { world, devices } = await groupCallOf([...TRIO, 'Di'], options);
    const [ada, bo, cy, di] = devices;
    for (const { client } of [cy, di]) client.goOffline();
    world.restartRelay();
    await world.converge([ada.client, bo.client]);
    const seat = await world.join('Cy', { identity: cy.client.identity });
    const host = await world.join('Ed');
    await world.clock.advance(5000);
    expect(await cy.plays(await bo.frameFor(di))).toBe(true);
    void act(host, seat);
    await world.clock.advance(ms);
    expect(await cy.plays(await bo.frameFor(di))).toBe(false);
    await expectUnbroken(world, [ada, bo], 500);
  });

  test("the end of a member's second seat spoils no key of its first", async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    const [, bo, cy] = devices;
    cy.client.goOffline();
    const tab = await world.join('Bo', { identity: bo.client.identity });
    await world.finish(tab.room.leave());
    await expectUnbroken(world, devices, 5000, 500);
  });

  test('a caller on a new seat sends under no key of its old one', async () => {
    const { world, devices } = await groupCallOf(TRIO, options);
    const [ada, bo, cy] = devices;
    const { id } = ada.room.self;
    cy.client.goOffline();
    await world.clock.advance(3000);
    ada.client.unseat();
    await world.clock.advance(100);
    ada.client.cut();
    await world.clock.runUntil(() => ada.room.self.id !== id, 10_000);
    expect(ada.room.self.id).not.toBe(id);
    await world.clock.advance(1100);
    await expectUnbroken(world, [ada, bo], 30_000, 1000);
  });

  test('the worker of a blocked page stops by itself', async () => {
    const { world, devices } = await groupCallOf(['Ada', 'Bo'], options);
    const [ada, bo] = devices;
    ada.isBlocked = true;
    await world.clock.advance(30_000);
    expect(await ada.frameFor(bo)).toBeDefined();
    await world.clock.advance(32_000);
    expect(await ada.frameFor(bo)).toBeUndefined();
  });

  test('an old key is wiped ten seconds after the last use that it could have had', async () => {
    const { world, devices } = await groupCallOf(['Ada', 'Bo'], options);
    const [ada, bo] = devices;
    const [early, late] = [await ada.frameFor(bo), await ada.frameFor(bo)];
    await world.finish(ada.room.rekey());
    await world.clock.advance(41_000);
    expect(await bo.plays(early)).toBe(true);
    await world.clock.advance(1100);
    expect(await bo.plays(late)).toBe(false);
  });

  test('media flows through a long silence in the room and its timed rekeys', async () => {
    const { world, devices } = await groupCallOf(['Ada', 'Bo'], options);
    await expectUnbroken(world, devices, 700_000, 14_000);
  });

  test('a member that joins the call just after a newcomer to the room sees at once', async () => {
    const { world, devices } = await groupCallOf(['Ada', 'Bo'], options);
    const cy = new Device(world, await world.join('Cy'));
    await world.clock.advance(200);
    await world.join('Di');
    await world.clock.advance(100);
    await expectUnbroken(world, [...devices, await cy.join(options)], 3000, 250);
  });

  test('a late caller is not sent the old key that is kept for one who is away', async () => {
    const { world, devices } = await devicesOf([...TRIO, 'Di']);
    const [ada, bo, cy, di] = devices;
    for (const device of [ada, bo, cy]) await device.join(options);
    await world.clock.advance(20_000);
    cy.client.goOffline(world, 60_000);
    await world.clock.advance(100);
    await world.finish(ada.room.rekey());
    await expectUnbroken(world, [ada, bo, cy], 3000, 1000);
    await di.join(options);
    await expectUnbroken(world, [ada, bo, di], 3000, 1000);
  });

  test('a caller that rejoins after a rekey sees at once', async () => {
    const { world, devices } = await groupCallOf(['Ada', 'Bo'], options);
    const [ada, bo] = devices;
    await world.finish(ada.room.rekey());
    await world.clock.advance(100);
    bo.call.hangUp();
    await bo.join(options);
    await expectUnbroken(world, devices, 3000, 250);
  });

  test('a caller that rejoins repeats no key id', async () => {
    const { devices } = await groupCallOf(['Ada', 'Bo'], options);
    const [ada, bo] = devices;
    expect(await bo.sees(ada)).toBe(true);
    ada.call.hangUp();
    expect(await ada.frameFor(bo)).toBeUndefined();
    await ada.join(options);
    // A repeat would be dropped as a replay.
    expect(await bo.sees(ada)).toBe(true);
  });
});

test('in a mesh a silent member keeps its picture, while a newcomer gets one too', async () => {
  const { world, devices } = await groupCallOf(TRIO);
  const [ada, bo, cy] = devices;
  cy.client.stall(world, 20_000);
  const client = await world.start('Di');
  await expectUnbroken(world, devices, 5000, 250);
  const di = await new Device(world, client).join();
  await expectUnbroken(world, [ada, bo, di], 1000);
  await expectUnbroken(world, devices, 16_000, 500);
  await expectUnbroken(world, [...devices, di], 500);
  expect(di.states).toEqual({ Ada: 'connected', Bo: 'connected', Cy: 'connected' });
});

test('a caller that claims to hold only an old key gets it no longer than the ride-out', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo']);
  const [ada, bo] = devices;
  bo.open[0].channel.send = () => {};
  bo.isBlocked = true;
  await world.finish(ada.room.rekey());
  await world.clock.advance(31_000);
  expect(await bo.sees(ada)).toBe(true);
  await world.clock.advance(1100);
  expect(await bo.sees(ada)).toBe(false);
});

test('a cut that swallows the end of a handshake loses no frame', async () => {
  const { world, devices } = await groupCallOf(TRIO);
  const { client } = devices[2];
  client.up = (frame) => {
    if (frame.type !== 'done') return frame;
    client.up = undefined;
    world.clock.after(0, () => client.goOffline(world, 3000));
    return [];
  };
  void devices[0].room.rekey();
  await expectUnbroken(world, devices, 6000);
  expect(client.up).toBeUndefined();
});
