// ML-DSA for use on its own, with the arguments that @noble/post-quantum takes.
import { type Bytes, NO_BYTES } from '../base/bytes.js';
import { checkBytes, checkOptions } from '../base/checks.js';
import { randomBytes } from '../base/random.js';
import { loadCore } from '../core/load.js';
import type { Backend, Core } from '../core/module.js';
import { checkContext } from './context.js';
import { mlDsa, type MlDsaName } from './ml-dsa.js';

const ENTROPY_BYTES = 32;

export interface VerifyOptions {
  /** Up to 255 bytes that say what the signature is for. Signer and verifier must give the same. */
  readonly context?: Uint8Array;
}

export interface SignOptions extends VerifyOptions {
  /** 32 bytes in place of fresh randomness, or `false` for the deterministic variant. */
  readonly extraEntropy?: Uint8Array | false;
}

/** A public key that is expanded once, for many verifications. */
export interface PreparedVerifyingKey {
  verify(signature: Uint8Array, message: Uint8Array, options?: VerifyOptions): boolean;
  dispose(): void;
}

/** A secret key that is checked and expanded once. `dispose` wipes it. */
export interface PreparedSigningKey {
  sign(message: Uint8Array, options?: SignOptions): Bytes;
  dispose(): void;
}

/** One parameter set of ML-DSA. Its calls are synchronous, and work when detached. */
export interface MlDsa {
  readonly name: string;
  readonly backend: Backend;
  /** In bytes. `signRand` is that of `extraEntropy`. */
  readonly lengths: {
    readonly publicKey: number;
    readonly secretKey: number;
    readonly signature: number;
    readonly seed: number;
    readonly signRand: number;
  };
  /** Also returns the seed that it draws, which is as secret as the secret key. */
  keygen(): { publicKey: Bytes; secretKey: Bytes; seed: Bytes };
  keygen(seed?: Uint8Array): { publicKey: Bytes; secretKey: Bytes };
  /** Throws `invalid-secret-key` for a damaged key. */
  getPublicKey(secretKey: Uint8Array): Bytes;
  sign(message: Uint8Array, secretKey: Uint8Array, options?: SignOptions): Bytes;
  /** False for a bad signature of any length. */
  verify(
    signature: Uint8Array,
    message: Uint8Array,
    publicKey: Uint8Array,
    options?: VerifyOptions,
  ): boolean;
  preparePublicKey(publicKey: Uint8Array): PreparedVerifyingKey;
  prepareSecretKey(secretKey: Uint8Array): PreparedSigningKey;
}

/** Refuses other options, since a signature made without a misspelt context would still verify. */
function contextOf(options: VerifyOptions, known: readonly string[] = ['context']): Uint8Array {
  checkOptions('options', options, known);
  const { context = NO_BYTES } = options;
  checkContext(context);
  return context;
}

function signingInputs(options: SignOptions): [context: Uint8Array, coins?: Uint8Array] {
  const context = contextOf(options, ['context', 'extraEntropy']);
  const { extraEntropy } = options;
  return [context, extraEntropy === false ? new Uint8Array(ENTROPY_BYTES) : extraEntropy];
}

export function standardSigner(core: Core, name: MlDsaName): MlDsa {
  const scheme = mlDsa(core, name);
  function keygen(given?: Uint8Array): object {
    if (given !== undefined) return scheme.keygen(given);
    const seed = randomBytes(scheme.lengths.seed);
    return { ...scheme.keygen(seed), seed };
  }
  const signer: MlDsa = {
    name,
    backend: core.backend,
    lengths: Object.freeze({ ...scheme.lengths, signRand: ENTROPY_BYTES }),
    keygen: keygen as MlDsa['keygen'],
    getPublicKey: (secretKey) => scheme.getPublicKey(secretKey),
    sign(message, secretKey, options = {}) {
      const [context, coins] = signingInputs(options);
      return scheme.sign(message, context, secretKey, coins);
    },
    verify(signature, message, publicKey, options = {}) {
      checkBytes('publicKey', publicKey, scheme.lengths.publicKey);
      return scheme.verify(signature, message, contextOf(options), publicKey);
    },
    preparePublicKey(publicKey) {
      const key = scheme.preparePublicKey(publicKey);
      return {
        ...key,
        verify: (signature, message, options = {}) =>
          key.verify(signature, message, contextOf(options)),
      };
    },
    prepareSecretKey(secretKey) {
      const key = scheme.prepareSecretKey(secretKey);
      return {
        ...key,
        sign: (message, options = {}) => key.sign(message, ...signingInputs(options)),
      };
    },
  };
  return Object.freeze(signer);
}

/** ML-DSA-44 of FIPS 204. */
export async function mlDsa44(): Promise<MlDsa> {
  return standardSigner(await loadCore(), 'ML-DSA-44');
}

/** ML-DSA-65 of FIPS 204. */
export async function mlDsa65(): Promise<MlDsa> {
  return standardSigner(await loadCore(), 'ML-DSA-65');
}

/** ML-DSA-87 of FIPS 204. */
export async function mlDsa87(): Promise<MlDsa> {
  return standardSigner(await loadCore(), 'ML-DSA-87');
}
