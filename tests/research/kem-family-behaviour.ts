// What the tests ask of each parameter set of a KEM in the core.
import { sha3_256, shake128 } from '@noble/hashes/sha3.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { expect, test } from 'vitest';
import { wasmKemBehind } from '../../src/kem/wasm-kem.js';
import { seeded } from '../support/seeded.js';
import { toHex } from '../support/vectors.js';
import { backends, watchMemory, withBitFlipped } from './kem-behaviour.js';
import { drawEach, firstKatSeed, katDigest, nistDrbg } from './nist-kat.js';

const EXCHANGES = 24;

/** Every set on each build, with the instance that it runs in. */
export async function setsOf(family) {
  const modules = await Promise.all(backends.map((backend) => family.instantiate(backend)));
  return modules.flatMap((module) =>
    family.names.map((name) => ({
      name,
      backend: module.backend,
      module,
      kem: family.kemOn(module, name),
    })),
  );
}

/** The digest of NIST's first known-answer record, for a seed that is drawn in these lengths. */
export function firstKatDigest(kem, seedDraws: number[]): string {
  const draw = nistDrbg(firstKatSeed());
  const pair = kem.keygen(drawEach(draw, seedDraws));
  const sent = kem.encapsulate(pair.publicKey, draw(kem.lengths.coins));
  expect(kem.decapsulate(sent.cipherText, pair.secretKey)).toEqual(sent.sharedSecret);
  return katDigest({ ...pair, ...sent });
}

/** The digest that native-bench/exchanges.h describes, which each native peer prints. */
export function transcriptOf(kem): string {
  const stream = shake128.create();
  const transcript = sha3_256.create();
  for (let number = 0; number < EXCHANGES; number++) {
    const { publicKey, secretKey } = kem.keygen(stream.xof(kem.lengths.seed));
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey, stream.xof(kem.lengths.coins));
    const bit = Math.floor(((8 * cipherText.length - 1) * number) / (EXCHANGES - 1));
    transcript.update(concatBytes(publicKey, secretKey, cipherText, sharedSecret));
    transcript.update(kem.decapsulate(cipherText, secretKey));
    transcript.update(kem.decapsulate(withBitFlipped(cipherText, bit), secretKey));
  }
  return toHex(transcript.digest());
}

/** `rejection` is the secret that the specification gives a cipher text which was not sent. */
export function testReusable({ name, module, kem }, rejection): void {
  const { lengths } = kem;
  const { bytes, below } = seeded(name);

  test('rejects altered and arbitrary cipher texts implicitly', () => {
    const { publicKey, secretKey } = kem.keygen(bytes(lengths.seed));
    const { cipherText } = kem.encapsulate(publicKey, bytes(lengths.coins));
    const bits = 8 * cipherText.length;
    const lastByte = Array.from({ length: 8 }, (_, i) => bits - 1 - i);
    const anywhere = Array.from({ length: 40 }, () => below(bits));
    const forgeries = [
      ...[0, ...lastByte, ...anywhere].map((bit) => withBitFlipped(cipherText, bit)),
      bytes(lengths.cipherText),
      new Uint8Array(lengths.cipherText).fill(0xff),
    ];
    const prepared = kem.prepareSecretKey(secretKey);
    for (const forged of forgeries) {
      const expected = rejection(forged, secretKey);
      expect(kem.decapsulate(forged, secretKey)).toEqual(expected);
      expect(prepared.decapsulate(forged)).toEqual(expected);
    }
  });

  test('gives the same bytes from prepared keys, also with constant coins', () => {
    const { publicKey, secretKey } = wasmKemBehind(kem).keygenPrepared();
    const prepared = kem.preparePublicKey(publicKey);
    const constant = [0, 0xff].map((value) => new Uint8Array(lengths.coins).fill(value));
    for (const coins of [bytes(lengths.coins), ...constant]) {
      const sent = prepared.encapsulate(coins);
      expect(sent).toEqual(kem.encapsulate(publicKey, coins));
      expect(secretKey.decapsulate(sent.cipherText)).toEqual(sent.sharedSecret);
    }
  });

  test('leaves the memory as it was after every operation', () => {
    module.release(module.exports.stack_end());
    const keygenPrepared = () => wasmKemBehind(kem).keygenPrepared();
    const watched = watchMemory(module)({ ...kem, keygenPrepared });
    const { publicKey, secretKey } = watched.keygen();
    const { cipherText } = watched.encapsulate(publicKey);
    watched.decapsulate(cipherText, secretKey);
    watched.decapsulate(bytes(lengths.cipherText), bytes(lengths.secretKey));
    watched.keygenPrepared();
    watched.preparePublicKey(publicKey).encapsulate();
    watched.prepareSecretKey(secretKey).decapsulate(cipherText);
  });
}
