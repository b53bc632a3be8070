import { families, variants } from '../build/wasm-families.js';
import { cSourcesUnder } from '../build/wasm.js';
import { ensureEmscripten, type Emscripten } from '../setup/emscripten.js';
import { thisHost } from '../setup/host.js';
import { run } from '../support/commands.js';
import { fromRoot } from '../support/paths.js';

const strictWarnings = [
  '-Wpedantic',
  '-Wshadow',
  '-Wvla',
  '-Wundef',
  '-Wcast-qual',
  '-Wstrict-prototypes',
  '-Wimplicit-fallthrough',
];
const analyser = [
  ...['-c', '-Wno-unused-command-line-argument', '--analyze'],
  ...['-Xanalyzer', '-analyzer-output=text', '-Xanalyzer', '-analyzer-werror'],
  // Lets it see through optimisation barriers, which it would take to yield any value at all.
  '-D__asm__(...)=',
];
const warnings = ['-fsyntax-only', '-Werror', ...strictWarnings];

/** Throws with Clang's report if stricter warnings or its static analyser find anything. */
export async function analyseFiles(
  { emcc, env }: Emscripten,
  sources: readonly string[],
  flags: readonly string[],
): Promise<void> {
  // Clang drops compiler warnings while it analyses, and the analyser under -fsyntax-only.
  for (const pass of [warnings, analyser]) {
    await run(emcc, [...pass, ...flags, ...sources], { env, capture: true });
  }
}

function isOurs(folder: string): boolean {
  return !folder.startsWith('node_modules/');
}

/** Checks our C as each WASM variant compiles it, and a file that families share only once. */
export async function analyseC(): Promise<void> {
  const emscripten = await ensureEmscripten(thisHost);
  await Promise.all(
    variants.map(async (variant) => {
      const seen = new Set<string>();
      for (const { folders, includes, flags } of families.flatMap((family) => family.groups)) {
        const sources = folders
          .filter(isOurs)
          .flatMap(cSourcesUnder)
          .filter((file) => !seen.has(file));
        for (const file of sources) seen.add(file);
        const paths = includes.map(
          (folder) => (isOurs(folder) ? '-I' : '-isystem') + fromRoot(folder),
        );
        if (sources.length > 0) {
          await analyseFiles(emscripten, sources, [...flags, ...variant.flags, ...paths]);
        }
      }
    }),
  );
}
