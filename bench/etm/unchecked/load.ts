import type { Build } from '../../../src/core/embedded.js';
import { Family } from '../../../src/core/family.js';
import type { Kem } from '../../../src/kem/types.js';
import { createKem } from '../../../src/kem/wasm-kem.js';
import { chooseMac, type MacName } from '../../../src/research/macs.js';
import {
  MCELIECE_SIZES,
  MCELIECE_STACK_BYTES,
  type McElieceExports,
  type McElieceSize,
} from '../../../src/research/mceliece-kem.js';

interface UncheckedExports extends McElieceExports {
  kem_mceliece_unchecked(size: number, mac: number): number;
}

let family: Family<UncheckedExports> | undefined;

/** Insecure: see unchecked.h. Takes the module in base 64. */
export async function uncheckedMcElieceEtM(
  base64: string,
  size: McElieceSize,
  mac: MacName,
): Promise<Kem> {
  const only: Build = { digest: '', load: () => Promise.resolve({ default: base64 }) };
  family ??= new Family({ family: 'unchecked', simd: only, portable: only });
  const module = await family.load();
  const { kind, label } = chooseMac({ mac });
  return createKem(module, {
    name: `mceliece${size}-EtM+${label}, unchecked`,
    descriptor: module.exports.kem_mceliece_unchecked(MCELIECE_SIZES.indexOf(size), kind),
    stackBytes: MCELIECE_STACK_BYTES,
  });
}
