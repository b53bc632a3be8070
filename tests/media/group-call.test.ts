// What joinCall tells the app, and how it treats other members' signals.
import { expect, test, vi } from 'vitest';
import { watchCallers } from '../../src/media/group-call/join-call.js';
import { rollOf } from '../../src/media/group-call/roll.js';
import { TOPIC } from '../../src/media/group-call/signals.js';
import { joinRoomWith } from '../../src/room/join-room.js';
import { LANES_TAKEN } from '../../src/room/key-followers.js';
import { failure } from '../support/failure.js';
import { Client } from '../support/world.js';
import { FakeStream, FakeTrack, SECTIONS } from './fake-rtc.js';
import { Device, devicesOf, expectUnbroken, groupCallOf } from './group-caller.js';

const sentBy = ({ open }) => open[0].getTransceivers().map(({ sender }) => sender.track);
/** The one that offers comes first. */
const byRole = (devices) => devices.toSorted((a, b) => (a.room.self.id < b.room.self.id ? -1 : 1));

function watch({ room, clock }) {
  const seen = [];
  rollOf(room, clock);
  const stop = watchCallers(room, (members) => seen.push(members.map(({ name }) => name).join()));
  return { seen, stop };
}

test('callers meet, and each gets the tracks that the other says it sends', async () => {
  const [ada, bo] = (await devicesOf(['Ada', 'Bo'])).devices;
  await ada.join();
  await bo.join({ stream: new FakeStream([bo.microphone]) });
  expect(ada.told).toEqual(['join Bo', 'track Bo microphone', 'connection Bo connected']);
  expect(bo.call.callers).toMatchObject([{ member: ada.room.self, state: 'connected' }]);
  const { microphone, camera, screen } = bo.call.callers[0].sources;
  expect(camera.stream.getTracks()).toEqual([microphone.track, camera.track]);
  expect(screen).toBeUndefined();
  expect(sentBy(bo)).toEqual([bo.microphone, null, null]);
  // The app's own listeners hear nothing of it.
  expect(ada.client.texts).toEqual([]);
});

test('sources are published, replaced, muted and removed on one connection', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo']);
  const [ada, bo] = devices;
  const [screen, headset] = [new FakeTrack('video'), new FakeTrack('audio')];
  const { callers } = bo.call;
  const changes = vi.fn();
  bo.call.on('change', changes);
  await ada.call.publish('camera', new FakeTrack('video'));
  await world.clock.advance(100);
  expect(bo.call.callers).toBe(callers);
  expect(changes).not.toHaveBeenCalled();

  for (const step of [
    () => ada.call.publish('screen', screen),
    () => ada.call.setMuted('microphone', true),
    () => ada.call.publish('microphone', headset),
    () => ada.call.unpublish('camera'),
  ]) {
    await step();
    await world.clock.advance(100);
  }
  expect(sentBy(ada)).toEqual([null, null, screen]);
  expect(ada.call.published.microphone).toMatchObject({ track: headset, muted: true });
  await ada.call.setMuted('microphone', false);
  await world.clock.advance(100);
  // The browser's own "Stop sharing" button.
  screen.dispatchEvent(new Event('ended'));
  await world.clock.advance(100);
  expect(sentBy(ada)[0]).toBe(headset);
  expect(sentBy(ada).slice(1)).toEqual([null, null]);
  expect(bo.told).toEqual([
    'track Ada screen',
    'mute Ada microphone true',
    'trackEnded Ada camera',
    'mute Ada microphone false',
    'trackEnded Ada screen',
  ]);
  expect(changes).toHaveBeenCalledTimes(5);
  expect(ada.connections).toHaveLength(1);
});

test('a change that was under way when a caller left holds up no later one', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo', 'Cy']);
  const [ada, bo] = devices;
  const toBo = ada.open.find(({ remote }) => remote.device === bo);
  toBo.getTransceivers()[1].sender.replaceTrack = () => new Promise(() => {});
  void ada.call.unpublish('camera');
  bo.call.hangUp();
  await world.finish(ada.call.setMuted('microphone', true), 1000);
  expect(sentBy(ada)).toEqual([null, null, null]);
});

