// The library and relay of the first release, built from git, for the tests that meet them and
// the benchmark that times them.
import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { TaskError } from '../support/commands.js';
import { writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import type { Host } from './host.js';

const COMMIT = '589a92e883f4bb5aef62c64b14eed33911e16660';
const SOURCES = ['package.json', 'tsconfig.json', 'scripts', 'server', 'src', 'wasm'];
/** The relay's dependencies are CommonJS. */
const BANNER =
  "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";
const PARTS = {
  all: {
    suffix: '',
    entry: `
      export * from './src/index.ts';
      export { ringSuite } from './src/group/index.ts';
      export { createRelay } from './server/index.ts';`,
    options: { platform: 'node', banner: { js: BANNER } },
  },
  /** This one runs in a browser too. */
  kem: { suffix: '-kem', entry: "export { mlKem768 } from './src/kem/index.ts';", options: {} },
} as const;
type Part = keyof typeof PARTS;

async function checkOut(host: Host, folder: string): Promise<void> {
  const git = (...args: string[]): Promise<string> =>
    host.run('git', args, { cwd: fromRoot(), capture: true });
  try {
    await git('cat-file', '-e', COMMIT).catch(() => git('fetch', 'origin', COMMIT));
  } catch (cause) {
    throw new TaskError(`The tests need commit ${COMMIT}. Clone with all history.`, { cause });
  }
  await git('archive', `--output=${path.join(folder, 'sources.tar')}`, COMMIT, ...SOURCES);
  await host.run('tar', ['-xf', 'sources.tar'], { cwd: folder });
  symlinkSync(fromRoot('node_modules'), path.join(folder, 'node_modules'), 'junction');
}

async function bundle(folder: string, part: Part): Promise<Uint8Array> {
  const { outputFiles } = await build({
    ...PARTS[part].options,
    stdin: { contents: PARTS[part].entry, resolveDir: folder },
    bundle: true,
    format: 'esm',
    // Only combined KEMs load that module.
    external: ['*/blender-simd.js', '*/blender-portable.js'],
    write: false,
  });
  return Buffer.concat(outputFiles.map(({ contents }) => contents));
}

/** The path of one ES module that needs nothing else. The commit's own script compiles its WASM. */
export async function ensureFirstRelease(host: Host, part: Part = 'all'): Promise<string> {
  const file = path.join(host.cacheFolder, 'releases', `${COMMIT}${PARTS[part].suffix}.mjs`);
  if (existsSync(file)) return file;
  host.announce(`Building the first release into ${file}`);
  const folder = mkdtempSync(path.join(tmpdir(), 'pq-conclave-'));
  try {
    await checkOut(host, folder);
    // Not through its run.js, which would install its lockfile into our node_modules.
    const task = ['--import', 'tsx', 'scripts/tasks/build-wasm.ts', 'core'];
    await host.run(process.execPath, task, { cwd: folder });
    writeAtomically(file, await bundle(folder, part));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return file;
}
