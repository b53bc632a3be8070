import { sha3_256 } from '@noble/hashes/sha3.js';
import { concatBytes } from '@noble/hashes/utils.js';
import * as research from 'pq-conclave/research';
import { describe, expect, test } from 'vitest';
import { testVectors } from '../support/vectors.js';
import { firstKatDigest, testReusable, transcriptOf } from './kem-family-behaviour.js';
import { instantiateSets, pqcleanTranscripts } from './pow2-sets.js';

describe.each(['simd', 'portable'] as const)('%s', async (backend) => {
  describe.each(await instantiateSets(backend))('$name', ({ name, module, kem }) => {
    const { lengths } = kem;
    const isSaber = name.endsWith('Saber');

    /** Both secret keys end with the 32 bytes that rejection hashes. */
    const rejection = (cipherText: Uint8Array, secretKey: Uint8Array) =>
      sha3_256(concatBytes(secretKey.slice(-32), isSaber ? sha3_256(cipherText) : cipherText));

    const draws = isSaber ? [32, 32, 32] : [lengths.seed - 32, 32];
    testVectors(
      'pqclean-nistkat',
      (vector) => expect(firstKatDigest(kem, draws)).toBe(vector.sha256),
      (vector) => vector.id === name.replaceAll('-', '').toLowerCase(),
    );

    test("gives PQClean's keys, cipher texts, secrets and rejections", () => {
      expect(transcriptOf(kem)).toBe(pqcleanTranscripts[name]);
    });

    testReusable({ name, module, kem }, rejection);
  });
});

test.each([
  ['lightSaber', 'LightSaber', 1],
  ['saber', 'Saber', 3],
  ['fireSaber', 'FireSaber', 5],
  ['ntruHps2048509', 'NTRU-HPS-2048-509', 1],
  ['ntruHps2048677', 'NTRU-HPS-2048-677', 3],
  ['ntruHps4096821', 'NTRU-HPS-4096-821', 5],
  ['ntruHrss701', 'NTRU-HRSS-701', 3],
] as const)('%s() loads %s with its standing', async (loader, name, category) => {
  const kem = await research[loader]();
  expect(kem).toMatchObject({ name, backend: 'simd', status: 'unstandardised' });
  expect(kem.security).toContain(`category ${category}`);
});
