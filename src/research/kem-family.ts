import type { KemExports, MemoryExports } from '../core/exports.js';
import { type Builds, Family } from '../core/family.js';
import type { Backend, WasmModule } from '../core/module.js';
import type { Kem } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import type { Standing } from './standing.js';

/** For each set, the module exports a function that gives the address of its `kem` struct. */
type Descriptors<Name extends string> = Record<`kem_${Name}`, () => number>;
type Exports<Name extends string> = MemoryExports & KemExports & Descriptors<Name>;

/** One module that holds nothing but the parameter sets of a KEM, by name. */
export class KemFamily<Name extends string> {
  readonly names: readonly Name[];
  readonly #family: Family<Exports<Name>>;
  readonly #stackBytes: number;
  readonly #sets: Record<Name, Standing>;

  /** `stackBytes` is the most stack that any operation uses. */
  constructor(builds: Builds, stackBytes: number, sets: Record<Name, Standing>) {
    this.names = Object.keys(sets) as Name[];
    this.#family = new Family(builds);
    this.#stackBytes = stackBytes;
    this.#sets = sets;
  }

  /** On the shared instance of the best build. */
  async load(name: Name): Promise<Kem & Standing> {
    return this.kemOn(await this.#family.load(), name);
  }

  /** A new instance of one build. */
  instantiate(backend: Backend): Promise<WasmModule<Exports<Name>>> {
    return this.#family.instantiate(backend);
  }

  kemOn(module: WasmModule<Exports<Name>>, name: Name): Kem & Standing {
    const descriptors: Descriptors<Name> = module.exports;
    const spec = { name, descriptor: descriptors[`kem_${name}`](), stackBytes: this.#stackBytes };
    return createKem(module, spec, this.#sets[name]);
  }
}
