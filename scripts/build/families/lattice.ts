import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'lattice',
  stackBytes: 80 * KiB,
  memoryBytes: 768 * KiB,
  groups: [
    ourSources(
      ['keccak', 'research/ring', 'research/lattice-kem', 'exports/shared'],
      '-DRING_MAX_N=1024',
      `-DSCRATCH_BYTES=${16 * KiB}`,
    ),
  ],
};
