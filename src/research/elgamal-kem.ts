// Scalars cross into @noble/curves as bytes. The transform is that of wasm/research/etm/transform.
import { p256 } from '@noble/curves/nist.js';
import { sha3_256 } from '@noble/hashes/sha3.js';
import { type Bytes, concat, copyOf, itemAt, wipe } from '../base/bytes.js';
import { checkBytes } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import type { WasmModule } from '../core/module.js';
import type { Encapsulation, Kem, KeyPair } from '../kem/types.js';
import { ETM_STACK_BYTES, type EtMExports } from './etm-family.js';
import type { Mac } from './macs.js';

const POINT_BYTES = 33;
const ENCRYPTION_BYTES = 2 * POINT_BYTES;
/** Of scalars, hashes, z and shared secrets. */
const KEY_BYTES = 32;
/** Enough that reducing it to a scalar leaves a bias of 2^-128. */
const SCALAR_SEED_BYTES = 48;
const ALL_ONES = -1;

/** Gives (y·G, m + y·publicKey) for a random point m. */
function encrypt(publicKey: Uint8Array, coins: Uint8Array): [Bytes, message: Uint8Array] {
  const logarithm = p256.utils.randomSecretKey(itemAt(coins, SCALAR_SEED_BYTES, 0));
  const y = p256.utils.randomSecretKey(itemAt(coins, SCALAR_SEED_BYTES, 1));
  const message = p256.getPublicKey(logarithm);
  const mask = p256.getSharedSecret(y, publicKey);
  try {
    const masked = p256.Point.fromBytes(message).add(p256.Point.fromBytes(mask));
    return [concat(p256.getPublicKey(y), masked.toBytes()), message];
  } finally {
    wipe(logarithm, y, mask);
  }
}

/** Gives nothing unless both halves are points, and the message is not the identity. */
function decrypt(cipherText: Uint8Array, x: Uint8Array): Uint8Array | undefined {
  const ephemeral = itemAt(cipherText, POINT_BYTES, 0);
  const masked = itemAt(cipherText, POINT_BYTES, 1);
  if (![ephemeral, masked].every((point) => p256.utils.isValidPublicKey(point))) return undefined;
  const mask = p256.getSharedSecret(x, ephemeral);
  const message = p256.Point.fromBytes(masked).subtract(p256.Point.fromBytes(mask));
  wipe(mask);
  return message.is0() ? undefined : message.toBytes();
}

/** A seed is the scalar's seed ‖ z, and a secret key is x ‖ H(public key) ‖ z. */
function generate(seed: Uint8Array): KeyPair {
  const x = p256.utils.randomSecretKey(seed.subarray(0, SCALAR_SEED_BYTES));
  const publicKey = copyOf(p256.getPublicKey(x));
  const secretKey = concat(x, sha3_256(publicKey), seed.subarray(SCALAR_SEED_BYTES));
  wipe(x);
  return { publicKey, secretKey };
}

function withOwnCopy<T>(
  name: string,
  given: Uint8Array | undefined,
  length: number,
  use: (random: Uint8Array) => T,
): T {
  if (given !== undefined) checkBytes(name, given, length);
  const random = given ? copyOf(given) : randomBytes(length);
  try {
    return use(random);
  } finally {
    wipe(random);
  }
}

export function createElGamalKem(
  module: WasmModule<EtMExports>,
  mac: Mac,
): Omit<Kem, 'preparePublicKey' | 'prepareSecretKey'> {
  const name = `ElGamal-P256-EtM+${mac.label}`;
  const lengths = Object.freeze({
    publicKey: POINT_BYTES,
    secretKey: 3 * KEY_BYTES,
    cipherText: ENCRYPTION_BYTES + module.exports.transform_tag_length(mac.kind),
    sharedSecret: KEY_BYTES,
    seed: SCALAR_SEED_BYTES + KEY_BYTES,
    coins: 2 * SCALAR_SEED_BYTES,
  });
  const malformed = (kind: 'public' | 'secret'): ConclaveError =>
    new ConclaveError(`invalid-${kind}-key`, `The ${name} ${kind} key is malformed`);

  function keygen(seed?: Uint8Array): KeyPair {
    return withOwnCopy('seed', seed, lengths.seed, generate);
  }

  function encapsulate(publicKey: Uint8Array, coins?: Uint8Array): Encapsulation {
    checkBytes('publicKey', publicKey, lengths.publicKey);
    if (!p256.utils.isValidPublicKey(publicKey)) throw malformed('public');
    const [encryption, message] = withOwnCopy('coins', coins, lengths.coins, (random) =>
      encrypt(publicKey, random),
    );
    try {
      const cipher = module.reserve(lengths.cipherText);
      const shared = module.reserve(KEY_BYTES);
      module.heap.set(encryption, cipher);
      module.exports.transform_seal(
        mac.kind,
        cipher,
        ENCRYPTION_BYTES,
        shared,
        module.place(message),
        POINT_BYTES,
        module.place(sha3_256(publicKey)),
      );
      return {
        cipherText: module.take(cipher, lengths.cipherText),
        sharedSecret: module.take(shared, KEY_BYTES),
      };
    } finally {
      wipe(message);
      module.release(ETM_STACK_BYTES);
    }
  }

  function decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): Bytes {
    checkBytes('secretKey', secretKey, lengths.secretKey);
    checkBytes('cipherText', cipherText, lengths.cipherText);
    const x = itemAt(secretKey, KEY_BYTES, 0);
    if (!p256.utils.isValidSecretKey(x)) throw malformed('secret');
    const message = decrypt(cipherText, x);
    try {
      const shared = module.reserve(KEY_BYTES);
      module.exports.transform_open(
        mac.kind,
        module.place(cipherText),
        ENCRYPTION_BYTES,
        shared,
        message ? module.place(message) : module.reserve(POINT_BYTES),
        POINT_BYTES,
        module.place(itemAt(secretKey, KEY_BYTES, 1)),
        module.place(itemAt(secretKey, KEY_BYTES, 2)),
        message ? 0 : ALL_ONES,
      );
      return module.take(shared, KEY_BYTES);
    } finally {
      wipe(message);
      module.release(ETM_STACK_BYTES);
    }
  }

  return { name, lengths, backend: module.backend, keygen, encapsulate, decapsulate };
}
