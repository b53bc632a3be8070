import { defineConfig } from 'vitest/config';
import NoSkips from './scripts/support/no-skips.js';
import { fromRoot } from './scripts/support/paths.js';
import { type Stage, stageOf, testFiles } from './scripts/support/test-stages.js';

const stages: Stage[] = ['quick', 'thorough', 'patient'];

export default defineConfig({
  resolve: {
    // As in tsconfig.json, so that tests see one copy of the library however they import it.
    alias: [
      { find: '#websocket', replacement: fromRoot('src/room/node-websocket.ts') },
      { find: /^pq-conclave$/, replacement: fromRoot('src/index.ts') },
      { find: /^pq-conclave\/relay$/, replacement: fromRoot('server/index.ts') },
      { find: /^pq-conclave\/(\w+)$/, replacement: fromRoot('src/$1/index.ts') },
    ],
  },
  test: {
    // The default leaves one core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    // Limits against hangs, generous enough for a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    reporters: ['default', ...(process.env.CI ? [new NoSkips()] : [])],
    projects: stages.map((name) => ({
      extends: true,
      test: {
        name,
        include: testFiles().filter((file) => stageOf(file) === name),
        ...(name === 'patient' && { testTimeout: 600_000 }),
      },
    })),
  },
});
