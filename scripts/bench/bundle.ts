import { pathToFileURL } from 'node:url';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { fromRoot } from '../support/paths.js';

/**
 * Leaves matching packages out of the bundle, to be loaded as published from the address that
 * `locate` gives their file.
 */
function leaveOut(packages: RegExp, locate: (file: string) => string): Plugin {
  return {
    name: 'leave-out',
    setup(builder) {
      builder.onResolve({ filter: packages }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData === 'resolving' || /^(pq-conclave|#websocket|node:)/.test(path))
          return undefined;
        const found = await builder.resolve(path, { kind, resolveDir, pluginData: 'resolving' });
        return found.errors.length > 0 ? found : { path: locate(found.path), external: true };
      });
    },
  };
}

/** Node bundles go two folders deep, as scripts/support is, so that `fromRoot` works in them. */
export const bundleFolder = fromRoot('build', `bench-${process.pid}`);

const platforms: Record<'node' | 'chromium', BuildOptions> = {
  node: {
    platform: 'node',
    plugins: [leaveOut(/^[\w@#][^:]*$/, (file) => pathToFileURL(file).href)],
  },
  chromium: {
    alias: { '#websocket': fromRoot('src/room/browser-websocket.ts') },
    external: ['node:*'],
    // liboqs-js finds its WASM by a computed path, so it cannot be bundled.
    plugins: [leaveOut(/^@oqs\//, (file) => pathToFileURL(file).pathname)],
  },
};

/** Some source and the library as one script. tsx would do, but it slows every closure down. */
export async function bundle(
  runtime: keyof typeof platforms,
  contents: string,
  plugins: Plugin[] = [],
): Promise<string> {
  const { outputFiles } = await build({
    ...platforms[runtime],
    plugins: [...plugins, ...(platforms[runtime].plugins ?? [])],
    stdin: { contents, resolveDir: fromRoot() },
    absWorkingDir: fromRoot(),
    tsconfig: fromRoot('tsconfig.json'),
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
  });
  return outputFiles.map(({ text }) => text).join('');
}
