// The TURN server that calls are tested through.
import path from 'node:path';
import type { Host } from './host.js';
import { firstAvailable, isInstalled, unpackWithApt } from './installers.js';

export interface Coturn {
  readonly program: string;
  /** For its process alone. */
  readonly env: NodeJS.ProcessEnv;
}

/** Installing the package would start an open relay, so it is only unpacked, with the libraries that it lacks. */
const UNPACK = `mkdir libraries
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
  const find = (): Coturn | undefined => findCoturn(host);
  const unpack = (): Promise<Coturn | undefined> =>
    unpackWithApt(host, 'coturn', folderOf(host), UNPACK).then(find);
  const advice = 'Some tests lack coturn. Put its turnserver on PATH.';
  return firstAvailable(host, [find, unpack], advice);
}
