import type { KemExports, MemoryExports } from '../core/exports.js';
import { Family } from '../core/family.js';
import { builds } from '../core/generated/etm.js';

/** The functions in wasm/research/etm/exports.c that the library calls. */
export interface EtMExports extends MemoryExports, KemExports {
  kem_mlkem_etm(k: number, mac: number): number;
  transform_tag_length(mac: number): number;
  transform_seal(
    mac: number,
    cipher: number,
    encryptionLength: number,
    shared: number,
    message: number,
    messageLength: number,
    publicHash: number,
  ): void;
  transform_open(
    mac: number,
    cipher: number,
    encryptionLength: number,
    shared: number,
    message: number,
    messageLength: number,
    publicHash: number,
    z: number,
    failed: number,
  ): void;
}

export const ETM_STACK_BYTES = 32_768;

export const etmFamily = /* @__PURE__ */ new Family<EtMExports>(builds);
