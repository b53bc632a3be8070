// The library again as CommonJS, for loaders that cannot `require` an ES module, such as Jest's.
import type { Plugin } from 'esbuild';
import { buildIfStale, filesUnder, replaceFolder } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import { bundle } from './bundle.js';
import { libraryInputs } from './library.js';

const target = fromRoot('dist/commonjs');

/** Dependencies that have no CommonJS of their own. */
const ES_MODULES_ONLY = /^(@noble\/|hpke$|jose$)/;

/** Each module stays a file. Only those dependencies are bundled. */
const fileByFile: Plugin = {
  name: 'file-by-file',
  setup(builder) {
    builder.onResolve({ filter: /./ }, ({ path: wanted, importer, kind }) => {
      // Told of our "type": "module", esbuild would take a whole file for its default export.
      if (kind === 'entry-point') return { path: wanted };
      if (!importer.startsWith(fromRoot('dist'))) return undefined;
      if (wanted.startsWith('.')) return { path: wanted.replace(/js$/, 'cjs'), external: true };
      return ES_MODULES_ONLY.test(wanted) ? undefined : { external: true };
    });
  },
};

function library(): ReturnType<typeof bundle> {
  // The demo's server belongs to the command, and needs `import.meta`.
  const entryPoints = ['src', 'server']
    .flatMap((folder) => filesUnder(fromRoot('dist', folder)))
    .filter((file) => file.endsWith('.js') && !file.startsWith(fromRoot('dist/server/demo')));
  return bundle('CommonJS library', {
    entryPoints,
    outbase: fromRoot('dist'),
    outExtension: { '.js': '.cjs' },
    plugins: [fileByFile],
    platform: 'node',
    minify: false,
    supported: { 'dynamic-import': false },
  });
}

/**
 * ws tries to require two optional addons. Next.js has webpack give it empty modules for them, which
 * it then calls. So "#ws" in package.json gives webpack this copy, which never asks.
 */
function wsWithoutAddons(): ReturnType<typeof bundle> {
  return bundle('copy of ws', {
    entryPoints: { ws: fromRoot('node_modules/ws/index.js') },
    outExtension: { '.js': '.cjs' },
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
    platform: 'node',
  });
}

/** Builds dist/commonjs from the compiled library. */
export async function buildCommonJs(): Promise<void> {
  await buildIfStale({
    stamp: fromRoot('build/stamps/commonjs'),
    inputs: libraryInputs(),
    outputs: () => filesUnder(target),
    async build() {
      replaceFolder(target, [...(await library()), ...(await wsWithoutAddons())]);
    },
  });
}
