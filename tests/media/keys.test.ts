// When media may send and receive under each epoch.
import { expect, test } from 'vitest';
import { World } from '../support/world.js';
import { Caller, callOf, headerOf } from './caller.js';

/** A hook on the frame that carries the last round of a handshake. */
function lastRoundOnly(onLastRound) {
  let rounds = 0;
  return (frame) => {
    if (frame.type === 'attempt') rounds = 0;
    return frame.type === 'bundle' && ++rounds === 5 ? onLastRound(frame) : frame;
  };
}

const epochTagOf = (frame) => (headerOf(frame).keyId >> 40n).toString(16).padStart(6, '0');
const tagOf = ({ room }) => room.epoch.id.slice(0, 6);

async function cutOff({ clock }, client, ms) {
  client.isOffline = true;
  client.cut();
  await clock.advance(ms);
  client.isOffline = false;
}

/** Sends a frame every 20 ms. Each must go out, and every receiver must play it at once. */
async function expectUnbroken({ clock }, out, tracks, ms) {
  const tags = new Set();
  for (const end = clock.time + ms; clock.time < end; await clock.advance(20)) {
    const frame = await out.pass();
    expect(frame).toBeDefined();
    for (const track of tracks) expect(await track.plays(frame)).toBe(true);
    tags.add(epochTagOf(frame));
  }
  return [...tags];
}

test('a receiver holds a key before it has heard that the epoch is agreed', async () => {
  const call = await callOf('Ada', 'Bo');
  const [ada, bo] = call.clients;
  bo.down = lastRoundOnly(() => []);
  await call.world.finish(ada.room.rekey());
  expect(bo.room.epoch.id).not.toBe(ada.room.epoch.id);
  expect(await call.in.plays(await call.out.pass())).toBe(true);

  // For Bo that epoch now fails, as the relay begins another.
  const late = await call.out.pass();
  bo.down = undefined;
  await call.rekey();
  expect(await call.in.plays(late)).toBe(false);
});

test('an old epoch is wiped after ten seconds', async () => {
  const call = await callOf('Ada', 'Bo');
  const [first, second] = [await call.out.pass(), await call.out.pass()];
  await call.rekey();
  await call.world.clock.advance(9900);
  expect(await call.in.plays(first)).toBe(true);
  // No timer fires, as in a tab that has slept.
  call.world.clock.time += 200;
  expect(await call.in.plays(second)).toBe(false);
  expect(call.in.counts().dropped['missing-key']).toBe(1);
  expect(await call.in.plays(await call.out.pass())).toBe(true);
});

test('media stops two seconds after a departure that the relay will not rekey for', async () => {
  const call = await callOf('Ada', 'Bo', 'Cy');
  const [ada, , cy] = call.clients;
  ada.down = (frame) =>
    frame.type === 'attempt' && frame.removed.length > 0
      ? { type: 'departed', ...frame.removed[0] }
      : ['attempt', 'bundle', 'handOver'].includes(frame.type)
        ? []
        : frame;
  await call.world.finish(cy.room.leave());
  await call.world.clock.advance(1900);
  expect(await call.out.pass()).toBeDefined();
  await call.world.clock.advance(200);
  expect(await call.out.pass()).toBeUndefined();
  expect(call.out.counts().dropped['missing-key']).toBe(1);
});

test('the worker stops at the maximum epoch age, though its lease is longer', async () => {
  const call = await callOf('Ada', 'Bo');
  call.callers[0].tell({ type: 'lease', validForMs: Infinity });
  call.callers[0].tell = () => {};
  await call.world.clock.advance(601_000);
  expect(await call.out.plays()).toBe(true);
  await call.world.clock.advance(1100);
  expect(await call.out.plays()).toBe(false);
});

test('the key of a handshake that never ends is dropped after ten seconds', async () => {
  const call = await callOf('Ada', 'Bo');
  const [ada, bo] = call.clients;
  bo.down = lastRoundOnly(() => {
    bo.down = () => [];
    bo.up = () => [];
    return [];
  });
  await call.world.finish(ada.room.rekey());
  const [early, late] = [await call.out.pass(), await call.out.pass()];
  await call.world.clock.advance(9000);
  expect(await call.in.plays(early)).toBe(true);
  await call.world.clock.advance(900);
  call.callers[1].tell = () => {};
  await call.world.clock.advance(200);
  expect(await call.in.plays(late)).toBe(false);
});

test('a sender switches to a handed epoch only once a slow receiver has its key', async () => {
  const call = await callOf('Ada', 'Bo', 'Cy');
  const [ada, bo, cy] = call.clients;
  const before = tagOf(ada);
  bo.delayMs = () => 200;
  void cy.room.leave();
  expect(await expectUnbroken(call.world, call.out, [call.in], 1000)).toEqual([before, tagOf(ada)]);
  expect(bo.room.epoch).toMatchObject({ rounds: [], ring: [ada.room.self] });
});

test('no frame is lost when handed epochs come faster than a receiver installs them', async () => {
  const call = await callOf('Ada', 'Bo', ...Array.from({ length: 8 }, (_, i) => `Guest ${i}`));
  const [ada, bo, ...guests] = call.clients;
  const { number } = ada.room.epoch;
  bo.delayMs = () => 250;
  for (const [i, { room }] of guests.entries()) call.world.clock.after(200 * i, room.leave);
  const tags = await expectUnbroken(call.world, call.out, [call.in], 2400);
  expect(ada.room.epoch.number - number).toBe(guests.length);
  expect(tags).toHaveLength(guests.length + 1);
  expect(tags.at(-1)).toBe(tagOf(ada));
});

