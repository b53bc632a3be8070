import { type Bytes, copyOf, wipe } from '../base/bytes.js';
import { checkBytes, unlessDisposed } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import type { KemExports, MemoryExports } from '../core/exports.js';
import type { WasmModule } from '../core/module.js';
import type {
  Encapsulation,
  Kem,
  KemLengths,
  KemLike,
  KeyPair,
  PreparedPublicKey,
  PreparedSecretKey,
} from './types.js';

export interface WasmKemSpec {
  readonly name: string;
  /** The address of the C `kem` struct. */
  readonly descriptor: number;
  /** The most stack that any operation uses. A test checks that none is left unwiped. */
  readonly stackBytes: number;
  /** Whether `keygen()` returns the seed that it draws. */
  readonly returnsSeed?: boolean;
}

/** Calls one `kem` struct of wasm/kem/kem.h. */
export class WasmKem {
  readonly name: string;
  readonly lengths: KemLengths;
  readonly #module: WasmModule<MemoryExports & KemExports>;
  readonly #descriptor: number;
  readonly #stackBytes: number;
  readonly #returnsSeed: boolean;
  /** If not, a prepared key is a plain copy. */
  readonly #canPrepare: boolean;
  readonly #preparedPublicBytes: number;
  readonly #preparedSecretBytes: number;

  constructor(module: WasmModule<MemoryExports & KemExports>, spec: WasmKemSpec) {
    const struct = new DataView(module.heap.buffer, spec.descriptor);
    const field = (index: number): number => struct.getUint32(4 * index, true);
    this.name = spec.name;
    this.lengths = Object.freeze({
      publicKey: field(0),
      secretKey: field(1),
      cipherText: field(2),
      sharedSecret: field(3),
      seed: field(4),
      coins: field(5),
    });
    this.#preparedPublicBytes = field(6);
    this.#preparedSecretBytes = field(7);
    this.#canPrepare = this.#preparedSecretBytes > 0;
    this.#module = module;
    this.#descriptor = spec.descriptor;
    this.#stackBytes = spec.stackBytes;
    this.#returnsSeed = spec.returnsSeed ?? false;
  }

  keygen(seed?: Uint8Array): KeyPair {
    return this.#generate('kem_keygen', this.lengths.secretKey, seed);
  }

  keygenPrepared(): { publicKey: Bytes; secretKey: PreparedSecretKey } {
    const pair = this.#canPrepare
      ? this.#generate('kem_keygen_prepared', this.#preparedSecretBytes, undefined)
      : this.keygen();
    return { publicKey: pair.publicKey, secretKey: this.#holdSecret(pair.secretKey) };
  }

  encapsulate(publicKey: Uint8Array, coins?: Uint8Array): Encapsulation {
    checkBytes('publicKey', publicKey, this.lengths.publicKey);
    return this.#encapsulate(false, publicKey, coins);
  }

  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): Bytes {
    checkBytes('secretKey', secretKey, this.lengths.secretKey);
    return this.#decapsulate(false, cipherText, secretKey);
  }

  preparePublicKey(publicKey: Uint8Array): PreparedPublicKey {
    checkBytes('publicKey', publicKey, this.lengths.publicKey);
    let prepared: Bytes | undefined = this.#prepare('public', publicKey);
    return {
      encapsulate: (coins?: Uint8Array): Encapsulation =>
        this.#encapsulate(this.#canPrepare, unlessDisposed(prepared), coins),
      dispose: (): void => {
        prepared = undefined;
      },
    };
  }

  prepareSecretKey(secretKey: Uint8Array): PreparedSecretKey {
    checkBytes('secretKey', secretKey, this.lengths.secretKey);
    return this.#holdSecret(this.#prepare('secret', secretKey));
  }

