// Whom the chat admits, and what it shows to the relay.
import { type AdmitPolicy, allowList, type JoinOptions } from '../src/index.js';
import { parseFingerprint } from '../src/identity/fingerprint.js';
import { fromEnvironment, readFileOption } from './options.js';

async function readAllowFile(file: string): Promise<string[]> {
  const lines = (await readFileOption('--allow-file', file)).split(/\r\n?|\n/);
  return lines.flatMap((line, index) => {
    const fingerprint = line.replace(/#.*/s, '').trim();
    if (fingerprint === '') return [];
    parseFingerprint(fingerprint, `fingerprint on line ${index + 1} of --allow-file`);
    return [fingerprint];
  });
}

/** A file without fingerprints admits nobody. */
export async function admitPolicy(
  fingerprints: readonly string[] = [],
  files: readonly string[] = [],
): Promise<AdmitPolicy | undefined> {
  if (fingerprints.length === 0 && files.length === 0) return undefined;
  const fromFiles = await Promise.all(files.map(readAllowFile));
  return allowList([...fingerprints, ...fromFiles.flat()]);
}

/** The file is read for each connection, so that another program can renew the token. */
export function tokenSource(file: string | undefined): JoinOptions['token'] {
  if (file !== undefined) return async () => (await readFileOption('--token-file', file)).trim();
  const token = fromEnvironment('CONCLAVE_TOKEN');
  return token === undefined ? undefined : (): string => token.trim();
}
