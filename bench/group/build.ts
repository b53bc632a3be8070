// Builds OpenMLS for WASM. That takes some minutes the first time, and CI never does it.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Modules } from '../../scripts/bench/modules.js';
import { thisHost } from '../../scripts/setup/host.js';
import { ensureRust } from '../../scripts/setup/rust.js';
import { optional } from '../../scripts/setup/installers.js';
import { announce, run } from '../../scripts/support/commands.js';
import { buildIfStale, filesUnder } from '../../scripts/support/files.js';
import { fromRoot } from '../../scripts/support/paths.js';

const TARGET = 'wasm32-unknown-unknown';
const source = fromRoot('bench/group/openmls');
const output = fromRoot('build/bench-modules/openmls');

async function compile(): Promise<void> {
  const rust = await ensureRust(thisHost, TARGET);
  const objects = path.join(thisHost.cacheFolder, 'openmls-target');
  const env = {
    ...rust.env,
    CARGO_TARGET_DIR: objects,
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: '-C target-feature=+simd128',
  };
  const cargo = (...args: string[]): Promise<string> => run(rust.cargo, args, { cwd: source, env });
  announce('Compiling OpenMLS for WASM');
  await cargo('build', '--locked', '--release', '--target', TARGET);
  const module = path.join(objects, TARGET, 'release/openmls_peer.wasm');
  await cargo('run', '--locked', '--package', 'bindings', module, output);
}

export async function modules(): Promise<Modules> {
  const building = buildIfStale({
    stamp: fromRoot('build/stamps/openmls'),
    inputs: filesUnder(source),
    outputs: () => filesUnder(output),
    build: compile,
  });
  // Without Rust, the other contenders can still run.
  await optional(thisHost, building);
  if (filesUnder(output).length === 0) return {};
  const read = (name: string): Buffer => readFileSync(path.join(output, name));
  return { 'openmls.js': read('openmls_peer.js'), 'openmls.wasm': read('openmls_peer_bg.wasm') };
}
