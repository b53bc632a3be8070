import { type Family, KiB, ourSources } from '../family.js';

const folders = ['keccak', 'research/cshake', 'research/pow2', 'research/round5', 'exports/shared'];

export const family: Family = {
  name: 'round5',
  stackBytes: 112 * KiB,
  memoryBytes: 192 * KiB,
  groups: [ourSources(folders, `-DSCRATCH_BYTES=${32 * KiB}`)],
};