test.each([
  ['a receiver never reports its key', 1, 'up', 'ready'],
  ['the relay never says to switch', 0, 'down', 'switch'],
])('a sender leaves the key of a departed member though %s', async (_, who, hook, type) => {
  const call = await callOf('Ada', 'Bo', 'Cy');
  const [ada, , cy] = call.clients;
  const before = tagOf(ada);
  call.clients[who][hook] = (frame) => (frame.type === type ? [] : frame);
  void cy.room.leave();
  expect(await expectUnbroken(call.world, call.out, [call.in], 1200)).toEqual([before, tagOf(ada)]);
});

test('a call that starts while a switch is awaited gets that epoch', async () => {
  const { world, clients, callers } = await callOf('Ada', 'Bo', 'Cy');
  const [ada, bo, cy] = clients;
  bo.delayMs = () => 200;
  void cy.room.leave();
  await world.clock.advance(100);
  expect(ada.room.epoch.members).toHaveLength(2);
  const out = new Caller(world, ada).track('send');
  await world.clock.advance(500);
  expect(await expectUnbroken(world, out, [callers[1].track('receive')], 20)).toEqual([tagOf(ada)]);
});

test.each([
  ['a minute', 60_000],
  ['longer than a key lives', 3_600_000],
])('after a sleep of %s, status and media are right before any timer runs', async (_, ms) => {
  const world = await World.create();
  let slept = 0;
  // Timers stand still in a sleep, and only the time jumps.
  const clock = { now: () => world.clock.now() + slept, after: world.clock.after };
  const [ada, bo] = [await world.join('Ada', { clock }), await world.join('Bo')];
  await world.converge();
  const out = new Caller({ clock }, ada).track('send');
  const incoming = new Caller(world, bo).track('receive');
  await expectUnbroken(world, out, [incoming], 20);

  slept = ms;
  expect(ada.room.status).toBe('reconnecting');
  expect(await out.pass()).toBeUndefined();
  await world.converge();
  await world.clock.advance(1000);
  await expectUnbroken(world, out, [incoming], 20);
});

test('media flows through a long silence in the room', async () => {
  const call = await callOf('Ada', 'Bo');
  for (let seconds = 0; seconds < 100; seconds++) {
    await call.world.clock.advance(1000);
    expect(await call.in.plays(await call.out.pass())).toBe(true);
  }
});

test('after each cut media goes on in the same epoch, and repeats no key id and counter', async () => {
  const call = await callOf('Ada', 'Bo');
  const [ada] = call.clients;
  const { epoch, self } = ada.room;
  // The relay has yet to hear that the handshake is done.
  await call.world.clock.advance(100);
  const frames = [await call.out.pass()];
  // Within the grace for sending, past it, and past the wiping of the keys.
  for (const ms of [100, 3000, 15_000]) {
    await cutOff(call.world, ada, ms);
    const meanwhile = await call.out.pass();
    expect(meanwhile !== undefined).toBe(ms < 2000);
    await call.world.converge();
    frames.push(...(meanwhile ? [meanwhile] : []), await call.out.pass(), await call.out.pass());
  }
  expect([ada.room.epoch, ada.room.self]).toEqual([epoch, self]);
  const pairs = frames.map(headerOf).map(({ keyId, counter }) => `${keyId} ${counter >> 1n}`);
  expect(new Set(pairs).size).toBe(frames.length);
  for (const frame of frames) expect(await call.in.plays(frame)).toBe(true);
});

test('a receiver that gets its keys back after a long cut plays no frame twice', async () => {
  const call = await callOf('Ada', 'Bo');
  const frame = await call.out.pass();
  expect(await call.in.plays(frame)).toBe(true);
  await cutOff(call.world, call.clients[1], 15_000);
  expect(await call.in.plays(await call.out.pass())).toBe(false);
  await call.world.converge();
  expect(await call.in.plays(frame)).toBe(false);
  expect(await call.in.plays(await call.out.pass())).toBe(true);
});

test('media comes back after a long cut that began while a switch was awaited', async () => {
  const call = await callOf('Ada', 'Bo', 'Cy');
  const [ada, bo, cy] = call.clients;
  bo.delayMs = () => 200;
  void cy.room.leave();
  await call.world.clock.advance(100);
  await cutOff(call.world, ada, 15_000);
  await call.world.converge();
  expect(await expectUnbroken(call.world, call.out, [call.in], 20)).toEqual([tagOf(ada)]);
});

test('a member that returns sends under none of the epochs that passed meanwhile', async () => {
  const call = await callOf('Ada', 'Bo', 'Cy', 'Di');
  const { world, clients, callers } = call;
  const [ada, bo, cy, di] = clients;
  const sentUnder = [];
  const tell = callers[0].tell.bind(callers[0]);
  callers[0].tell = (command) => {
    if (command.type === 'send') sentUnder.push(command.id);
    tell(command);
  };
  bo.delayMs = () => 200;
  world.clock.after(100, cy.room.leave);
  world.clock.after(300, di.room.leave);
  await cutOff(world, ada, 5000);
  await world.converge();
  await world.clock.advance(1000);
  expect(sentUnder).toEqual([bo.room.epoch.id]);
});
