import { type Family, KiB, ourSources } from '../family.js';

export const family: Family = {
  name: 'core',
  stackBytes: 128 * KiB,
  memoryBytes: 320 * KiB,
  groups: [
    ourSources(['keccak', 'mlkem', 'mldsa', 'x25519', 'xwing', 'chacha', 'poly1305', 'exports']),
  ],
};
