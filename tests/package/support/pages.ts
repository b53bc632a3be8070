// Ways to turn the app into a folder that a plain file server can serve.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import type { App } from './workspace.js';

function withPage(app: App, folder: string, script: string) {
  const page = readFileSync(app.at('index.html'), 'utf8');
  writeFileSync(app.at(folder, 'index.html'), page.replace(/<script.*/, script));
  return app.at(folder);
}

const MODULE_SCRIPT = '<script type="module" src="./index.js"></script>';

/** No bundler: the package's files are copied, and imported by their URLs. */
export function plainScripts(app: App) {
  mkdirSync(app.at('plain'), { recursive: true });
  for (const name of ['browser', 'wasm', 'media-worker.js']) {
    cpSync(app.inPackage('dist', name), app.at('plain/lib', name), { recursive: true });
  }
  for (const name of readdirSync(app.at('src'))) {
    const source = readFileSync(app.at('src', name), 'utf8')
      .replace("'pq-conclave/media/worker'", "'./lib/media-worker.js'")
      .replace(/'pq-conclave(\/\w+)?'/g, (_, entry = '/index') => `'./lib/browser${entry}.js'`);
    writeFileSync(app.at('plain', name), source);
  }
  return withPage(app, 'plain', MODULE_SCRIPT);
}

export async function viteBuild(app: App, tools) {
  if (!existsSync(app.at('by-vite'))) await app.node(tools.vite, 'build', '--outDir', 'by-vite');
  return app.at('by-vite');
}

/** With an empty configuration, webpack builds src/index.js into dist/ for production. */
export async function webpackBuild(app: App, tools) {
  const script = `require(process.argv[1])({}, (error, stats) => {
    if (error || stats.hasErrors()) throw error ?? new Error(stats.toString('errors-only'));
  })`;
  if (!existsSync(app.at('dist'))) {
    await app.node('--input-type=commonjs', '--eval', script, tools.webpack);
  }
  return withPage(app, 'dist', '<script src="./main.js"></script>');
}

/** esbuild does not look for workers, so they are entry points. */
export async function esbuildBuild(app: App, splitting: boolean) {
  const outdir = `by-esbuild-${splitting}`;
  const { warnings } = await build({
    absWorkingDir: app.root,
    entryPoints: ['src/index.js', 'src/*-worker.js'],
    ...{ bundle: true, minify: true, format: 'esm', splitting, outdir },
  });
  if (warnings.length > 0) throw new Error(warnings[0].text);
  return withPage(app, outdir, MODULE_SCRIPT);
}
