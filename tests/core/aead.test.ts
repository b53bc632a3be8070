import { createCipheriv } from 'node:crypto';
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { describe, expect, test } from 'vitest';
import { decrypt, encrypt, open, seal } from '../../src/core/aead.js';
import { instantiateCore, loadCore } from '../../src/core/load.js';
import { failure } from '../support/failure.js';
import { flipped } from '../support/hooks.js';
import { seeded } from '../support/seeded.js';
import { toHex } from '../support/vectors.js';

const { bytes, below } = seeded('aead');
const inputsWith = (length: number) => ({
  key: bytes(32),
  nonce: bytes(12),
  associated: bytes(length),
});
const WINDOW = 16_384;
const longLengths = [WINDOW - 1, WINDOW, WINDOW + 1, 2 * WINDOW, 3 * WINDOW + 333];

function sealedByNode({ key, nonce, associated }, plaintext) {
  const cipher = createCipheriv('chacha20-poly1305', key, nonce, { authTagLength: 16 });
  cipher.setAAD(associated);
  return Buffer.concat([cipher.update(plaintext), cipher.final(), cipher.getAuthTag()]);
}

describe.each(['simd', 'portable'] as const)('%s ChaCha20-Poly1305', async (backend) => {
  const core = await instantiateCore(backend);

  function expectAgreement(inputs, plaintext) {
    const sizes = `${plaintext.length} bytes, with ${inputs.associated.length} associated`;
    const sealed = sealedByNode(inputs, plaintext);
    expect(sealed.equals(encrypt(core, inputs, plaintext)), sizes).toBe(true);
    expect(Buffer.from(plaintext).equals(decrypt(core, inputs, sealed)), sizes).toBe(true);
  }

  test('agrees with Node at every short length, and across windows', () => {
    for (const length of [...Array(700).keys(), ...longLengths, 2 ** 20]) {
      expectAgreement(inputsWith(below(40)), bytes(length));
      expectAgreement(inputsWith(length), bytes(below(40)));
    }
  });

  test('agrees with noble', () => {
    for (let round = 0; round < 100; round++) {
      const [inputs, plaintext] = [inputsWith(below(600)), bytes(below(3000))];
      const theirs = chacha20poly1305(inputs.key, inputs.nonce, inputs.associated);
      expect(toHex(encrypt(core, inputs, plaintext))).toBe(toHex(theirs.encrypt(plaintext)));
    }
  });

  test('is right where the authenticated bytes are all ones or all zeros', () => {
    for (let round = 0; round < 400; round++) {
      const associated = new Uint8Array(256 + below(600)).fill(round % 2 ? 0xff : 0);
      expectAgreement({ ...inputsWith(0), associated }, bytes(0));
    }
  });

  test.each([0, 50, 1000, 2 * WINDOW + 5])('refuses any change to %i sealed bytes', (length) => {
    const inputs = inputsWith(20);
    const sealed = encrypt(core, inputs, bytes(length));
    const tagPlaces = Array.from({ length: 16 }, (_, i) => length + i);
    for (const at of [0, length >> 1, ...tagPlaces]) {
      expect(decrypt(core, inputs, flipped(sealed, at))).toBeUndefined();
    }
    for (const name of Object.keys(inputs)) {
      expect(decrypt(core, { ...inputs, [name]: flipped(inputs[name]) }, sealed)).toBeUndefined();
    }
    for (const cut of [0, 15, sealed.length - 1]) {
      expect(decrypt(core, inputs, sealed.subarray(0, cut))).toBeUndefined();
    }
  });

  test('refuses a key or nonce of another length, and leaves its inputs alone', () => {
    const inputs = inputsWith(5);
    const wrongly = (change) => () => encrypt(core, { ...inputs, ...change }, bytes(1));
    expect(wrongly({ key: bytes(31) })).toThrow(failure('invalid-argument', 'key'));
    expect(wrongly({ nonce: bytes(24) })).toThrow(failure('invalid-argument', 'nonce'));
    for (const length of [50, 2 * WINDOW]) {
      const sealed = encrypt(core, inputs, bytes(length));
      const before = [sealed, ...Object.values(inputs)].map(toHex);
      encrypt(core, inputs, sealed);
      decrypt(core, inputs, sealed);
      expect([sealed, ...Object.values(inputs)].map(toHex)).toEqual(before);
    }
  });
});

test('seal puts its counter at the end of the nonce, highest byte first', async () => {
  await loadCore();
  const inputs = { ...inputsWith(0), nonce: Buffer.from('0000000000000000f1020304', 'hex') };
  const plaintext = bytes(50);
  const sealed = seal(inputs.key, 0xf1020304, plaintext);
  expect(toHex(sealed)).toBe(toHex(sealedByNode(inputs, plaintext)));
  expect(open(inputs.key, 0xf1020304, sealed)).toEqual(plaintext);
  expect(open(inputs.key, 0xf1020305, sealed)).toBeUndefined();
});

test.each([2 ** 32, -1, 0.5, NaN, undefined])('seal refuses the counter %s', async (counter) => {
  await loadCore();
  expect(() => seal(bytes(32), counter, bytes(1))).toThrow(failure('invalid-argument', 'counter'));
});
