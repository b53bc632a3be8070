// What is stored, on every platform: the identity's export or, with a passphrase,
// "conclave-locked-1-" and the base 32 of
//   sealed length (2) | PBKDF2 iterations (4) | salt (16) | sealed export | CRC-32 (4)
// The checksum tells a damaged text from a wrong passphrase.
import { type Bytes, concat, decodeText, encodeText, uint32, wipe } from '../base/bytes.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import { open, seal, TAG_BYTES } from '../core/aead.js';
import { loadCore } from '../core/load.js';
import { base32Length, decodeBase32, encodeBase32 } from '../identity/base32.js';
import { appendChecksum, CHECKSUM_BYTES, endsInChecksum } from '../identity/checksum.js';
import { tidyPasted } from '../identity/text-form.js';

const VERSION = 1;
const SALT_BYTES = 16;
const ITERATIONS_OFFSET = 2;
const HEADER_BYTES = ITERATIONS_OFFSET + 4 + SALT_BYTES;
const KEY_BITS = 256;

// OWASP's figure for PBKDF2-HMAC-SHA256. Reading takes more, so that it can rise within a version.
const ITERATIONS = 600_000;
const MIN_ITERATIONS = 600_000;
const MAX_ITERATIONS = 10_000_000;

function damaged(problem: string): ConclaveError {
  return new ConclaveError('invalid-identity', `The identity ${problem}`);
}

function viewOf(bytes: Bytes): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The whole header is the salt, so a change to any of it gives another key. */
async function deriveKey(passphrase: string, header: Bytes): Promise<Bytes> {
  const { subtle } = crypto as Partial<Crypto>;
  if (!subtle) {
    const text = 'A passphrase needs WebCrypto, which browsers offer only on HTTPS and localhost';
    throw new ConclaveError('unsupported-platform', text);
  }
  const iterations = viewOf(header).getUint32(ITERATIONS_OFFSET);
  if (iterations < MIN_ITERATIONS || iterations > MAX_ITERATIONS) {
    throw damaged(`asks for ${iterations} iterations, not ${MIN_ITERATIONS} to ${MAX_ITERATIONS}`);
  }
  const secret = encodeText(passphrase.normalize('NFKC'));
  try {
    const material = await subtle.importKey('raw', secret, 'PBKDF2', false, ['deriveBits']);
    const algorithm = { name: 'PBKDF2', hash: 'SHA-256', salt: header, iterations };
    return new Uint8Array(await subtle.deriveBits(algorithm, material, KEY_BITS));
  } finally {
    wipe(secret);
  }
}

export async function toStoredForm(exported: string, passphrase?: string): Promise<string> {
  if (passphrase === undefined) return exported;
  const sealedLength = uint32(exported.length + TAG_BYTES).subarray(-ITERATIONS_OFFSET);
  const header = concat(sealedLength, uint32(ITERATIONS), randomBytes(SALT_BYTES));
  await loadCore();
  const key = await deriveKey(passphrase, header);
  const plaintext = encodeText(exported);
  // The salt is fresh, so this key seals nothing else.
  const record = concat(header, seal(key, 0, plaintext));
  wipe(key, plaintext);
  return `conclave-locked-${VERSION}-${encodeBase32(appendChecksum(record))}`;
}

function readLockedRecord(version: string, characters: string): Bytes {
  if (Number(version) !== VERSION) {
    throw new ConclaveError(
      'version-mismatch',
      `The identity is locked in format version ${version}, and this pq-conclave reads version ${VERSION}`,
    );
  }
  const [high = 0, low = 0] = decodeBase32(characters.slice(0, base32Length(ITERATIONS_OFFSET)));
  const length = base32Length(HEADER_BYTES + ((high << 8) | low) + CHECKSUM_BYTES);
  if (characters.length < length) throw damaged('is cut short or damaged');
  const body = characters.slice(0, length);
  const checked = decodeBase32(body);
  if (!endsInChecksum(checked) || encodeBase32(checked) !== body) {
    throw damaged('is damaged: its checksum does not match');
  }
  return checked.slice(0, -CHECKSUM_BYTES);
}

/** Returns text for `importIdentity`. */
export async function fromStoredForm(stored: string, passphrase?: string): Promise<string> {
  const text = tidyPasted('The stored identity', stored);
  if (text === '') throw damaged('is missing: what is stored is empty');
  if ((text.match(/conclave-(?:identity|locked)-\d/g) ?? []).length > 1) {
    throw damaged('is ambiguous: more than one is stored');
  }
  const [, version, characters = ''] = /conclave-locked-(\d{1,4})-([a-z0-9]*)/.exec(text) ?? [];
  if (version === undefined) {
    if (!text.includes('conclave-')) throw damaged('is missing: something else is stored there');
    if (passphrase === undefined || !text.includes('conclave-identity-')) return text;
    // Going on would let the caller believe that the identity is protected.
    throw new ConclaveError(
      'wrong-passphrase',
      'The identity has no passphrase, but one was given',
    );
  }
  const record = readLockedRecord(version, characters);
  if (passphrase === undefined) {
    throw new ConclaveError('wrong-passphrase', 'The identity needs its passphrase');
  }
  await loadCore();
  const key = await deriveKey(passphrase, record.slice(0, HEADER_BYTES));
  const plaintext = open(key, 0, record.subarray(HEADER_BYTES));
  wipe(key);
  if (!plaintext) throw new ConclaveError('wrong-passphrase', 'The passphrase is wrong');
  const exported = decodeText(plaintext);
  wipe(plaintext);
  return exported;
}
