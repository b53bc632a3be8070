import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { inspect } from 'node:util';
import { type JWTPayload, SignJWT, UnsecuredJWT } from 'jose';
import { type AuthorizationRequest, jwtAuthorizer } from 'pq-conclave/relay';
import { describe, expect, test } from 'vitest';
import { CLOSE } from '../../src/wire/close-codes.js';
import { failure } from '../support/failure.js';
import { eventually, join, metric, recordingLogger, startRelay } from './support/members.js';
import { connect, joinFrame, refusal } from './support/raw-client.js';

const secret = 'a secret that is well over thirty-two bytes long';
const now = () => Math.floor(Date.now() / 1000);
const signed = (
  claims: JWTPayload = {},
  alg = 'HS256',
  key: Parameters<SignJWT['sign']>[0] = Buffer.from(secret),
) => new SignJWT({ exp: now() + 600, ...claims }).setProtectedHeader({ alg }).sign(key);

/** A hook that answers when the test says so. */
function slowHook() {
  const answers: ((verdict: boolean) => void)[] = [];
  return {
    authorize: () => new Promise<boolean>((resolve) => answers.push(resolve)),
    asked: () => eventually(() => expect(answers).toHaveLength(1)),
    answer: (verdict: boolean) => answers[0](verdict),
  };
}

describe('the authorisation hook', () => {
  test('is given the token, room id, address and headers', async () => {
    const requests: AuthorizationRequest[] = [];
    const relay = await startRelay({ authorize: (request) => requests.push(request) > 0 });
    await join(relay.url, { token: ({ roomId }) => `für ${roomId}` });
    const [{ token, roomId, address, headers }] = requests;
    expect(roomId).toMatch(/^[0-9a-f]{64}$/);
    expect([token, address, headers.upgrade]).toEqual([`für ${roomId}`, '127.0.0.1', 'websocket']);
  });

  test('is given the address that the outermost trusted proxy saw', async () => {
    const relay = await startRelay({
      trustedProxies: 2,
      authorize: ({ address }) => address === '192.0.2.2',
    });
    const through = (entries: string) => ({ headers: { 'x-forwarded-for': entries } });
    await (await connect(relay.url, through('192.0.2.1, 192.0.2.2, 192.0.2.3'))).join();
    expect(await refusal(relay.url, through('192.0.2.2, 192.0.2.1, 192.0.2.3'))).toBe(
      CLOSE.unauthorized,
    );
  });

  test.each([false, undefined, 'yes'])('refuses on %s', async (verdict) => {
    const relay = await startRelay({ authorize: () => verdict as boolean });
    await expect(join(relay.url)).rejects.toEqual(failure('unauthorized'));
  });

  test('that throws costs one connection, and the token reaches no log or reason', async () => {
    const logger = recordingLogger();
    const authorize = ({ token }: AuthorizationRequest) => {
      throw Object.assign(new Error(`cannot look up ${token}`), { token });
    };
    const client = await connect((await startRelay({ logger, authorize })).url);
    client.send(joinFrame({ token: Buffer.from('open-sesame') }));
    const closed = await client.closed;
    expect(closed.code).toBe(CLOSE.internalError);
    const seen = inspect([logger.lines, closed], { depth: null });
    expect(seen).toContain('cannot look up [token]');
    expect(seen).not.toContain('open-sesame');
  });

  test('that never answers is timed out', async () => {
    const relay = await startRelay({
      authorize: slowHook().authorize,
      limits: { authorizeTimeoutMs: 20 },
    });
    expect(await refusal(relay.url)).toBe(CLOSE.internalError);
  });

  test('holds a few frames while it decides', async () => {
    const hook = slowHook();
    const client = await connect((await startRelay({ authorize: hook.authorize })).url);
    client.send(joinFrame());
    client.send({ type: 'ping' });
    client.socket.ping();
    await once(client.socket, 'pong');
    expect(client.frames).toEqual([]);
    hook.answer(true);
    await eventually(() => expect(client.count('pong')).toBe(1));
    expect(client.frames[0].type).toBe('welcome');
  });

  test.each([
    ['many frames', 9, 1],
    ['a large frame', 1, 20_000],
  ])('but not %s, and then its answer seats nobody', async (_name, count, length) => {
    const hook = slowHook();
    const relay = await startRelay({ authorize: hook.authorize });
    const client = await connect(relay.url);
    client.send(joinFrame());
    for (let i = 0; i < count; i++) client.socket.send(new Uint8Array(length));
    expect(await client.code).toBe(CLOSE.rateLimited);
    hook.answer(true);
    await new Promise(setImmediate);
    expect(await metric(relay, 'rooms')).toBe(0);
  });

  test('seats nobody who left while it decided', async () => {
    const hook = slowHook();
    const relay = await startRelay({ authorize: hook.authorize });
    const client = await connect(relay.url);
    client.send(joinFrame());
    await hook.asked();
    client.socket.terminate();
    await eventually(async () => expect(await metric(relay, 'connections')).toBe(0));
    hook.answer(true);
    await new Promise(setImmediate);
    expect(await metric(relay, 'rooms')).toBe(0);
  });
});

