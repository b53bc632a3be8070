import type { Bytes } from '../base/bytes.js';
import type { Backend } from '../core/module.js';

export type Awaitable<T> = T | Promise<T>;

/** In bytes. */
export interface KemLengths {
  readonly publicKey: number;
  readonly secretKey: number;
  readonly cipherText: number;
  readonly sharedSecret: number;
  readonly seed: number;
  readonly coins: number;
}

export interface KeyPair<Key = Bytes> {
  publicKey: Key;
  secretKey: Key;
}

/** The seed is as secret as the secret key. It is the form in which WebCrypto takes that key. */
export interface SeededKeyPair extends KeyPair {
  seed: Bytes;
}

export interface Encapsulation<Value = Bytes> {
  cipherText: Value;
  sharedSecret: Value;
}

/** A public key that is checked and expanded once, for many encapsulations. */
export interface PreparedPublicKey {
  encapsulate(coins?: Uint8Array): Encapsulation;
  dispose(): void;
}

/** A secret key that is checked and expanded once. `dispose` wipes it. */
export interface PreparedSecretKey {
  decapsulate(cipherText: Uint8Array): Bytes;
  dispose(): void;
}

/**
 * What a suite needs of a KEM. It must be IND-CCA secure, be deterministic given its seed or
 * coins, and return fresh arrays, which the caller wipes.
 */
export interface KemLike {
  /** Goes into suite ids and fingerprints, so it must never change. */
  readonly name: string;
  readonly lengths: KemLengths;
  /** Set by a KEM that draws randomness of its own, and so can serve only as an ephemeral one. */
  readonly unseeded?: true;
  keygen(seed: Uint8Array): Awaitable<KeyPair<Uint8Array>>;
  encapsulate(publicKey: Uint8Array, coins: Uint8Array): Awaitable<Encapsulation<Uint8Array>>;
  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): Awaitable<Uint8Array>;
}

/** A KEM of the C core. Without a seed or coins it draws fresh randomness. */
export interface Kem extends KemLike {
  readonly backend: Backend;
  keygen(seed?: Uint8Array): KeyPair;
  encapsulate(publicKey: Uint8Array, coins?: Uint8Array): Encapsulation;
  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): Bytes;
  preparePublicKey(publicKey: Uint8Array): PreparedPublicKey;
  prepareSecretKey(secretKey: Uint8Array): PreparedSecretKey;
}

/** ML-KEM or X-Wing. */
export interface StandardKem extends Kem {
  /** Also returns the seed that it draws. */
  keygen(): SeededKeyPair;
  keygen(seed?: Uint8Array): KeyPair;
  getPublicKey(secretKey: Uint8Array): Bytes;
}
