import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'ntru',
  stackBytes: 32 * KiB,
  memoryBytes: 64 * KiB,
  groups: [
    ourSources(
      [
        'keccak',
        'research/gcd',
        'research/pow2',
        'research/sort',
        'research/ntru',
        'exports/shared',
      ],
      `-DSCRATCH_BYTES=${16 * KiB}`,
    ),
  ],
};
