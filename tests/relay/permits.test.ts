// What the credentials for calls hold. Real servers take them in tests/browser/sfu.spec.ts.
import { inspect } from 'node:util';
import { jwtVerify } from 'jose';
import { createRelay } from 'pq-conclave/relay';
import { expect, test } from 'vitest';
import { RelayFlags } from '../../cli/relay-flags.js';
import { relayOptionsFrom } from '../../cli/relay-options.js';
import { permitOf } from '../../src/media/permit.js';
import { failure } from '../support/failure.js';
import { gather, join, recordingLogger, startRelay } from './support/members.js';
import { inspector, relayCommand, startRedis } from './support/processes.js';

const turn = { urls: ['turn:turn.invalid:3478'], secret: 'the-secret-of-coturn' };
const livekit = {
  url: 'wss://livekit.invalid',
  apiKey: 'key',
  apiSecret: 'the-secret-of-livekit-is-32-or-more',
};
const command = relayCommand();

async function claimsOf({ livekit: { token } }) {
  const secret = Buffer.from(livekit.apiSecret);
  return (await jwtVerify(token, secret, { issuer: 'key', requiredClaims: ['exp'] })).payload;
}

const secondsUntil = (time) => Number(time) - Date.now() / 1000;

test('credentials name the member and one room, and are short-lived', async () => {
  const iceServers = [{ urls: 'stun:stun.invalid' }];
  const relay = await startRelay({ iceServers, turn: { ...turn, ttlSeconds: 120 }, livekit });
  const members = [...(await gather([relay.url, relay.url])), await join(relay.url)];
  const permits = await Promise.all(members.map(({ room }) => permitOf(room)));
  for (const [i, permit] of permits.entries()) {
    const { id } = members[i].room.self;
    const [stun, { urls, username }] = permit.iceServers;
    const [expiry, user] = username.split(':');
    expect([stun, urls, user, permit.validForMs]).toEqual([iceServers[0], turn.urls, id, 120_000]);
    expect(secondsUntil(expiry)).toBeGreaterThan(0);
    expect(secondsUntil(expiry)).toBeLessThanOrEqual(121);
    const { sub, exp, video } = await claimsOf(permit);
    expect(sub).toBe(id);
    expect(secondsUntil(exp)).toBeLessThanOrEqual(301);
    expect(video).toEqual({
      room: permit.livekit.room,
      roomJoin: true,
      canSubscribe: true,
      canPublish: true,
      canPublishData: false,
      canUpdateOwnMetadata: false,
    });
  }
  const rooms = permits.map((permit) => permit.livekit.room);
  expect(rooms.map((room) => room === rooms[0])).toEqual([true, true, false]);
});

test('a cluster gives them through any relay, and neither logs nor stores them', async () => {
  const { url: redis } = await startRedis();
  const logger = recordingLogger();
  const options = { redis, turn, livekit, logger };
  const relays = [await startRelay(options), await startRelay(options)];
  const members = await gather(relays.map(({ url }) => url));
  const permits = await Promise.all(members.map(({ room }) => permitOf(room)));
  const claims = await Promise.all(permits.map(claimsOf));
  expect(claims.map(({ sub }) => sub)).toEqual(members.map(({ room }) => room.self.id));
  expect(claims[0].video.room).toBe(claims[1].video.room);

  const client = inspector(redis);
  const streams = (await client.scan(0, 'COUNT', 1000, 'TYPE', 'stream'))[1];
  expect(streams).not.toEqual([]);
  const stored = await Promise.all(streams.map((key) => client.xrange(key, '-', '+')));
  const written = JSON.stringify(stored) + inspect(logger.lines, { depth: null });
  const given = permits.flatMap((it) => [it.livekit.token, it.iceServers[0].credential]);
  for (const secret of [turn.secret, livekit.apiSecret, ...given]) {
    expect(written).not.toContain(secret);
  }
});

test('the command takes them from flags and the environment, and prints none', async () => {
  const relay = await command.listen(
    ['--log-level=debug', '--ice-servers=stun:a.invalid', '--livekit-url=https://livekit.invalid'],
    {
      CONCLAVE_TURN_URLS: 'turn:a.invalid, turns:a.invalid:443?transport=tcp',
      CONCLAVE_TURN_SECRET: turn.secret,
      CONCLAVE_LIVEKIT_API_KEY: 'key',
      CONCLAVE_LIVEKIT_API_SECRET: `${livekit.apiSecret}\r\n`,
    },
  );
  const { room } = await join(relay.url);
  const permit = await permitOf(room);
  expect(permit.iceServers.map(({ urls }) => urls)).toEqual([
    'stun:a.invalid',
    ['turn:a.invalid', 'turns:a.invalid:443?transport=tcp'],
  ]);
  expect([permit.livekit.url, (await claimsOf(permit)).sub]).toEqual([livekit.url, room.self.id]);
  expect(relay.output()).not.toMatch(/the-secret|eyJ/);
});

test.each([
  [['--turn-urls=turn:a.invalid'], '--turn-urls needs --turn-secret'],
  [['--turn-secret=x'], '--turn-secret needs --turn-urls'],
  [['--livekit-api-key=x'], '--livekit-api-key needs --livekit-url and --livekit-api-secret'],
])('the flags %j are refused', (args, text) => {
  expect(() => relayOptionsFrom(new RelayFlags(args, {}))).toThrow(text);
});

test.each([
  [{ iceServers: ['stun:a.invalid'] }, 'iceServers must be'],
  [{ turn: { ...turn, urls: [] } }, 'TURN URLs'],
  [{ turn: { ...turn, urls: 'stun:a.invalid' } }, 'TURN URLs'],
  [{ turn: { ...turn, urls: 'turn://the-secret@a.invalid' } }, 'TURN URLs'],
  [{ turn: { ...turn, secret: 'the-secret' } }, '16 or more'],
  [{ turn: { ...turn, ttlSeconds: 0 } }, 'ttlSeconds'],
  [{ livekit: { ...livekit, url: 'livekit.invalid' } }, 'LiveKit URL'],
  [{ livekit: { ...livekit, url: 'wss://a:the-secret@livekit.invalid' } }, 'LiveKit URL'],
  [{ livekit: { ...livekit, apiKey: undefined } }, 'API key'],
  [{ livekit: { ...livekit, apiSecret: 'the-secret' } }, '32 or more'],
])('the options %j are refused without being quoted', async (options, text) => {
  const error = await createRelay({ port: 0, ...options }).catch((it) => it);
  expect(error).toEqual(failure('invalid-argument', text));
  expect(inspect(error.message)).not.toContain('the-secret');
});
