// Builds the manual's code as a reader on Vite 6 would, with no setting but the entry points.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ensureDependencies } from '../../../scripts/setup/dependencies.js';
import { run } from '../../../scripts/support/commands.js';
import { fromRoot } from '../../../scripts/support/paths.js';

const TOOLS = fromRoot('tests/docs/tools');
const PEERS = ['hpke', 'jose', 'livekit-client'];

/** Makes a folder an app with these files, in which the built package and its peers resolve. */
export function writeApp(folder: string, files: Record<string, string>) {
  const at = (...parts: string[]) => path.join(folder, ...parts);
  mkdirSync(at('node_modules'));
  symlinkSync(fromRoot(), at('node_modules/pq-conclave'), 'junction');
  for (const name of PEERS)
    symlinkSync(fromRoot('node_modules', name), at('node_modules', name), 'junction');
  for (const [name, text] of Object.entries(files)) writeFileSync(at(name), text);
}

/** Resolves to the folder that holds the site. */
export async function buildWithVite6(folder: string, input = ['index.html']) {
  await ensureDependencies(TOOLS);
  const config = { build: { rollupOptions: { input } } };
  writeFileSync(path.join(folder, 'vite.config.mjs'), `export default ${JSON.stringify(config)}`);
  const vite = path.join(TOOLS, 'node_modules/vite/bin/vite.js');
  await run(process.execPath, [vite, 'build', '--logLevel=error'], { cwd: folder, capture: true });
  return path.join(folder, 'dist');
}
