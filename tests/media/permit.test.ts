// Who is given the credentials for calls, and when. tests/relay/permits.test.ts has what they hold.
import { afterEach, expect, test, vi } from 'vitest';
import { permitOf } from '../../src/media/permit.js';
import { failure } from '../support/failure.js';
import { replaceSystemClock } from '../support/system-clock.js';
import { World } from '../support/world.js';

afterEach(() => vi.restoreAllMocks());

async function setUp(options = {}) {
  const issued = [];
  const issuePermit = (callId) => {
    issued.push(callId);
    return { iceServers: [{ urls: `stun:${issued.length}.invalid` }], validForMs: 60_000 };
  };
  const world = await World.create({ issuePermit, ...options });
  replaceSystemClock(world.clock);
  return { world, issued, ask: ({ room }, maxAgeMs) => world.finish(permitOf(room, maxAgeMs)) };
}

/** Makes a member ask beside each frame of these types, as no honest one would. */
const asksWith = (...types) => ({
  up: (frame) => (types.includes(frame.type) ? [frame, { type: 'permit' }] : frame),
});

test('a permit is shared until it is half spent, and serves to its end without the relay', async () => {
  const { world, issued, ask } = await setUp();
  const [ada] = await world.gather('Ada');
  expect(issued).toEqual([]);
  const [first, same] = await world.finish(Promise.all([permitOf(ada.room), permitOf(ada.room)]));
  await world.clock.advance(29_000);
  expect([same, await ask(ada)]).toEqual([first, first]);
  await world.clock.advance(2000);
  const second = await ask(ada);
  expect(second).not.toEqual(first);
  ada.goOffline();
  await world.clock.advance(50_000);
  expect(await ask(ada)).toEqual(second);
  expect(issued).toHaveLength(2);
});

test.each(['cut', 'restart'])('a request that is lost in a %s is made again', async (fault) => {
  const { world, ask } = await setUp();
  const [ada] = await world.gather('Ada', 'Bo');
  ada.up = (frame) => {
    if (frame.type !== 'permit') return frame;
    ada.up = undefined;
    world.clock.after(0, () => (fault === 'cut' ? ada.cut() : world.restartRelay()));
    return [];
  };
  expect((await ask(ada)).iceServers).toHaveLength(1);
});

test('a request fails when the room closes', async () => {
  const { world } = await setUp();
  const [ada] = await world.gather('Ada');
  ada.goOffline();
  const refused = expect(permitOf(ada.room)).rejects.toEqual(failure('closed'));
  await world.finish(ada.room.leave());
  await refused;
});

test.each([true, false])('a newcomer gets none while it waits; let in: %s', async (isLetIn) => {
  const { world, issued } = await setUp();
  const admit = () => new Promise((resolve) => world.clock.after(20_000, () => resolve(isLetIn)));
  await world.join('Ada', { admit });
  const bo = await world.start('Bo', { hooks: asksWith('publish') });
  await world.clock.advance(19_000);
  expect(issued).toEqual([]);
  await world.finish(bo.joined);
  await world.clock.advance(1000);
  expect([bo.isIn, issued.length]).toEqual([isLetIn, Number(isLetIn)]);
});

test('a removed member gets none, though it ignores its removal and comes back', async () => {
  const { world, issued } = await setUp();
  const [ada, eve] = await world.gather('Ada', 'Eve');
  eve.goOffline();
  await world.finish(ada.room.remove(eve.room.self.id));
  const { up } = asksWith('join');
  const sent = [];
  eve.up = (frame) => (sent.push(frame.type), up(frame));
  eve.isOffline = false;
  await world.clock.advance(60_000);
  expect(sent).toContain('join');
  expect(issued).toEqual([]);
});

test('a refused seat that gets a table of its own is not let into the call of the others', async () => {
  const { world, issued, ask } = await setUp();
  const ada = await world.join('Ada', { admit: ({ name }) => name !== 'Eve' });
  const bo = await world.join('Bo');
  const company = [new Uint8Array(8)];
  const up = (frame) => (frame.type === 'join' ? { ...frame, company } : frame);
  const eve = await world.join('Eve', { hooks: { up } });
  expect(eve.room.epoch.members).toHaveLength(1);
  for (const client of [ada, bo, eve]) await ask(client);
  expect(issued.map((callId) => callId === issued[0])).toEqual([true, true, false]);
});

test('a seat that keeps asking is answered five times, and then every five seconds', async () => {
  const { world, issued, ask } = await setUp();
  const [ada] = await world.gather('Ada');
  const start = world.clock.time;
  while (world.clock.time < start + 29_000) await ask(ada, 0);
  expect(issued).toHaveLength(5 + 6);
  expect(ada.events.warning).toEqual([]);
});

test.each([{ wire: 1 }, { issuePermit: undefined }])(
  'a relay of %o gives an empty one',
  async (relay) => {
    const { world, ask } = await setUp(relay);
    const [ada] = await world.gather('Ada', 'Bo');
    expect(await ask(ada)).toEqual({ iceServers: [], validForMs: 0 });
    expect([ada.room.status, ada.events.warning]).toEqual(['secure', []]);
  },
);

test('a member gets one beside an old member, which hears nothing of it', async () => {
  const { world, ask } = await setUp();
  const old = await world.join('Old', { hooks: { isOld: true } });
  expect((await ask(await world.join('Ada'))).iceServers).toHaveLength(1);
  await world.converge();
  expect(old.events.warning).toEqual([]);
});

test.each(['secret', 'null', '{"iceServers":"secret"}', '{"livekit":{"url":"secret"}}'])(
  'the answer %s is refused without being quoted, and the room goes on',
  async (text) => {
    const { world, ask } = await setUp();
    const [ada] = await world.gather('Ada');
    ada.down = (frame) => (frame.type === 'permit' ? { ...frame, json: Buffer.from(text) } : frame);
    const error = await ask(ada).catch((it) => it);
    expect(error).toEqual(failure('protocol-violation', 'malformed'));
    expect([error.message.includes('secret'), error.cause]).toEqual([false, undefined]);
    expect(ada.room.status).toBe('secure');
  },
);
