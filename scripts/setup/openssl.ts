// An OpenSSL that has ML-KEM and ML-DSA, as a peer for the tests of key files.
import type { Host } from './host.js';
import { findCached, firstAvailable, installWithConda } from './installers.js';

const pinned = { name: 'openssl', version: '4.0.1' };

/** The path of such an `openssl`, which is installed first if there is none. */
export function ensureOpenSsl(host: Host): Promise<string> {
  async function ifSuitable(program: string | undefined): Promise<string | undefined> {
    if (program === undefined) return undefined;
    const algorithms = await host.run(program, ['list', '-key-managers'], { capture: true });
    return algorithms.includes('ML-DSA-65') ? program : undefined;
  }
  const findOurs = (): string | undefined => findCached(host, pinned, 'openssl');
  return firstAvailable(
    host,
    [
      findOurs,
      () => ifSuitable(host.findProgram('openssl')),
      () => installWithConda(host, pinned).then(findOurs),
    ],
    'The tests need OpenSSL 3.5 or later, which could not be installed. Put one on the PATH, or ' +
      'install micromamba, and try again.',
  );
}
