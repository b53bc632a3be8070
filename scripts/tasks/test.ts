// `npm test` runs everything. `npm test -- <path>...` runs the test files whose paths match.
// With `--set-up-only`, it builds and installs what those tests need, and stops.
import { constants, setPriority } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { buildAll } from '../build/all.js';
import { installCallPeers } from '../setup/call-peers.js';
import { ensureChromium } from '../setup/chromium.js';
import { ensureDependencies } from '../setup/dependencies.js';
import { thisHost } from '../setup/host.js';
import { ensureRedis } from '../setup/redis.js';
import { announce, finishAll, TaskError } from '../support/commands.js';
import { filesUnder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import { runTool } from '../support/tools.js';

const { positionals: filters, values: flags } = parseArgs({
  allowPositionals: true,
  options: { 'set-up-only': { type: 'boolean' } },
});
const selected = filesUnder(fromRoot('tests'))
  .map((file) => path.relative(fromRoot(), file).replaceAll(path.sep, '/'))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)));
const selects = (ending: string): boolean => selected.some((file) => file.endsWith(ending));
const inNode = selects('.test.ts');
const inBrowser = selects('.spec.ts');
if (!inNode && !inBrowser) throw new TaskError(`No test file matches "${filters.join('", "')}".`);

async function installForBrowserTests(): Promise<void> {
  if (inBrowser) await ensureChromium(thisHost, chromium.executablePath());
  if (selects('media-interop.spec.ts')) await installCallPeers(thisHost);
  if (selects('bench.test.ts')) await ensureDependencies(fromRoot('bench'));
  if (selects('package.spec.ts')) await ensureDependencies(fromRoot('tests/package'));
}

// The installers mostly wait for downloads, so they run beside the compiler.
await finishAll([buildAll(), installForBrowserTests()]);
const env = { CONCLAVE_TEST_REDIS_SERVER: await ensureRedis(thisHost) };
if (flags['set-up-only']) process.exit();

const vitest = (...options: string[]): string[] => ['run', ...options, ...filters];

/** The browsers mostly wait, so the tests that only compute take the time that they leave. */
async function testBesideBrowsers(): Promise<void> {
  const inBrowsers = runTool('playwright', ['test', ...filters], { env });
  setPriority(constants.priority.PRIORITY_LOW);
  const options = vitest('--project=patient', '--passWithNoTests');
  const patient = runTool('vitest', options, { env, capture: true });
  await Promise.allSettled([inBrowsers, patient]);
  console.log(await patient);
  await inBrowsers;
}

if (inNode) {
  announce('Testing in Node');
  const options = inBrowser ? ['--project=prompt', '--passWithNoTests'] : [];
  await runTool('vitest', vitest(...options), { env });
}
if (inBrowser) {
  announce('Testing in browsers, beside the native checks and the simulation');
  await testBesideBrowsers();
}
