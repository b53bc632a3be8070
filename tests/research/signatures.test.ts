import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { concat, NO_BYTES } from '../../src/base/bytes.js';
import { signatureFamily, signatureIn } from '../../src/sign/schemes.js';
import { seeded } from '../support/seeded.js';
import { testVectors, toHex } from '../support/vectors.js';
import { drawEach, nistDrbg } from './nist-kat.js';

const schemes = [
  { name: 'Falcon-512', id: 'falcon-padded-512' },
  { name: 'Falcon-1024', id: 'falcon-padded-1024' },
] as const;

describe.each(['simd', 'portable'] as const)('%s build', async (backend) => {
  const module = await signatureFamily.instantiate(backend);
  const clean = Buffer.from(module.heap);

  describe.each(schemes)('$name', ({ name, id }) => {
    const scheme = signatureIn(module, name);
    const { bytes } = seeded(name);

    test('accepts only the signed message, context and key, and leaves memory clean', () => {
      const [message, context] = [bytes(100), bytes(20)];
      const { publicKey, secretKey } = scheme.keygen(bytes(scheme.lengths.seed));
      expect(clean.equals(module.heap)).toBe(true);
      const signature = scheme.sign(message, context, secretKey);
      expect(clean.equals(module.heap)).toBe(true);
      expect(scheme.sign(message, context, secretKey)).not.toEqual(signature);

      const inputs = [signature, message, context, publicKey] as const;
      expect(scheme.verify(...inputs)).toBe(true);
      for (const input of inputs) {
        input[9] ^= 1;
        expect(scheme.verify(...inputs)).toBe(false);
        input[9] ^= 1;
      }
      expect(scheme.verify(signature.subarray(1), message, context, publicKey)).toBe(false);
      expect(scheme.verify(signature, concat(context, message), NO_BYTES, publicKey)).toBe(false);
      expect(() => scheme.sign(message, bytes(256), secretKey)).toThrow(/context/);
      expect(clean.equals(module.heap)).toBe(true);
    });

    // The vectors need chosen coins, and a message without the framing of its context.
    function signFirstRecord(message: Uint8Array, secretKey: Uint8Array, coins: Uint8Array) {
      const output = module.reserve(scheme.lengths.signature);
      const index = schemes.findIndex((other) => other.name === name);
      const inputs = [module.place(message), message.length, module.place(secretKey)];
      module.exports.signature_create(index, output, ...inputs, module.place(coins), coins.length);
      const signature = module.take(output, scheme.lengths.signature);
      module.release(module.exports.stack_end());
      return signature;
    }

    testVectors(
      'pqclean-nistkat',
      ({ sha256 }) => {
        const records = nistDrbg(Uint8Array.from({ length: 48 }, (_, i) => i));
        const [seed, message] = [records(48), records(33)];
        const draw = nistDrbg(seed);
        const { publicKey, secretKey } = scheme.keygen(draw(scheme.lengths.seed));
        const signed = concat(
          signFirstRecord(message, secretKey, drawEach(draw, [40, 48])),
          message,
        );
        const [seedHex, msg, pk, sk, sm] = [seed, message, publicKey, secretKey, signed].map(
          (field) => toHex(field).toUpperCase(),
        );
        const text =
          `count = 0\nseed = ${seedHex}\nmlen = 33\nmsg = ${msg}\npk = ${pk}\nsk = ${sk}\n` +
          `smlen = ${signed.length}\nsm = ${sm}\n`;
        expect(createHash('sha256').update(text).digest('hex')).toBe(sha256);
      },
      (vector) => vector.id === id,
    );
  });
});