test('a member outside the call sees who is in it, however late it looks', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo']);
  const cy = new Device(world, await world.join('Cy'));
  const { seen, stop } = watch(cy);
  await world.clock.advance(200);
  expect(seen.at(-1)).toBe('Ada,Bo');
  seen.length = 0;
  devices[0].call.hangUp();
  await world.clock.advance(200);
  await cy.join();
  await world.finish(devices[1].room.leave());
  await world.clock.advance(200);
  stop();
  cy.call.hangUp();
  await world.clock.advance(200);
  expect(seen).toEqual(['Bo', 'Bo,Cy', 'Cy']);
  expect(devices[1].told.at(-1)).toBe('close undefined');
});

test('hanging up ends the tracks on both sides, and a quick rejoin gets a new connection', async () => {
  const [ada, bo] = (await groupCallOf(['Ada', 'Bo'])).devices;
  const { call } = ada;
  call.hangUp();
  const ending = (name) => [
    `trackEnded ${name} microphone`,
    `trackEnded ${name} camera`,
    `leave ${name}`,
  ];
  expect(ada.told).toEqual([...ending('Bo'), 'state closed', 'close undefined']);
  await expect(call.publish('camera', ada.camera)).rejects.toThrow(failure('closed'));
  await ada.join();
  expect(bo.told.slice(0, 4)).toEqual([...ending('Ada'), 'join Ada']);
  expect(bo.connections.map((it) => it.connectionState)).toEqual(['closed', 'connected']);
});

test('a join can be cancelled and begun again at once, but not made twice', async () => {
  const [ada, bo] = (await devicesOf(['Ada', 'Bo'])).devices;
  await bo.join();
  const mount = new AbortController();
  const first = ada.start({ signal: mount.signal }).catch((error) => error);
  mount.abort();
  await ada.join();
  expect(await first).toMatchObject({ code: 'aborted' });
  expect(bo.told).toEqual([
    'join Ada',
    'track Ada microphone',
    'track Ada camera',
    'connection Ada connected',
  ]);
  await expect(ada.start()).rejects.toThrow(failure('invalid-argument', 'already in the call'));
  expect(ada.call.state).toBe('connected');
});

test('mistakes in arguments are named', async () => {
  const [ada] = (await devicesOf(['Ada'])).devices;
  for (const [options, text] of [
    [{ steam: 1 }, 'steam'],
    [{ stream: Promise.resolve() }, 'stream must be a MediaStream'],
    [{ iceServers: 'turn:127.0.0.1' }, 'iceServers must be'],
    [{ iceTransportPolicy: 'turn' }, "'all' or 'relay'"],
    [{ rideOutMs: Infinity }, 'rideOutMs must be'],
    [{ workerUrl: {} }, 'TrustedScriptURL'],
  ]) {
    await expect(ada.start(options)).rejects.toThrow(failure('invalid-argument', text));
  }
  const { call } = await ada.join();
  const ended = Object.assign(new FakeTrack('video'), { readyState: 'ended' });
  for (const [attempt, text] of [
    [() => call.publish('webcam', ada.camera), 'microphone, camera, screen'],
    [() => call.publish('camera', ada.microphone), 'takes video'],
    [() => call.publish('camera', new FakeStream()), 'a MediaStreamTrack'],
    [() => call.publish('camera', ended), 'has ended'],
    [() => call.setMuted('camera'), 'a boolean'],
  ]) {
    await expect(attempt()).rejects.toThrow(failure('invalid-argument', text));
  }
});

test('a ninth caller waits for a place, even if its clock is slow', async () => {
  const { world, devices } = await groupCallOf([...'ABCDEFGH']);
  const ninth = new Device(world, await world.join('I'));
  const slow = vi.spyOn(Date, 'now').mockReturnValue(0);
  await ninth.join();
  slow.mockRestore();
  await world.clock.advance(5000);
  expect([ninth.call.state, ninth.open, ninth.call.callers]).toEqual(['waiting', [], []]);
  expect(devices.flatMap(({ told }) => told)).toEqual([]);
  devices[0].call.hangUp();
  await world.clock.advance(500);
  expect(ninth.call.state).toBe('connected');
  expect(Object.values(ninth.states)).toEqual(Array(7).fill('connected'));
});

