import { buildMediaWorker } from '../build/media-worker.js';
import { buildModules } from '../build/modules.js';
import { ensureDependencies } from '../setup/dependencies.js';
import { fromRoot } from '../support/paths.js';

/** Puts in place what the source imports and git does not hold, so that all types resolve. */
export async function prepareTypes(): Promise<void> {
  await buildModules();
  await buildMediaWorker();
  for (const folder of ['bench', 'examples/clinic']) await ensureDependencies(fromRoot(folder));
}
