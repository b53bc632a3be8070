import { type Family, KiB, ourSources } from '../family.js';

const folders = [
  'keccak',
  'research/cshake',
  'research/pow2',
  'research/three-bears',
  'exports/shared',
];

export const family: Family = {
  name: 'threebears',
  stackBytes: 36 * KiB,
  memoryBytes: 64 * KiB,
  groups: [ourSources(folders, `-DSCRATCH_BYTES=${20 * KiB}`)],
};
