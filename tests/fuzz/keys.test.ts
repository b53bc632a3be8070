// Key files, and what an identity signs and receives.
import { expect, test } from 'vitest';
import { importPublicIdentity, openSealed, verifyChallenge } from '../../src/identity/index.js';
import { toTextForm } from '../../src/identity/text-form.js';
import { importIdentity } from '../../src/index.js';
import { mlKem512 } from '../../src/kem/index.js';
import {
  exportPublicKey,
  exportSecretKey,
  importPublicKey,
  importSecretKey,
} from '../../src/keys/index.js';
import { samples } from '../identity/samples.js';
import { readText } from '../interop/credentials.js';
import { seeded } from '../support/seeded.js';
import { fuzz, isSame } from './mutator.js';

const kem = await mlKem512();
const seed = seeded('key files').bytes(64);
const keys = { ...kem.keygen(seed), seed };
const words = ['-', '-----BEGIN PRIVATE KEY-----', '-----END PUBLIC KEY-----', '-BEGIN', '{', '}'];
words.push('"', '\\', '\\n', '\n>', ' ', '=', '"keys":[', '"priv":null,', '\u2014');

test('an altered secret key file gives a sound key, or none', async () => {
  await fuzz({
    samples: [
      ...[keys, { secretKey: keys.secretKey }].map((it) => exportSecretKey(kem, it, 'pkcs8')),
      exportSecretKey(kem, keys, 'pem'),
      JSON.stringify(exportSecretKey(kem, keys, 'jwk')),
    ],
    words,
    count: 1500,
    errors: ['invalid-secret-key'],
    read(input) {
      const { publicKey, secretKey } = importSecretKey(kem, input);
      return expect(isSame(kem.getPublicKey(secretKey), publicKey)).toBe(true) ?? true;
    },
  });
});

test('an altered public key file gives a sound key, or none, and DER has one form', async () => {
  await fuzz({
    samples: [
      ...['spki', 'pem'].map((format) => exportPublicKey(kem, keys.publicKey, format)),
      JSON.stringify(exportPublicKey(kem, keys.publicKey, 'jwk')),
    ],
    words,
    count: 1500,
    errors: ['invalid-public-key'],
    read(input) {
      const der = exportPublicKey(kem, importPublicKey(kem, input), 'spki');
      return expect(isSame(der, input) || input[1] !== 0x82).toBe(true) ?? true;
    },
  });
});

test('altered sealed data never opens', async () => {
  const identity = await importIdentity(samples.identity);
  await fuzz({
    samples: [samples.sealed],
    count: 200,
    errors: ['bad-message', 'version-mismatch'],
    async read(input) {
      await openSealed(identity, input, { context: samples.context });
      return expect(isSame(input, samples.sealed)).toBe(true) ?? true;
    },
  });
});

test.each([
  ['public', samples.publicIdentity, importPublicIdentity],
  ['login', samples.proof, (text) => verifyChallenge(text, samples.challenge)],
])('an altered %s text with a mended checksum is refused', async (kind, sample, check) => {
  const payload = readText(`conclave-${kind}-1-`, sample.replace(/\s/g, ''));
  await fuzz({
    samples: [payload],
    count: 150,
    errors: ['invalid-identity', 'unauthorized', 'invalid-argument'],
    async read(input) {
      await check(toTextForm(kind, input));
      return expect(isSame(input, payload)).toBe(true) ?? true;
    },
  });
});
