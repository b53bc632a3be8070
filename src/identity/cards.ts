// What a member leaves with the relay for others to open: its card, its details and two public keys.
import {
  type Bytes,
  concat,
  copyOf,
  decodeText,
  encodeText,
  equalBytes,
  fromHex,
  NO_BYTES,
  toHex,
  wipe,
} from '../base/bytes.js';
import { checkText } from '../base/checks.js';
import {
  bytes,
  choice,
  encode,
  fixedBytes,
  flag,
  list,
  struct,
  tryDecode,
  u8,
} from '../base/codec.js';
import { ConclaveError, type Member } from '../base/errors.js';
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
import { WIRE_VERSION } from '../wire/limits.js';
import type { IdentityKeys } from './identity.js';

export const CARD_NONCE_BYTES = 16;
export const MAX_METADATA_BYTES = 4096;
export const MAX_FORMER_IDS = 16;
/** A version 2 nonce is this much of the details' digest, and then a mark that says so. */
const NONCE_DIGEST_BYTES = 12;
/** The key under which a member keeps its `formerIds`, out of the app's sight. */
export const FORMER_IDS = /* @__PURE__ */ Symbol.for('pq-conclave.formerIds');
const MAX_NAME_BYTES = 255;

// The counters under which a card's key seals its records.
const RECORD = { card: 0, kemKey: 1, signingKey: 2, details: 3 } as const;

// The name is padded, so that the relay does not learn its length.
const cardContents = struct({
  fingerprint: fixedBytes(FINGERPRINT_BYTES),
  nameLength: u8,
  name: fixedBytes(MAX_NAME_BYTES),
});

const detailsLayout = struct({
  version: u8,
  hasPolicy: flag,
  salt: fixedBytes(CARD_NONCE_BYTES),
  formerIds: list(fixedBytes(DIGEST_BYTES), MAX_FORMER_IDS),
  metadataKind: choice(['none', 'text', 'bytes']),
  metadata: bytes(MAX_METADATA_BYTES),
});

/** What a member of wire version 2 says beyond its name and fingerprint. */
export interface Details {
  /** Whether it has an `admit` policy. */
  readonly hasPolicy: boolean;
  /** The seats that it held before this one, so that a removal follows it. */
  readonly formerIds: readonly string[];
  readonly metadata: string | Uint8Array | undefined;
}

export interface Card {
  /** Absent from the card of an old member: one that speaks wire version 1. */
  readonly details: Details | undefined;
  readonly member: Member;
  readonly nonce: Uint8Array;
  readonly fingerprint: Uint8Array;
  /** Stands for the sealed card in an attempt's context and, in hexadecimal, is the member id. */
  readonly digest: Uint8Array;
}