test('the origin allow-list stops other pages, and not clients without an origin', async () => {
  const relay = await startRelay({ origins: ['HTTPS://App.example:443/'] });
  await (await connect(relay.url, { origin: 'https://app.example' })).join();
  await (await connect(relay.url)).join();
  for (const origin of ['http://app.example', 'https://app.example.test', 'null']) {
    expect(await refusal(relay.url, { origin })).toBe(CLOSE.unauthorized);
  }
});

describe('jwtAuthorizer', () => {
  const roomId = 'ab'.repeat(32);

  test('admits a real member whose token names its room', async () => {
    const relay = await startRelay({ authorize: jwtAuthorizer({ secret, roomClaim: 'rooms' }) });
    const { room } = await join(relay.url, {
      token: (request) => signed({ rooms: [roomId, request.roomId] }),
    });
    expect(room.status).toBe('secure');
    for (const claims of [{}, { rooms: roomId }]) {
      await expect(join(relay.url, { token: () => signed(claims) })).rejects.toEqual(
        failure('unauthorized'),
      );
    }
  });

  test('refuses each kind of bad token', async () => {
    const check = jwtAuthorizer({ secret, issuer: 'app', audience: 'relay' });
    const good = { iss: 'app', aud: 'relay' };
    expect(await check({ token: await signed(good), roomId })).toBe(true);
    const tokens = {
      missing: '',
      garbled: 'a.b.c',
      unsigned: new UnsecuredJWT({ ...good, exp: now() + 600 }).encode(),
      expired: await signed({ ...good, exp: now() - 60 }),
      endless: await signed({ ...good, exp: undefined }),
      early: await signed({ ...good, nbf: now() + 300 }),
      otherIssuer: await signed({ ...good, iss: 'other' }),
      otherAudience: await signed({ ...good, aud: 'other' }),
      otherRoom: await signed({ ...good, room: 'cd'.repeat(32) }),
      otherAlgorithm: await signed(good, 'HS384'),
      otherKey: await signed(good, 'HS256', Buffer.alloc(32)),
    };
    for (const [name, token] of Object.entries(tokens))
      expect(await check({ token, roomId }), name).toBe(false);
  });

  test.each([
    ['ES256', () => generateKeyPairSync('ec', { namedCurve: 'P-256' })],
    ['EdDSA', () => generateKeyPairSync('ed25519')],
    ['RS256', () => generateKeyPairSync('rsa', { modulusLength: 2048 })],
  ])('checks %s with a public key, which cannot be used as a secret', async (alg, generate) => {
    const keys = generate();
    const publicKey = String(keys.publicKey.export({ type: 'spki', format: 'pem' }));
    const check = jwtAuthorizer({ publicKey });
    expect(await check({ token: await signed({}, alg, keys.privateKey), roomId })).toBe(true);
    expect(await check({ token: await signed({}, 'HS256', Buffer.from(publicKey)), roomId })).toBe(
      false,
    );
    expect(() => jwtAuthorizer({ secret: publicKey })).toThrow(failure('invalid-argument', 'PEM'));
  });

  test.each([
    [{}, 'exactly one'],
    [{ secret, publicKey: 'x' }, 'exactly one'],
    [{ secret: 'short' }, 'at least 32 bytes'],
    [{ secret, algorithms: ['none'] }, 'HS256, HS384, HS512'],
    [{ secret, issuer: '' }, 'issuer is empty'],
    [{ secret, audiences: 'x' }, 'cannot hold "audiences"'],
    [{ publicKey: 'x' }, 'not in PEM'],
    [{ jwksUrl: 'http://keys.invalid' }, 'https://'],
  ])('refuses the options %j', (options, text) => {
    expect(() => jwtAuthorizer(options)).toThrow(failure('invalid-argument', text));
  });
});
