import type { Run } from '../harness/run.js';
import { measureCapacity } from './parts/capacity.js';
import { measureChurn } from './parts/churn.js';
import { measureReach, measureSimulation } from './parts/reach.js';
import { measureRekey } from './parts/rekey.js';
import { measureSettling } from './parts/settling.js';
import { Stage } from './stage.js';

const parts = {
  rekey: measureRekey,
  reach: measureReach,
  simulation: measureSimulation,
  capacity: measureCapacity,
  settling: measureSettling,
  churn: measureChurn,
};

export default async function (run: Run): Promise<void> {
  for (const [name, measure] of Object.entries(parts).filter(([name]) => run.wants(name))) {
    run.progress(name, 0);
    await Stage.use((stage) => measure(stage, run));
  }
}
