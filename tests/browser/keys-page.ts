// The page of keys.spec.ts.
import * as HPKE from 'hpke';
import { importIdentity } from 'pq-conclave';
import { hpkeChaCha20Poly1305, hpkeKem } from 'pq-conclave/hpke';
import { openSealed } from 'pq-conclave/identity';
import { mlKem768, mlKem1024, xWing } from 'pq-conclave/kem';
import {
  exportPublicKey,
  exportSecretKey,
  importPublicKey,
  importSecretKey,
} from 'pq-conclave/keys';
import { mlDsa44, mlDsa65, mlDsa87 } from 'pq-conclave/sign';

const { subtle } = crypto;
const LOADERS = {
  'ML-KEM-768': mlKem768,
  'ML-KEM-1024': mlKem1024,
  'MLKEM768-X25519': xWing,
  'ML-DSA-44': mlDsa44,
  'ML-DSA-65': mlDsa65,
  'ML-DSA-87': mlDsa87,
};
const PUBLIC_FORMATS = { 'raw-seed': 'raw-public', jwk: 'jwk', pkcs8: 'spki' };
const same = (a, b) => `${new Uint8Array(a)}` === `${new Uint8Array(b)}`;

export function isSupported() {
  const usages = ['encapsulateBits', 'decapsulateBits'];
  return subtle.generateKey('MLKEM768-X25519', false, usages).then(Boolean, () => false);
}

/** Whether our keys and WebCrypto's are the same pair, by using each half with the other's. */
async function workTogether(name, scheme, ours, theirs) {
  if (scheme.sign) {
    const message = Uint8Array.of(1, 2, 3);
    const signature = new Uint8Array(await subtle.sign(name, theirs.privateKey, message));
    return (
      scheme.verify(signature, message, ours.publicKey) &&
      subtle.verify(name, theirs.publicKey, scheme.sign(message, ours.secretKey), message)
    );
  }
  const sent = scheme.encapsulate(ours.publicKey);
  const received = await subtle.decapsulateBits(name, theirs.privateKey, sent.cipherText);
  const { ciphertext, sharedKey } = await subtle.encapsulateBits(name, theirs.publicKey);
  return (
    same(received, sent.sharedSecret) &&
    same(sharedKey, scheme.decapsulate(new Uint8Array(ciphertext), ours.secretKey))
  );
}

const usagesOf = (scheme) =>
  scheme.sign ? ['verify', 'sign'] : ['encapsulateBits', 'decapsulateBits'];

async function toWebCrypto(name, scheme, format) {
  const ours = scheme.keygen();
  const [forPublic, forSecret] = usagesOf(scheme);
  const isRaw = format === 'raw-seed';
  const publicData = isRaw
    ? ours.publicKey
    : exportPublicKey(scheme, ours.publicKey, PUBLIC_FORMATS[format]);
  const secretData = isRaw ? ours.seed : exportSecretKey(scheme, ours, format);
  return workTogether(name, scheme, ours, {
    publicKey: await subtle.importKey(PUBLIC_FORMATS[format], publicData, name, false, [forPublic]),
    privateKey: await subtle.importKey(format, secretData, name, false, [forSecret]),
  });
}

async function fromWebCrypto(name, scheme, format) {
  const theirs = await subtle.generateKey(name, true, usagesOf(scheme));
  const publicData = await subtle.exportKey(PUBLIC_FORMATS[format], theirs.publicKey);
  const secretData = await subtle.exportKey(format, theirs.privateKey);
  const isRaw = format === 'raw-seed';
  const ours = isRaw
    ? scheme.keygen(new Uint8Array(secretData))
    : importSecretKey(scheme, secretData);
  const publicKey = isRaw ? publicData : importPublicKey(scheme, publicData);
  return same(publicKey, ours.publicKey) && workTogether(name, scheme, ours, theirs);
}

/** For each algorithm, the formats that work both ways. */
export async function travel() {
  const working = {};
  for (const [name, load] of Object.entries(LOADERS)) {
    const scheme = await load();
    working[name] = [];
    for (const format of Object.keys(PUBLIC_FORMATS)) {
      if (scheme.name === 'X-Wing' && format === 'pkcs8') continue;
      if (
        (await toWebCrypto(name, scheme, format)) &&
        (await fromWebCrypto(name, scheme, format))
      ) {
        working[name].push(format);
      }
    }
  }
  return working;
}

export async function sealBothWays() {
  const opened = [];
  for (const [load, platformKem] of [
    [mlKem768, HPKE.KEM_ML_KEM_768],
    [mlKem1024, HPKE.KEM_ML_KEM_1024],
    [xWing, HPKE.KEM_MLKEM768_X25519],
  ]) {
    const ours = new HPKE.CipherSuite(
      hpkeKem(await load()),
      HPKE.KDF_HKDF_SHA256,
      hpkeChaCha20Poly1305,
    );
    const theirs = new HPKE.CipherSuite(
      platformKem,
      HPKE.KDF_HKDF_SHA256,
      HPKE.AEAD_ChaCha20Poly1305,
    );
    for (const [sender, receiver] of [
      [ours, theirs],
      [theirs, ours],
    ]) {
      const keys = await receiver.GenerateKeyPair();
      const key = await sender.DeserializePublicKey(
        await receiver.SerializePublicKey(keys.publicKey),
      );
      const { encapsulatedSecret, ciphertext } = await sender.Seal(key, Uint8Array.of(1, 2, 3));
      opened.push(`${await receiver.Open(keys, encapsulatedSecret, ciphertext)}`);
    }
  }
  return opened;
}

export async function open(identity, sealed, context) {
  return [
    ...(await openSealed(await importIdentity(identity), Uint8Array.from(sealed), { context })),
  ];
}
