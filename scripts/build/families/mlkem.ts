import { type Family, KiB, ourSources } from '../family.js';

/** A third of the core's download, for an app that uses nothing else. */
export const family: Family = {
  name: 'mlkem',
  stackBytes: 32 * KiB,
  memoryBytes: 64 * KiB,
  groups: [
    ourSources(
      ['keccak', 'mlkem', 'exports/mlkem', 'exports/shared'],
      `-DSCRATCH_BYTES=${20 * KiB}`,
    ),
  ],
};
