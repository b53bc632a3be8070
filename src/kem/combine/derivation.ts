// The key derivations and the MAC that both combiners share: see wasm/blender/combiner.h.
import { type Bytes, concat, encodeText } from '../../base/bytes.js';
import { ConclaveError } from '../../base/errors.js';
import type { MemoryExports } from '../../core/exports.js';
import { Family } from '../../core/family.js';
import { builds } from '../../core/generated/blender.js';
import { hash } from '../../core/hash.js';
import { loadCore } from '../../core/load.js';
import type { Backend, WasmModule } from '../../core/module.js';

// In the order of the enum in wasm/blender/combiner.h.
const DERIVATIONS = ['hash', 'extractor', 'extractor-prf', 'blender'] as const;

/** How the ingredients' secrets become keys. docs/research/hybrid.md defines each. */
export type DerivationName = (typeof DERIVATIONS)[number];

/** Of a share, a tag, an output key, a rejection key and the random value r. */
export const KEY_BYTES = 32;
export const MAX_INGREDIENTS = 32;
const DOMAIN_BYTES = 30;
const STACK_BYTES = 8192;

export interface BlenderExports extends MemoryExports {
  blend(value: number, coefficients: number, count: number, start: number, point: number): void;
  combine_share(
    scheme: number,
    shares: number,
    secrets: number,
    lengths: number,
    first: number,
    count: number,
  ): void;
  combine_seal(
    scheme: number,
    keys: number,
    tag: number,
    shares: number,
    body: number,
    bodyLength: number,
  ): void;
  combine_open(
    scheme: number,
    keys: number,
    tag: number,
    shares: number,
    body: number,
    bodyLength: number,
    rejectionKey: number,
  ): void;
}

export const blenderFamily = /* @__PURE__ */ new Family<BlenderExports>(builds);

export interface DerivationSpec {
  /** Keeps the keys of one construction apart from another's. */
  readonly construction: string;
  readonly derivation: DerivationName;
  /** The names of at most `MAX_INGREDIENTS` KEMs. */
  readonly ingredients: readonly string[];
  /** From 1 to the number of ingredients. */
  readonly outputs: number;
}

export function checkDerivation(value: unknown): asserts value is DerivationName {
  if (!DERIVATIONS.includes(value as DerivationName)) {
    throw new ConclaveError(
      'invalid-argument',
      `derivation must be one of ${DERIVATIONS.join(', ')}`,
    );
  }
}

/** `shares` always holds one share for each ingredient, end to end. */
export class KeyDerivation {
  readonly name: string;
  readonly backend: Backend;
  /** Of all output keys together. */
  readonly keyBytes: number;
  readonly #module: WasmModule<BlenderExports>;
  readonly #memory: DataView;
  /** The C `combiner` struct. */
  readonly #scheme: Bytes;

  constructor(module: WasmModule<BlenderExports>, spec: DerivationSpec) {
    const { construction, derivation, ingredients, outputs } = spec;
    const kind = `${construction}-${derivation}${outputs === 1 ? '' : `-x${outputs}`}`;
    const domain = hash('combiner', [kind, ...ingredients].map(encodeText), DOMAIN_BYTES);
    this.name = `${kind}(${ingredients.join(',')})`;
    this.backend = module.backend;
    this.keyBytes = outputs * KEY_BYTES;
    this.#module = module;
    this.#memory = new DataView(module.heap.buffer);
    this.#scheme = concat(
      domain,
      Uint8Array.of(DERIVATIONS.indexOf(derivation), ingredients.length, outputs),
    );
  }

  /** Hashes the secrets of the ingredients from position `first` on, to one share each. */
  share(secrets: readonly Uint8Array[], first = 0): Bytes {
    const module = this.#module;
    try {
      const shares = module.reserve(secrets.length * KEY_BYTES);
      const lengths = module.reserve(secrets.length * 4);
      const joined = module.reserve(secrets.reduce((total, secret) => total + secret.length, 0));
      let next = joined;
      secrets.forEach((secret, i) => {
        this.#memory.setUint32(lengths + 4 * i, secret.length, true);
        module.heap.set(secret, next);
        next += secret.length;
      });
      const scheme = module.place(this.#scheme);
      module.exports.combine_share(scheme, shares, joined, lengths, first, secrets.length);
      return module.take(shares, secrets.length * KEY_BYTES);
    } finally {
      module.release(STACK_BYTES);
    }
  }

  /** The output keys, and the tag that authenticates `body`. */
  seal(shares: Uint8Array, body: Uint8Array): { keys: Bytes; tag: Bytes } {
    const module = this.#module;
    try {
      const keys = module.reserve(this.keyBytes);
      const tag = module.reserve(KEY_BYTES);
      module.exports.combine_seal(
        module.place(this.#scheme),
        keys,
        tag,
        module.place(shares),
        module.place(body),
        body.length,
      );
      return { keys: module.take(keys, this.keyBytes), tag: module.take(tag, KEY_BYTES) };
    } finally {
      module.release(STACK_BYTES);
    }
  }

  /** The keys of `seal` if the tag is right, and otherwise unrelated ones. */
  open(shares: Uint8Array, body: Uint8Array, tag: Uint8Array, rejectionKey: Uint8Array): Bytes {
    const module = this.#module;
    try {
      const keys = module.reserve(this.keyBytes);
      module.exports.combine_open(
        module.place(this.#scheme),
        keys,
        module.place(tag),
        module.place(shares),
        module.place(body),
        body.length,
        module.place(rejectionKey),
      );
      return module.take(keys, this.keyBytes);
    } finally {
      module.release(STACK_BYTES);
    }
  }
}

export async function loadKeyDerivation(spec: DerivationSpec): Promise<KeyDerivation> {
  const [module] = await Promise.all([blenderFamily.load(), loadCore()]);
  return new KeyDerivation(module, spec);
}
