import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'zzdsd',
  stackBytes: 248 * KiB,
  memoryBytes: 1088 * KiB,
  groups: [
    ourSources(
      ['keccak', 'research/ring', 'research/zzdsd', 'exports/shared'],
      '-DRING_MAX_N=2048',
      `-DSCRATCH_BYTES=${64 * KiB}`,
    ),
  ],
};
