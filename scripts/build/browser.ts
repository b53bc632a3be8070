import { announce } from '../support/commands.js';
import { buildIfStale, filesUnder, replaceFolder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import { bundle } from './bundle.js';
import { browserEntryPoints } from './entry-points.js';
import { libraryInputs } from './library.js';
import { API_REPORT, shrink } from './shrink.js';

const target = fromRoot('dist/browser');

/** Builds dist/browser: a script for each entry point, which needs no bundler and no import map. */
export async function buildBrowserScripts(): Promise<void> {
  await buildIfStale({
    stamp: fromRoot('build/stamps/browser'),
    inputs: [...libraryInputs(), API_REPORT],
    outputs: () => filesUnder(target),
    async build() {
      announce('Bundling the library for script tags');
      const entryPoints = browserEntryPoints().map(({ subpath, file }) => ({
        in: fromRoot(file.replace('dist/', '').replace(/js$/, 'ts')),
        out: subpath.slice(1) || 'index',
      }));
      // With the root imported everywhere, its code stays in one chunk.
      // That saves 4 kB gzipped when joining a room.
      const inject = [fromRoot('src/index.ts')];
      // A page that wants LiveKit names its own copy in an import map.
      const external = ['livekit-client'];
      const options = { entryPoints, inject, external, splitting: true, format: 'esm' } as const;
      // So kem.js brings the rooms with it. This one stands alone.
      const mlKem = { in: fromRoot('src/kem/ml-kem-script.ts'), out: 'ml-kem' };
      const alone = { ...options, entryPoints: [mlKem], inject: [] };
      replaceFolder(target, [
        ...(await shrink(await bundle('library', options))),
        ...(await bundle('ML-KEM script', alone)),
      ]);
    },
  });
}
