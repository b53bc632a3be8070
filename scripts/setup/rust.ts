import path from 'node:path';
import type { Host } from './host.js';
import {
  type CondaPackage,
  condaProgramFolders,
  findCached,
  firstAvailable,
  installWithConda,
} from './installers.js';

const version = '1.96.0';
const pinned: CondaPackage = {
  name: 'rust',
  version,
  beside: [`rust-std-wasm32-unknown-unknown=${version}`],
};

export interface Rust {
  readonly cargo: string;
  /** For cargo's process alone. */
  readonly env: NodeJS.ProcessEnv;
}

async function fromPath(host: Host, target?: string): Promise<Rust | undefined> {
  const [cargo, rustc] = [host.findProgram('cargo'), host.findProgram('rustc')];
  if (cargo === undefined || rustc === undefined) return undefined;
  if (target === undefined) return { cargo, env: {} };
  const folder = await host.run(rustc, ['--print=target-libdir', `--target=${target}`], {
    capture: true,
  });
  return host.exists(folder.trim()) ? { cargo, env: {} } : undefined;
}

/** A Rust toolchain, which is installed first if there is none that can build for `target`. */
export function ensureRust(host: Host, target?: 'wasm32-unknown-unknown'): Promise<Rust> {
  const cached = (): Rust | undefined => {
    const cargo = findCached(host, pinned, 'cargo');
    const PATH = [...condaProgramFolders(host, pinned), process.env.PATH].join(path.delimiter);
    return cargo === undefined ? undefined : { cargo, env: { PATH } };
  };
  return firstAvailable(
    host,
    [() => fromPath(host, target), cached, () => installWithConda(host, pinned).then(cached)],
    'Rust is needed, and could not be installed. Put micromamba or conda on PATH, or install rustup' +
      (target ? ` and run this:\n\n  rustup target add ${target}` : '.'),
  );
}
