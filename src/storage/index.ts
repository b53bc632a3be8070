// Identity storage in browsers, where a location is a name in IndexedDB. Node gets node/index.ts.
import type { Identity } from '../identity/identity.js';
import {
  load,
  type LoadOptions,
  loadOrCreate,
  save,
  type SaveOptions,
} from './identity-storage.js';
import { indexedDbStore } from './indexed-db-store.js';

export type { LoadOptions, SaveOptions };

/** Opens the identity at `location`, or stores a new one. Callers that race get the same one. */
export function loadOrCreateIdentity(
  location: string,
  options: LoadOptions = {},
): Promise<Identity> {
  return loadOrCreate(indexedDbStore, location, options);
}

/** Resolves to `undefined` if nothing is stored at `location`. */
export function loadIdentity(
  location: string,
  options: LoadOptions = {},
): Promise<Identity | undefined> {
  return load(indexedDbStore, location, options);
}

/** Rejects if something is stored at `location`, unless `overwrite` is set. */
export function saveIdentity(
  location: string,
  identity: Identity,
  options: SaveOptions = {},
): Promise<void> {
  return save(indexedDbStore, location, identity, options);
}
