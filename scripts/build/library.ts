import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { announce } from '../support/commands.js';
import { buildIfStale, filesUnder, mirrorFolder, writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import { runTool } from '../support/tools.js';
import { entryPoints } from './entry-points.js';

const sourceFolders = ['src', 'server', 'cli'];

/** The files that decide what the library compiles to. */
export function libraryInputs(): string[] {
  const settings = ['tsconfig.json', 'tsconfig.build.json', 'package.json', 'package-lock.json'];
  return [
    ...[...sourceFolders, 'scripts/build'].flatMap((folder) => filesUnder(fromRoot(folder))),
    ...settings.map((file) => fromRoot(file)),
  ];
}

/**
 * Where an ES module can be required, "#dist/*" in package.json is that module, so an app that mixes
 * `require` and `import` has one copy. Elsewhere it is the CommonJS build.
 */
function writeCommonJsEntries(outDir: string): void {
  for (const { file } of entryPoints()) {
    const name = file.replace(/^.\/dist\/|\.js$/g, '');
    const stem = path.join(outDir, name);
    writeFileSync(`${stem}.cjs`, `module.exports = require('#dist/${name}');\n`);
    writeFileSync(
      `${stem}.d.cts`,
      '// @ts-ignore: under module node16, TypeScript thinks that this cannot be required.\n' +
        "export * from './index.js';\n",
    );
  }
}

/** Compiles the library into dist/src and the relay into dist/server. */
export async function buildLibrary(): Promise<void> {
  const built = await buildIfStale({
    stamp: fromRoot('build/stamps/library'),
    inputs: libraryInputs(),
    outputs: () => sourceFolders.flatMap((folder) => filesUnder(fromRoot('dist', folder))),
    async build() {
      announce('Compiling the TypeScript');
      mkdirSync(fromRoot('build'), { recursive: true });
      const scratch = mkdtempSync(fromRoot('build/tsc-'));
      try {
        await runTool('tsc', ['--project', 'tsconfig.build.json', '--outDir', scratch]);
        writeCommonJsEntries(scratch);
        // Service files name the first release's command by its path.
        writeAtomically(path.join(scratch, 'server/cli/main.js'), "import '../../cli/main.js';\n");
        for (const folder of sourceFolders) {
          mirrorFolder(fromRoot(scratch, folder), fromRoot('dist', folder));
        }
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    },
  });
  if (!built) announce('The library is up to date');
}