export interface SealedRecords {
  readonly card: Uint8Array;
  /** Empty for an old member. */
  readonly details: Uint8Array;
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

function withRecordKey<T>(cardKey: Uint8Array, nonce: Uint8Array, use: (key: Bytes) => T): T {
  const key = hash('seat key', [cardKey, nonce]);
  try {
    return use(key);
  } finally {
    wipe(key);
  }
}

function markOf(cardKey: Uint8Array, nonce: Uint8Array): Bytes {
  const start = nonce.subarray(0, NONCE_DIGEST_BYTES);
  return hash('card mark', [cardKey, start], CARD_NONCE_BYTES - NONCE_DIGEST_BYTES);
}

/**
 * The nonce and the name's padding commit a card to its details, where version 1 sees nothing
 * amiss. The padding holds as much of the digest as the name leaves room for.
 */
function commitTo(
  cardKey: Uint8Array,
  details: Uint8Array,
  name: Uint8Array,
): { nonce: Bytes; paddedName: Bytes } {
  const digest = hash('card details', [cardKey, details], NONCE_DIGEST_BYTES + DIGEST_BYTES);
  return {
    nonce: concat(digest.subarray(0, NONCE_DIGEST_BYTES), markOf(cardKey, digest)),
    paddedName: padded(concat(name, digest.subarray(NONCE_DIGEST_BYTES))),
  };
}

function padded(name: Uint8Array): Bytes {
  const field = new Uint8Array(MAX_NAME_BYTES);
  field.set(name.subarray(0, MAX_NAME_BYTES));
  return field;
}

function encodeDetails({ hasPolicy, formerIds, metadata }: Details, salt: Uint8Array): Bytes {
  const isText = typeof metadata === 'string';
  return encode(detailsLayout, {
    version: WIRE_VERSION,
    hasPolicy,
    salt,
    formerIds: formerIds.map(fromHex),
    metadataKind: isText ? 'text' : metadata ? 'bytes' : 'none',
    metadata: isText ? encodeText(metadata) : (metadata ?? NO_BYTES),
  });
}

/** Seals the records of a new seat. `salt` is fresh and random. Without details it is an old card. */
export function sealRecords(
  cardKey: Uint8Array,
  keys: IdentityKeys,
  { name, salt, details }: { name: string; salt: Uint8Array; details?: Details | undefined },
): SealedRecords {
  const nameBytes = encodeText(name);
  const encoded = details && encodeDetails(details, salt);
  const { nonce, paddedName } = encoded
    ? commitTo(cardKey, encoded, nameBytes)
    : { nonce: salt, paddedName: padded(nameBytes) };
  const contents = encode(cardContents, {
    fingerprint: keys.fingerprint,
    nameLength: nameBytes.length,
    name: paddedName,
  });
  return withRecordKey(cardKey, nonce, (key) => ({
    card: concat(nonce, seal(key, RECORD.card, contents)),
    details: encoded ? seal(key, RECORD.details, encoded) : NO_BYTES,
    kemKey: seal(key, RECORD.kemKey, concat(keys.signingKeyDigest, keys.kem.publicKey)),
    signingKey: seal(key, RECORD.signingKey, concat(keys.kemKeyDigest, keys.signing.publicKey)),
  }));
}

function readDetails(encoded: Uint8Array): Details | undefined {
  const details = tryDecode(detailsLayout, encoded);
  if (details?.version !== WIRE_VERSION) return undefined;
  const { hasPolicy, formerIds, metadataKind: kind, metadata } = details;
  return {
    hasPolicy,
    formerIds: formerIds.map(toHex),
    metadata: kind === 'none' ? undefined : (kind === 'text' ? decodeText : copyOf)(metadata),
  };
}

/**
 * Gives nothing for a forged card, or for a version 2 card without the details that it names.
 * Wire version 1 carries no details, so it passes none and takes every card as an old one.
 */
export function openCard(
  cardKey: Uint8Array,
  sealed: Uint8Array,
  sealedDetails?: Uint8Array,
): Card | undefined {
  const nonce = copyOf(sealed.subarray(0, CARD_NONCE_BYTES));
  const [contents, encodedDetails] = withRecordKey(
    cardKey,
    nonce,
    (key) =>
      [
        tryDecode(cardContents, open(key, RECORD.card, sealed.subarray(CARD_NONCE_BYTES))),
        sealedDetails && open(key, RECORD.details, sealedDetails),
      ] as const,
  );
  if (!contents) return undefined;
  const { fingerprint } = contents;
  const name = contents.name.subarray(0, contents.nameLength);
  let details: Details | undefined;
  if (sealedDetails && equalBytes(markOf(cardKey, nonce), nonce.subarray(NONCE_DIGEST_BYTES))) {
    if (!encodedDetails) return undefined;
    const expected = commitTo(cardKey, encodedDetails, name);
    const isNamed =
      equalBytes(expected.nonce, nonce) && equalBytes(expected.paddedName, contents.name);
    details = isNamed ? readDetails(encodedDetails) : undefined;
    if (!details) return undefined;
  }
  const digest = memberIdOf(sealed);
  const member = {
    id: toHex(digest),
    name: decodeText(name),
    fingerprint: formatFingerprint(fingerprint),
    ...(details?.metadata !== undefined && { metadata: details.metadata }),
  };
  Object.freeze(Object.defineProperty(member, FORMER_IDS, { value: details?.formerIds }));
  return { member, details, nonce, fingerprint, digest };
}

export function memberIdOf(sealedCard: Uint8Array): Bytes {
  return hash('card', [sealedCard]);
}

/** Returns the public key only if it is the one that the card's fingerprint names. */
export function openPublicKey(
  kind: 'kemKey' | 'signingKey',
  { cardKey, keyType }: { cardKey: Uint8Array; keyType: Uint8Array },
  card: Card,
  sealed: Uint8Array,
): Uint8Array | undefined {
  const record = withRecordKey(cardKey, card.nonce, (key) => open(key, RECORD[kind], sealed));
  if (!record) return undefined;
  const otherDigest = record.subarray(0, DIGEST_BYTES);
  const publicKey = record.subarray(DIGEST_BYTES);
  const fingerprint =
    kind === 'kemKey'
      ? computeFingerprint(keyType, kemKeyDigest(publicKey), otherDigest)
      : computeFingerprint(keyType, otherDigest, signingKeyDigest(publicKey));
  return equalBytes(fingerprint, card.fingerprint) ? publicKey : undefined;
}
