// Tables 14, 15, 17 and 18 of the group-exchange paper: whole handshakes, with every member run in
// turn on one core. One run gives all its rounds, so this takes its own samples.
import { ringSuite } from 'pq-conclave/group';
import { generateMember, runInMemory } from '../../src/group/simulate.js';
import { resolveSuite, type SuiteParts } from '../../src/group/suite.js';
import type { StaticKeyPair } from '../../src/kem/held-keys.js';
import { requireSameBytes } from '../harness/agreement.js';
import { sum, summarise } from '../harness/measure.js';
import type { Run } from '../harness/run.js';
import type { Timing } from '../harness/types.js';
import { ringSets, type SecurityLevel } from './sets.js';

const SIZES = [2, 8, 32, 128, 512, 2048];
const STEPS = ['request', 'reply', 'commit', 'open', 'check and derive', 'confirm'];
/** A size is left out for a set whose last run, times the growth to expect, is over the cap. */
const EFFORT = { full: { capMs: 60_000, runs: 5 }, quick: { capMs: 4000, runs: 3 } };
/** A run longer than this is not repeated. */
const REPEAT_BELOW_MS = 500;

interface Entrant {
  readonly name: string;
  readonly suite: SuiteParts;
  /** Every member uses it, which costs the same and saves slow key generations. */
  readonly keys: StaticKeyPair;
  lastMs: number;
}

/** Returns the milliseconds that each step took, for all members together. */
async function timeHandshake({ name, suite, keys }: Entrant, size: number): Promise<number[]> {
  const steps: number[] = [];
  let start = performance.now();
  const agreed = await runInMemory(suite, Array<StaticKeyPair>(size).fill(keys), () => {
    const now = performance.now();
    steps.push(now - start);
    start = now;
  });
  for (const key of agreed) requireSameBytes(`${name} in a ring`, key, agreed[0] ?? key.slice(1));
  return steps;
}

export async function measureHandshakes(
  run: Run,
  level: SecurityLevel,
  commitment: 'hash' | 'kem',
): Promise<void> {
  const benchmark = `Handshakes, ${commitment} commitment, level ${level}`;
  if (!run.wants(benchmark)) return;
  const { capMs, runs } = EFFORT[run.plan.quick ? 'quick' : 'full'];
  let entrants: Entrant[] = [];
  for (const { name, exchange } of await ringSets(level)) {
    const suite = await resolveSuite(await ringSuite({ exchange, commitment }));
    entrants.push({ name, suite, keys: await generateMember(suite.handshakeKeys), lastMs: 0 });
  }

  const timings: Timing[] = [];
  for (const [index, size] of SIZES.entries()) {
    run.progress(`${benchmark}: ${size} members`, index / SIZES.length);
    // Each size is four times the last, and every member checks every commitment.
    entrants = entrants.filter(({ lastMs }) => lastMs * (commitment === 'kem' ? 16 : 4) <= capMs);
    const samples = entrants.map((entrant) => ({ entrant, taken: new Array<number[]>() }));
    for (let turn = 0; turn < runs; turn++) {
      for (const { entrant, taken } of samples) {
        if (turn > 0 && entrant.lastMs > REPEAT_BELOW_MS) continue;
        const steps = await timeHandshake(entrant, size);
        entrant.lastMs = sum(steps);
        taken.push(steps);
      }
    }
    for (const { entrant, taken } of samples) {
      const record = (operation: string, pick: (steps: number[]) => number): void => {
        const microseconds = summarise(taken.map((steps) => 1000 * pick(steps)));
        const contender = { name: entrant.name, kind: 'ours' } as const;
        timings.push({ benchmark, operation, contender, ...microseconds });
      };
      record(`${size} members, all together`, sum);
      STEPS.forEach((step, at) => {
        record(`${size} members, each member: ${step}`, (steps) => (steps[at] ?? NaN) / size);
      });
    }
  }
  run.record(timings);
}
