import { type Family, KiB, ourFlags, ourSources, pqclean, pqcleanFlags } from '../family.js';

const mlDsa = `${pqclean}/crypto_sign/ml-dsa-65/clean`;
const includes = ['wasm', 'wasm/research/pqclean', mlDsa];

export const family: Family = {
  name: 'core',
  stackBytes: 128 * KiB,
  memoryBytes: 512 * KiB,
  groups: [
    ourSources([
      'keccak',
      'mlkem',
      'x25519',
      'xwing',
      'chacha',
      'poly1305',
      'sign',
      'research/pqclean',
      'exports',
    ]),
    { folders: ['wasm/mldsa'], includes, flags: ourFlags },
    { folders: [mlDsa], includes, flags: pqcleanFlags },
  ],
};
