// How invites and identities look as text: "conclave-<kind>-<version>-<base 32>".
import { type Bytes, wipe } from '../base/bytes.js';
import { checkString } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { base32Length, decodeBase32, encodeBase32 } from './base32.js';
import { appendChecksum, CHECKSUM_BYTES, endsInChecksum } from './checksum.js';

const VERSION = 1;
const NEWEST_INVITE_VERSION = 2;
const MAX_PASTED_CHARACTERS = 65_536;
const MAX_RULES_CHARACTERS = 4 * 1024 * 1024;
const HEAD_CHARACTERS = 8;

const NOUNS = {
  invite: 'invite',
  identity: 'identity',
  public: 'public identity',
  login: 'login proof',
  rules: 'text of rules',
} as const;

type Kind = keyof typeof NOUNS;

/** Takes out what editors, mail and URLs add to pasted text, and folds case. */
export function tidyPasted(name: string, pasted: unknown, limit = MAX_PASTED_CHARACTERS): string {
  checkString(name, pasted);
  if (pasted.length > limit) {
    throw new ConclaveError('invalid-argument', `${name} is over ${limit} characters long`);
  }
  // Mail's quotation marks go wherever they are, since a one-line field joins the lines.
  return pasted
    .replace(/%(?:20|0a|0d|09|3e)|&gt;|[>\s\p{Cf}]/giu, '')
    .replace(/%2d|\p{Pd}/giu, '-')
    .toLowerCase();
}

export function toTextForm(kind: Kind, payload: Uint8Array, version = VERSION): string {
  const checked = appendChecksum(payload);
  const text = `conclave-${kind}-${version}-${encodeBase32(checked)}`;
  wipe(checked);
  return text;
}

/**
 * Finds the form anywhere in pasted text. `payloadLength` tells the whole length from the first
 * bytes, so that words after the form do no harm.
 */
export function fromTextForm(
  kind: Kind,
  pasted: unknown,
  payloadLength: (firstByte: number, form: { version: number; head: Uint8Array }) => number,
): Bytes {
  const fail = (problem: string): ConclaveError =>
    new ConclaveError(
      kind === 'rules' ? 'invalid-argument' : `invalid-${kind === 'invite' ? kind : 'identity'}`,
      `The ${NOUNS[kind]} ${problem}`,
    );
  const text = tidyPasted(NOUNS[kind], pasted, kind === 'rules' ? MAX_RULES_CHARACTERS : undefined);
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
  const newest = kind === 'invite' ? NEWEST_INVITE_VERSION : VERSION;
  if (Number(version) < VERSION || Number(version) > newest) {
    throw new ConclaveError(
      'version-mismatch',
      `The ${NOUNS[kind]} has format version ${version}, and this pq-conclave reads version ${newest}`,
    );
  }

  const head = decodeBase32(characters.slice(0, HEAD_CHARACTERS).padEnd(HEAD_CHARACTERS, 'a'));
  const length = base32Length(
    payloadLength(head[0] ?? 0, { version: Number(version), head }) + CHECKSUM_BYTES,
  );
  wipe(head);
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
