// How invites and identities look as text: "conclave-<kind>-<version>-<base 32>".
import { type Bytes, wipe } from '../base/bytes.js';
import { checkString } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { base32Length, decodeBase32, encodeBase32 } from './base32.js';
import { appendChecksum, CHECKSUM_BYTES, endsInChecksum } from './checksum.js';

const VERSION = 1;
const MAX_PASTED_CHARACTERS = 65_536;

const NOUNS = {
  invite: 'invite',
  identity: 'identity',
  public: 'public identity',
  login: 'login proof',
} as const;

type Kind = keyof typeof NOUNS;

/** Takes out what editors, mail and URLs add to pasted text, and folds case. */
export function tidyPasted(name: string, pasted: unknown): string {
  checkString(name, pasted);
  if (pasted.length > MAX_PASTED_CHARACTERS) {
    throw new ConclaveError(
      'invalid-argument',
      `${name} is over ${MAX_PASTED_CHARACTERS} characters long`,
    );
  }
  return pasted
    .replace(/^[ >]*>/gm, '')
    .replace(/%(?:20|0a|0d|09)|[\s\p{Cf}]/giu, '')
    .replace(/%2d|\p{Pd}/giu, '-')
    .toLowerCase();
}

export function toTextForm(kind: Kind, payload: Uint8Array): string {
  const checked = appendChecksum(payload);
  const text = `conclave-${kind}-${VERSION}-${encodeBase32(checked)}`;
  wipe(checked);
  return text;
}

/**
 * Finds the form anywhere in pasted text. `payloadLength` tells the whole length from the first
 * byte, so that words after the form do no harm.
 */
export function fromTextForm(
  kind: Kind,
  pasted: unknown,
  payloadLength: (firstByte: number) => number,
): Bytes {
  const fail = (problem: string): ConclaveError =>
    new ConclaveError(
      `invalid-${kind === 'invite' ? kind : 'identity'}`,
      `The ${NOUNS[kind]} ${problem}`,
    );
  const text = tidyPasted(NOUNS[kind], pasted);
  const found = new RegExp(`conclave-${kind}-(\\d{1,4})-([a-z0-9]*)`).exec(text);
  if (!found) {
    const [, other] =
      Object.entries(NOUNS).find(([it]) => it !== kind && text.includes(`conclave-${it}-`)) ?? [];
    throw fail(
      other
        ? `is missing: this text is ${other.startsWith('i') ? 'an' : 'a'} ${other}`
        : `is missing or cut short: it should start with "conclave-${kind}-${VERSION}-"`,
    );
  }
  const [, version = '', characters = ''] = found;
  if (Number(version) !== VERSION) {
    throw new ConclaveError(
      'version-mismatch',
      `The ${NOUNS[kind]} has format version ${version}, and this pq-conclave reads version ${VERSION}`,
    );
  }

  const firstByte = decodeBase32(characters.slice(0, 2))[0] ?? 0;
  const length = base32Length(payloadLength(firstByte) + CHECKSUM_BYTES);
  if (characters.length < length) {
    throw fail(`is cut short or mistyped: ${length - characters.length} characters are missing`);
  }
  const body = characters.slice(0, length);
  const checked = decodeBase32(body);
  try {
    if (!endsInChecksum(checked) || encodeBase32(checked) !== body) {
      throw fail('is mistyped or cut: its checksum does not match');
    }
    return checked.slice(0, -CHECKSUM_BYTES);
  } finally {
    wipe(checked);
  }
}
