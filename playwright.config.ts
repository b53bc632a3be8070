import { chromium, defineConfig } from '@playwright/test';
import { findChromium, offlineFlags } from './scripts/setup/chromium.js';
import { thisHost } from './scripts/setup/host.js';
import { fromRoot } from './scripts/support/paths.js';

export default defineConfig({
  testDir: 'tests',
  testMatch: '*.spec.ts',
  outputDir: 'build/test-results',
  // Calls need the cores to themselves.
  workers: 1,
  reporter: process.env.CI ? [['list'], [fromRoot('scripts/support/no-skips.ts')]] : 'list',
  forbidOnly: Boolean(process.env.CI),
  // Limits against hangs, generous enough for a busy machine.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: {
      executablePath: findChromium(thisHost, chromium.executablePath()),
      args: offlineFlags,
    },
  },
});
