import { readFileSync } from 'node:fs';
import path from 'node:path';
import { announce } from '../support/commands.js';
import { buildIfStale, filesUnder, replaceFolder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import { bundle } from './bundle.js';
import { libraryInputs } from './library.js';

const source = fromRoot('web');
const target = fromRoot('dist/web');

async function bundleAndCopy(): Promise<void> {
  const files = filesUnder(source);
  const scripts = await bundle('demo', {
    entryPoints: files.filter((file) => ['main.ts', 'worker.ts'].includes(path.basename(file))),
    tsconfig: path.join(source, 'tsconfig.json'),
    outbase: source,
    splitting: true,
    format: 'esm',
  });
  const staticFiles = files.filter((file) => !/(\.tsx?|tsconfig\.json)$/.test(file));
  replaceFolder(target, [
    ...staticFiles.map((file) => [path.relative(source, file), readFileSync(file)] as const),
    ...scripts,
  ]);
}

/** Builds the demo into dist/web. Each main.ts and worker.ts becomes a script of the same name. */
export async function buildDemo(): Promise<void> {
  const built = await buildIfStale({
    stamp: fromRoot('build/stamps/demo'),
    inputs: [...[...libraryInputs(), ...filesUnder(source), ...filesUnder(fromRoot('bench'))]],
    outputs: () => filesUnder(target),
    async build() {
      announce('Bundling the demo');
      await bundleAndCopy();
    },
  });
  if (!built) announce('The demo is up to date');
}
