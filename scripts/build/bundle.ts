import { readFileSync } from 'node:fs';
import path from 'node:path';
import { build, type BuildOptions, type Metafile } from 'esbuild';
import { TaskError } from '../support/commands.js';
import { filesUnder, writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';

const records = fromRoot('build/bundled');

/** esbuild makes a chunk for every `import()`, even one in code that it has dropped. */
function reachable({ outputs }: Metafile): Set<string> {
  const names = new Set(Object.keys(outputs).filter((name) => !name.includes('/chunks/')));
  for (const name of names) {
    for (const { path: imported } of outputs[name]?.imports ?? []) names.add(imported);
  }
  return names;
}

/** Bundles for browsers, and notes which packages went in. Names are relative to `outdir`. */
export async function bundle(
  name: string,
  options: BuildOptions,
): Promise<[name: string, contents: Uint8Array][]> {
  const outdir = fromRoot('dist');
  const { outputFiles, metafile } = await build({
    absWorkingDir: fromRoot(),
    // It maps `pq-conclave` and its subpaths to their sources.
    tsconfig: fromRoot('tsconfig.json'),
    alias: { '#websocket': fromRoot('src/room/browser-websocket.ts') },
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    minify: true,
    target: 'es2022',
    ...options,
    outdir,
    metafile: true,
    write: false,
  }).catch(() => {
    throw new TaskError(`The ${name} could not be bundled; see above.`);
  });
  const kept = [...reachable(metafile)];
  const packages = kept
    .flatMap((output) => Object.keys(metafile.outputs[output]?.inputs ?? {}))
    .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  writeAtomically(path.join(records, `${name}.json`), JSON.stringify([...new Set(packages)]));
  return outputFiles
    .filter((file) => kept.some((output) => fromRoot(output) === file.path))
    .map((file) => [path.relative(outdir, file.path), file.contents]);
}

/** The folders of the packages that have code in some bundle. */
export function bundledPackages(): string[] {
  const folders = filesUnder(records).flatMap(
    (record) => JSON.parse(readFileSync(record, 'utf8')) as string[],
  );
  return [...new Set(folders)].sort().map((folder) => fromRoot(folder));
}
