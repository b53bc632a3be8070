import { type Family, KiB, maskKeepingFlags, ourSources, pqclean } from '../family.js';

export const family: Family = {
  name: 'mceliece',
  stackBytes: 2112 * KiB,
  memoryBytes: 4864 * KiB,
  groups: [
    // Preparing the largest public key holds it twice.
    ourSources(
      [
        'keccak',
        'poly1305',
        'research/aes',
        'research/cshake',
        'research/mac',
        'research/etm/transform',
        'exports/shared',
      ],
      `-DSCRATCH_BYTES=${2688 * KiB}`,
    ),
    {
      folders: ['wasm/research/mceliece'],
      includes: ['wasm', 'wasm/research/pqclean', `${pqclean}/crypto_kem`, `${pqclean}/common`],
      flags: maskKeepingFlags,
    },
  ],
};
