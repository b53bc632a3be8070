// How often reconciliation fails, measured and derived.
import { GroupFault } from '../../src/group/rounds.js';
import { apon, choi } from '../../src/research/rlwe/exchanges.js';
import { type Entrant, enterUnsigned, runGroup } from './suites.js';
import type { Run } from '../harness/run.js';

const THESIS = { n: 1024, q: 45_510_033_409, wideSigma: 94_371_960 };
const SIZES = [3, 4, 6, 8, 10, 12, 14, 16, 18, 20];

/**
 * The noisiest member is (size - 2) wide samples away from the last. A bit cannot differ below an
 * offset of q/8, and the chance then rises linearly, to 1 at 3q/8.
 */
function derivedRate(size: number): number {
  const deviation = (size - 2) * THESIS.wideSigma;
  const threshold = THESIS.q / 8 / deviation;
  const step = 1e-3;
  let excess = 0;
  for (let beyond = step / 2; beyond < 8; beyond += step) {
    excess += (step * beyond * Math.exp(-((threshold + beyond) ** 2) / 2)) / Math.sqrt(2 * Math.PI);
  }
  return -Math.expm1(THESIS.n * Math.log1p((-8 * deviation * excess) / THESIS.q));
}

async function countFailures(entrant: Entrant, size: number, runs: number): Promise<number> {
  let failures = 0;
  for (let run = 0; run < runs; run++) {
    await runGroup(entrant, size).catch((error: unknown) => {
      if (!(error instanceof GroupFault)) throw error;
      failures++;
    });
  }
  return failures;
}

export async function measureFailures(run: Run): Promise<void> {
  const { runs = run.plan.quick ? 20 : 1000 } = run.plan;
  const exchanges = [await enterUnsigned(apon, 'thesis'), await enterUnsigned(choi, 'thesis')];
  const rows: (string | number)[][] = [['members', 'Apon', 'Choi', 'derived']];
  for (const size of SIZES) {
    const counts = [];
    for (const entrant of exchanges) counts.push(await countFailures(entrant, size, runs));
    rows.push([size, ...counts, (runs * derivedRate(size)).toPrecision(2)]);
  }
  run.table({ title: `Failures in ${runs} runs of the thesis's set`, rows });
}

export async function measureAgreement(run: Run): Promise<void> {
  const { runs = run.plan.quick ? 20 : 2000 } = run.plan;
  const failures = await countFailures(await enterUnsigned(apon, 'G32'), 32, runs);
  run.table({
    title: 'Agreement of G32',
    rows: [
      ['members', 'runs', 'failures'],
      [32, runs, failures],
    ],
  });
  run.target('G32 at 32 members: failed runs', failures, 'at most', 0, '');
}
