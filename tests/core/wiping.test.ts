import { describe, expect, test } from 'vitest';
import { decrypt, encrypt } from '../../src/core/aead.js';
import { instantiateCore } from '../../src/core/load.js';
import { findWrongDigests, SHAKE256, sponge } from '../../src/core/sha3.js';
import { standardKem, standardKemNames } from '../../src/kem/standard.js';
import { wasmKemBehind } from '../../src/kem/wasm-kem.js';
import { mlDsa } from '../../src/sign/ml-dsa.js';
import { seeded } from '../support/seeded.js';

describe.each(['simd', 'portable'] as const)('%s memory', async (backend) => {
  const core = await instantiateCore(backend);
  // The first X25519 call builds its public table. From then on no byte may differ after a call.
  standardKem(core, 'X-Wing').keygen();
  core.release(core.exports.stack_end());
  const clean = Buffer.from(core.heap);
  const isClean = () => clean.equals(core.heap);
  const leavesNothing = (operation) => {
    const result = operation();
    expect(isClean(), String(operation)).toBe(true);
    return result;
  };

  test.each(standardKemNames())('holds nothing after any %s operation', (name) => {
    const kem = standardKem(core, name);
    for (let round = 0; round < 20; round++) {
      const { publicKey, secretKey } = leavesNothing(() => kem.keygen());
      const { cipherText } = leavesNothing(() => kem.encapsulate(publicKey));
      leavesNothing(() => kem.decapsulate(cipherText, secretKey));
      leavesNothing(() => wasmKemBehind(kem).keygenPrepared());
      const preparedPublic = leavesNothing(() => kem.preparePublicKey(publicKey));
      const preparedSecret = leavesNothing(() => kem.prepareSecretKey(secretKey));
      leavesNothing(() => preparedPublic.encapsulate());
      leavesNothing(() => preparedSecret.decapsulate(cipherText));
      leavesNothing(() => expect(() => kem.encapsulate(publicKey.fill(0xff))).toThrow());
    }
  });

  test.each(['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87'])('holds nothing after any %s call', (name) => {
    const scheme = mlDsa(core, name);
    const context = Uint8Array.of(1);
    for (const message of [10, 40_000].map(seeded(name).bytes)) {
      const { publicKey, secretKey } = leavesNothing(() => scheme.keygen());
      const signature = leavesNothing(() => scheme.sign(message, context, secretKey));
      leavesNothing(() => scheme.verify(signature, message, context, publicKey));
      leavesNothing(() => scheme.getPublicKey(secretKey));
      const signer = leavesNothing(() => scheme.prepareSecretKey(secretKey));
      const verifier = leavesNothing(() => scheme.preparePublicKey(publicKey));
      leavesNothing(() => signer.sign(message, context));
      leavesNothing(() => verifier.verify(signature, message, context));
      secretKey[200] = 0xff;
      leavesNothing(() => expect(() => scheme.sign(message, context, secretKey)).toThrow());
      leavesNothing(() => expect(() => scheme.getPublicKey(secretKey)).toThrow());
    }
  });

  test('holds nothing after hashing', () => {
    const { bytes } = seeded('wiping');
    leavesNothing(() => sponge(core, SHAKE256, [bytes(40_000)], 500));
    leavesNothing(() => findWrongDigests(core, bytes(32 * 40), bytes(52), bytes(64 * 40)));
  });

  test.each([0, 50, 1000, 40_000])('holds nothing after the cipher has had %i bytes', (length) => {
    const { bytes } = seeded('cipher');
    const inputs = { key: bytes(32), nonce: bytes(12), associated: bytes(length) };
    const sealed = leavesNothing(() => encrypt(core, inputs, bytes(length)));
    leavesNothing(() => expect(decrypt(core, inputs, sealed)).toHaveLength(length));
    leavesNothing(() => expect(decrypt(core, inputs, sealed.reverse())).toBeUndefined());
  });

  test('holds nothing, and still works, after a call that ends in a trap', () => {
    const kem = standardKem(core, 'X-Wing');
    const { publicKey } = kem.keygen();
    const beyondMemory = core.heap.length;
    const { exports } = core;
    const [shared, key, coins] = [
      core.reserve(32),
      core.place(publicKey),
      core.placeRandom(undefined, 64),
    ];
    expect(() =>
      exports.kem_encapsulate(exports.kem_xwing(), beyondMemory, shared, key, coins),
    ).toThrow(WebAssembly.RuntimeError);
    core.release(0);
    expect(isClean()).toBe(true);
    leavesNothing(() => kem.encapsulate(publicKey));
  });

  test('the comparison notices a call whose stack is not wiped', () => {
    core.exports.x25519_multiply_base(core.reserve(32), core.placeRandom(undefined, 32));
    core.release(0);
    expect(isClean()).toBe(false);
    core.release(core.exports.stack_end());
  });
});
