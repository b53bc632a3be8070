import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'saber',
  stackBytes: 32 * KiB,
  memoryBytes: 64 * KiB,
  groups: [
    ourSources(
      ['keccak', 'research/pow2', 'research/saber', 'exports/shared'],
      `-DSCRATCH_BYTES=${16 * KiB}`,
    ),
  ],
};
