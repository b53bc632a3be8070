import { type Family, KiB, ourSources } from '../family.js';

const folders = [
  'keccak',
  'research/ring',
  'research/pow2',
  'research/sort',
  'research/bliss',
  'sign',
  'exports/shared',
];

export const family: Family = {
  name: 'bliss',
  stackBytes: 96 * KiB,
  memoryBytes: 320 * KiB,
  groups: [ourSources(folders, '-DRING_MAX_N=512')],
};
