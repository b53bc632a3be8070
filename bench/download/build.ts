import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Modules } from '../../scripts/bench/modules.js';
import { buildBrowserScripts } from '../../scripts/build/browser.js';
import { filesUnder } from '../../scripts/support/files.js';
import { fromRoot } from '../../scripts/support/paths.js';

/** The package's scripts for browsers, by their paths on a site. */
export async function modules(): Promise<Modules> {
  await buildBrowserScripts();
  const folder = fromRoot('dist/browser');
  const pathOf = (file: string): string =>
    `/${path.relative(folder, file).replaceAll(path.sep, '/')}`;
  return Object.fromEntries(filesUnder(folder).map((file) => [pathOf(file), readFileSync(file)]));
}
