// The analyser of the protocol's model. It is under the GPL, so it is run and never shipped.
import path from 'node:path';
import type { Host } from './host.js';
import { findInstalled, firstAvailable, installInto } from './installers.js';
import { ensureRust } from './rust.js';

const VERSION = '1.6.7';
const install = ['install', 'verifpal', '--version', VERSION, '--locked', '--ignore-rust-version'];
/** Its own settings spend minutes of one core on a speed that our small models do not need. */
const quickBuild = {
  CARGO_PROFILE_RELEASE_OPT_LEVEL: '1',
  CARGO_PROFILE_RELEASE_LTO: 'false',
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: '16',
};

const folderOf = (host: Host): string => path.join(host.cacheFolder, `verifpal-${VERSION}`);

/** Only the pinned version counts, since what it finds depends on the version. */
export function findVerifpal(host: Host): string | undefined {
  return findInstalled(host, folderOf(host), 'verifpal');
}

export function ensureVerifpal(host: Host): Promise<string> {
  const compile = async (): Promise<string | undefined> => {
    const { cargo, env } = await ensureRust(host);
    host.announce(`Compiling Verifpal ${VERSION} into ${folderOf(host)}, which takes minutes`);
    await installInto(host, folderOf(host), () =>
      host.run(cargo, [...install, '--root', folderOf(host)], {
        env: { ...env, ...quickBuild },
        capture: true,
      }),
    );
    return findVerifpal(host);
  };
  const advice = `Verifpal ${VERSION} could not be installed, so the protocol's model is not checked.`;
  return firstAvailable(host, [() => findVerifpal(host), compile], advice);
}
