// Keys as protocols hold them, for any scheme: prepared by a KEM of ours, and plain otherwise.
import { type Bytes, copyOf, isBytes, NO_BYTES, wipe } from '../base/bytes.js';
import { unlessDisposed } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { type EphemeralKem, isSingleUse } from './single-use.js';
import type { Awaitable, Encapsulation, KemLike, KeyPair } from './types.js';
import { wasmKemBehind } from './wasm-kem.js';

/** Whatever makes long-term keys: a KEM, a signature scheme, or an exchange with keys of its own. */
export interface KeyScheme {
  /** Goes into fingerprints, so it must never change. */
  readonly name: string;
  readonly lengths: {
    readonly publicKey: number;
    readonly secretKey: number;
    readonly seed: number;
  };
  keygen(seed: Uint8Array): Awaitable<KeyPair<Uint8Array>>;
}

export interface Decapsulator {
  decapsulate(cipherText: Uint8Array): Awaitable<Uint8Array>;
  dispose(): void;
}

interface Encapsulator {
  encapsulate(coins: Uint8Array): Awaitable<Encapsulation<Uint8Array>>;
}

interface HeldPublicKey extends Encapsulator {
  /** Empty for a key that is held prepared. */
  readonly bytes: Uint8Array;
}

/** Anyone's long-term public key. Only a KEM's can encapsulate. */
export interface StaticPublicKey extends HeldPublicKey {
  readonly digest: Uint8Array;
}

interface HeldSecretKey extends Decapsulator {
  /** Empty for a key that is held prepared. */
  readonly secretKey: Uint8Array;
}

/** One's own long-term key pair. Only a KEM's can decapsulate. */
export interface StaticKeyPair extends HeldSecretKey {
  readonly publicKey: StaticPublicKey;
  /** Stands for the secret key where a protocol hashes it. */
  readonly secretDigest: Uint8Array;
}

export function isKem(scheme: KeyScheme): scheme is KemLike {
  return 'encapsulate' in scheme;
}

function asKem(scheme: KeyScheme): KemLike {
  if (isKem(scheme)) return scheme;
  throw new ConclaveError('invalid-argument', `${scheme.name} is not a KEM`);
}

interface Preparer {
  preparePublicKey(publicKey: Uint8Array): Encapsulator;
  prepareSecretKey(secretKey: Uint8Array): Decapsulator;
}

// By identity, like `wasmKemBehind`: a KEM spread from one of these must keep its own methods.
const preparers = /* @__PURE__ */ new WeakMap<KeyScheme, Preparer>();

/** Freezes a KEM of ours that is built in TypeScript, and has its keys held prepared. */
export function withPreparedKeys<Scheme extends KemLike & Preparer>(kem: Scheme): Scheme {
  preparers.set(Object.freeze(kem), kem);
  return kem;
}

function preparerOf(scheme: KeyScheme): Preparer | undefined {
  return isKem(scheme) ? (wasmKemBehind(scheme) ?? preparers.get(scheme)) : undefined;
}

export function kemKeyDigest(publicKey: Uint8Array): Bytes {
  return hash('kem key', [publicKey]);
}

/** Throws if a KEM of ours finds the key malformed. */
export function holdEncapsulator(scheme: KeyScheme, publicKey: Uint8Array): HeldPublicKey {
  const prepared = preparerOf(scheme)?.preparePublicKey(publicKey);
  if (prepared) return { bytes: NO_BYTES, encapsulate: (coins) => prepared.encapsulate(coins) };
  const bytes = copyOf(publicKey);
  return { bytes, encapsulate: (coins) => asKem(scheme).encapsulate(bytes, coins) };
}

export function holdPublicKey(scheme: KeyScheme, publicKey: Uint8Array): StaticPublicKey {
  return { digest: kemKeyDigest(publicKey), ...holdEncapsulator(scheme, publicKey) };
}

/** `dispose` also fails the calls that have not finished, which may have read a wiped key. */
export function holdSecretKey(scheme: KeyScheme, secretKey: Uint8Array): HeldSecretKey {
  const prepared = preparerOf(scheme)?.prepareSecretKey(secretKey);
  if (prepared) return { ...prepared, secretKey: NO_BYTES };
  let copy: Bytes | undefined = copyOf(secretKey);
  function ifStillHeld(secret: Uint8Array): Uint8Array {
    if (!copy) wipe(secret);
    unlessDisposed(copy);
    return secret;
  }
  return {
    secretKey: copy,
    decapsulate(cipherText): Awaitable<Uint8Array> {
      const secret = asKem(scheme).decapsulate(cipherText, unlessDisposed(copy));
      return isBytes(secret) ? secret : Promise.resolve(secret).then(ifStillHeld);
    },
    dispose(): void {
      wipe(copy);
      copy = undefined;
    },
  };
}

/** Works on copies, which `dispose` wipes. */
export function holdKeyPair(scheme: KeyScheme, pair: KeyPair<Uint8Array>): StaticKeyPair {
  const publicKey = holdPublicKey(scheme, pair.publicKey);
  const held = holdSecretKey(scheme, pair.secretKey);
  const secretDigest = hash('kem secret', [pair.secretKey]);
  return {
    ...held,
    publicKey,
    secretDigest,
    dispose: (): void => {
      held.dispose();
      wipe(secretDigest);
    },
  };
}

/** Runs `use` on fresh random bytes, and wipes them after. */
export async function withRandom<T>(
  length: number,
  use: (random: Uint8Array) => Awaitable<T>,
): Promise<T> {
  const random = randomBytes(length);
  try {
    return await use(random);
  } finally {
    wipe(random);
  }
}

/** Keys from a fresh seed. */
export function generateKeys<Keys>(scheme: {
  readonly lengths: { readonly seed: number };
  keygen(seed: Uint8Array): Awaitable<Keys>;
}): Promise<Keys> {
  return withRandom(scheme.lengths.seed, (seed) => scheme.keygen(seed));
}

export async function generateEphemeralKey(
  kem: EphemeralKem,
): Promise<{ publicKey: Uint8Array; secretKey: Decapsulator }> {
  if (isSingleUse(kem)) {
    const { publicKey, secretKey } = await generateKeys(kem);
    const decapsulate = (cipherText: Uint8Array): Awaitable<Uint8Array> =>
      kem.decapsulate(cipherText, secretKey);
    return { publicKey, secretKey: { decapsulate, dispose: secretKey.dispose.bind(secretKey) } };
  }
  const prepared = wasmKemBehind(kem)?.keygenPrepared();
  if (prepared) return prepared;
  const pair = await generateKeys(kem);
  try {
    return { publicKey: pair.publicKey, secretKey: holdSecretKey(kem, pair.secretKey) };
  } finally {
    wipe(pair.secretKey);
  }
}
