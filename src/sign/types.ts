import type { Bytes } from '../base/bytes.js';

/**
 * What an exchange needs of a signature scheme. Its signatures must be unforgeable and all of one
 * length, and `keygen` must be deterministic given its seed.
 */
export interface SignatureLike {
  /** Goes into suite ids and fingerprints, so it must never change. */
  readonly name: string;
  /** In bytes. */
  readonly lengths: {
    readonly publicKey: number;
    readonly secretKey: number;
    readonly signature: number;
    readonly seed: number;
  };
  keygen(seed: Uint8Array): SigningKeys<Uint8Array> | Promise<SigningKeys<Uint8Array>>;
  /** `context` separates the uses of one key, so it must be signed too. It has at most 255 bytes. */
  sign(
    message: Uint8Array,
    context: Uint8Array,
    secretKey: Uint8Array,
  ): Uint8Array | Promise<Uint8Array>;
  /** False for a bad signature, and never an error. */
  verify(
    signature: Uint8Array,
    message: Uint8Array,
    context: Uint8Array,
    publicKey: Uint8Array,
  ): boolean | Promise<boolean>;
}

interface SigningKeys<Key> {
  publicKey: Key;
  secretKey: Key;
}

/** A scheme of the C core, whose calls are synchronous. */
export interface Signature extends SignatureLike {
  keygen(seed: Uint8Array): SigningKeys<Bytes>;
  sign(...inputs: Parameters<SignatureLike['sign']>): Bytes;
  verify(...inputs: Parameters<SignatureLike['verify']>): boolean;
}

/** A scheme that can expand a key once, for many calls. */
export interface PreparingSignature extends Signature {
  preparePublicKey(publicKey: Uint8Array): Verifier;
  prepareSecretKey(secretKey: Uint8Array): Signer;
}

export interface Verifier {
  verify(signature: Uint8Array, message: Uint8Array, context: Uint8Array): boolean;
  dispose(): void;
}

/** `dispose` wipes the key. */
export interface Signer {
  /** A scheme that hedges with 32 bytes takes them from `coins`, if given. */
  sign(message: Uint8Array, context: Uint8Array, coins?: Uint8Array): Bytes;
  dispose(): void;
}
