import { describe, expect, test } from 'vitest';
import { ntruPrimeFamily } from '../../src/research/ntru-prime.js';
import { round5Family } from '../../src/research/round5.js';
import { threeBearsFamily } from '../../src/research/three-bears.js';
import { seeded } from '../support/seeded.js';
import { backends, withBitFlipped } from './kem-behaviour.js';
import { traced } from './trace.js';

describe.each(backends)('no branch, select or address of the %s build', (backend) => {
  const { bytes } = seeded('traces');

  async function trace(file: string, family) {
    const { default: wasm } = await import(`../../src/core/generated/${file}-${backend}.ts`);
    const { module, traceOf } = await traced(wasm, true);
    return {
      kemOf: (name: string) => family.kemOn(module, name),
      distinct: (inputs, operation) =>
        new Set(inputs.map((it) => traceOf(() => operation(it)))).size,
    };
  }

  test.each([
    ['ntruprime', ntruPrimeFamily, ['sntrup761', 'ntrulpr653']],
    ['threebears', threeBearsFamily, ['BabyBear']],
  ])('of %s depends on a secret', async (file, family, names) => {
    const { kemOf, distinct } = await trace(file, family);
    for (const kem of names.map(kemOf)) {
      const seeds = [0, 1].map(() => bytes(kem.lengths.seed));
      const pairs = seeds.map((seed) => kem.keygen(seed));
      const encapsulate = ({ publicKey }) => kem.encapsulate(publicKey, bytes(kem.lengths.coins));
      const received = pairs.flatMap((pair) => {
        const { cipherText } = encapsulate(pair);
        // In Three Bears, that bit is an error for the Melas code to correct.
        const altered = withBitFlipped(cipherText, 8 * cipherText.length - 101);
        return [cipherText, altered, bytes(altered.length)].map((it) => [it, pair.secretKey]);
      });
      expect.soft(distinct(seeds, kem.keygen), kem.name).toBe(1);
      expect.soft(distinct(pairs, encapsulate), kem.name).toBe(1);
      expect
        .soft(
          distinct(received, (both) => kem.decapsulate(...both)),
          kem.name,
        )
        .toBe(1);
    }
  });

  // Each seed of a secret matrix has its own pattern of discarded draws, so those stay the same here.
  test('of round5 depends on the message', async () => {
    const { kemOf, distinct } = await trace('round5', round5Family);
    const kem = kemOf('R5N1_1KEM_0d');
    const { publicKey, secretKey } = kem.keygen(bytes(32));
    const rho = bytes(16);
    const coins = [0, 1].map(() => Buffer.concat([bytes(16), rho]));
    const cipherTexts = [0, 1].map(() => bytes(kem.lengths.cipherText));
    expect(distinct(coins, (each) => kem.encapsulate(publicKey, each))).toBe(1);
    expect(distinct(cipherTexts, (each) => kem.decapsulate(each, secretKey))).toBe(1);
    expect(distinct([bytes(16), bytes(16)], (key) => kem.decapsulate(cipherTexts[0], key))).toBe(2);
  });
});
