import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import type { Plan } from '../../bench/harness/run.js';
import { defaultTopics, type Topic, topics } from '../../bench/topics.js';
import type { TopicBuild } from '../bench/modules.js';
import { buildMediaWorker } from '../build/media-worker.js';
import { buildModules } from '../build/modules.js';
import { families } from '../build/wasm-families.js';
import { ensureDependencies } from '../setup/dependencies.js';
import { announce, findProgram, TaskError } from '../support/commands.js';
import { fromRoot } from '../support/paths.js';

const RUNTIMES = ['native', 'node', 'chromium'] as const;
const usage = `Usage: npm run bench -- [options] [topic...]

${Object.entries(topics)
  .map(([name, { about }]) => `  ${name.padEnd(12)}${about}`)
  .join('\n')}

The default is ${defaultTopics.join(', ')}.

  --only      Only the benchmarks whose names contain one of these: --only 768,x-wing
  --runtime   Only some of ${RUNTIMES.join(', ')}: --runtime native,node
  --quick     Fewer and shorter runs, too few to judge the memory targets
  --sizes     Room sizes in place of the topic's own: --sizes 100,1000
  --runs      The number of runs for each figure of rlwe, or of minutes of the relay's churn
  --profile   Write a CPU profile of each Node process to build/profiles`;

function refuse(reason: string): never {
  throw new TaskError(`${reason}\n\n${usage}`);
}

function wholeNumber(text: string, least: number): number {
  const value = Number(text);
  return Number.isInteger(value) && value >= least
    ? value
    : refuse(`"${text}" is not a whole number from ${least} up.`);
}

const [text, flag] = [{ type: 'string' }, { type: 'boolean', default: false }] as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: text,
    runtime: text,
    sizes: text,
    runs: text,
    quick: flag,
    profile: flag,
    help: { ...flag, short: 'h' },
  },
});
const listOf = (list: string | undefined): string[] | undefined =>
  list?.toLowerCase().split(/,(?! )/);
const chosen = (positionals.length > 0 ? positionals : defaultTopics).map(
  (name) =>
    [
      name,
      (Object.hasOwn(topics, name) && topics[name]) || refuse(`There is no topic "${name}".`),
    ] as const,
);
const named = listOf(values.runtime)?.map(
  (name) => RUNTIMES.find((it) => it === name) ?? refuse(`There is no runtime "${name}".`),
);
const wishes = {
  quick: values.quick,
  profile: values.profile,
  only: listOf(values.only) ?? [],
  sizes: listOf(values.sizes)?.map((size) => wholeNumber(size, 2)),
  runs: values.runs === undefined ? undefined : wholeNumber(values.runs, 1),
};

/** Unless they are asked for by name, the native runs do not stop someone who lacks their tools. */
function canRunNatively(): boolean {
  const missing = ['cc', 'cargo', 'cmake'].filter((name) => !findProgram(name));
  if (missing.length > 0) announce(`To measure native code too, install ${missing.join(' and ')}`);
  return missing.length === 0;
}

async function measureTopic(name: string, topic: Topic): Promise<void> {
  // These need the packages of bench/.
  const { Report } = await import('../bench/report.js');
  const { measureNatively } = await import('../bench/native.js');
  const { runTopic } = await import('../bench/runtimes.js');
  const file = fromRoot('bench', name, 'build.ts');
  const build = (existsSync(file) ? await import(pathToFileURL(file).href) : {}) as TopicBuild;
  const runtimes = (named ?? RUNTIMES).filter((it) =>
    it === 'native'
      ? build.native && (named ?? canRunNatively())
      : it === 'node' || !topic.nodeOnly,
  );
  if (runtimes.length === 0) refuse(`The topic ${name} does not run in ${values.runtime ?? ''}.`);

  await buildModules(families.filter((family) => topic.families.includes(family.name)));
  const built = Object.entries((await build.modules?.()) ?? {});
  const modules = Object.fromEntries(built.map(([key, bytes]) => [key, bytes.toString('base64')]));
  const report = new Report(name, wishes);
  let native: Plan['native'] = [];
  if (runtimes.includes('native')) {
    const { timings, digests } = await measureNatively((await build.native?.()) ?? [], wishes);
    report.add('native', { timings: (native = timings) });
    if (digests.rows.length > 1) report.add('native', { table: digests });
  }
  for (const runtime of runtimes.filter((it) => it !== 'native' || runtimes.length === 1)) {
    announce(`Measuring ${name}: ${runtime}`);
    const plan = { ...wishes, runtime, native, modules };
    report.versions[runtime] = await runTopic(name, plan, (it) => report.add(runtime, it));
  }
  report.finish();
}

if (values.help) {
  console.log(usage);
} else {
  await ensureDependencies(fromRoot('bench'));
  await buildMediaWorker();
  for (const [name, topic] of chosen) await measureTopic(name, topic);
}