test('both sides hear within ten seconds that there is no route, and go on trying', async () => {
  const { world, devices } = await devicesOf(['Ada', 'Bo']);
  const [ada, bo] = devices;
  bo.hasRoute = false;
  await ada.join();
  await bo.join();
  await world.clock.advance(9500);
  for (const [one, other] of [devices, [bo, ada]]) {
    expect(one.call.callers[0].state).toBe('unreachable');
    const warning = { code: 'no-route', members: [other.room.self] };
    expect(one.warnings).toMatchObject([{ ...warning, message: expect.stringContaining('TURN') }]);
  }
  await world.clock.advance(120_000);
  bo.hasRoute = true;
  await world.clock.advance(61_000);
  expect([ada.states, bo.states]).toEqual([{ Bo: 'connected' }, { Ada: 'connected' }]);
  expect([ada.open.length, ada.warnings.length]).toEqual([1, 1]);
});

test('a lost route is mended by an ICE restart, with fresh servers', async () => {
  let asked = 0;
  const iceServers = async () => [{ urls: 'turn:127.0.0.1', username: String(++asked) }];
  const { world, devices } = await groupCallOf(['Ada', 'Bo'], {
    iceServers,
    iceTransportPolicy: 'relay',
  });
  const [dialler, other] = byRole(devices);
  dialler.open[0].enter('disconnected');
  await world.clock.advance(2500);
  const { name } = dialler.client;
  expect(other.told).toEqual([`connection ${name} reconnecting`, `connection ${name} connected`]);
  other.call.restartIce();
  await world.clock.advance(100);
  expect(dialler.connections).toMatchObject([{ restarts: 2, signalingState: 'stable' }]);
  expect(other.open[0].configuration).toMatchObject({
    iceServers: [{ username: '6' }],
    iceTransportPolicy: 'relay',
  });
});

test.each([
  ['fails', () => Promise.reject(new Error('500'))],
  ['hangs', () => new Promise(() => {})],
  ['gives no list', () => ({ urls: 'turn:127.0.0.1' })],
])('a direct route is still found when the iceServers function %s', async (_, iceServers) => {
  const { world, devices } = await devicesOf(['Ada', 'Bo']);
  await devices[0].join({ iceServers });
  await devices[1].join();
  await world.clock.advance(5500);
  expect(devices[0].states).toEqual({ Bo: 'connected' });
  expect(devices[0].warnings).toMatchObject([{ message: expect.stringContaining('ICE servers') }]);
});

test('a description that the browser refuses is tried again, on either side', async () => {
  const { world, devices } = await devicesOf(['Ada', 'Bo']);
  for (const device of devices) await Object.assign(device, { failures: 1 }).join();
  await world.clock.advance(5000);
  for (const { call, warnings, open } of devices) {
    expect(call.callers).toMatchObject([{ state: 'connected' }]);
    expect(warnings).toMatchObject([{ code: 'connection-failed' }]);
    expect(open).toHaveLength(1);
  }
});

test.each([0, 2, 4, 6, 8, 10, 12])(
  'signals that a restart swallows %i ms into a join are made up for',
  async (ms) => {
    const { world, devices } = await devicesOf(['Ada', 'Bo']);
    await devices[0].join();
    world.clock.after(ms, () => world.restartRelay());
    await devices[1].join();
    await world.clock.advance(3000);
    for (const { call, open } of devices) {
      expect(call.callers).toMatchObject([{ state: 'connected' }]);
      expect(open).toHaveLength(1);
    }
  },
);

test('a caller that loses its seat comes back as a new one', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo']);
  const [ada, bo] = devices;
  const { id } = bo.room.self;
  bo.client.goOffline(world, 150_000);
  await world.clock.advance(140_000);
  expect([ada.call.callers, ada.open]).toEqual([[], []]);
  await world.converge();
  await world.clock.advance(500);
  expect(bo.room.self.id).not.toBe(id);
  expect([ada.states, bo.states]).toEqual([{ Bo: 'connected' }, { Ada: 'connected' }]);
  await expectUnbroken(world, devices, 200);
});

