import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const SAMPLE_MS = 2000;
const MOST_SAMPLES = 5;
const IDLE_ENOUGH = 0.95;

function ticks(): { idle: number; all: number } {
  const times = cpus().map((cpu) => cpu.times);
  return {
    idle: times.reduce((total, { idle }) => total + idle, 0),
    all: times.reduce((total, it) => total + it.idle + it.user + it.nice + it.sys + it.irq, 0),
  };
}

/** Waits, for ten seconds at most, until nothing else is using the processor. */
export async function waitUntilIdle(): Promise<void> {
  for (let sample = 0; sample < MOST_SAMPLES; sample++) {
    const before = ticks();
    await sleep(SAMPLE_MS);
    const after = ticks();
    if (after.idle - before.idle >= IDLE_ENOUGH * (after.all - before.all)) return;
  }
}
