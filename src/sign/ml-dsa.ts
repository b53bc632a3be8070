// Pure ML-DSA (FIPS 204), from wasm/mldsa.
import { type Bytes, wipe } from '../base/bytes.js';
import { checkAreBytes, checkBytes, unlessDisposed } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import type { Core } from '../core/module.js';
import { absorb, SHAKE256 } from '../core/sha3.js';
import { checkContext, MAX_CONTEXT_BYTES } from './context.js';
import type { PreparingSignature } from './types.js';

const SETS = {
  'ML-DSA-44': 'dsa_set_44',
  'ML-DSA-65': 'dsa_set_65',
  'ML-DSA-87': 'dsa_set_87',
} as const;

/** Of tr, with which a prepared key starts, and of mu. */
const DIGEST_BYTES = 64;
// The most stack that each kind of call uses. A test checks that none is left unwiped.
const KEYGEN_STACK_BYTES = 86_016;
const SIGN_STACK_BYTES = 38_912;
const VERIFY_STACK_BYTES = 16_384;

export type MlDsaName = 'ML-DSA-44' | 'ML-DSA-65' | 'ML-DSA-87';

/** Signing is hedged with fresh randomness unless it is given `coins`. */
export interface MlDsaScheme extends PreparingSignature {
  keygen(seed?: Uint8Array): { publicKey: Bytes; secretKey: Bytes };
  /** Throws unless all parts of the secret key belong together. */
  getPublicKey(secretKey: Uint8Array): Bytes;
  sign(message: Uint8Array, context: Uint8Array, secretKey: Uint8Array, coins?: Uint8Array): Bytes;
  prepareSecretKey(secretKey: Uint8Array): {
    sign(message: Uint8Array, context: Uint8Array, coins?: Uint8Array): Bytes;
    dispose(): void;
  };
}

export function isMlDsaName(name: string): name is MlDsaName {
  return Object.hasOwn(SETS, name);
}

export function mlDsa(core: Core, name: MlDsaName): MlDsaScheme {
  const { exports, heap } = core;
  const set = exports[SETS[name]]();
  const struct = new DataView(heap.buffer, set);
  const field = (index: number): number => struct.getUint32(4 * index, true);
  const lengths = { publicKey: field(0), secretKey: field(1), signature: field(2), seed: field(3) };
  const [coinsBytes, preparedPublicBytes, preparedSecretBytes] = [field(4), field(5), field(6)];

  function call<Result>(stackBytes: number, steps: () => Result): Result {
    try {
      return steps();
    } finally {
      core.release(stackBytes);
    }
  }

  function requireSound(isSound: number): void {
    if (isSound) return;
    throw new ConclaveError('invalid-secret-key', `The ${name} secret key is malformed`);
  }

  // These two leave a prepared key in the module, and return its address.
  function expandPublic(publicKey: Uint8Array): number {
    checkBytes('publicKey', publicKey, lengths.publicKey);
    const key = core.reserve(preparedPublicBytes);
    exports.dsa_prepare_public(set, key, core.place(publicKey));
    return key;
  }

  function expandSecret(secretKey: Uint8Array): number {
    checkBytes('secretKey', secretKey, lengths.secretKey);
    const key = core.reserve(preparedSecretBytes);
    requireSound(exports.dsa_prepare_secret(set, key, core.place(secretKey)));
    return key;
  }

  /** Leaves mu in the module (Algorithms 2 and 7). The message passes through in pieces. */
  function represent(key: number, message: Uint8Array, context: Uint8Array): number {
    const tr = heap.subarray(key, key + DIGEST_BYTES);
    const parts = [tr, Uint8Array.of(0, context.length), context, message];
    const { state, window } = absorb(core, SHAKE256, parts, DIGEST_BYTES);
    exports.hash_squeeze(state, window, DIGEST_BYTES);
    return window;
  }

  function signWith(
    placeKey: () => number,
    message: Uint8Array,
    context: Uint8Array,
    coins: Uint8Array | undefined,
  ): Bytes {
    checkAreBytes({ message });
    checkContext(context);
    if (coins !== undefined) checkBytes('extraEntropy', coins, coinsBytes);
    return call(SIGN_STACK_BYTES, () => {
      const key = placeKey();
      const mu = represent(key, message, context);
      const signature = core.reserve(lengths.signature);
      requireSound(exports.dsa_sign(set, signature, mu, key, core.placeRandom(coins, coinsBytes)));
      return core.take(signature, lengths.signature);
    });
  }

  function verifyWith(
    placeKey: () => number,
    signature: Uint8Array,
    message: Uint8Array,
    context: Uint8Array,
  ): boolean {
    checkAreBytes({ signature, message, context });
    if (signature.length !== lengths.signature || context.length > MAX_CONTEXT_BYTES) return false;
    return call(VERIFY_STACK_BYTES, () => {
      const key = placeKey();
      const mu = represent(key, message, context);
      return exports.dsa_verify(set, core.place(signature), mu, key) === 1;
    });
  }

  const scheme: MlDsaScheme = {
    name,
    lengths: Object.freeze(lengths),
    keygen(seed) {
      if (seed !== undefined) checkBytes('seed', seed, lengths.seed);
      return call(KEYGEN_STACK_BYTES, () => {
        const publicKey = core.reserve(lengths.publicKey);
        const secretKey = core.reserve(lengths.secretKey);
        exports.dsa_keygen(set, publicKey, secretKey, core.placeRandom(seed, lengths.seed));
        return {
          publicKey: core.take(publicKey, lengths.publicKey),
          secretKey: core.take(secretKey, lengths.secretKey),
        };
      });
    },
    getPublicKey(secretKey) {
      checkBytes('secretKey', secretKey, lengths.secretKey);
      return call(KEYGEN_STACK_BYTES, () => {
        const publicKey = core.reserve(lengths.publicKey);
        requireSound(exports.dsa_public_key(set, publicKey, core.place(secretKey)));
        return core.take(publicKey, lengths.publicKey);
      });
    },
    sign: (message, context, secretKey, coins) =>
      signWith(() => expandSecret(secretKey), message, context, coins),
    verify(signature, message, context, publicKey) {
      checkAreBytes({ publicKey });
      if (publicKey.length !== lengths.publicKey) return false;
      return verifyWith(() => expandPublic(publicKey), signature, message, context);
    },
    preparePublicKey(publicKey) {
      let prepared: Bytes | undefined = call(VERIFY_STACK_BYTES, () =>
        core.take(expandPublic(publicKey), preparedPublicBytes),
      );
      return {
        verify(signature, message, context) {
          const key = unlessDisposed(prepared);
          return verifyWith(() => core.place(key), signature, message, context);
        },
        dispose() {
          prepared = undefined;
        },
      };
    },
    prepareSecretKey(secretKey) {
      scheme.getPublicKey(secretKey);
      let prepared: Bytes | undefined = call(SIGN_STACK_BYTES, () =>
        core.take(expandSecret(secretKey), preparedSecretBytes),
      );
      return {
        sign: (message, context, coins) =>
          signWith(() => core.place(unlessDisposed(prepared)), message, context, coins),
        dispose() {
          wipe(prepared);
          prepared = undefined;
        },
      };
    },
  };
  return Object.freeze(scheme);
}

/** The signature scheme of identities. */
export function mlDsa65(core: Core): MlDsaScheme {
  return mlDsa(core, 'ML-DSA-65');
}
