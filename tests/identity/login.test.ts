import { expect, test } from 'vitest';
import { exportPublicIdentity, signChallenge, verifyChallenge } from '../../src/identity/index.js';
import { toTextForm } from '../../src/identity/text-form.js';
import { createIdentity } from '../../src/index.js';
import { readText } from '../interop/credentials.js';
import { failure } from '../support/failure.js';
import { flipped } from '../support/hooks.js';
import { samples } from './samples.js';

const ada = await createIdentity();
const asked = { challenge: crypto.randomUUID(), audience: 'https://example.org' };
const proof = await signChallenge(ada, asked);

test('a version 1 proof still verifies', async () => {
  const { fingerprint } = samples;
  expect(await verifyChallenge(samples.proof, samples.challenge)).toEqual({ fingerprint });
});

test('a proof names its signer, for a challenge as text or as its bytes', async () => {
  for (const challenge of [asked.challenge, Buffer.from(asked.challenge)]) {
    expect(await verifyChallenge(proof, { ...asked, challenge })).toEqual({
      fingerprint: ada.fingerprint,
    });
  }
});

test('a proof serves for no other challenge, server or fingerprint', async () => {
  const payload = readText('conclave-login-1-', proof);
  for (const inputs of [
    [proof, { ...asked, challenge: crypto.randomUUID() }],
    [proof, { ...asked, audience: 'https://example.com' }],
    [proof, { audience: asked.audience.slice(0, -1), challenge: `g${asked.challenge}` }],
    ...[0, 8, 40, 3000].map((at) => [toTextForm('login', flipped(payload, at)), asked]),
  ]) {
    await expect(verifyChallenge(...inputs)).rejects.toEqual(failure('unauthorized'));
  }
  await expect(verifyChallenge(await exportPublicIdentity(ada), asked)).rejects.toEqual(
    failure('invalid-identity', 'this text is a public identity'),
  );
});

test.each([
  [{ challenge: 'too short' }, 'at least 16 bytes'],
  [{ challenge: undefined }, 'a string or a Uint8Array'],
  [{ audience: '' }, 'name the server'],
  [{ audience: undefined }, 'audience must be a string'],
  [{ origin: 'a' }, 'origin'],
])('neither side takes %j', async (change, problem) => {
  const refusal = failure('invalid-argument', problem);
  await expect(signChallenge(ada, { ...asked, ...change })).rejects.toEqual(refusal);
  await expect(verifyChallenge(proof, { ...asked, ...change })).rejects.toEqual(refusal);
});
