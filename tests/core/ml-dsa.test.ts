import { ml_dsa44, ml_dsa65, ml_dsa87 } from '@noble/post-quantum/ml-dsa.js';
import { describe, expect, test } from 'vitest';
import { instantiateCore } from '../../src/core/load.js';
import { mlDsa44, mlDsa65, mlDsa87 } from '../../src/sign/index.js';
import { standardSigner } from '../../src/sign/standard.js';
import { firstSignatureRecord } from '../research/nist-kat.js';
import { failure } from '../support/failure.js';
import { seeded } from '../support/seeded.js';
import { hex, testVectors, toHex } from '../support/vectors.js';

const sets = [
  { name: 'ML-DSA-44', load: mlDsa44, theirs: ml_dsa44, k: 4 },
  { name: 'ML-DSA-65', load: mlDsa65, theirs: ml_dsa65, k: 6 },
  { name: 'ML-DSA-87', load: mlDsa87, theirs: ml_dsa87, k: 8 },
] as const;
const cores = { simd: await instantiateCore('simd'), portable: await instantiateCore('portable') };

describe.each(Object.entries(cores))('the %s build', (_, core) => {
  const schemeOf = (vector) => standardSigner(core, vector.params);

  testVectors('ml-dsa-keygen', (vector) => {
    const { publicKey, secretKey } = schemeOf(vector).keygen(hex(vector.seed));
    expect([toHex(publicKey), toHex(secretKey)]).toEqual([vector.pk, vector.sk]);
    expect(toHex(schemeOf(vector).getPublicKey(secretKey))).toBe(vector.pk);
  });

  testVectors('ml-dsa-siggen', (vector) => {
    const [scheme, message, secretKey] = [schemeOf(vector), hex(vector.msg), hex(vector.sk)];
    const options = { context: hex(vector.ctx), extraEntropy: hex(vector.rnd) };
    expect(toHex(scheme.sign(message, secretKey, options))).toBe(vector.sig);
    expect(toHex(scheme.prepareSecretKey(secretKey).sign(message, options))).toBe(vector.sig);
  });

  testVectors('ml-dsa-sigver', (vector) => {
    const [signature, message, publicKey] = [vector.sig, vector.msg, vector.pk].map(hex);
    const [scheme, options] = [schemeOf(vector), { context: hex(vector.ctx) }];
    expect(scheme.verify(signature, message, publicKey, options)).toBe(vector.valid);
    expect(scheme.preparePublicKey(publicKey).verify(signature, message, options)).toBe(
      vector.valid,
    );
  });

  testVectors(
    'pqclean-nistkat',
    ({ id, sha256 }) => {
      const scheme = standardSigner(core, id.toUpperCase());
      const { draw, message, digestOf } = firstSignatureRecord();
      const keys = scheme.keygen(draw(32));
      const signature = scheme.sign(message, keys.secretKey, { extraEntropy: draw(32) });
      expect(digestOf(keys, signature)).toBe(sha256);
    },
    (vector) => vector.id.startsWith('ml-dsa'),
  );
});

