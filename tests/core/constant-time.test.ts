import { describe, expect, test } from 'vitest';
import { decrypt, encrypt } from '../../src/core/aead.js';
import { standardKem, standardKemNames } from '../../src/kem/standard.js';
import { traced } from '../research/trace.js';
import { flipped } from '../support/hooks.js';
import { seeded } from '../support/seeded.js';

describe.each(['core-simd', 'core-portable', 'mlkem-simd', 'mlkem-portable'])(
  'branches, selects and addresses in %s',
  async (build) => {
    const { default: wasm } = await import(`../../src/core/generated/${build}.ts`);
    const { module: core, traceOf } = await traced(wasm, true);
    const { bytes } = seeded('constant time');
    const distinctTraces = (inputs, operation) =>
      new Set(inputs.map((input) => traceOf(() => operation(input)))).size;
    const secrets = (length) => [
      new Uint8Array(length),
      new Uint8Array(length).fill(0xff),
      ...Array.from({ length: 4 }, () => bytes(length)),
    ];
    const isCore = build.startsWith('core');
    const names = standardKemNames().filter((name) => isCore || name !== 'X-Wing');
    // Builds the public table of X25519.
    if (isCore) standardKem(core, 'X-Wing').keygen();

    test.each(isCore ? ['x25519_multiply', 'x25519_multiply_base'] : [])(
      'are the same for every input of %s',
      (name) => {
        const multiply = (input) => {
          const [scalar, point] = [input.subarray(0, 32), input.subarray(32)];
          core.exports[name](core.reserve(32), core.place(scalar), core.place(point));
          core.release(core.exports.stack_end());
        };
        expect(distinctTraces(secrets(64), multiply)).toBe(1);
      },
    );

    test.each(isCore ? [50, 1111] : [])(
      'are the same for every key and %i bytes in the cipher',
      (length) => {
        const messages = secrets(44 + length).map((secret) => {
          const [key, nonce, text] = [secret.slice(0, 32), secret.slice(32, 44), secret.slice(44)];
          return [{ key, nonce, associated: text }, text];
        });
        expect(distinctTraces(messages, ([inputs, text]) => encrypt(core, inputs, text))).toBe(1);
        const received = messages.flatMap(([inputs, text]) => {
          const sealed = encrypt(core, inputs, text);
          const altered = [0, length, length + 15].map((at) => flipped(sealed, at));
          return [sealed, ...altered].map((it) => [inputs, it]);
        });
        expect(distinctTraces(received, ([inputs, it]) => decrypt(core, inputs, it))).toBe(1);
      },
    );

    test.each(names)('are the same for every secret in %s', (name) => {
      const kem = standardKem(core, name);
      const { publicKey } = kem.keygen();
      const coins = secrets(kem.lengths.coins);
      expect(distinctTraces(coins, (it) => kem.encapsulate(publicKey, it))).toBe(1);

      const received = secrets(kem.lengths.seed).flatMap((seed) => {
        const pair = kem.keygen(seed);
        const key = kem.prepareSecretKey(pair.secretKey);
        const { cipherText } = kem.encapsulate(pair.publicKey);
        return [cipherText, flipped(cipherText), bytes(cipherText.length)].map((it) => [key, it]);
      });
      expect(distinctTraces(received, ([key, cipherText]) => key.decapsulate(cipherText))).toBe(1);
      // Sampling the public matrix does branch, which shows that a trace can tell.
      expect(distinctTraces(secrets(kem.lengths.seed), kem.keygen)).toBeGreaterThan(1);
    });
  },
);
