import { describe, expect, test } from 'vitest';
import { ringSuite, simulateGroup } from '../../src/group/index.js';
import * as research from '../../src/research/index.js';
import { round5Family } from '../../src/research/round5.js';
import { failure } from '../support/failure.js';
import { seeded } from '../support/seeded.js';
import { watchMemory } from './kem-behaviour.js';
import { setsOf } from './kem-family-behaviour.js';
import { round5Model } from './round5-model.js';

const sets = await setsOf(round5Family);

describe.each([
  { loader: 'round5N1Level1', name: 'R5N1_1KEM_0d', category: 1, sizes: [5214, 16, 5236, 16] },
  { loader: 'round5N1Level5', name: 'R5N1_5KEM_0d', category: 5, sizes: [14264, 32, 14288, 32] },
] as const)('$name', ({ loader, name, category, sizes }) => {
  const builds = sets.filter((set) => set.name === name);
  const { lengths } = builds[0].kem;
  const { bytes } = seeded(name);
  const model = round5Model(name);

  function expectAsModel(operation: string, ...inputs: Uint8Array[]) {
    const expected = model[operation](...inputs);
    for (const { backend, kem } of builds) {
      expect(kem[operation](...inputs), `${operation}, ${backend}`).toEqual(expected);
    }
    return expected;
  }

  test("has the specification's sizes", () => {
    const { publicKey, secretKey, cipherText, sharedSecret } = lengths;
    expect([publicKey, secretKey, cipherText, sharedSecret]).toEqual(sizes);
  });

  test("gives the model's bytes in an exchange", () => {
    const { publicKey, secretKey } = expectAsModel('keygen', bytes(lengths.seed));
    const sent = expectAsModel('encapsulate', publicKey, bytes(lengths.coins));
    expect(expectAsModel('decapsulate', sent.cipherText, secretKey)).toEqual(sent.sharedSecret);
  });

  test("gives the model's bytes for arbitrary keys and cipher texts, spare bits included", () => {
    for (const make of [bytes, (length: number) => new Uint8Array(length).fill(0xff)]) {
      expectAsModel('encapsulate', make(lengths.publicKey), make(lengths.coins));
      expectAsModel('decapsulate', make(lengths.cipherText), make(lengths.secretKey));
    }
  });

  test('agrees with itself across builds, and leaves the memory as it was', () => {
    const [simd, portable] = builds.map(({ module, kem }) => watchMemory(module)(kem));
    for (let run = 0; run < 8; run++) {
      const [receiver, sender] = run % 2 ? [simd, portable] : [portable, simd];
      const { publicKey, secretKey } = receiver.keygen(bytes(lengths.seed));
      const { cipherText, sharedSecret } = sender.encapsulate(publicKey, bytes(lengths.coins));
      expect(receiver.decapsulate(cipherText, secretKey)).toEqual(sharedSecret);
    }
  });

  test('loads with its standing, and lets a key decapsulate once', async () => {
    const kem = await research[loader]();
    expect(kem).toMatchObject({ name, singleUse: true, status: 'unstandardised' });
    expect(kem.security).toContain(`category ${category}`);
    expect(kem).not.toHaveProperty('prepareSecretKey');
    const { publicKey, secretKey } = kem.keygen();
    expect(Object.keys(secretKey)).toEqual(['dispose']);
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey);
    expect(kem.decapsulate(cipherText, secretKey)).toEqual(sharedSecret);
    expect(() => kem.decapsulate(cipherText, secretKey)).toThrow(failure('key-used', name));
  });
});

test('serves a ring as its ephemeral KEM, and never as its static one', async () => {
  const kem = await research.round5N1Level1();
  const suite = await ringSuite({ staticKem: await research.sntrup761(), ephemeralKem: kem });
  const { keys } = await simulateGroup({ size: 3, suite });
  expect(keys).toEqual([keys[0], keys[0], keys[0]]);
  await expect(ringSuite({ staticKem: kem as never })).rejects.toEqual(
    failure('invalid-argument', 'one decapsulation'),
  );
});
