import { sha3_256, sha3_384, shake128 } from '@noble/hashes/sha3.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { describe, expect, test } from 'vitest';
import { bike, bikeFamily } from '../../src/research/bike.js';
import { bikeL1, bikeL5 } from '../../src/research/index.js';
import { seeded } from '../support/seeded.js';
import { toHex } from '../support/vectors.js';
import { backends, watchMemory, withBitFlipped } from './kem-behaviour.js';
import { firstKatSeed, katDigest, nistDrbg } from './nist-kat.js';

const EXCHANGES = 24;

/**
 * What liboqs 0.13 gives, from the crate oqs-sys 0.11.0, for NIST's first known-answer record and
 * for the exchanges of native-bench/exchanges.h. No npm package has that code.
 * `npm run bench -- bike --runtime native` runs it and prints the second.
 */
const liboqs = {
  1: {
    record: '404a5504e7a13f18fa55a28fe6707329892f6e50201e6e965d9b724158026a34',
    exchanges: '12c5a789407d0320e70afae3e444d1cf181fdf4dfd89513466543acf48c285b6',
  },
  5: {
    record: '885fbb436472d61c4eaac3a616272ebee29accc0cf60dc7205bee06477d13905',
    exchanges: '50be6e252fb81fb93d4b14966678b38a037c7ebfbef996ec69221a748ac0d6fc',
  },
};

describe.each(backends)('%s BIKE', { timeout: 120_000 }, async (backend) => {
  const module = await bikeFamily.instantiate(backend);
  const watch = watchMemory(module);

  describe.each([1, 5] as const)('level %i', (level) => {
    const kem = watch(bike(module, level));
    const { lengths } = kem;
    const { bytes } = seeded(kem.name);
    const pair = kem.keygen(bytes(lengths.seed));
    const { cipherText } = kem.encapsulate(pair.publicKey, bytes(lengths.coins));
    /** The first of the bits that fill the last byte of a polynomial. */
    const padding = { 1: 12_323, 5: 40_973 }[level];

    test("gives liboqs's known answer", () => {
      const draw = nistDrbg(firstKatSeed());
      const made = kem.keygen(draw(lengths.seed));
      const sent = kem.encapsulate(made.publicKey, draw(lengths.coins));
      expect(katDigest({ ...made, ...sent })).toBe(liboqs[level].record);
    });

    test("gives liboqs's keys, cipher texts, secrets and rejections", () => {
      const stream = shake128.create();
      const transcript = sha3_256.create();
      for (let number = 0; number < EXCHANGES; number++) {
        const { publicKey, secretKey } = kem.keygen(stream.xof(lengths.seed));
        const sent = kem.encapsulate(publicKey, stream.xof(lengths.coins));
        const bit = Math.floor(((8 * lengths.cipherText - 1) * number) / (EXCHANGES - 1));
        transcript.update(concatBytes(publicKey, secretKey, sent.cipherText, sent.sharedSecret));
        transcript.update(kem.decapsulate(sent.cipherText, secretKey));
        transcript.update(kem.decapsulate(withBitFlipped(sent.cipherText, bit), secretKey));
      }
      expect(toHex(transcript.digest())).toBe(liboqs[level].exchanges);
    });

    test('rejects set padding and arbitrary cipher texts implicitly', () => {
      const constant = [0, 0xff].map((value) => new Uint8Array(lengths.cipherText).fill(value));
      for (const forged of [withBitFlipped(cipherText, padding), ...constant]) {
        const rejection = sha3_384(concatBytes(pair.secretKey.slice(-32), forged)).slice(0, 32);
        expect(kem.decapsulate(forged, pair.secretKey)).toEqual(rejection);
      }
    });

    test('refuses a public key with padding, and a secret key that is malformed', () => {
      expect(() => kem.encapsulate(withBitFlipped(pair.publicKey, padding))).toThrow(
        expect.objectContaining({ code: 'invalid-public-key' }),
      );
      const endOfH1 = 8 * (lengths.secretKey - 32 - lengths.publicKey);
      const flipped = [0, 31, endOfH1 - 1].map((bit) => withBitFlipped(pair.secretKey, bit));
      // Both forms agree that this key is zero, since every position is out of range.
      const positionsBytes = lengths.secretKey - 32 - 3 * lengths.publicKey;
      const empty = new Uint8Array(lengths.secretKey).fill(0xff, 0, positionsBytes);
      for (const secretKey of [...flipped, empty]) {
        expect(() => kem.decapsulate(cipherText, secretKey)).toThrow(
          expect.objectContaining({ code: 'invalid-secret-key' }),
        );
      }
    });
  });
});

test('the loaders name their sets', async () => {
  expect(await Promise.all([bikeL1(), bikeL5()])).toMatchObject(
    ['BIKE-L1', 'BIKE-L5'].map((name) => ({ name, status: 'unstandardised' })),
  );
});
