// The "Formats" section of docs/research/hybrid.md, on the @noble packages. It imports nothing
// of the library.
import { bytesToNumberLE, numberToBytesLE } from '@noble/curves/utils.js';
import { shake256 } from '@noble/hashes/sha3.js';
import { ml_kem768_x25519 } from '@noble/post-quantum/hybrid.js';
import { ml_kem512, ml_kem768 } from '@noble/post-quantum/ml-kem.js';
import { H, join, same, u32, xor } from '../interop/notation.js';

export const P = 2n ** 256n + 297n;
export const derivations = ['hash', 'extractor', 'extractor-prf', 'blender'] as const;
export const nobleKems = [
  { name: 'ML-KEM-512', kem: ml_kem512, seed: 64, coins: 32, cipherText: 768 },
  { name: 'X-Wing', kem: ml_kem768_x25519, seed: 32, coins: 64, cipherText: 1120 },
  { name: 'ML-KEM-768', kem: ml_kem768, seed: 64, coins: 32, cipherText: 1088 },
];

export function blend(coefficients: bigint[], x: bigint): bigint {
  return coefficients.reduce((sum, each, i) => sum + each * x ** BigInt(i + 1), 0n) % P;
}

const upTo = (count: number) => Array.from({ length: count }, (_, i) => i);

export function modelDerivation(construction, derivation, names: string[], outputs = 1) {
  const kind = `${construction}-${derivation}${outputs > 1 ? `-x${outputs}` : ''}`;
  const domain = H('combiner', [kind, ...names], 30);
  const X = (purpose: number, index: number, ...parts: Uint8Array[]) =>
    shake256(join(domain, Uint8Array.of(purpose, index), ...parts), { dkLen: 32 });

  function digestOf(body: Uint8Array) {
    const cut = (k: number) => Math.floor((k * body.length) / 4);
    return X(2, 0, ...upTo(4).map((k) => X(1, k, body.subarray(cut(k), cut(k + 1)))));
  }

  const share = (input: Uint8Array, i: number) => X(0, i, input);

  function seal(secrets: Uint8Array[], body: Uint8Array) {
    const shares = secrets.map(share);
    const digest = digestOf(body);
    const valueAt = {
      hash: () => X(5, 0, ...shares),
      extractor: () => shares.reduce(xor),
      'extractor-prf': (j) => X(6, j, shares.reduce(xor)),
      blender: (j) =>
        numberToBytesLE(
          blend(shares.map(bytesToNumberLE), bytesToNumberLE(digest) + BigInt(1 + j)),
          33,
        ),
    }[derivation];
    const keys = join(...upTo(outputs).map((j) => X(7, j, digest, valueAt(j))));
    return { keys: Uint8Array.from(keys), tag: X(4, 0, digest, X(3, 0, ...shares)) };
  }

  function open(secrets, body, tag, rejectionKey) {
    const sealed = seal(secrets, body);
    if (same(sealed.tag, tag)) return sealed.keys;
    return Uint8Array.from(
      join(...upTo(outputs).map((j) => X(8, j, digestOf(body), tag, rejectionKey))),
    );
  }

  return { share, seal, open };
}

/** The cache of the second construction. Each call takes the secrets that are due, by position. */
export function modelCache(derivation, names: string[]) {
  const { share, seal } = modelDerivation('Stateful', derivation, names);
  const inputs: Uint8Array[] = [];
  return (due: [number, Uint8Array][], body: Uint8Array) => {
    for (const [i, secret] of due) {
      inputs[i] = join(inputs[i] ? share(inputs[i], i) : new Uint8Array(32), secret);
    }
    return seal(inputs, body);
  };
}

function cutter(bytes: Uint8Array) {
  let offset = 0;
  return (length: number) => bytes.slice(offset, (offset += length));
}

const joined = (...parts: Uint8Array[]) => Uint8Array.from(join(...parts));
const nobleNames = nobleKems.map(({ name }) => name);

function keysFrom(seed: Uint8Array) {
  const take = cutter(seed);
  const pairs = nobleKems.map((each) => each.kem.keygen(take(each.seed)));
  return { pairs, rejectionKey: take(32) };
}

/** The first construction over `nobleKems`, with the key pair of one seed. */
export function modelCombined(derivation, outputs: number, seed: Uint8Array) {
  const { seal, open } = modelDerivation('Combined', derivation, nobleNames, outputs);
  const { pairs, rejectionKey } = keysFrom(seed);
  return {
    publicKey: joined(...pairs.map((pair) => pair.publicKey)),
    secretKey: joined(...pairs.map((pair) => pair.secretKey), rejectionKey),
    encapsulate(coins: Uint8Array) {
      const take = cutter(coins);
      const sent = nobleKems.map((each, i) =>
        each.kem.encapsulate(pairs[i].publicKey, take(each.coins)),
      );
      const body = joined(...sent.map((each) => each.cipherText), take(32));
      const { keys, tag } = seal(
        sent.map((each) => each.sharedSecret),
        body,
      );
      return { cipherText: joined(body, tag), sharedSecret: keys };
    },
    decapsulate(cipherText: Uint8Array) {
      const take = cutter(cipherText);
      const secrets = nobleKems.map((each, i) =>
        each.kem.decapsulate(take(each.cipherText), pairs[i].secretKey),
      );
      return open(secrets, cipherText.subarray(0, -32), cipherText.subarray(-32), rejectionKey);
    },
  };
}

/** The sender of the second construction over `nobleKems`, to the key pair of one seed. */
export function modelSender(derivation, seed: Uint8Array, randomBytes) {
  const advance = modelCache(derivation, nobleNames);
  const { pairs } = keysFrom(seed);
  let count = 0;
  return (r = randomBytes(32)) => {
    const due = count === 0 ? upTo(pairs.length) : [count % pairs.length];
    const sent = due.map((i) =>
      nobleKems[i].kem.encapsulate(pairs[i].publicKey, randomBytes(nobleKems[i].coins)),
    );
    const body = joined(u32(count++), ...sent.map((each) => each.cipherText), r);
    const { keys, tag } = advance(
      due.map((i, at) => [i, sent[at].sharedSecret]),
      body,
    );
    return { cipherText: joined(body, tag), sharedSecret: keys };
  };
}
