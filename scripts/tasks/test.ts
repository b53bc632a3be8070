import { constants, setPriority } from 'node:os';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { buildAll } from '../build/all.js';
import { ensureChromium } from '../setup/chromium.js';
import { installCondaPrograms } from '../setup/conda-programs.js';
import { ensureCoturn } from '../setup/coturn.js';
import { ensureDependencies } from '../setup/dependencies.js';
import { ensureFirstRelease } from '../setup/first-release.js';
import { thisHost } from '../setup/host.js';
import { optional } from '../setup/installers.js';
import { ensureLiveKit } from '../setup/livekit.js';
import { findOrUnpackNginx } from '../setup/nginx.js';
import { ensureOpenSsl } from '../setup/openssl.js';
import { ensureRedis } from '../setup/redis.js';
import { installTestPrograms } from '../setup/test-programs.js';
import { ensureVerifpal } from '../setup/verifpal.js';
import { announce, finishAll, TaskError } from '../support/commands.js';
import { fromRoot } from '../support/paths.js';
import { type Stage, stageOf, testFiles } from '../support/test-stages.js';
import { runTool } from '../support/tools.js';

const usage = `Usage: npm test -- [options] [path...]

  path           Only the test files whose paths contain one of these
  --quick        Only the product's tests in Node, for everyday work
  --set-up-only  Build and install what the tests need, and stop`;

const flag = { type: 'boolean' } as const;
const { positionals: filters, values: flags } = parseArgs({
  allowPositionals: true,
  options: { quick: flag, 'set-up-only': flag, help: { ...flag, short: 'h' } },
});
const selected = testFiles()
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  .filter((file) => !flags.quick || stageOf(file) === 'quick');
if (selected.length === 0) {
  throw new TaskError(`No ${flags.quick ? 'quick ' : ''}test matches "${filters.join('", "')}".`);
}
if (flags.help) {
  console.log(usage);
  process.exit();
}
const selects = (part: RegExp): boolean => selected.some((file) => part.test(file));
const has = (stage: Stage): boolean => selected.some((file) => stageOf(file) === stage);
const needsCallServers = selects(/(call-servers|sfu|package)\.spec|^tests\/deploy\//);

/** In turn, since a system's package manager takes a lock. */
async function install(): Promise<void> {
  if (has('browser')) await ensureChromium(thisHost, chromium.executablePath());
  if (!flags.quick) await installTestPrograms(thisHost, ['cc']);
  if (has('patient')) await installTestPrograms(thisHost, ['valgrind']);
  if (selects(/^tests\/cli\//)) await installTestPrograms(thisHost, ['script']);
  if (selects(/(media-interop|package)\.spec/))
    await installTestPrograms(thisHost, ['janus', 'firefox', 'ip']);
  if (selects(/webkit\.spec/)) await installTestPrograms(thisHost, ['webkit', 'xvfb']);
  if (selects(/proxy\.test/)) await findOrUnpackNginx(thisHost);
  if (needsCallServers) await optional(thisHost, ensureCoturn(thisHost));
  if (selects(/^tests\/deploy\//)) await ensureDependencies(fromRoot('tests/deploy'));
  if (selects(/bench\.test/)) await ensureDependencies(fromRoot('bench'));
  if (selects(/package\.spec/)) await ensureDependencies(fromRoot('tests/package'));
  if (selects(/^tests\/docs\//)) await ensureDependencies(fromRoot('tests/docs/tools'));
  if (selects(/clinic\.spec/)) await ensureDependencies(fromRoot('examples/clinic'));
}

// The installers mostly wait for downloads, and neither compiler keeps two cores busy alone.
const modelChecker = selects(/^tests\/model\//)
  ? [optional(thisHost, ensureVerifpal(thisHost))]
  : [];
const sfu = needsCallServers ? [optional(thisHost, ensureLiveKit(thisHost))] : [];
await finishAll([buildAll(), install(), ...modelChecker, ...sfu]);
// These come from conda-forge, as Emscripten may, and conda does one thing at a time.
if (selects(/openssl\.test/)) await ensureOpenSsl(thisHost);
if (selects(/sentinel\.test/)) await installCondaPrograms(thisHost, ['valkey-server']);
if (selects(/^tests\/deploy\//))
  await installCondaPrograms(thisHost, ['caddy', 'docker-compose', 'kustomize']);
if (selects(/^tests\/compatibility\//)) await ensureFirstRelease(thisHost);
const env = { CONCLAVE_TEST_REDIS_SERVER: await ensureRedis(thisHost) };
if (flags['set-up-only']) process.exit();

async function vitest(stages: readonly Stage[], capture = false): Promise<string> {
  const projects = stages.filter(has).map((stage) => `--project=${stage}`);
  return projects.length > 0
    ? runTool('vitest', ['run', ...projects, ...filters], { env, capture })
    : '';
}

/** The browsers mostly wait, so the tests that only compute take the time that they leave. */
async function testBesideBrowsers(): Promise<void> {
  announce('Testing in browsers, beside the native checks, the model and the simulation');
  const inBrowsers = runTool('playwright', ['test', ...filters], { env });
  setPriority(constants.priority.PRIORITY_LOW);
  const patient = vitest(['patient'], true);
  await Promise.allSettled([inBrowsers, patient]);
  console.log(await patient);
  await inBrowsers;
}

if (has('browser')) {
  await vitest(['quick', 'thorough']);
  await testBesideBrowsers();
} else {
  await vitest(['quick', 'thorough', 'patient']);
}
