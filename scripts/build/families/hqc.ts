import { type Family, KiB, maskKeepingFlags, ourSources, pqclean } from '../family.js';

export const family: Family = {
  name: 'hqc',
  stackBytes: 256 * KiB,
  memoryBytes: 448 * KiB,
  groups: [
    ourSources(['keccak', 'research/pqclean', 'exports/shared']),
    {
      folders: ['wasm/research/hqc'],
      includes: ['wasm', 'wasm/research/pqclean', `${pqclean}/crypto_kem`],
      flags: maskKeepingFlags,
    },
  ],
};
