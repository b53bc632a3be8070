// The rules of identity storage, over any store of text.
import { checkOptions, checkString, checkText, wrongType } from '../base/checks.js';
import { ConclaveError, quote } from '../base/errors.js';
import type { Suite } from '../group/suite.js';
import {
  checkIdentity,
  createIdentity,
  type Identity,
  importIdentity,
} from '../identity/identity.js';
import { fromStoredForm, toStoredForm } from './stored-form.js';

/** Each write is atomic, and durable once it resolves. */
export interface Store {
  read(location: string): Promise<string | undefined>;
  /** Resolves to false, and changes nothing, if the location is taken. */
  create(location: string, text: string): Promise<boolean>;
  replace(location: string, text: string): Promise<void>;
}

export interface LoadOptions {
  /** Must be given if, and only if, the identity was stored with one. */
  passphrase?: string;
  /** As for `createIdentity` and `importIdentity`. */
  suite?: Suite;
}

export interface SaveOptions {
  passphrase?: string;
  /** Allows replacing what is stored, as when changing a passphrase. */
  overwrite?: boolean;
}

function checkRequest(location: unknown, options: LoadOptions, known: readonly string[]): void {
  checkString('location', location);
  // A secret must not become a file's name, or be quoted in an error.
  if (location === '' || /conclave-(?:identity|invite|locked)-\d+-[a-z2-7]{20}/i.test(location)) {
    throw new ConclaveError('invalid-argument', 'location must name where the identity is kept');
  }
  checkOptions('The options of identity storage', options, known);
  if (options.passphrase === undefined) return;
  checkText('passphrase', options.passphrase);
  if (options.passphrase === '') {
    throw new ConclaveError('invalid-argument', 'passphrase is empty. Leave it out to use none');
  }
}

/** Makes every failure a ConclaveError that names the location. */
async function at<T>(location: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const code = cause instanceof ConclaveError ? cause.code : 'storage-failed';
    const reason = cause instanceof Error ? cause.message || cause.name : 'Storage failed';
    throw new ConclaveError(code, `${quote(location)}: ${reason}`, { cause });
  }
}

export async function load(
  store: Store,
  location: string,
  options: LoadOptions,
): Promise<Identity | undefined> {
  checkRequest(location, options, ['passphrase', 'suite']);
  return at(location, async () => {
    const stored = await store.read(location);
    if (stored === undefined) return undefined;
    const exported = await fromStoredForm(stored, options.passphrase);
    return importIdentity(exported, { suite: options.suite });
  });
}

export async function loadOrCreate(
  store: Store,
  location: string,
  options: LoadOptions,
): Promise<Identity> {
  const existing = await load(store, location, options);
  if (existing) return existing;
  const fresh = await createIdentity({ suite: options.suite });
  const stored = await toStoredForm(fresh.export(), options.passphrase);
  if (await at(location, () => store.create(location, stored))) return fresh;
  // Another tab or process was first.
  const theirs = await load(store, location, options);
  if (theirs) return theirs;
  const text = `${quote(location)} can be neither read nor created. It may be a broken link`;
  throw new ConclaveError('storage-failed', text);
}

export async function save(
  store: Store,
  location: string,
  identity: Identity,
  options: SaveOptions,
): Promise<void> {
  checkRequest(location, options, ['passphrase', 'overwrite']);
  checkIdentity(identity);
  const { passphrase, overwrite = false } = options;
  if (typeof overwrite !== 'boolean') throw wrongType('overwrite', 'a boolean', overwrite);
  const stored = await toStoredForm(identity.export(), passphrase);
  await at(location, async () => {
    if (overwrite) await store.replace(location, stored);
    else if (!(await store.create(location, stored))) {
      const text = 'Something is stored there already. Pass overwrite: true to replace it';
      throw new ConclaveError('storage-failed', text);
    }
  });
}
