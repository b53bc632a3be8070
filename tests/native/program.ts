// Builds C test programs. Objects are kept by the hash of all that made them, so that programs share
// them and a second run compiles nothing.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import type { SourceGroup } from '../../scripts/build/family.js';
import { withIncludedFiles } from '../../scripts/build/includes.js';
import { families } from '../../scripts/build/wasm-families.js';
import { cSourcesUnder } from '../../scripts/build/wasm.js';
import { ensureEmscripten } from '../../scripts/setup/emscripten.js';
import { thisHost } from '../../scripts/setup/host.js';
import { run } from '../../scripts/support/commands.js';
import { hashFiles } from '../../scripts/support/files.js';
import { fromRoot } from '../../scripts/support/paths.js';
import { type Build, isGcc, systemCompiler } from './builds.js';

export interface Source {
  readonly file: string;
  readonly includes: SourceGroup['includes'];
}

export interface Program {
  readonly file: string;
  run(...args: string[]): Promise<string>;
}

export const BUILD_LIMIT_MS = 600_000;
const cache = fromRoot('build/native-tests');
const wasmLinkFlags = ['-sENVIRONMENT=node', '-sSTACK_SIZE=512KB'];

const usesGcc = (build: Build): boolean => isGcc && build.clang === undefined;

// The core allocates nothing, and the leak checker fails in containers that forbid ptrace.
export const sanitiserSettings = { ASAN_OPTIONS: 'detect_leaks=0' };

/** C files, or folders of them. */
export function sourcesIn(paths: readonly string[], includes = ['wasm']): Source[] {
  return paths
    .flatMap((one) => (one.endsWith('.c') ? [fromRoot(one)] : cSourcesUnder(one)))
    .filter((file) => !/[\\/]exports([\\/]|\.c$)/.test(path.relative(fromRoot(), file)))
    .map((file) => ({ file, includes }));
}

/** All of a WASM module's C but its exports. */
export function sourcesOfFamily(name: string): Source[] {
  const { groups } = families.find((family) => family.name === name)!;
  return groups.flatMap(({ folders, includes }) => sourcesIn(folders, [...includes]));
}

async function compilerFor({ isWasm, clang }: Build) {
  const { emcc, env } = isWasm ? await ensureEmscripten(thisHost) : { emcc: undefined, env: {} };
  const program = emcc ?? clang ?? systemCompiler!;
  const compile = (args: string[]) => run(program, args, { env, capture: true });
  return { compile, version: await compile(['--version']) };
}

const compilers = new Map<string | boolean | undefined, ReturnType<typeof compilerFor>>();

/** `identity` is all that decides the output besides the compiler and the build's flags. */
async function make(build: Build, identity: string[], suffix: string, args: string[]) {
  const kind = build.clang ?? build.isWasm;
  if (!compilers.has(kind)) compilers.set(kind, compilerFor(build));
  const { compile, version } = await compilers.get(kind)!;
  const hash = createHash('sha256').update(JSON.stringify([version, build.flags, identity]));
  const output = path.join(cache, hash.digest('hex').slice(0, 32) + suffix);
  if (existsSync(output)) return output;
  mkdirSync(cache, { recursive: true });
  const partial = path.join(cache, randomUUID() + suffix);
  await compile([...build.flags, ...args, '-o', partial]);
  renameSync(partial, output);
  return output;
}

/** Reading the intrinsics' header would otherwise take most of an AVX2 build's time. */
async function precompiledIntrinsics(build: Build): Promise<string[]> {
  if (!usesGcc(build) || !build.flags.includes('-mavx2')) return [];
  const args = ['-std=c11', '-xc-header', fromRoot('tests/native/intrinsics.h')];
  return ['-include', (await make(build, args, '.h.gch', args)).replace(/\.gch$/, '')];
}

async function compileObject(build: Build, { file, includes }: Source): Promise<string> {
  const flags = ['-std=c11'];
  if (!['node_modules', 'build'].some((others) => file.startsWith(fromRoot(others)))) {
    // GCC does not know the attribute that exports a function from WASM.
    flags.push('-Wall', '-Wextra', '-Werror', '-Wno-attributes');
    flags.push(...(await precompiledIntrinsics(build)));
  }
  // GCC counts one of HQC's loops from a secret to that secret less 64, which misleads Valgrind.
  if (usesGcc(build) && file.startsWith(fromRoot('wasm/research/hqc/upstream')))
    flags.push('-fno-ivopts');
  const paths = includes.map((folder) => `-I${fromRoot(folder)}`);
  const identity = [hashFiles(withIncludedFiles([file], includes)), ...flags];
  return make(build, identity, '.o', ['-c', ...flags, ...paths, file]);
}

export async function buildProgram(build: Build, sources: readonly Source[]): Promise<Program> {
  const objects: string[] = [];
  for (const source of sources) objects.push(await compileObject(build, source));
  const args = [
    ...objects,
    ...(build.linkFlags ?? []),
    '-lm',
    ...(build.isWasm ? [...wasmLinkFlags, '-sSINGLE_FILE'] : []),
  ];
  const file = await make(build, args, build.isWasm ? '.cjs' : '', args);
  const [command, ...first] = build.isWasm ? [process.execPath, file] : [file];
  const env = sanitiserSettings;
  return { file, run: (...rest) => run(command, [...first, ...rest], { env, capture: true }) };
}
