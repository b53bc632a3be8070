import { existsSync, readFileSync } from 'node:fs';
import { writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import { bundle } from './bundle.js';

function writeIfChanged(file: string, contents: string): void {
  if (!existsSync(file) || readFileSync(file, 'utf8') !== contents) writeAtomically(file, contents);
}

/** Bundles the media worker: as a script for callers to host, and as text for a `blob:` URL. */
export async function buildMediaWorker(): Promise<void> {
  const files = await bundle('media worker', {
    entryPoints: [fromRoot('src/media/worker/index.ts')],
    format: 'iife',
  });
  const script = Buffer.concat(files.map(([, contents]) => contents)).toString();
  writeIfChanged(fromRoot('dist/media-worker.js'), script);
  // The script imports and exports nothing, so it serves `require` as it is. Browsers get the
  // `.js` even then: Turbopack resolves a `new URL` that way, and serves `.cjs` as no script.
  writeIfChanged(fromRoot('dist/media-worker.cjs'), script);
  writeIfChanged(fromRoot('dist/media-worker.d.cts'), 'export {};\n');
  writeIfChanged(
    fromRoot('src/media/generated/worker-source.ts'),
    `const source: string = ${JSON.stringify(script)};\nexport default source;\n`,
  );
}
