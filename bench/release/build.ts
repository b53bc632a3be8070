import { readFileSync } from 'node:fs';
import type { Modules } from '../../scripts/bench/modules.js';
import { ensureFirstRelease } from '../../scripts/setup/first-release.js';
import { thisHost } from '../../scripts/setup/host.js';

export async function modules(): Promise<Modules> {
  return { 'first-release': readFileSync(await ensureFirstRelease(thisHost, 'kem')) };
}
