import { createCipheriv, createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import * as research from '../../src/research/index.js';
import { ntruPrimeFamily } from '../../src/research/ntru-prime.js';
import { seeded } from '../support/seeded.js';
import { testVectors } from '../support/vectors.js';
import { watchMemory } from './kem-behaviour.js';
import { firstKatDigest, setsOf, testReusable, transcriptOf } from './kem-family-behaviour.js';

/**
 * The transcripts are those of PQClean's portable and AVX2 code, from the crate pqcrypto-ntru 0.5.8.
 * `npm run bench -- ntru-prime --runtime native` runs that code and prints them.
 */
const sets = {
  sntrup761: {
    category: 2,
    draws: [3044, 3044, 191],
    transcript: '19c58c41c52643a219c604dcd0d1babbb54a6568cf9d7916fc1f7ada94ad38c3',
  },
  ntrulpr653: {
    category: 1,
    draws: [32, 2612, 32],
    transcript: 'f4466a099d8737be9d5fe95db8c5de017f2d3b010961661104323db4a2c454fd',
  },
  ntrulpr857: {
    category: 3,
    draws: [32, 3428, 32],
    transcript: '2410522996087d5d503acf6559a80cc89bb8774a16508d161ff47aacedcc12cd',
  },
};

const hash = (prefix: number, ...parts: Uint8Array[]) =>
  Uint8Array.from(
    createHash('sha512')
      .update(Buffer.concat([Uint8Array.of(prefix), ...parts]))
      .digest(),
  ).slice(0, 32);

describe.each(await setsOf(ntruPrimeFamily))('$name, $backend', (set) => {
  const { name, module, kem } = set;
  const { draws, transcript } = sets[name];
  const isStreamlined = name === 'sntrup761';

  testVectors(
    'pqclean-nistkat',
    (vector) => expect(firstKatDigest(kem, draws)).toBe(vector.sha256),
    (vector) => vector.id === name,
  );

  test("gives PQClean's keys, cipher texts, secrets and rejections", () => {
    expect(transcriptOf(kem)).toBe(transcript);
  });

  testReusable(set, (cipherText, secretKey) => {
    const rho = secretKey.slice(-32 - draws[2], -32);
    return hash(0, isStreamlined ? hash(3, rho) : rho, cipherText);
  });

  if (!isStreamlined) return;
  test('draws g again if it has no inverse, and wipes that draw too', () => {
    const rest = seeded(name).bytes(draws[1] + draws[2]);
    // Each word is the middle of its range, so g is zero.
    const zero = Buffer.alloc(draws[0], '00000020', 'hex');
    const redrawn = createCipheriv('aes-256-ctr', hash(255, zero), Buffer.alloc(16)).update(
      Buffer.alloc(draws[0]),
    );
    const pair = watchMemory(module)(kem).keygen(Buffer.concat([zero, rest]));
    expect(pair).toEqual(kem.keygen(Buffer.concat([redrawn, rest])));
  });
});

test.each(Object.entries(sets))('%s() loads with its standing', async (name, { category }) => {
  const kem = await research[name]();
  expect(kem).toMatchObject({ name, backend: 'simd', status: 'unstandardised' });
  expect(kem.security).toContain(`category ${category}`);
});
