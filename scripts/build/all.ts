import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { replaceFolder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import { buildBrowserScripts } from './browser.js';
import { buildCommonJs } from './commonjs.js';
import { buildDemo } from './demo.js';
import type { Family } from './family.js';
import { buildLibrary } from './library.js';
import { buildLicences } from './licences.js';
import { buildMediaWorker } from './media-worker.js';
import { buildModules } from './modules.js';
import { families, variants } from './wasm-families.js';
import { wasmFileOf } from './wasm-outputs.js';

function copyWasmFiles(): void {
  const files = families.flatMap((family) => variants.map((it) => wasmFileOf(family, it)));
  replaceFolder(
    fromRoot('dist/wasm'),
    files.filter(existsSync).map((file) => [path.basename(file), readFileSync(file)]),
  );
}

/** Builds dist/. With only some families it is not the whole package, but what the demo needs. */
export async function buildAll(wanted?: readonly Family[]): Promise<void> {
  await buildModules(wanted);
  copyWasmFiles();
  await buildMediaWorker();
  await buildLibrary();
  if (!wanted) {
    await buildCommonJs();
    await buildBrowserScripts();
  }
  await buildDemo();
  await buildLicences();
}
