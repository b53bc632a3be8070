// The relay chooses rings by who is prompt. On a slow clock everyone is, however busy the machine.
import { onTestFinished, vi } from 'vitest';
import { systemClock } from '../../src/base/clock.js';
import { eventually } from '../relay/support/members.js';

const SLOWNESS = 100;

/** Slows the library and the relay until the test ends. */
export function slowTheClock() {
  const { after } = systemClock;
  const [start, wallStart] = [performance.now(), Date.now()];
  const timers = new Set<{ dueAt: number; fire(): void }>();
  let skippedMs = 0;
  const now = () => start + skippedMs + (Date.now() - wallStart) / SLOWNESS;
  vi.spyOn(performance, 'now').mockImplementation(now);
  vi.spyOn(systemClock, 'now').mockImplementation(now);
  vi.spyOn(systemClock, 'after').mockImplementation((ms, run) => {
    const timer = { dueAt: now() + ms, fire: () => (cancel(), run()) };
    const stop = after(Math.min(ms * SLOWNESS, 2 ** 31 - 1), timer.fire);
    const cancel = () => (timers.delete(timer), stop());
    timers.add(timer);
    return cancel;
  });
  onTestFinished(() => void vi.restoreAllMocks());

  return {
    /** Skips ahead until `check` passes, in steps between which the sockets are served. */
    runUntil: (check: () => void, stepMs = 100) =>
      eventually(() => {
        try {
          check();
        } catch (error) {
          skippedMs += stepMs;
          for (const timer of timers) if (timer.dueAt <= now()) timer.fire();
          throw error;
        }
      }),
  };
}
