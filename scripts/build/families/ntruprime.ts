import { type Family, KiB, ourSources } from '../family.js';

const folders = [
  'research/aes',
  'research/gcd',
  'research/pow2',
  'research/sort',
  'research/ntru-prime',
  'exports/shared',
];

export const family: Family = {
  name: 'ntruprime',
  stackBytes: 36 * KiB,
  memoryBytes: 64 * KiB,
  groups: [ourSources(folders, `-DSCRATCH_BYTES=${16 * KiB}`)],
};
