import { type Modules, stepModules } from '../../scripts/bench/modules.js';
import { type NativeContest, ours } from '../../scripts/bench/native.js';

const samplers = ['bench/lattice/samplers', 'native-bench/lattice/gaussians'];
const steps = ['native-bench/lattice/steps'];
const families = ['core', 'lattice', 'zzdsd', 'bliss'];
/** It gives BLISS the shape of sign/signature.h. */
const bliss = 'wasm/research/bliss/exports.c';

export function native(): NativeContest[] {
  return [
    { contenders: ours(['bliss'], samplers, samplers), parts: 2 },
    { contenders: ours(['lattice', 'zzdsd'], steps) },
    { contenders: ours(families, [bliss, 'native-bench/lattice/conclave.c']) },
    { contenders: ours(families, [bliss, 'native-bench/lattice/exchanges']) },
  ];
}

export async function modules(): Promise<Modules> {
  const engine = ['keccak', 'research/ring'];
  return {
    // At the wider deviation, the inverse CDF's table and Knuth and Yao's have millions of rows.
    ...(await stepModules('gaussians', samplers, engine, 80 * 2 ** 20)),
    ...(await stepModules('lattice', steps, [...engine, 'research/lattice-kem', 'research/zzdsd'])),
  };
}
