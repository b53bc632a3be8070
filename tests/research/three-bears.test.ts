import { cshake256 } from '@noble/hashes/sha3-addons.js';
import { concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { describe, expect, test } from 'vitest';
import * as research from '../../src/research/index.js';
import { threeBearsFamily } from '../../src/research/three-bears.js';
import { testVectors } from '../support/vectors.js';
import { firstKatDigest, setsOf, testReusable, transcriptOf } from './kem-family-behaviour.js';

/**
 * The transcripts are those of PQClean's code, from the crate pqcrypto-threebears 0.2.0.
 * `npm run bench -- three-bears --runtime native` runs that code and prints them.
 */
const sets = {
  BabyBear: {
    rank: 2,
    variance: 72,
    transcript: '4ce9dc09bf725ab1d1e2f427071319a4295c51fca97b2077d46acf14f07cd918',
  },
  PapaBear: {
    rank: 4,
    variance: 40,
    transcript: '5a9a94c337aed4eef4302a655f4b7fa6350e609bac2def5c84dcb537fa6bdf44',
  },
};

describe.each(await setsOf(threeBearsFamily))('$name, $backend', (set) => {
  const { name, kem } = set;
  const { rank, variance, transcript } = sets[name];

  if (name === 'BabyBear') {
    testVectors(
      'pqclean-nistkat',
      (vector) => expect(firstKatDigest(kem, [40])).toBe(vector.sha256),
      (vector) => vector.id === 'babybear',
    );
  } else {
    // The vectors have the digest of PQClean's commit 03b41539, which its own code does not give.
    // PQClean corrected it the same day, in cbbc9cd1, and the crate has this one.
    test("gives PQClean's known answer", () => {
      expect(firstKatDigest(kem, [40])).toBe(
        '60212e4433ee326c375b00996e1f524b37a8a12fba16aa51c420315a20dbd708',
      );
    });
  }

  test("gives PQClean's keys, cipher texts, secrets and rejections", () => {
    expect(transcriptOf(kem)).toBe(transcript);
  });

  const parameters = Uint8Array.of(
    1,
    40,
    24,
    32,
    0,
    32,
    10,
    56,
    1,
    rank,
    variance - 1,
    4,
    18,
    1,
    0,
  );
  const hash = (purpose: number, dkLen: number, ...parts: Uint8Array[]) =>
    cshake256(concatBytes(parameters, Uint8Array.of(purpose), ...parts), {
      personalization: utf8ToBytes('ThreeBears'),
      dkLen,
    });
  testReusable(set, (cipherText, secretKey) =>
    hash(3, 32, hash(1, 40, secretKey, Uint8Array.of(0xff)), cipherText),
  );
});

test.each([
  ['babyBear', 'BabyBear', 2],
  ['papaBear', 'PapaBear', 5],
] as const)('%s() loads %s with its standing', async (loader, name, category) => {
  const kem = await research[loader]();
  expect(kem).toMatchObject({ name, backend: 'simd', status: 'unstandardised' });
  expect(kem.security).toContain(`category ${category}`);
});
