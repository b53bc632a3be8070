import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'etm',
  stackBytes: 32 * KiB,
  memoryBytes: 192 * KiB,
  groups: [
    ourSources([
      'keccak',
      'mlkem',
      'poly1305',
      'research/aes',
      'research/cshake',
      'research/mac',
      'research/etm',
      'exports/shared',
    ]),
  ],
};
