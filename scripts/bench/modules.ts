// What a topic's build.ts exports, and WASM modules that only a benchmark uses.
import { existsSync, readFileSync } from 'node:fs';
import { type Family, KiB, ourSources } from '../build/family.js';
import { variants } from '../build/wasm-families.js';
import { compileModule, inputsOf } from '../build/wasm.js';
import { ensureEmscripten } from '../setup/emscripten.js';
import { thisHost } from '../setup/host.js';
import { announce } from '../support/commands.js';
import { buildIfStale, writeAtomically } from '../support/files.js';
import { fromRoot } from '../support/paths.js';
import type { NativeContest } from './native.js';

export type Modules = Record<string, Buffer>;

export interface TopicBuild {
  native?(): NativeContest[] | Promise<NativeContest[]>;
  /** The topic reads each with `run.module(name)`. */
  modules?(): Promise<Modules>;
}

/** Named `<family>-<variant>`. They stay out of src/ and dist/. */
export async function ownModules(family: Family, wanted = variants): Promise<Modules> {
  const fileOf = (name: string): string =>
    fromRoot('build/bench-modules', `${family.name}-${name}`);
  writeAtomically(fileOf('recipe'), JSON.stringify(family));
  await buildIfStale({
    stamp: fileOf('stamp'),
    inputs: [...inputsOf(family).filter(existsSync), fileOf('recipe')],
    outputs: () => wanted.map(({ name }) => fileOf(name)),
    async build() {
      announce(`Compiling the benchmark's ${family.name} WASM`);
      const toolchain = await ensureEmscripten(thisHost);
      for (const variant of wanted) {
        writeAtomically(fileOf(variant.name), await compileModule(toolchain, family, variant));
      }
    },
  });
  return Object.fromEntries(
    wanted.map(({ name }) => [`${family.name}-${name}`, readFileSync(fileOf(name))]),
  );
}

/** A native contender's steps, for `stepBenchmarks`. `own` holds them, and `core` is in wasm/. */
export function stepModules(
  name: string,
  own: readonly string[],
  core: readonly string[],
  memoryBytes = 8192 * KiB,
): Promise<Modules> {
  const { folders, includes, flags } = ourSources(core);
  const group = {
    folders: [...folders, ...own, 'native-bench/wasm'],
    includes: [...includes, ...own, 'native-bench'],
    flags,
  };
  return ownModules({ name, stackBytes: 512 * KiB, memoryBytes, groups: [group] });
}
