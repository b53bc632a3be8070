import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'kpke',
  stackBytes: 32 * KiB,
  memoryBytes: 192 * KiB,
  groups: [ourSources(['keccak', 'mlkem', 'research/kpke', 'exports/shared'])],
};
