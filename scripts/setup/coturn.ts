// The TURN server that calls are tested through.
import path from 'node:path';
import type { Host } from './host.js';
import { firstAvailable, installInto, isInstalled } from './installers.js';

export interface Coturn {
  readonly program: string;
  /** For its process alone. */
  readonly env: NodeJS.ProcessEnv;
}

/** Installing the package would start an open relay, so it is only unpacked, with the libraries that it lacks. */
const UNPACK = `set -e
mkdir -p "$1/libraries" && cd "$1"
apt-get download coturn $(apt-get -s install --no-install-recommends coturn | awk '/^Inst lib/ { print $2 }')
for package in *.deb; do dpkg -x "$package" .; done
find . -path ./libraries -prune -o -name 'lib*.so*' -exec ln -sf ../{} libraries/ ';'
LD_LIBRARY_PATH=libraries usr/bin/turnserver --version`;

const folderOf = (host: Host): string => path.join(host.cacheFolder, 'coturn');

export function findCoturn(host: Host): Coturn | undefined {
  const folder = folderOf(host);
  const installed = host.findProgram('turnserver');
  if (installed !== undefined) return { program: installed, env: {} };
  if (!isInstalled(host, folder)) return undefined;
  const env = { LD_LIBRARY_PATH: path.join(folder, 'libraries') };
  return { program: path.join(folder, 'usr/bin/turnserver'), env };
}

export function ensureCoturn(host: Host): Promise<Coturn> {
  const folder = folderOf(host);
  const unpack = async (): Promise<Coturn | undefined> => {
    if (host.findProgram('apt-get') === undefined) return undefined;
    host.announce(`Unpacking coturn into ${folder}`);
    if (host.isRoot) await host.run('apt-get', ['update'], { capture: true });
    await installInto(host, folder, () =>
      host.run('sh', ['-c', UNPACK, 'sh', folder], { capture: true }),
    );
    return findCoturn(host);
  };
  const advice = 'Some tests lack coturn. Put its turnserver on PATH.';
  return firstAvailable(host, [() => findCoturn(host), unpack], advice);
}
