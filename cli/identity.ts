import { existsSync } from 'node:fs';
import { quote } from '../src/base/errors.js';
import { ConclaveError, createIdentity, type Identity } from '../src/index.js';
import { saveIdentity } from '../src/storage/node/index.js';
import { choosePassphrase, openIdentityFile } from './identity-file.js';
import { fromEnvironment, parseCommandLine, usageError } from './options.js';

const HELP = `Usage: pq-conclave identity create [file]
       pq-conclave identity show [file]

Creates an identity file, or opens one, and prints its fingerprint. The fingerprint is
public. The file is secret, and is never overwritten.

Options:
  -h, --help   Show this help

Environment:
  CONCLAVE_IDENTITY     The file, if none is named
  CONCLAVE_PASSPHRASE   The file's passphrase. Without it, a terminal asks`;

async function createIdentityFile(file: string): Promise<Identity> {
  // Saving checks this too, but only after the passphrase has been typed.
  if (existsSync(file)) throw new ConclaveError('storage-failed', `${quote(file)} already exists`);
  const identity = await createIdentity();
  await saveIdentity(file, identity, { passphrase: await choosePassphrase() });
  return identity;
}

export async function runIdentityCommand(args: string[]): Promise<void> {
  const options = { help: { type: 'boolean', short: 'h' } } as const;
  const { values, positionals } = parseCommandLine(args, options, 2);
  if (values.help) {
    console.log(HELP);
    return;
  }
  const [action, file = fromEnvironment('CONCLAVE_IDENTITY')] = positionals;
  if ((action !== 'create' && action !== 'show') || file === undefined) {
    throw usageError('Use "identity create <file>" or "identity show <file>"');
  }
  const identity = await (action === 'create' ? createIdentityFile : openIdentityFile)(file);
  console.log(identity.fingerprint);
}
