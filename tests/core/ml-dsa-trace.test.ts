// Signing takes a varying number of attempts, and each challenge a varying number of bytes. Both are
// public. Among signatures that share them, nothing else may change the trace.
import { shake256 } from '@noble/hashes/sha3.js';
import { describe, expect, test } from 'vitest';
import { concat } from '../../src/base/bytes.js';
import { mlDsa } from '../../src/sign/ml-dsa.js';
import { traced } from '../research/trace.js';
import { seeded } from '../support/seeded.js';

const sets = [
  { name: 'ML-DSA-44', k: 4, tau: 39, omega: 80, commitmentBytes: 32, zBits: 18 },
  { name: 'ML-DSA-65', k: 6, tau: 49, omega: 55, commitmentBytes: 48, zBits: 20 },
  { name: 'ML-DSA-87', k: 8, tau: 60, omega: 75, commitmentBytes: 64, zBits: 20 },
] as const;

/** The lengths of SampleInBall's draws, added up. */
function bytesDrawn(commitment: Uint8Array, tau: number): number {
  const stream = shake256(commitment, { dkLen: 400 });
  let at = 8;
  for (let i = 256 - tau; i < 256; at++) if (stream[at] <= i) i++;
  return at;
}

describe.each(['simd', 'portable'])('ML-DSA in the %s core', async (backend) => {
  const { default: wasm } = await import(`../../src/core/generated/core-${backend}.ts`);
  const { module: core, traceOf } = await traced(wasm, true);
  const { exports } = core;
  const release = () => core.release(exports.stack_end());

  describe.each(sets)('$name', ({ name, k, tau, omega, commitmentBytes, zBits }) => {
    const scheme = mlDsa(core, name);
    const set = exports[`dsa_set_${name.slice(-2)}`]();
    const { bytes } = seeded(name);
    const newKey = () => scheme.keygen(bytes(32)).secretKey;

    /** Whether z starts like the first mask, from which it differs by at most 196. */
    function isFirstAttempt(z: Uint8Array, secretKey, coins, mu): boolean {
      const maskSeed = shake256(concat(secretKey.subarray(32, 64), coins, mu), { dkLen: 64 });
      const mask = shake256(concat(maskSeed, new Uint8Array(2)), { dkLen: 8 });
      const first = (packed) => Buffer.from(packed).readUInt32LE() % 2 ** zBits;
      return Math.abs(first(mask) - first(z)) <= 196;
    }

    test('signs along one path, whatever the key, the mask and the challenge', () => {
      const beforeHints = scheme.lengths.signature - omega - k;
      // The hints are public and do steer the code. With no room for them, it traps just before.
      const output = core.heap.length - beforeHints;
      const tracesByDraws = new Map<number, number[]>();
      for (let round = 0; round < 100; round++) {
        const [secretKey, coins, mu] = [newKey(), bytes(32), bytes(64)];
        const key = core.reserve(96 * 1024);
        exports.dsa_prepare_secret(set, key, core.place(secretKey));
        const inputs = [set, output, core.place(mu), key, core.place(coins)];
        const trace = traceOf(() =>
          expect(() => exports.dsa_sign(...inputs)).toThrow(WebAssembly.RuntimeError),
        );
        release();
        const signature = core.take(output, beforeHints);
        if (!isFirstAttempt(signature.subarray(commitmentBytes), secretKey, coins, mu)) continue;
        const draws = bytesDrawn(signature.subarray(0, commitmentBytes), tau);
        tracesByDraws.set(draws, [...(tracesByDraws.get(draws) ?? []), trace]);
      }
      const groups = [...tracesByDraws.values()];
      expect(groups.flat().length - groups.length).toBeGreaterThan(5);
      expect(groups.map((traces) => new Set(traces).size)).toEqual(groups.map(() => 1));
      // Other numbers of draws give other traces, which shows that a trace can tell.
      expect(new Set(groups.flat()).size).toBeGreaterThan(1);
    });

    test('prepares and checks every secret key with one matrix along one path', () => {
      const rho = bytes(32);
      const keys = Array.from({ length: 6 }, () => concat(rho, newKey().subarray(32)));
      for (const call of [exports.dsa_prepare_secret, exports.dsa_public_key]) {
        const traces = keys.map((key) => {
          const trace = traceOf(() => call(set, core.reserve(96 * 1024), core.place(key)));
          release();
          return trace;
        });
        expect(new Set(traces).size).toBe(1);
      }
    });
  });
});
