import { type Family, KiB, ourSources } from '../family.js';

const folders = ['keccak', 'research/ring', 'research/qtesla', 'sign', 'exports/shared'];

export const family: Family = {
  name: 'qtesla',
  stackBytes: 144 * KiB,
  memoryBytes: 320 * KiB,
  groups: [ourSources(folders, '-DRING_MAX_N=1024')],
};
