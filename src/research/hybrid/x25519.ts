// DHKEM(X25519, HKDF-SHA256) of RFC 9180, sections 4.1 and 7.1, on the core's X25519. The seed and
// the coins are what the RFC calls ikm.
import { expand, extract } from '@noble/hashes/hkdf.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { type Bytes, concat, copyOf, encodeText, equalBytes, wipe } from '../../base/bytes.js';
import { checkBytes, unlessDisposed } from '../../base/checks.js';
import { ConclaveError } from '../../base/errors.js';
import { randomBytes } from '../../base/random.js';
import { loadCore } from '../../core/load.js';
import type { Core } from '../../core/module.js';
import { withPreparedKeys } from '../../kem/held-keys.js';
import type {
  Encapsulation,
  Kem,
  KeyPair,
  PreparedPublicKey,
  PreparedSecretKey,
} from '../../kem/types.js';
import type { Standing } from '../standing.js';

/** Of every key, seed and secret. */
const KEY_BYTES = 32;
const STACK_BYTES = 8192;
/** The version, and then the suite_id of KEM 0x0020. */
const LABEL_PREFIX = 'HPKE-v1KEM\x00\x20';

/** LabeledExtract with no salt, and then LabeledExpand. */
function derive(
  extractLabel: string,
  secret: Uint8Array,
  expandLabel: string,
  ...context: readonly Uint8Array[]
): Bytes {
  const labelled = concat(encodeText(LABEL_PREFIX + extractLabel), secret);
  const key = extract(sha256, labelled);
  const length = Uint8Array.of(0, KEY_BYTES);
  const info = concat(length, encodeText(LABEL_PREFIX + expandLabel), ...context);
  const derived = expand(sha256, key, info, KEY_BYTES);
  const result = copyOf(derived);
  wipe(labelled, key, derived);
  return result;
}

/** Without a point, it takes the base point. */
function multiply(core: Core, scalar: Uint8Array, point?: Uint8Array): Bytes {
  try {
    const product = core.reserve(KEY_BYTES);
    if (point) core.exports.x25519_multiply(product, core.place(scalar), core.place(point));
    else core.exports.x25519_multiply_base(product, core.place(scalar));
    return core.take(product, KEY_BYTES);
  } finally {
    core.release(STACK_BYTES);
  }
}

/** A clamped scalar gives zeros just when the point has low order, so the branch is public. */
function agree(core: Core, scalar: Uint8Array, point: Uint8Array, pointName: string): Bytes {
  const product = multiply(core, scalar, point);
  if (equalBytes(product, new Uint8Array(KEY_BYTES))) {
    throw new ConclaveError('invalid-public-key', `The X25519 ${pointName} has low order`);
  }
  return product;
}

/** Wipes `agreed`. */
function deriveSharedSecret(agreed: Bytes, cipherText: Uint8Array, publicKey: Uint8Array): Bytes {
  const sharedSecret = derive('eae_prk', agreed, 'shared_secret', cipherText, publicKey);
  wipe(agreed);
  return sharedSecret;
}

function deriveKeyPair(core: Core, name: string, given: Uint8Array | undefined): KeyPair {
  if (given !== undefined) checkBytes(name, given, KEY_BYTES);
  const seed = given ? copyOf(given) : randomBytes(KEY_BYTES);
  const secretKey = derive('dkp_prk', seed, 'sk');
  wipe(seed);
  return { publicKey: multiply(core, secretKey), secretKey };
}

function encapsulate(core: Core, publicKey: Uint8Array, coins?: Uint8Array): Encapsulation {
  checkBytes('publicKey', publicKey, KEY_BYTES);
  const { publicKey: cipherText, secretKey } = deriveKeyPair(core, 'coins', coins);
  try {
    const agreed = agree(core, secretKey, publicKey, 'public key');
    return { cipherText, sharedSecret: deriveSharedSecret(agreed, cipherText, publicKey) };
  } finally {
    wipe(secretKey);
  }
}

function decapsulate(core: Core, cipherText: Uint8Array, own: KeyPair<Uint8Array>): Bytes {
  checkBytes('cipherText', cipherText, KEY_BYTES);
  const agreed = agree(core, own.secretKey, cipherText, 'cipher text');
  return deriveSharedSecret(agreed, cipherText, own.publicKey);
}

function pairOf(core: Core, secretKey: Uint8Array): KeyPair<Uint8Array> {
  checkBytes('secretKey', secretKey, KEY_BYTES);
  return { publicKey: multiply(core, secretKey), secretKey };
}

function preparePublicKey(core: Core, publicKey: Uint8Array): PreparedPublicKey {
  checkBytes('publicKey', publicKey, KEY_BYTES);
  agree(core, new Uint8Array(KEY_BYTES), publicKey, 'public key');
  let held: Bytes | undefined = copyOf(publicKey);
  return {
    encapsulate: (coins) => encapsulate(core, unlessDisposed(held), coins),
    dispose(): void {
      held = undefined;
    },
  };
}

function prepareSecretKey(core: Core, secretKey: Uint8Array): PreparedSecretKey {
  let held: KeyPair<Uint8Array> | undefined = {
    ...pairOf(core, secretKey),
    secretKey: copyOf(secretKey),
  };
  return {
    decapsulate: (cipherText) => decapsulate(core, cipherText, unlessDisposed(held)),
    dispose(): void {
      wipe(held?.secretKey);
      held = undefined;
    },
  };
}

export function x25519KemOn(core: Core): Kem & Standing {
  return withPreparedKeys<Kem & Standing>({
    name: 'DHKEM-X25519-HKDF-SHA256',
    backend: core.backend,
    status: 'classical',
    security:
      'About 128 bits under the Gap Diffie-Hellman assumption, and none against a quantum computer.',
    lengths: Object.freeze({
      publicKey: KEY_BYTES,
      secretKey: KEY_BYTES,
      cipherText: KEY_BYTES,
      sharedSecret: KEY_BYTES,
      seed: KEY_BYTES,
      coins: KEY_BYTES,
    }),
    keygen: (seed) => deriveKeyPair(core, 'seed', seed),
    encapsulate: (publicKey, coins) => encapsulate(core, publicKey, coins),
    decapsulate: (cipherText, secretKey) => decapsulate(core, cipherText, pairOf(core, secretKey)),
    preparePublicKey: (publicKey) => preparePublicKey(core, publicKey),
    prepareSecretKey: (secretKey) => prepareSecretKey(core, secretKey),
  });
}

/**
 * DHKEM(X25519, HKDF-SHA256) of RFC 9180. A public key or a cipher text of low order throws, with
 * the code `invalid-public-key`.
 */
export async function x25519Kem(): Promise<Kem & Standing> {
  return x25519KemOn(await loadCore());
}
