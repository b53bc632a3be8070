import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'etm',
  stackBytes: 32 * KiB,
  memoryBytes: 192 * KiB,
  groups: [ourSources(['keccak', 'mlkem', 'research/mac', 'research/etm', 'exports/shared'])],
};
