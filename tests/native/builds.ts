// The ways in which the tests build the C core, and what keeps each from running here.
import { findProgram, run } from '../../scripts/support/commands.js';

export interface Build {
  readonly name: string;
  /** The number of 64-bit lanes that its back end has. */
  readonly lanes: number;
  readonly flags: readonly string[];
  readonly linkFlags?: readonly string[];
  readonly isWasm?: boolean;
  /** The path of a clang to use in place of the system's compiler. */
  readonly clang?: string;
  readonly obstacle: string | undefined;
}

export const systemCompiler = findProgram(process.env.CC ?? 'cc');
const nativeObstacle = systemCompiler === undefined ? 'there is no C compiler' : undefined;
export const valgrindObstacle = findProgram('valgrind') ? undefined : 'Valgrind is not installed';

const listMacros = [...(process.arch === 'x64' ? ['-march=native'] : []), '-dM', '-E', '-xc', '-'];
const macros = systemCompiler ? await run(systemCompiler, listMacros, { capture: true }) : '';
const hasAvx2 = macros.includes('__AVX2__') && macros.includes('__BMI2__');
export const isGcc = !macros.includes('__clang__');

export const nativeBackEnds: readonly Build[] = [
  { name: 'portable', lanes: 1, flags: ['-DCONCLAVE_PORTABLE'], obstacle: nativeObstacle },
  {
    name: 'AVX2',
    lanes: 4,
    flags: ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt'],
    obstacle: nativeObstacle ?? (hasAvx2 ? undefined : 'this CPU lacks AVX2'),
  },
];

/** With secrets marked for Valgrind, where that is installed. */
export const optimisedBuilds = nativeBackEnds.map((build) => ({
  ...build,
  flags: [...build.flags, '-O2', ...(valgrindObstacle ? [] : ['-DCONCLAVE_CHECK_CONSTANT_TIME'])],
}));

const sanitisers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'];

export const sanitisedBuilds = nativeBackEnds.map((build) => ({
  ...build,
  name: `${build.name} under ASan and UBSan`,
  flags: [...build.flags, '-Og', ...sanitisers],
}));

/** Tracing each comparison would slow the arithmetic several times, and few decide anything. */
export function libFuzzerBuilds(clang: string): Build[] {
  const coverage = ['-fsanitize=fuzzer', '-fno-sanitize-coverage=trace-cmp'];
  return nativeBackEnds.map((build) => ({
    ...build,
    clang,
    flags: [...build.flags, '-O1', '-gline-tables-only', ...sanitisers, ...coverage],
  }));
}

export const simd128Build: Build = {
  name: 'SIMD128',
  lanes: 2,
  flags: ['-O1', '-msimd128', '-Wno-version-check'],
  isWasm: true,
  obstacle: undefined,
};

/** A suite's title, which says why the suite is skipped if it is. */
export function titled(name: string, obstacle: string | undefined): string {
  return obstacle === undefined ? name : `${name} (skipped: ${obstacle})`;
}
