import { type Family, KiB, ourFlags, pqclean, pqcleanFlags } from '../family.js';

const signatures = `${pqclean}/crypto_sign`;
const includes = ['wasm', 'wasm/research/pqclean'];

export const family: Family = {
  name: 'signatures',
  stackBytes: 160 * KiB,
  memoryBytes: 384 * KiB,
  groups: [
    {
      folders: [
        'wasm/keccak',
        'wasm/sign',
        'wasm/research/pqclean',
        'wasm/research/falcon',
        'wasm/exports/shared',
      ],
      includes: [...includes, signatures],
      flags: ourFlags,
    },
    {
      folders: [`${signatures}/falcon-padded-1024/clean`],
      includes,
      flags: pqcleanFlags,
    },
  ],
};