describe.each(sets)('$name', async ({ name, load, theirs, k }) => {
  const scheme = await load();
  const random = seeded(name);
  const { publicKey, secretKey } = scheme.keygen(random.bytes(32));
  const message = random.bytes(50);
  const signature = scheme.sign(message, secretKey);

  test("gives @noble/post-quantum's bytes, in both builds", () => {
    expect(scheme.lengths).toEqual(theirs.lengths);
    for (let round = 0; round < 20; round++) {
      const [seed, text, context] = [32, random.below(500), random.below(256)].map(random.bytes);
      const options = { context, extraEntropy: round % 2 === 0 && random.bytes(32) };
      const keys = theirs.keygen(seed);
      const expected = theirs.sign(text, keys.secretKey, options);
      for (const ours of Object.values(cores).map((core) => standardSigner(core, name))) {
        expect(Object.values(ours.keygen(seed)).map(toHex)).toEqual(
          [keys.publicKey, keys.secretKey].map(toHex),
        );
        expect(toHex(ours.sign(text, keys.secretKey, options))).toBe(toHex(expected));
        expect(ours.verify(expected, text, keys.publicKey, { context })).toBe(true);
      }
    }
  });

  test('signs a message that is larger than the memory of the module', () => {
    const long = new Uint8Array(cores.simd.heap.length + 1).map((_, i) => i % 251);
    const signed = scheme.sign(long, secretKey);
    expect(theirs.verify(signed, long, publicKey)).toBe(true);
    expect(scheme.verify(signed, long, publicKey)).toBe(true);
    expect(scheme.verify(signed, long.with(-1, 255), publicKey)).toBe(false);
  });

  test('draws fresh randomness unless it is given some', () => {
    expect(scheme.keygen().publicKey).not.toEqual(scheme.keygen().publicKey);
    expect(scheme.sign(message, secretKey)).not.toEqual(signature);
    const prepared = scheme.prepareSecretKey(secretKey);
    expect(prepared.sign(message)).not.toEqual(prepared.sign(message));
  });

  test('accepts only the signature, message, context and key that belong together', () => {
    const prepared = scheme.preparePublicKey(publicKey);
    const flipped = (bytes, at) => bytes.with(at, bytes[at] ^ (1 << (at % 8)));
    const accepted = [...signature.keys()].filter((at) =>
      prepared.verify(flipped(signature, at), message),
    );
    expect(accepted).toEqual([]);
    expect(prepared.verify(signature, message)).toBe(true);
    expect(prepared.verify(signature.subarray(1), message)).toBe(false);
    expect(prepared.verify(signature, flipped(message, 9))).toBe(false);
    expect(prepared.verify(signature, message, { context: Uint8Array.of(0) })).toBe(false);
    expect(scheme.verify(signature, message, flipped(publicKey, 99))).toBe(false);
  });

  test('refuses a secret key with damage in any part that can be checked', () => {
    const places = { rho: 0, tr: 64, s1: 128, s2: -k * 416 - 1, t0: -1 };
    for (const at of Object.values(places)) {
      const damaged = secretKey.with(at, secretKey.at(at) ^ 1);
      expect(() => scheme.getPublicKey(damaged)).toThrow(failure('invalid-secret-key'));
      expect(() => scheme.prepareSecretKey(damaged)).toThrow(failure('invalid-secret-key'));
    }
    for (const at of [places.s1, places.s2]) {
      const outOfRange = secretKey.with(at, 0xff);
      expect(() => scheme.sign(message, outOfRange)).toThrow(failure('invalid-secret-key'));
    }
  });

  test('names a wrong argument', () => {
    const wrong: [string, () => unknown][] = [
      ['seed', () => scheme.keygen(new Uint8Array(64))],
      ['message', () => scheme.sign('hello', secretKey)],
      ['secretKey', () => scheme.sign(secretKey, message)],
      ['secretKey', () => scheme.getPublicKey(publicKey)],
      ['context', () => scheme.sign(message, secretKey, { context: 'login' })],
      ['context', () => scheme.verify(signature, message, publicKey, { context: secretKey })],
      ['contxt', () => scheme.sign(message, secretKey, { contxt: message })],
      ['options', () => scheme.sign(message, secretKey, message)],
      ['extraEntropy', () => scheme.sign(message, secretKey, { extraEntropy: true })],
      ['signature', () => scheme.verify(toHex(signature), message, publicKey)],
      ['publicKey', () => scheme.verify(signature, message, secretKey)],
      ['publicKey', () => scheme.preparePublicKey(undefined)],
    ];
    for (const [word, call] of wrong) expect(call).toThrow(failure('invalid-argument', word));
  });

  test('keeps its own copy of a prepared key, until that is disposed of', () => {
    const copies = [publicKey.slice(), secretKey.slice()];
    const [verifier, signer] = [
      scheme.preparePublicKey(copies[0]),
      scheme.prepareSecretKey(copies[1]),
    ];
    expect(copies).toEqual([publicKey, secretKey]);
    for (const copy of copies) copy.fill(0);
    expect(verifier.verify(signer.sign(message), message)).toBe(true);
    for (const key of [verifier, signer, signer]) key.dispose();
    expect(() => signer.sign(message)).toThrow(failure('disposed'));
    expect(() => verifier.verify(signature, message)).toThrow(failure('disposed'));
  });
});
