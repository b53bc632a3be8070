import { quote } from '../src/base/errors.js';
import { ConclaveError, type Identity } from '../src/index.js';
import { loadIdentity } from '../src/storage/node/index.js';
import { fromEnvironment, usageError } from './options.js';
import { askHidden, canPrompt } from './prompt.js';

const PASSPHRASE_VARIABLE = 'CONCLAVE_PASSPHRASE';

async function loadAskingIfLocked(file: string): Promise<Identity | undefined> {
  const passphrase = fromEnvironment(PASSPHRASE_VARIABLE);
  try {
    return await loadIdentity(file, { passphrase });
  } catch (error) {
    const isLocked = error instanceof ConclaveError && error.code === 'wrong-passphrase';
    if (!isLocked || passphrase !== undefined) throw error;
    if (!canPrompt()) {
      throw new ConclaveError(error.code, `${error.message}. Set ${PASSPHRASE_VARIABLE}`);
    }
    return loadIdentity(file, { passphrase: (await askHidden('Passphrase: ')) || undefined });
  }
}

/** A missing file is an error, so that a mistyped path never yields a new identity. */
export async function openIdentityFile(file: string): Promise<Identity> {
  const identity = await loadAskingIfLocked(file);
  if (identity) return identity;
  const text = `There is no file ${quote(file)}. "pq-conclave identity create" makes one`;
  throw new ConclaveError('storage-failed', text);
}

export async function choosePassphrase(): Promise<string | undefined> {
  const given = fromEnvironment(PASSPHRASE_VARIABLE);
  if (given !== undefined || !canPrompt()) return given;
  const typed = await askHidden('Passphrase (empty for none): ');
  if (typed === '') return undefined;
  if (typed !== (await askHidden('The same again: '))) throw usageError('The passphrases differ');
  return typed;
}
