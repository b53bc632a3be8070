// What a member leaves with the relay for others to open: its card and its two public keys.
import {
  type Bytes,
  concat,
  decodeText,
  encodeText,
  equalBytes,
  toHex,
  wipe,
} from '../base/bytes.js';
import { checkText } from '../base/checks.js';
import { encode, fixedBytes, struct, tryDecode, u8 } from '../base/codec.js';
import { ConclaveError, type Member } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { DIGEST_BYTES } from '../core/sha3.js';
import { kemKeyDigest } from '../kem/held-keys.js';
import { open, seal } from '../core/aead.js';
import {
  computeFingerprint,
  FINGERPRINT_BYTES,
  formatFingerprint,
  signingKeyDigest,
} from './fingerprint.js';
import type { IdentityKeys } from './identity.js';

const CARD_NONCE_BYTES = 16;
const MAX_NAME_BYTES = 255;

// The counters under which a seat's key seals its three records.
const RECORD = { card: 0, kemKey: 1, signingKey: 2 } as const;

// The name is padded, so that the relay does not learn its length.
const cardContents = struct({
  fingerprint: fixedBytes(FINGERPRINT_BYTES),
  nameLength: u8,
  name: fixedBytes(MAX_NAME_BYTES),
});

export interface Card {
  readonly member: Member;
  readonly nonce: Uint8Array;
  readonly fingerprint: Uint8Array;
  /** Stands for the sealed card in an attempt's context and, in hexadecimal, is the member id. */
  readonly digest: Uint8Array;
}

export interface SealedRecords {
  readonly card: Uint8Array;
  readonly kemKey: Uint8Array;
  readonly signingKey: Uint8Array;
}

export function checkName(name: unknown): asserts name is string {
  checkText('name', name);
  const { length } = encodeText(name);
  if (length > MAX_NAME_BYTES) {
    throw new ConclaveError(
      'invalid-argument',
      `name may take ${MAX_NAME_BYTES} bytes of UTF-8, but takes ${length}`,
    );
  }
}

function withSeatKey<T>(cardKey: Uint8Array, nonce: Uint8Array, use: (key: Bytes) => T): T {
  const key = hash('seat key', [cardKey, nonce]);
  try {
    return use(key);
  } finally {
    wipe(key);
  }
}

/** Seals the records of a new seat, under a fresh nonce. */
export function sealRecords(cardKey: Uint8Array, keys: IdentityKeys, name: string): SealedRecords {
  const nonce = randomBytes(CARD_NONCE_BYTES);
  const nameBytes = encodeText(name);
  const contents = encode(cardContents, {
    fingerprint: keys.fingerprint,
    nameLength: nameBytes.length,
    name: concat(nameBytes, new Uint8Array(MAX_NAME_BYTES - nameBytes.length)),
  });
  return withSeatKey(cardKey, nonce, (key) => ({
    card: concat(nonce, seal(key, RECORD.card, contents)),
    kemKey: seal(key, RECORD.kemKey, concat(keys.signingKeyDigest, keys.kem.publicKey)),
    signingKey: seal(key, RECORD.signingKey, concat(keys.kemKeyDigest, keys.signing.publicKey)),
  }));
}

export function openCard(cardKey: Uint8Array, sealed: Uint8Array): Card | undefined {
  const nonce = Uint8Array.from(sealed.subarray(0, CARD_NONCE_BYTES));
  const contents = tryDecode(
    cardContents,
    withSeatKey(cardKey, nonce, (key) => open(key, RECORD.card, sealed.subarray(CARD_NONCE_BYTES))),
  );
  if (!contents) return undefined;
  const { fingerprint, nameLength, name } = contents;
  const digest = hash('card', [sealed]);
  const member = Object.freeze({
    id: toHex(digest),
    name: decodeText(name.subarray(0, nameLength)),
    fingerprint: formatFingerprint(fingerprint),
  });
  return { member, nonce, fingerprint, digest };
}

/** Returns the public key only if it is the one that the card's fingerprint names. */
export function openPublicKey(
  kind: 'kemKey' | 'signingKey',
  { cardKey, keyType }: { cardKey: Uint8Array; keyType: Uint8Array },
  card: Card,
  sealed: Uint8Array,
): Uint8Array | undefined {
  const record = withSeatKey(cardKey, card.nonce, (key) => open(key, RECORD[kind], sealed));
  if (!record) return undefined;
  const otherDigest = record.subarray(0, DIGEST_BYTES);
  const publicKey = record.subarray(DIGEST_BYTES);
  const fingerprint =
    kind === 'kemKey'
      ? computeFingerprint(keyType, kemKeyDigest(publicKey), otherDigest)
      : computeFingerprint(keyType, otherDigest, signingKeyDigest(publicKey));
  return equalBytes(fingerprint, card.fingerprint) ? publicKey : undefined;
}
