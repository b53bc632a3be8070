// Classic McEliece and McElieceEtM: see wasm/research/mceliece/mceliece.h.
import { copyOf } from '../base/bytes.js';
import { checkBytes, checkOptions, wrongType } from '../base/checks.js';
import { download } from '../base/download.js';
import { randomBytes } from '../base/random.js';
import type { KemExports, MemoryExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/mceliece.js';
import type { WasmModule } from '../core/module.js';
import type { Kem, KemLike, KeyPair } from '../kem/types.js';
import { createKem } from '../kem/wasm-kem.js';
import { runKeygenJob } from './keygen-worker.js';
import type { Mac } from './macs.js';
import type { Standing } from './standing.js';

export interface WorkerOptions {
  /** Ends the worker, and rejects with the code `aborted`. */
  signal?: AbortSignal;
}

/** Its `keygen` blocks for up to seconds, so it also offers one that does not. */
export interface McElieceKem extends Kem, Standing {
  /** Gives the same keys as `keygen`. */
  keygenInWorker(seed?: Uint8Array, options?: WorkerOptions): Promise<KeyPair>;
  /** The same KEM with `keygenInWorker` as its `keygen`, to hand to a suite. */
  withWorker(options?: WorkerOptions): KemLike & Standing;
}

export interface McElieceExports extends MemoryExports, KemExports {
  kem_mceliece(size: number, semiSystematic: number): number;
  kem_mceliece_etm(size: number, mac: number): number;
}

type Module = WasmModule<McElieceExports>;

// In the order of MCELIECE_SIZES in wasm/research/mceliece/code.h.
export const MCELIECE_SIZES = [348864, 460896, 6688128, 6960119, 8192128] as const;
export type McElieceSize = (typeof MCELIECE_SIZES)[number];

const CLAIMED_CATEGORY = { 348864: 1, 460896: 3, 6688128: 5, 6960119: 5, 8192128: 5 } as const;
/** Key generation goes deeper, and wipes that itself. */
export const MCELIECE_STACK_BYTES = 49_152;

export const mcelieceFamily = /* @__PURE__ */ new Family<McElieceExports>(builds);

function securityOf(size: McElieceSize): string {
  return (
    `Claims NIST category ${CLAIMED_CATEGORY[size]}. Attacks reported in 2026, and not checked ` +
    'here, put every set below category 1, at a conjectured 2^94 to 2^102 operations.'
  );
}

function checkWorkerOptions(options: WorkerOptions): void {
  checkOptions('The options of a worker', options, ['signal']);
  if (options.signal !== undefined && !(options.signal instanceof AbortSignal)) {
    throw wrongType('signal', 'an AbortSignal', options.signal);
  }
}

function assemble(
  module: Module,
  name: string,
  descriptor: number,
  standing: Standing,
): McElieceKem {
  async function keygenInWorker(seed?: Uint8Array, options: WorkerOptions = {}): Promise<KeyPair> {
    const { lengths } = kem;
    if (seed !== undefined) checkBytes('seed', seed, lengths.seed);
    checkWorkerOptions(options);
    // Copied before the first await, after which the caller may have wiped it.
    const ownSeed = seed ? copyOf(seed) : randomBytes(lengths.seed);
    const wasm = (await download(builds[module.backend].load)).default;
    return runKeygenJob({ wasm, descriptor, lengths, seed: ownSeed }, options.signal);
  }

  function withWorker(options: WorkerOptions = {}): KemLike & Standing {
    checkWorkerOptions(options);
    return Object.freeze({ ...kem, keygen: (seed?: Uint8Array) => keygenInWorker(seed, options) });
  }

  const spec = { name, descriptor, stackBytes: MCELIECE_STACK_BYTES };
  const kem: McElieceKem = createKem(module, spec, { ...standing, keygenInWorker, withWorker });
  return kem;
}

/** An "f" set generates keys faster, and is otherwise the same. */
export function classicMcEliece(module: Module, size: McElieceSize, form: '' | 'f'): McElieceKem {
  const descriptor = module.exports.kem_mceliece(MCELIECE_SIZES.indexOf(size), form ? 1 : 0);
  return assemble(module, `mceliece${size}${form}`, descriptor, {
    status: 'unstandardised',
    security: securityOf(size),
  });
}

export function mcelieceEtM(module: Module, size: McElieceSize, mac: Mac): McElieceKem {
  const descriptor = module.exports.kem_mceliece_etm(MCELIECE_SIZES.indexOf(size), mac.kind);
  return assemble(module, `mceliece${size}-EtM+${mac.label}`, descriptor, {
    status: 'experimental',
    security: securityOf(size),
  });
}
