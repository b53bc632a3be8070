import type { KemFamily } from '../../src/research/kem-family.js';
import { conclave, portableBuild } from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import type { Contender } from '../harness/types.js';
import { bothBuilds } from './benchmark.js';
import { type KemContender, plainOperations } from './types.js';

/** The lead of `ours` over `theirs` in the operation where it is least. */
export function leastLead(run: Run, name: string, ours: Contender, theirs: Contender): number {
  return Math.min(...plainOperations.map((each) => run.ratio(name, [each], theirs, ours)));
}

/** Times both builds of each set beside any packages, and holds SIMD to its target. */
export async function measureFamily<Name extends string>(
  run: Run,
  family: KemFamily<Name>,
  peers: readonly KemContender<string>[] = [],
): Promise<void> {
  for (const name of family.names) {
    await run.measure([
      bothBuilds(name, async (build) => family.kemOn(await family.instantiate(build), name), peers),
    ]);
    const lead = leastLead(run, name, conclave, portableBuild);
    run.target(`${name}: least speed over our portable WASM`, lead, 'at least', 1.5);
  }
}

export function judgeNatively(run: Run, names: readonly string[], peer: Contender): void {
  for (const name of names) {
    for (const backEnd of ['AVX2', 'portable']) {
      const ours: Contender = { name: `pq-conclave, native ${backEnd}`, kind: 'native' };
      const what = `${name}: least speed of our ${backEnd} code over ${peer.name}`;
      run.target(what, leastLead(run, name, ours, peer), 'at least', 1);
    }
  }
}
