import { ConclaveError } from '../base/errors.js';
import type { CoreExports } from './exports.js';
import { Family } from './family.js';
import { builds } from './generated/core.js';
import type { Backend, Core } from './module.js';

const family = /* @__PURE__ */ new Family<CoreExports>(builds);
let loaded: Core | undefined;
// A function and not a flag, so that a bundler can drop the core from an app that never loads it.
let preferred: (() => Promise<Core>) | undefined;

export function instantiateCore(backend: Backend): Promise<Core> {
  return family.instantiate(backend);
}

/** The shared instance of the default core. */
export async function loadCore(): Promise<Core> {
  preferCore();
  return (loaded = await family.load());
}

/** Says that the app has the core anyway, so a smaller module would be a second download. */
export function preferCore(): void {
  preferred = loadCore;
}

export function coreIfPreferred(): Promise<Core> | undefined {
  return preferred?.();
}

/** For code that only runs after an entry point has awaited `loadCore`. */
export function loadedCore(): Core {
  if (!loaded) throw new ConclaveError('unsupported-platform', 'The core is not loaded yet');
  return loaded;
}
