// Builds native contenders as shared libraries, and has native-bench/driver.c time them.
import { existsSync } from 'node:fs';
import { summarise } from '../../bench/harness/measure.js';
import type { Plan } from '../../bench/harness/run.js';
import type { Table, Timing } from '../../bench/harness/types.js';
import { groupBy } from '../../bench/report/format.js';
import { nativeBackEnds, type Build } from '../../tests/native/builds.js';
import {
  buildProgram,
  type Source,
  sourcesIn,
  sourcesOfFamily,
} from '../../tests/native/program.js';
import { announce, findProgram, run, TaskError } from '../support/commands.js';
import { buildIfStale, filesUnder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';

export interface NativeContender {
  readonly name: string;
  readonly backEnd: 'AVX2' | 'portable';
  /** One of them defines `enter`: see native-bench/harness.h. */
  readonly sources: readonly Source[];
  readonly flags?: readonly string[];
  /** Archives and `-l` options. */
  readonly libraries?: readonly string[];
}

/** Contenders that take turns in one process, once for each part. Ours come first. */
export interface NativeContest {
  readonly contenders: readonly NativeContender[];
  readonly parts?: number;
}

const VENDORED = 'build/native-peers';
const ROUNDS = { full: 101, quick: 21 };

/** Our two builds of some WASM families' C, and of the files and folders that enter them. */
export function ours(
  families: readonly string[],
  own: readonly string[],
  includes: readonly string[] = [],
): NativeContender[] {
  const paths = ['wasm', 'native-bench', ...includes];
  // A named file counts even if it is a module's exports.c.
  const entering = own.flatMap((path) =>
    path.endsWith('.c') ? { file: fromRoot(path), includes: paths } : sourcesIn([path], paths),
  );
  const all = [...families.flatMap(sourcesOfFamily), ...entering];
  const sources = [...new Map(all.map((source) => [source.file, source])).values()];
  const backEnds = ['AVX2', 'portable'] as const;
  return backEnds.map((backEnd) => ({ name: `pq-conclave, native ${backEnd}`, backEnd, sources }));
}

export function requireProgram(name: string): string {
  const program = findProgram(name);
  if (program === undefined) throw new TaskError(`A native peer needs ${name} on the PATH.`);
  return program;
}

/** The folder of a crate that native-bench/peers pins. Cargo only unpacks it. */
export async function crate(name: string): Promise<string> {
  await buildIfStale({
    stamp: fromRoot('build/stamps/native-peers'),
    inputs: [fromRoot('native-bench/peers/Cargo.lock')],
    outputs: () => [fromRoot(VENDORED, 'oqs-sys/Cargo.toml')],
    async build() {
      announce("Fetching the native peers' sources");
      const options = ['--quiet', '--locked', '--respect-source-config', fromRoot(VENDORED)];
      const cwd = fromRoot('native-bench/peers');
      await run(requireProgram('cargo'), ['vendor', ...options], { cwd, capture: true });
    },
  });
  return `${VENDORED}/${name}`;
}

/** The C and assembly under these folders, and these files. */
export function peerSources(paths: readonly string[], includes: readonly string[]): Source[] {
  return paths
    .flatMap((path) => (/\.[cs]$/i.test(path) ? fromRoot(path) : filesUnder(fromRoot(path))))
    .filter((file) => /\.[cs]$/i.test(file))
    .map((file) => ({ file, includes: ['wasm', 'native-bench', ...includes] }));
}

/** PQClean's two builds of some schemes, such as `crypto_kem/saber`, with files of its `common`. */
export async function pqclean(
  crateName: string,
  schemes: readonly string[],
  adapter: string,
  common: (backEnd: NativeContender['backEnd']) => string[] = () => ['fips202.c'],
): Promise<NativeContender[]> {
  const root = `${await crate(crateName)}/pqclean`;
  return (['AVX2', 'portable'] as const).map((backEnd) => {
    const folders = schemes.map((it) => `${root}/${it}/${backEnd === 'AVX2' ? 'avx2' : 'clean'}`);
    const shared = [adapter, ...common(backEnd).map((file) => `${root}/common/${file}`)];
    const sources = [
      ...peerSources(shared, [`${root}/common`]),
      // The assembler does not look beside a file for what it includes.
      ...folders.flatMap((folder) => peerSources([folder], [`${root}/common`, folder])),
    ];
    return { name: `PQClean, native ${backEnd}`, backEnd, sources };
  });
}

function buildOf(backEnd: string, flags: readonly string[], linkFlags: readonly string[]): Build {
  const base = nativeBackEnds.find(({ name }) => name === backEnd) as Build;
  return { ...base, flags: [...base.flags, '-O3', '-DNDEBUG', ...flags], linkFlags };
}

/** The driver's arguments for a contender, unless this CPU cannot run it. */
async function buildContender(contender: NativeContender): Promise<string[]> {
  const { name, backEnd, sources, flags = [], libraries = [] } = contender;
  // Calls inside a library stay direct, from assembly too.
  const direct = process.platform === 'darwin' ? [] : ['-Wl,-Bsymbolic,-z,noexecstack'];
  const options = ['-fPIC', '-fvisibility=hidden', ...flags];
  const build = buildOf(backEnd, options, ['-shared', ...direct, ...libraries]);
  announce(build.obstacle ? `Leaving out ${name}: ${build.obstacle}` : `Building ${name}`);
  return build.obstacle ? [] : [name, (await buildProgram(build, sources)).file];
}

/** Sums up what the driver printed. Throws if two contenders' digests differ. */
export function readDriver(output: string): { timings: Timing[]; digests: string[][] } {
  const lines = output.split('\n').map((line) => line.split('\t'));
  const ofKind = (kind: string): string[][] => lines.filter(([first]) => first === kind);
  const digests = groupBy(ofKind('digest'), (line) => line[2] ?? '').map(([label, own]) => {
    const other = own.find((line) => line[3] !== own[0]?.[3]);
    if (other) throw new TaskError(`The bytes differ: ${label} of ${other[1] ?? ''}`);
    return [label, own[0]?.[3] ?? '', String(own.length)];
  });
  const timings = groupBy(ofKind('batch'), (line) => line.slice(1, 4).join('\t')).map(
    ([key, own]) => {
      const [name = '', benchmark = '', operation = ''] = key.split('\t');
      const column = (at: number): number[] => own.map((line) => Number(line[at]));
      const cycles = summarise(column(5)).median;
      const contender = { name, kind: 'native' } as const;
      return {
        benchmark,
        operation,
        contender,
        ...summarise(column(4)),
        ...(cycles > 0 && { cycles }),
      };
    },
  );
  return { timings, digests };
}

export async function measureNatively(
  contests: readonly NativeContest[],
  { quick, only }: Pick<Plan, 'quick' | 'only'>,
): Promise<{ timings: Timing[]; digests: Table }> {
  const own = ['driver', 'schemes', 'exchanges'].map((name) => `native-bench/${name}.c`);
  const sources = sourcesIn(['wasm/keccak', ...own]);
  const driver = await buildProgram(buildOf('portable', [], ['-ldl']), sources);
  const [timings, rows] = [new Array<Timing>(), [['', 'digest', 'contenders that gave it']]];
  for (const { contenders, parts = 1 } of contests) {
    const libraries = (await Promise.all(contenders.map(buildContender))).flat();
    announce('Measuring natively');
    for (let part = 0; part < parts; part++) {
      const settings = [ROUNDS[quick ? 'quick' : 'full'], part, only.join('|')].map(String);
      const found = readDriver(await driver.run(...settings, ...libraries));
      timings.push(...found.timings);
      rows.push(...found.digests);
    }
  }
  return { timings, digests: { title: 'Agreement of the native builds', rows, textColumns: 2 } };
}

/** liboqs with only these algorithms. Without a back end, it picks its fastest when it starts. */
export async function liboqs(
  algorithms: readonly string[],
  adapter: string,
  backEnd?: NativeContender['backEnd'],
): Promise<NativeContender> {
  const source = fromRoot(await crate('oqs-sys'), 'liboqs');
  const folder = `build/liboqs/${[...algorithms, backEnd ?? []].flat().join('-')}`;
  const archive = fromRoot(folder, 'lib/liboqs.a');
  if (!existsSync(archive)) {
    announce('Compiling liboqs');
    const settings = [`OQS_DIST_BUILD=${backEnd ? 'OFF' : 'ON'}`];
    if (backEnd) settings.push(`OQS_OPT_TARGET=${backEnd === 'AVX2' ? 'haswell' : 'generic'}`);
    settings.push('OQS_BUILD_ONLY_LIB=ON', 'OQS_USE_OPENSSL=OFF');
    settings.push('CMAKE_BUILD_TYPE=Release', `OQS_MINIMAL_BUILD=${algorithms.join(';')}`);
    const cmake = (...args: string[]): Promise<string> =>
      run(requireProgram('cmake'), args, { capture: true });
    // A minimal build that finds its earlier choices in the cache switches its vector code off.
    await cmake(
      '--fresh',
      '-S',
      source,
      '-B',
      fromRoot(folder),
      ...settings.map((it) => `-D${it}`),
    );
    await cmake('--build', fromRoot(folder));
  }
  const sources = peerSources([adapter], [`${folder}/include`]);
  const name = backEnd ? `liboqs, native ${backEnd}` : 'liboqs, native';
  return { name, backEnd: backEnd ?? 'portable', sources, libraries: [archive] };
}
