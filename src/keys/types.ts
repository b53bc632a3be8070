import type { Bytes } from '../base/bytes.js';
import type { KeyPair } from '../kem/types.js';

/** ML-KEM or X-Wing from `pq-conclave/kem`, or ML-DSA from `pq-conclave/sign`. */
export interface PortableScheme {
  readonly name: string;
  readonly lengths: {
    readonly publicKey: number;
    readonly secretKey: number;
    readonly seed: number;
  };
  keygen(seed: Uint8Array): KeyPair;
  getPublicKey(secretKey: Uint8Array): Bytes;
  preparePublicKey(publicKey: Uint8Array): { dispose(): void };
}

/** A JSON Web Key. `priv` is the seed, and only a secret key has it. */
export interface Jwk {
  kty: 'AKP';
  alg: string;
  pub: string;
  priv?: string;
}

/** DER, a JWK, or the text of PEM or a JWK. Text may also come as the bytes of its file. */
export type KeyData = Uint8Array | ArrayBuffer | string | { kty?: string | undefined };

export type KeyKind = 'public' | 'secret';

/** What a file holds. Each part is a copy, which its receiver wipes. */
export interface KeyParts {
  publicKey?: Bytes | undefined;
  secretKey?: Bytes | undefined;
  seed?: Bytes | undefined;
}
