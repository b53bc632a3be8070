// Writes, for each family, the small source through which the library finds its builds.
import path from 'node:path';
import { writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import type { Family } from './family.js';
import { families, type Variant, variants } from './wasm-families.js';
import { digestOf, GENERATED, outputsOf } from './wasm-outputs.js';
import { buildWasm } from './wasm.js';

/** `npm start` builds few families. The others then fail when they are loaded. */
function describeBuild(family: Family, variant: Variant): string {
  const digest = digestOf(family, variant);
  const [, source, smallest = source] = outputsOf(family, variant);
  const script = digest
    ? `import('./${path.basename(smallest, '.ts')}.js')`
    : "Promise.reject(new Error('This module is not built. Run `npm run build`'))";
  return `  ${variant.name}: { digest: '${digest ?? ''}', load: () => ${script} },\n`;
}

/** Compiles the wanted families, and describes all of them to the library. */
export async function buildModules(wanted?: readonly Family[]): Promise<void> {
  await buildWasm(wanted);
  for (const family of families) {
    const builds = variants.map((variant) => describeBuild(family, variant)).join('');
    writeAtomically(
      fromRoot('src/core/generated', `${family.name}.ts`),
      `${GENERATED}import type { Builds } from '../family.js';\n` +
        `export const builds: Builds = {\n  family: '${family.name}',\n${builds}};\n`,
    );
  }
}
