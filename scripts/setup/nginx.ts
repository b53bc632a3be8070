// The proxy that the docs' example is tested in.
import path from 'node:path';
import { TaskError } from '../support/commands.js';
import type { Host } from './host.js';
import { firstAvailable, isInstalled, unpackWithApt } from './installers.js';

/** Installing the package would start a web server on port 80, so it is only unpacked. */
const UNPACK = `timeout 30 apt-get download nginx
dpkg -x nginx_*.deb .
usr/sbin/nginx -v`;

/** The path of an nginx, or nothing if there is none and none can be had in seconds. */
export async function findOrUnpackNginx(host: Host): Promise<string | undefined> {
  const folder = path.join(host.cacheFolder, 'nginx');
  const find = (): string | undefined => {
    const unpacked = isInstalled(host, folder) ? [path.join(folder, 'usr/sbin')] : [];
    return host.findProgram('nginx') ?? host.findProgram('nginx', ['/usr/sbin', ...unpacked]);
  };
  const unpack = (): Promise<string | undefined> =>
    unpackWithApt(host, 'nginx', folder, UNPACK).then(find);
  return firstAvailable(host, [find, unpack], 'There is no nginx').catch((error: unknown) => {
    if (!(error instanceof TaskError)) throw error;
    return undefined;
  });
}
