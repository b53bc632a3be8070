import { ConclaveError } from '../base/errors.js';
import { type Build, bytesOf } from './embedded.js';
import type { MemoryExports } from './exports.js';
import { type Backend, WasmModule } from './module.js';
import { providedByFamily } from './provided.js';

// A module whose only content is the type of a function that returns a v128.
const SIMD_PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b];

/** What the build generates for each `.wasm` module. */
export interface Builds extends Record<Backend, Build> {
  readonly family: string;
}

function bestBackend(): Backend {
  return WebAssembly.validate(Uint8Array.from(SIMD_PROBE)) ? 'simd' : 'portable';
}

/** One `.wasm` module, loaded on first use. */
export class Family<Exports extends MemoryExports> {
  readonly #builds: Builds;
  #loading: Promise<WasmModule<Exports>> | undefined;

  constructor(builds: Builds) {
    this.#builds = builds;
  }

  /** The shared instance of the build that the app provided, or of the best that this engine runs. */
  load(): Promise<WasmModule<Exports>> {
    return (this.#loading ??= this.#instantiateBest().catch((cause: unknown) => {
      this.#loading = undefined;
      if (cause instanceof ConclaveError) throw cause;
      throw new ConclaveError(
        'unsupported-platform',
        "WebAssembly could not be loaded. A Content-Security-Policy must allow 'wasm-unsafe-eval', " +
          'and a runtime that never compiles from bytes needs provideWasm',
        { cause },
      );
    }));
  }

  async instantiate(backend: Backend): Promise<WasmModule<Exports>> {
    const bytes = await bytesOf(this.#builds[backend]);
    return this.#wrap((await WebAssembly.instantiate(bytes)).instance, backend);
  }

  /** A provided module needs no download, which a service worker could not make. */
  async #instantiateBest(): Promise<WasmModule<Exports>> {
    const provided = providedByFamily.get(this.#builds.family);
    if (!provided) return this.instantiate(bestBackend());
    const { family, backend, digest, module } = provided;
    // The glue knows each module's layout and stack depths, so no other release's will do.
    if (this.#builds[backend].digest !== digest) {
      throw new ConclaveError(
        'version-mismatch',
        `The provided ${family}-${backend}.wasm is from another version of pq-conclave`,
      );
    }
    return this.#wrap(await WebAssembly.instantiate(module), backend);
  }

  #wrap({ exports }: WebAssembly.Instance, backend: Backend): WasmModule<Exports> {
    return new WasmModule(exports as unknown as Exports, backend);
  }
}
