// An epoch's age counts sleep, during which only the wall clock moves.
import { expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../src/base/clock.js';

const HOUR_MS = 3_600_000;

test('sleep counts even after the wall clock has been set back, and jitter does not', () => {
  let [monotonic, wall] = [performance.now(), Date.now()];
  vi.spyOn(performance, 'now').mockImplementation(() => monotonic);
  vi.spyOn(Date, 'now').mockImplementation(() => Math.floor(wall));
  onTestFinished(() => void vi.restoreAllMocks());
  const start = systemClock.now();
  const pass = (monotonicMs, wallMs) => {
    monotonic += monotonicMs;
    wall += wallMs;
    return systemClock.now() - start;
  };

  for (let i = 0; i < 1000; i++) pass(0.3, 0.3);
  expect(pass(0, -HOUR_MS)).toBeCloseTo(300, -1);
  expect(pass(0, HOUR_MS / 2)).toBeCloseTo(300 + HOUR_MS / 2, -1);
});
