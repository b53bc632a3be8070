import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'rlwe',
  stackBytes: 224 * KiB,
  memoryBytes: 1408 * KiB,
  groups: [ourSources(['keccak', 'research/ring', 'research/rlwe-group', 'exports/shared'])],
};
