// Programs that the tests of deployments take from conda-forge.
import type { Host } from './host.js';
import { findCached, installWithConda, optional } from './installers.js';

const versions = {
  'valkey-server': '9.1.0',
  caddy: '2.11.2',
  'docker-compose': '5.5.1',
  kustomize: '5.8.1',
};

export type CondaProgram = keyof typeof versions;

export function findCondaProgram(host: Host, name: CondaProgram): string | undefined {
  return findCached(host, { name, version: versions[name] }, name) ?? host.findProgram(name);
}

/** Installs what it can, and says what it could not. */
export async function installCondaPrograms(
  host: Host,
  names: readonly CondaProgram[],
): Promise<void> {
  for (const name of names) {
    const wanted = { name, version: versions[name] };
    if (findCached(host, wanted, name) === undefined)
      await optional(host, installWithConda(host, wanted));
  }
}
