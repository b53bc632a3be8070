// The SFU that calls are tested through. No package manager has its server, so it is compiled.
import path from 'node:path';
import type { Host } from './host.js';
import {
  type CondaPackage,
  findCached,
  findInstalled,
  firstAvailable,
  installInto,
  installWithConda,
} from './installers.js';

/** The last version whose module `go install` accepts. */
const VERSION = '1.13.5';
const pinnedGo: CondaPackage = { name: 'go-nocgo', version: '1.26' };

const folderOf = (host: Host): string => path.join(host.cacheFolder, `livekit-server-${VERSION}`);

export function findLiveKit(host: Host): string | undefined {
  return findInstalled(host, folderOf(host), 'server');
}

export function ensureLiveKit(host: Host): Promise<string> {
  const folder = folderOf(host);
  const compileWith = async (go: string | undefined): Promise<string | undefined> => {
    if (go === undefined) return undefined;
    host.announce(`Compiling LiveKit's server ${VERSION} into ${folder}, which takes minutes`);
    const module = `github.com/livekit/livekit-server/cmd/server@v${VERSION}`;
    const env = { GOBIN: path.join(folder, 'bin'), CGO_ENABLED: '0' };
    await installInto(host, folder, () =>
      host.run(go, ['install', '-ldflags=-s -w', module], { env, capture: true }),
    );
    return findLiveKit(host);
  };
  // This also serves where the Go on PATH is too old.
  const compileWithPinned = async (): Promise<string | undefined> => {
    if (findCached(host, pinnedGo, 'go') === undefined) await installWithConda(host, pinnedGo);
    return compileWith(findCached(host, pinnedGo, 'go'));
  };
  return firstAvailable(
    host,
    [() => findLiveKit(host), () => compileWith(host.findProgram('go')), compileWithPinned],
    `LiveKit's server could not be compiled. Put Go ${pinnedGo.version}, micromamba or conda on PATH.`,
  );
}