  #holdSecret(prepared: Bytes | undefined): PreparedSecretKey {
    return {
      decapsulate: (cipherText: Uint8Array): Bytes =>
        this.#decapsulate(this.#canPrepare, cipherText, unlessDisposed(prepared)),
      dispose: (): void => {
        wipe(prepared);
        prepared = undefined;
      },
    };
  }

  #generate(
    operation: 'kem_keygen' | 'kem_keygen_prepared',
    secretBytes: number,
    seed: Uint8Array | undefined,
  ): KeyPair {
    const { lengths } = this;
    const module = this.#module;
    if (seed !== undefined) checkBytes('seed', seed, lengths.seed);
    try {
      const publicKey = module.reserve(lengths.publicKey);
      const secretKey = module.reserve(secretBytes);
      const seedAt = module.placeRandom(seed, lengths.seed);
      module.exports[operation](this.#descriptor, publicKey, secretKey, seedAt);
      const pair: KeyPair & { seed?: Bytes } = {
        publicKey: module.take(publicKey, lengths.publicKey),
        secretKey: module.take(secretKey, secretBytes),
      };
      if (this.#returnsSeed && !seed && operation === 'kem_keygen') {
        pair.seed = module.take(seedAt, lengths.seed);
      }
      return pair;
    } finally {
      module.release(this.#stackBytes);
    }
  }

  #encapsulate(isPrepared: boolean, key: Uint8Array, coins: Uint8Array | undefined): Encapsulation {
    const { lengths } = this;
    const module = this.#module;
    const kem = this.#descriptor;
    if (coins !== undefined) checkBytes('coins', coins, lengths.coins);
    try {
      const cipher = module.reserve(lengths.cipherText);
      const shared = module.reserve(lengths.sharedSecret);
      const keyAt = module.place(key);
      const coinsAt = module.placeRandom(coins, lengths.coins);
      if (isPrepared) {
        module.exports.kem_encapsulate_prepared(kem, cipher, shared, keyAt, coinsAt);
      } else if (module.exports.kem_encapsulate(kem, cipher, shared, keyAt, coinsAt) !== 0) {
        throw this.#malformed('public');
      }
      return {
        cipherText: module.take(cipher, lengths.cipherText),
        sharedSecret: module.take(shared, lengths.sharedSecret),
      };
    } finally {
      module.release(this.#stackBytes);
    }
  }

  #decapsulate(isPrepared: boolean, cipherText: Uint8Array, key: Uint8Array): Bytes {
    const { lengths } = this;
    const module = this.#module;
    checkBytes('cipherText', cipherText, lengths.cipherText);
    try {
      const shared = module.reserve(lengths.sharedSecret);
      const cipher = module.place(cipherText);
      const keyAt = module.place(key);
      if (isPrepared) {
        module.exports.kem_decapsulate_prepared(this.#descriptor, shared, cipher, keyAt);
      } else if (module.exports.kem_decapsulate(this.#descriptor, shared, cipher, keyAt) !== 0) {
        throw this.#malformed('secret');
      }
      return module.take(shared, lengths.sharedSecret);
    } finally {
      module.release(this.#stackBytes);
    }
  }

  #prepare(kind: 'public' | 'secret', key: Uint8Array): Bytes {
    if (!this.#canPrepare) return copyOf(key);
    const module = this.#module;
    const length = kind === 'public' ? this.#preparedPublicBytes : this.#preparedSecretBytes;
    try {
      const prepared = module.reserve(length);
      const status = module.exports[`kem_prepare_${kind}`](
        this.#descriptor,
        prepared,
        module.place(key),
      );
      if (status !== 0) throw this.#malformed(kind);
      return module.take(prepared, length);
    } finally {
      module.release(this.#stackBytes);
    }
  }

  #malformed(kind: 'public' | 'secret'): ConclaveError {
    return new ConclaveError(`invalid-${kind}-key`, `The ${this.name} ${kind} key is malformed`);
  }
}

const implementations = /* @__PURE__ */ new WeakMap<KemLike, WasmKem>();

/** The public face of a KEM: a plain object whose methods work when detached. */
export function createKem<Extras extends object = object>(
  module: WasmModule<MemoryExports & KemExports>,
  spec: WasmKemSpec,
  extras?: Extras,
): Kem & Extras {
  const implementation = new WasmKem(module, spec);
  const kem = {
    ...(extras as Extras),
    name: spec.name,
    lengths: implementation.lengths,
    backend: module.backend,
    keygen: implementation.keygen.bind(implementation),
    encapsulate: implementation.encapsulate.bind(implementation),
    decapsulate: implementation.decapsulate.bind(implementation),
    preparePublicKey: implementation.preparePublicKey.bind(implementation),
    prepareSecretKey: implementation.prepareSecretKey.bind(implementation),
  };
  implementations.set(Object.freeze(kem), implementation);
  return kem;
}

/** Nothing for a caller's own KEM, even one spread from ours, whose methods must not be bypassed. */
export function wasmKemBehind(kem: KemLike): WasmKem | undefined {
  return implementations.get(kem);
}
