import { describe, expect, test } from 'vitest';
import { bike } from '../../src/research/bike.js';
import { hqc } from '../../src/research/hqc.js';
import { chooseMac } from '../../src/research/macs.js';
import { classicMcEliece, mcelieceEtM, mcelieceFamily } from '../../src/research/mceliece-kem.js';
import { unrestrictedMlKemEtM } from '../../src/research/ml-kem-etm.js';
import { seeded } from '../support/seeded.js';
import { join, sha3 } from './etm-reference.js';
import { backends, macNames, withBitFlipped } from './kem-behaviour.js';
import { traced } from './trace.js';

const { bytes } = seeded('traces');

describe.each(backends)('branches and addresses in the %s builds', (backend) => {
  async function load(family: string) {
    const { default: wasm } = await import(`../../src/core/generated/${family}-${backend}.ts`);
    // The compiler makes integer selects of some of PQClean's masks.
    return traced(wasm, family === 'etm' || family === 'bike');
  }

  /** Over an honest cipher text, a near miss and noise, for each key. */
  function decapsulationTraces(traceOf, kem, pairs) {
    const traces = pairs.flatMap(({ publicKey, secretKey }) => {
      const { cipherText } = kem.encapsulate(publicKey);
      return [cipherText, withBitFlipped(cipherText, 3), bytes(cipherText.length)].map((sent) =>
        traceOf(() => kem.decapsulate(sent, secretKey)),
      );
    });
    return new Set(traces);
  }

  test.each([
    { family: 'hqc', create: hqc, sizes: [128, 192, 256] },
    { family: 'bike', create: bike, sizes: [1, 5] },
  ])('are the same for every secret in $family', async ({ family, create, sizes }) => {
    const { module, traceOf } = await load(family);
    for (const size of sizes) {
      const kem = create(module, size);
      const pairs = [];
      const keygens = [0, 1].map(() => traceOf(() => pairs.push(kem.keygen())));
      const sends = pairs.map(({ publicKey }) => traceOf(() => kem.encapsulate(publicKey)));
      expect.soft(new Set(keygens).size, `${kem.name} keygen`).toBe(1);
      expect.soft(new Set(sends).size, `${kem.name} encapsulate`).toBe(1);
      expect.soft(decapsulationTraces(traceOf, kem, pairs).size, `${kem.name} decapsulate`).toBe(1);
    }
  });

  test("are the same for every secret in ML-KEM-EtM's decapsulation, with each MAC", async () => {
    const { module, traceOf } = await load('etm');
    for (const mac of macNames) {
      const kem = unrestrictedMlKemEtM(module, 768, chooseMac({ mac }));
      expect(decapsulationTraces(traceOf, kem, [kem.keygen(), kem.keygen()]).size, mac).toBe(1);
    }
    // Sampling the public matrix does branch, which shows that a trace can tell.
    const kem = unrestrictedMlKemEtM(module, 768, chooseMac({}));
    expect(traceOf(() => kem.keygen(bytes(64)))).not.toBe(traceOf(() => kem.keygen(bytes(64))));
  });

  test('are the same for every secret in McEliece', async () => {
    const { module, traceOf } = await load('mceliece');
    const fast = await mcelieceFamily.load();
    for (const size of [348864, 460896] as const) {
      const pairs = [0, 1].map(() => classicMcEliece(fast, size, 'f').keygen(bytes(32)));
      const kem = classicMcEliece(module, size, 'f');
      expect.soft(decapsulationTraces(traceOf, kem, pairs).size, kem.name).toBe(1);

      const etm = mcelieceEtM(module, size, chooseMac({}));
      const { publicKey, secretKey } = pairs[0];
      const pair = { publicKey, secretKey: join(secretKey, sha3(publicKey)) };
      expect.soft(decapsulationTraces(traceOf, etm, [pair]).size, etm.name).toBe(1);

      if (size !== 348864) continue;
      // Tries that fail are public. A secret key starts with the seed of the one that succeeded.
      const keygens = pairs.map((made) => traceOf(() => kem.keygen(made.secretKey.slice(0, 32))));
      expect.soft(new Set(keygens).size, 'keygen').toBe(1);
    }
  });
});