test('a caller that never comes back from a restart is let go after the ride-out', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo']);
  devices[1].client.goOffline();
  world.restartRelay();
  await world.clock.advance(34_000);
  expect([devices[0].call.callers, devices[0].open]).toEqual([[], []]);
});

test('a caller that hung up during a restart is no caller to one who comes back late', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo']);
  const [ada, bo] = devices;
  bo.client.goOffline(world, 20_000);
  world.restartRelay();
  ada.call.hangUp();
  await world.clock.advance(20_000);
  await world.converge();
  await world.clock.advance(500);
  expect([bo.states, bo.open.length]).toEqual([{}, 0]);
});

test('a join that fails for want of a lane leaves nothing following the room', async () => {
  const { world, devices } = await devicesOf(['Ada']);
  const [ada] = devices;
  const isOn = [];
  ada.client.up = (frame) => void (frame.type === 'media' && isOn.push(frame.isOn));
  ada.room[LANES_TAKEN].set(ada.room.epoch, 255);
  await expect(ada.start({ isShared: true })).rejects.toThrow(failure('limit-exceeded'));
  await world.clock.advance(100);
  expect(isOn).toEqual([true, false]);
});

test('speakers are told loudest first, and a muted one never is', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo', 'Cy']);
  const [ada, bo, cy] = devices;
  const told = [];
  ada.call.on('speaking', (members) => told.push(members.map(({ name }) => name).join()));
  const speak = async (levels, ms) => {
    for (const [i, level] of levels.entries()) devices[i].level = level;
    await world.clock.advance(ms);
  };
  await speak([0.001, 0.1, 0], 1000);
  await speak([0, 0, 0], 500);
  await speak([0.05, 0.1, 0.3], 1000);
  await cy.call.setMuted('microphone', true);
  await world.clock.advance(500);
  await speak([0, 0, 0.3], 2000);
  expect(told).toEqual(['Bo', 'Cy,Bo,Ada', 'Bo,Ada', '']);
  expect(bo.warnings).toEqual([]);
});

test('a caller on another kind of carrier is shown as unreachable', async () => {
  const [ada, bo] = (await devicesOf(['Ada', 'Bo'])).devices;
  await ada.join();
  await bo.join({ isShared: true });
  expect([ada.states, ada.connections]).toEqual([{ Bo: 'unreachable' }, []]);
  expect(bo.warnings).toMatchObject([
    { code: 'no-route', message: expect.stringContaining('SFU') },
  ]);
});

test('a member of the first release is named, and keeps nobody from calling', async () => {
  const { world, devices } = await devicesOf(['Ada', 'Bo']);
  const old = await world.join('Old', { hooks: { isOld: true } });
  await world.converge();
  for (const device of devices) await device.join();
  expect(devices[0].states).toEqual({ Bo: 'connected' });
  expect(devices[0].warnings).toMatchObject([
    { code: 'version-mismatch', members: [{ name: 'Old' }] },
  ]);
  expect(old.texts).toEqual([]);
});

test("joining a call takes none of the room's held events from the app", async () => {
  const { world, devices } = await devicesOf(['Ada', 'Bo']);
  const { client } = devices[0];
  const options = { invite: world.invite, name: 'Cy', identity: client.identity };
  const relay = world.transportFor(new Client('Cy', client.identity));
  const room = await world.finish(
    joinRoomWith({ ...options, relay }, world.clock, world.random.bytes),
  );
  await new Device(world, { room }).join();
  client.goOffline();
  await world.clock.advance(3000);
  const presence = vi.fn();
  room.on('presence', presence);
  await world.clock.advance(0);
  expect(presence).toHaveBeenCalledExactlyOnceWith({ member: client.room.self, away: true });
});

