import { inspect } from 'node:util';
import { turboshake256 } from '@noble/hashes/sha3-addons.js';
import * as HPKE from 'hpke';
import { describe, expect, test } from 'vitest';
import { hpkeChaCha20Poly1305, hpkeKem, hpkeShake256 } from '../../src/hpke/index.js';
import { mlKem512, mlKem768, mlKem1024, xWing } from '../../src/kem/index.js';
import { failure } from '../support/failure.js';
import { flipped } from '../support/hooks.js';
import { hex, testVectors, toHex } from '../support/vectors.js';

const KEMS = {
  0x40: await mlKem512(),
  0x41: await mlKem768(),
  0x42: await mlKem1024(),
  0x647a: await xWing(),
};
const KDFS = {
  1: HPKE.KDF_HKDF_SHA256,
  2: HPKE.KDF_HKDF_SHA384,
  0x11: hpkeShake256,
  // The package's own needs a WebCrypto that has it.
  0x13: () => ({
    ...HPKE.KDF_TurboSHAKE256(),
    Derive: async (input, dkLen) => turboshake256(input, { dkLen }),
  }),
};
const AEADS = { 1: HPKE.AEAD_AES_128_GCM, 2: HPKE.AEAD_AES_256_GCM, 3: hpkeChaCha20Poly1305 };

function withCoins(kem, coins) {
  const preparePublicKey = (key) => ({
    encapsulate: () => kem.preparePublicKey(key).encapsulate(coins),
  });
  return { ...kem, preparePublicKey };
}

testVectors('hpke-pq', async (vector) => {
  const kem = withCoins(KEMS[vector.kem_id], hex(vector.ikmE));
  const suite = new HPKE.CipherSuite(hpkeKem(kem), KDFS[vector.kdf_id], AEADS[vector.aead_id]);
  const derived = await suite.DeriveKeyPair(hex(vector.ikmR), true);
  expect(toHex(await suite.SerializePrivateKey(derived.privateKey))).toBe(vector.skRm);
  expect(toHex(await suite.SerializePublicKey(derived.publicKey))).toBe(vector.pkRm);

  const info = hex(vector.info);
  const sender = await suite.SetupSender(await suite.DeserializePublicKey(hex(vector.pkRm)), {
    info,
  });
  expect(toHex(sender.encapsulatedSecret)).toBe(vector.enc);
  const secretKey = await suite.DeserializePrivateKey(hex(vector.skRm));
  const recipient = await suite.SetupRecipient(secretKey, hex(vector.enc), { info });
  for (const { aad, pt, ct } of vector.encryptions) {
    expect(toHex(await sender.ctx.Seal(hex(pt), hex(aad)))).toBe(ct);
    expect(toHex(await recipient.Open(hex(ct), hex(aad)))).toBe(pt);
  }
  for (const { exporter_context, L, exported_value } of vector.exports) {
    for (const side of [sender.ctx, recipient]) {
      expect(toHex(await side.Export(hex(exporter_context), L))).toBe(exported_value);
    }
  }
});

const suiteOf = (kem) => new HPKE.CipherSuite(hpkeKem(kem), hpkeShake256, hpkeChaCha20Poly1305);

describe.each(Object.values(KEMS))('$name', (kem) => {
  const suite = suiteOf(kem);

  test('seals afresh each time, and opens nothing that is altered', async () => {
    const keys = await suite.GenerateKeyPair();
    const seal = () => suite.Seal(keys.publicKey, Uint8Array.of(1, 2, 3));
    const { encapsulatedSecret, ciphertext } = await seal();
    expect((await seal()).ciphertext).not.toEqual(ciphertext);
    expect(await suite.Open(keys, encapsulatedSecret, ciphertext)).toEqual(Uint8Array.of(1, 2, 3));
    for (const inputs of [
      [keys, flipped(encapsulatedSecret), ciphertext],
      [keys, encapsulatedSecret, flipped(ciphertext)],
      [await suite.GenerateKeyPair(), encapsulatedSecret, ciphertext],
    ]) {
      await expect(suite.Open(...inputs)).rejects.toThrow(HPKE.OpenError);
    }
  });

  test("takes the KEM's own keys, and refuses a malformed one", async () => {
    const { publicKey, seed } = kem.keygen();
    const secretKey = await suite.DeserializePrivateKey(seed);
    expect(kem.keygen(seed).publicKey).toEqual(publicKey);
    const sent = await suite.Seal(await suite.DeserializePublicKey(publicKey), seed);
    expect(await suite.Open(secretKey, sent.encapsulatedSecret, sent.ciphertext)).toEqual(seed);
    await expect(suite.DeserializePublicKey(publicKey.fill(0xff))).rejects.toThrow(
      HPKE.DeserializeError,
    );
  });
});

test('a secret key shows nothing, leaves only if extractable, and serves only its KEM', async () => {
  const suite = suiteOf(KEMS[0x41]);
  const { publicKey, privateKey } = await suite.GenerateKeyPair();
  expect(inspect(privateKey, { showHidden: true, depth: null })).not.toContain('Array');
  for (const key of [privateKey, { ...privateKey, extractable: true }]) {
    await expect(suite.SerializePrivateKey(key)).rejects.toThrow(/extractable|hpkeKem made/);
  }
  await expect(suiteOf(KEMS[0x42]).Seal(publicKey, new Uint8Array())).rejects.toThrow(
    HPKE.EncapError,
  );
  for (const wrong of [xWing(), { name: 'constructor' }]) {
    expect(() => hpkeKem(wrong)).toThrow(failure('invalid-argument', 'await xWing()'));
  }
});
