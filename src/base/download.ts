import { ConclaveError } from './errors.js';

let retries = 0;

/**
 * Some browsers remember a failed `import()` until the page reloads. Their error gives the script's
 * address, which only the app's bundler knew, and a new fragment makes that a new module.
 */
async function importAfresh(failure: unknown): Promise<unknown> {
  const address = /imported module: (https?:[^\s#]+)/.exec(String(failure))?.[1];
  if (!address) throw failure;
  return import(/* webpackIgnore: true */ /* @vite-ignore */ `${address}#${++retries}`);
}

/** Runs an `import()` of one of the library's scripts. After a failure it can be called again. */
export async function download<Script>(load: () => Promise<Script>): Promise<Script> {
  try {
    return (await load().catch(importAfresh)) as Script;
  } catch (cause) {
    if ('ServiceWorkerGlobalScope' in globalThis) {
      const text = 'A service worker cannot import scripts on demand, so it needs provideWasm';
      throw new ConclaveError('unsupported-platform', text, { cause });
    }
    const text = 'A script of pq-conclave could not be loaded. Check the network, and try again';
    throw new ConclaveError('connection-failed', text, { cause });
  }
}