/** Ada is in the call, and Mal sends whatever it likes. Mal's id decides which of them offers. */
async function withMal(malDials) {
  const { world, devices } = await devicesOf(['One', 'Two']);
  const [mal, ada] = malDials ? byRole(devices) : byRole(devices).reverse();
  let visit;
  mal.room.subscribe(TOPIC, ({ data }) => (visit ??= JSON.parse(data).presence?.visit));
  await ada.join();
  const say = (signal, to = ada.room.self.id) => {
    const data = signal?.constructor === Object ? JSON.stringify(signal) : signal;
    void mal.room.send(data, { topic: TOPIC, ...(to && { to }) });
  };
  const presence = (fields = {}) => ({
    type: 'presence',
    presence: { visit: 1, carrier: 'mesh', since: 1, isSettled: true, sources: {}, ...fields },
  });
  const offer = (fields = {}) => ({
    type: 'offer',
    visit,
    attempt: 1,
    round: 1,
    sdp: SECTIONS,
    ...fields,
  });
  return { world, ada, mal, say, presence, offer };
}

test('malformed and misplaced signals are ignored', async () => {
  const { world, ada, say, presence, offer } = await withMal(true);
  for (const junk of ['{', 'null', '7', '"offer"', '[]', new Uint8Array(9), offer()]) say(junk);
  for (const fields of [{ visit: -1 }, { since: '1' }, { carrier: 'x' }, { isSettled: 1 }])
    say(presence(fields));
  await world.clock.advance(200);
  expect(ada.told).toEqual([]);

  say(presence({ sources: { camera: true, other: 'on' } }));
  say(offer(), null);
  for (const fields of [
    { visit: 0 },
    { attempt: 0.5 },
    { round: null },
    { sdp: 7 },
    { sdp: `${SECTIONS}\nm=video` },
    { sdp: `${SECTIONS}\n${'a'.repeat(50_000)}` },
    { type: 'answer' },
    { type: 'redial' },
  ]) {
    say(offer(fields));
  }
  await world.clock.advance(200);
  expect(ada.connections).toEqual([]);

  say(offer());
  say(offer({ type: 'candidate', candidate: 'a'.repeat(513) }));
  await world.clock.advance(200);
  expect(ada.connections).toMatchObject([{ candidates: 0 }]);
  for (let i = 0; i < 100; i++) say(offer({ type: 'candidate', candidate: 'a' }));
  await world.clock.advance(200);
  expect(ada.connections).toMatchObject([{ candidates: 64 }]);
  expect([ada.call.callers[0].sources, ada.warnings]).toEqual([{}, []]);
});

test.each([true, false])(
  'a flood opens few connections (its sender offers: %s)',
  async (malDials) => {
    const { world, ada, mal, say, presence, offer } = await withMal(malDials);
    for (let i = 1; i <= 500; i++) {
      say(presence({ visit: i }));
      say(offer({ attempt: i, type: malDials ? 'offer' : 'redial' }));
      await world.clock.advance(4);
    }
    expect(ada.connections.length).toBeGreaterThan(1);
    expect(ada.connections.length).toBeLessThanOrEqual(11);
    expect(ada.told.filter((line) => line.startsWith('join')).length).toBeLessThanOrEqual(140);
    await world.finish(mal.room.leave());
    await world.clock.advance(200);
    expect([ada.open, ada.call.callers]).toEqual([[], []]);
  },
);

test('a change that the rate limit drops is asked for again', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo']);
  const [ada, bo] = devices;
  for (let i = 0; i < 400; i++) void ada.call.setMuted('camera', i % 2 === 0);
  await ada.call.publish('screen', new FakeTrack('video'));
  await world.clock.advance(500);
  expect(bo.call.callers[0].sources.screen).toBeUndefined();
  await world.clock.advance(1000);
  expect(bo.call.callers[0].sources).toMatchObject({ camera: { muted: false }, screen: {} });
});

test('one who comes while every caller is away finds them once they are back', async () => {
  const { world, devices } = await groupCallOf(['Ada', 'Bo']);
  for (const { client } of devices) client.goOffline(world, 3000);
  await world.clock.advance(100);
  const cy = new Device(world, await world.join('Cy'));
  const { seen } = watch(cy);
  expect(cy.room.epoch.members).toHaveLength(1);
  await world.clock.advance(10_000);
  expect(seen.at(-1)).toBe('Ada,Bo');
});
