import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'bike',
  stackBytes: 288 * KiB,
  memoryBytes: 320 * KiB,
  groups: [
    ourSources(['keccak', 'research/bike', 'exports/shared'], `-DSCRATCH_BYTES=${24 * KiB}`),
  ],
};
