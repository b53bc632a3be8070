// Tokens that are checked against an identity provider's published keys.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { SignJWT } from 'jose';
import { jwtAuthorizer } from 'pq-conclave/relay';
import { expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../src/base/clock.js';
import { eventually, expectAllHear, gather, idsOf, metric, startRelay } from './support/members.js';
import { tcpProxy } from './support/proxy.js';

function signer(kid?: string, { publicKey, privateKey } = generateKeyPairSync('ed25519')) {
  const alg = publicKey.asymmetricKeyType === 'rsa' ? 'RS256' : 'EdDSA';
  return {
    jwk: { ...publicKey.export({ format: 'jwk' }), kid },
    token: (expiry = '10m') =>
      new SignJWT().setExpirationTime(expiry).setProtectedHeader({ alg, kid }).sign(privateKey),
  };
}

async function startProvider(...signers) {
  const provider = {
    signers,
    fetches: 0,
    answer: undefined,
    /** Moves the relay's clock on. */
    pass: (minutes: number) => (aheadMs += minutes * 60_000),
  };
  let aheadMs = 0;
  const now = systemClock.now;
  const clock = vi.spyOn(systemClock, 'now').mockImplementation(() => now() + aheadMs);
  const server = createServer((_request, response) => {
    provider.fetches++;
    if (provider.answer) provider.answer(response);
    else response.end(JSON.stringify({ keys: provider.signers.map(({ jwk }) => jwk) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    clock.mockRestore();
    server.close().closeAllConnections();
  });
  const authorize = jwtAuthorizer({ jwksUrl: `http://127.0.0.1:${server.address().port}` });
  const admits = async (token) => authorize({ token: await token, roomId: 'room' });
  return Object.assign(provider, { authorize, admits });
}

const unavailable = (response) => response.writeHead(503).end();

test('a room outlasts a rotation just after a fetch, and another during an outage', async () => {
  const provider = await startProvider(signer('first'));
  const relay = await startRelay({ authorize: provider.authorize });
  const link = await tcpProxy(relay.url);
  const members = await gather([link.url, link.url], { token: () => provider.signers[0].token() });
  const ids = idsOf(members);
  const resumes = (count) =>
    eventually(async () => expect(await metric(relay, 'resumes_total')).toBe(count));

  provider.signers = [signer('second')];
  link.cut();
  await resumes(2);

  provider.signers = [signer('third')];
  provider.answer = unavailable;
  link.cut();
  await eventually(async () =>
    expect(await metric(relay, 'closes_total{code="1011"}')).toBeGreaterThan(0),
  );
  provider.answer = undefined;
  await resumes(4);
  await expectAllHear(members, 'still here');
  expect([idsOf(members), await metric(relay, 'closes_total{code="4002"}')]).toEqual([ids, 0]);
});

test.each([
  ['a new kid', 'old', 'new'],
  ['the same kid', 'current', 'current'],
  ['no kid', undefined, undefined],
])('a new key with %s is taken, and the one that it replaced is not', async (_name, ...kids) => {
  const [before, after] = kids.map((kid) => signer(kid));
  const provider = await startProvider(before);
  expect(await provider.admits(before.token())).toBe(true);
  provider.signers = [after];
  provider.pass(0.1);
  expect(await provider.admits(after.token())).toBe(true);
  provider.pass(0.1);
  expect(await provider.admits(before.token())).toBe(false);
});

test('a token with no kid is tried with every key, and its claims are still checked', async () => {
  const rsa = (modulusLength) => signer(undefined, generateKeyPairSync('rsa', { modulusLength }));
  const signers = [signer(), signer(), rsa(2048)];
  const provider = await startProvider(rsa(1024), ...signers);
  for (const { token } of signers) {
    expect([await provider.admits(token()), await provider.admits(token('-1m'))]).toEqual([
      true,
      false,
    ]);
  }
  expect(provider.fetches).toBe(1);
  provider.pass(0.1);
  expect(await provider.admits(signer().token())).toBe(false);
});

test('a fetch that began before a token came does not refuse it', async () => {
  const [before, after] = [signer('old'), signer('new')];
  const provider = await startProvider(before, after);
  const asked = new Promise((resolve) => (provider.answer = resolve));
  const [first, response] = [provider.admits(before.token()), await asked];
  provider.answer = undefined;
  provider.pass(0.1);
  const second = provider.authorize({ token: await after.token(), roomId: 'room' });
  response.end(JSON.stringify({ keys: [before.jwk] }));
  expect([await first, await second, provider.fetches]).toEqual([true, true, 2]);
});

test('forged tokens share one fetch, and malformed ones cause none', async () => {
  const genuine = signer('genuine');
  const provider = await startProvider(genuine);
  expect([await provider.admits('a.b.c'), provider.fetches]).toEqual([false, 0]);
  const forged = await Promise.all(Array.from({ length: 50 }, (_, i) => signer(`${i}`).token()));
  const began = performance.now();
  await provider.admits(genuine.token());
  expect(new Set(await Promise.all(forged.map(provider.admits)))).toEqual(new Set([false]));
  expect(provider.fetches).toBe(2);
  expect(performance.now() - began).toBeGreaterThan(1900);
});

test('a withdrawn key is refused after ten minutes', async () => {
  const withdrawn = signer('old');
  const provider = await startProvider(withdrawn);
  await provider.admits(withdrawn.token());
  provider.signers = [signer('new')];
  provider.pass(10.1);
  expect(await provider.admits(withdrawn.token())).toBe(false);
});

test.each([
  ['answers 503', unavailable, '200 OK'],
  ['drops the connection', (response) => response.destroy(), 'closed'],
  ['answers with a page', (response) => response.end('<html>'), 'JSON'],
  ['has no keys', (response) => response.end('{"keys":[]}'), 'empty'],
])(
  'while the provider %s, known keys serve for an hour, and no token is refused',
  async (_name, answer, reason) => {
    const known = signer('known');
    const provider = await startProvider(known);
    await provider.admits(known.token());
    provider.answer = answer;
    provider.pass(58);
    expect(await provider.admits(known.token())).toBe(true);
    for (const { token } of [signer('unknown'), known]) {
      provider.pass(1.1);
      await expect(provider.admits(token())).rejects.toThrow(
        RegExp(`could not be fetched: .*${reason}`),
      );
    }
    provider.answer = undefined;
    provider.pass(0.1);
    expect(await provider.admits(known.token())).toBe(true);
  },
);
