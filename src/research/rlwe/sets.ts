import type { Standing } from '../standing.js';

export type RlweSetName = 'G32' | 'G96' | 'G128' | 'thesis';

interface RlweSet extends Standing {
  /** Its `rlwe_set_id` in wasm/research/rlwe-group/sets.h. */
  readonly id: number;
  readonly maxMembers: number;
}

export const RLWE_SETS: Readonly<Record<RlweSetName, RlweSet>> = {
  G32: {
    id: 0,
    maxMembers: 32,
    status: 'experimental',
    security: 'An estimated 142 bits of core-SVP hardness, and 129 against a quantum computer.',
  },
  G96: {
    id: 1,
    maxMembers: 96,
    status: 'experimental',
    security: 'An estimated 128 bits of core-SVP hardness, and 116 against a quantum computer.',
  },
  G128: {
    id: 2,
    maxMembers: 128,
    status: 'experimental',
    security: 'An estimated 301 bits of core-SVP hardness, and 273 against a quantum computer.',
  },
  thesis: {
    id: 3,
    maxMembers: 20,
    status: 'weak',
    security:
      'An estimated 69 bits of core-SVP hardness, not the 105 claimed. At 20 members, 3% of runs fail.',
  },
};
