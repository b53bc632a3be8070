import { describe, expect } from 'vitest';
import { instantiateCore } from '../../src/core/load.js';
import { mlKemFamily, standardKem } from '../../src/kem/standard.js';
import { hex, testVectors, toHex } from '../support/vectors.js';

const accepts = (operation) => {
  try {
    operation();
    return true;
  } catch (error) {
    expect(error.name).toBe('ConclaveError');
    return false;
  }
};

const backends = ['simd', 'portable'] as const;
const loaders = backends.flatMap((backend) => [
  [`core ${backend}`, () => instantiateCore(backend)],
  [`mlkem ${backend}`, () => mlKemFamily.instantiate(backend)],
]);

describe.each(loaders)('%s', async (_, load) => {
  const core = await load();
  const kemOf = (vector) => standardKem(core, vector.params);

  testVectors('ml-kem-keygen', (vector) => {
    const { publicKey, secretKey } = kemOf(vector).keygen(hex(vector.d + vector.z));
    expect([toHex(publicKey), toHex(secretKey)]).toEqual([vector.ek, vector.dk]);
  });

  testVectors('ml-kem-encaps', (vector) => {
    const kem = kemOf(vector);
    for (const result of [
      kem.encapsulate(hex(vector.ek), hex(vector.m)),
      kem.preparePublicKey(hex(vector.ek)).encapsulate(hex(vector.m)),
    ]) {
      expect([toHex(result.cipherText), toHex(result.sharedSecret)]).toEqual([vector.c, vector.k]);
    }
  });

  testVectors('ml-kem-decaps', (vector) => {
    const kem = kemOf(vector);
    expect(toHex(kem.decapsulate(hex(vector.c), hex(vector.dk)))).toBe(vector.k);
    expect(toHex(kem.prepareSecretKey(hex(vector.dk)).decapsulate(hex(vector.c)))).toBe(vector.k);
  });

  testVectors('ml-kem-decaps-seed', (vector) => {
    const kem = kemOf(vector);
    const { secretKey } = kem.keygen(hex(vector.d + vector.z));
    expect(toHex(kem.decapsulate(hex(vector.c), secretKey))).toBe(vector.k);
  });

  testVectors('ml-kem-ek-check', (vector) => {
    const kem = kemOf(vector);
    expect(accepts(() => kem.encapsulate(hex(vector.ek)))).toBe(vector.valid);
    expect(accepts(() => kem.preparePublicKey(hex(vector.ek)))).toBe(vector.valid);
  });

  testVectors('ml-kem-dk-check', (vector) => {
    const kem = kemOf(vector);
    const cipherText = new Uint8Array(kem.lengths.cipherText);
    expect(accepts(() => kem.decapsulate(cipherText, hex(vector.dk)))).toBe(vector.valid);
    expect(accepts(() => kem.prepareSecretKey(hex(vector.dk)))).toBe(vector.valid);
  });
});

describe.each(backends)('%s', (backend) => {
  testVectors('x-wing', async (vector) => {
    const kem = standardKem(await instantiateCore(backend), 'X-Wing');
    const { publicKey, secretKey } = kem.keygen(hex(vector.seed));
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey, hex(vector.eseed));
    expect([publicKey, secretKey, cipherText, sharedSecret].map(toHex)).toEqual([
      vector.pk,
      vector.sk,
      vector.ct,
      vector.ss,
    ]);
    expect(toHex(kem.decapsulate(cipherText, secretKey))).toBe(vector.ss);
  });
});
