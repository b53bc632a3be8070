import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'frodo',
  stackBytes: 112 * KiB,
  memoryBytes: 192 * KiB,
  groups: [
    ourSources(['keccak', 'research/frodo', 'exports/shared'], `-DSCRATCH_BYTES=${64 * KiB}`),
  ],
};
