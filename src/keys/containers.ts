// SubjectPublicKeyInfo and PKCS#8, as the IETF's X.509 profiles of ML-KEM and ML-DSA have them.
import { type Bytes, copyOf, equalBytes } from '../base/bytes.js';
import type { ConclaveError } from '../base/errors.js';
import { nameOfObjectId, objectIdOf } from './algorithms.js';
import {
  BIT_STRING,
  type Element,
  encodeDer,
  INTEGER,
  OBJECT_ID,
  OCTET_STRING,
  SEQUENCE,
  splitDer,
  type Tree,
} from './der.js';
import { badKey, encryptedKey, otherKind } from './errors.js';
import type { KeyKind, KeyParts, PortableScheme } from './types.js';

// Tags that have a meaning only within PKCS#8.
const SEED = 0x80;
const ATTRIBUTES = 0xa0;
const PUBLIC_KEY = 0x81;
const MOST_FIELDS = 5;

/** PKCS#8's version, and the count of a bit string's unused bits. */
const ZERO = /* @__PURE__ */ Uint8Array.of(0);

function identifierOf(scheme: PortableScheme): Tree {
  return [SEQUENCE, [OBJECT_ID, objectIdOf(scheme)]];
}

export function encodeSpki(scheme: PortableScheme, publicKey: Uint8Array): Bytes {
  return encodeDer([SEQUENCE, identifierOf(scheme), [BIT_STRING, ZERO, publicKey]]);
}

/** Holds the seed if there is one, since WebCrypto reads nothing else. */
export function encodePkcs8(
  scheme: PortableScheme,
  { seed, secretKey }: { seed?: Uint8Array | undefined; secretKey: Uint8Array },
): Bytes {
  const key: Tree = seed ? [SEED, seed] : [OCTET_STRING, secretKey];
  return encodeDer([SEQUENCE, [INTEGER, ZERO], identifierOf(scheme), [OCTET_STRING, key]]);
}

function damaged(kind: KeyKind): ConclaveError {
  return badKey(kind, `is cut short, damaged, or not ${kind === 'public' ? 'SPKI' : 'PKCS#8'}`);
}

function hasTags(elements: readonly Element[], ...tags: number[]): boolean {
  return tags.every((tag, i) => elements[i]?.tag === tag);
}

/** The fields of the outer sequence, once they have the shape of this kind of key. */
function fieldsOf(kind: KeyKind, der: Uint8Array): Element[] {
  const [outer] = splitDer(der, 1);
  const fields = outer?.tag === SEQUENCE ? splitDer(outer.contents, MOST_FIELDS) : [];
  if (hasTags(fields, SEQUENCE, OCTET_STRING)) throw encryptedKey(kind);
  if (hasTags(fields, SEQUENCE, SEQUENCE, BIT_STRING)) {
    throw badKey(kind, 'is missing: this is a certificate, a request for one, or the like');
  }
  const isPublic = fields.length === 2 && hasTags(fields, SEQUENCE, BIT_STRING);
  if (!isPublic && !hasTags(fields, INTEGER, SEQUENCE, OCTET_STRING)) throw damaged(kind);
  if (isPublic !== (kind === 'public')) throw otherKind(kind);
  return fields;
}

function checkIdentifier(scheme: PortableScheme, kind: KeyKind, { contents }: Element): void {
  const [id, parameters] = splitDer(contents, 2);
  if (id?.tag !== OBJECT_ID) throw damaged(kind);
  if (!equalBytes(id.contents, objectIdOf(scheme))) {
    const name = nameOfObjectId(id.contents) ?? 'another algorithm';
    throw badKey(kind, `is for ${name}, and not for ${scheme.name}`);
  }
  if (parameters) throw damaged(kind);
}

function wholeBytesOf(kind: KeyKind, bitString: Element): Bytes {
  if (bitString.contents[0] !== 0) throw damaged(kind);
  return copyOf(bitString.contents.subarray(1));
}

export function decodeSpki(scheme: PortableScheme, der: Uint8Array): KeyParts {
  const [identifier, key] = fieldsOf('public', der) as [Element, Element];
  checkIdentifier(scheme, 'public', identifier);
  return { publicKey: wholeBytesOf('public', key) };
}

/** A secret key is its seed, its expanded form, or both. */
function decodeChoice(contents: Uint8Array): KeyParts {
  const [choice] = splitDer(contents, 1);
  if (choice?.tag === SEED) return { seed: copyOf(choice.contents) };
  if (choice?.tag === OCTET_STRING) return { secretKey: copyOf(choice.contents) };
  const [seed, expanded] = choice?.tag === SEQUENCE ? splitDer(choice.contents, 2) : [];
  if (seed?.tag !== OCTET_STRING || expanded?.tag !== OCTET_STRING) {
    throw badKey('secret', 'is damaged, or in a form from before the standard');
  }
  return { seed: copyOf(seed.contents), secretKey: copyOf(expanded.contents) };
}

export function decodePkcs8(scheme: PortableScheme, der: Uint8Array): KeyParts {
  const fields = fieldsOf('secret', der) as [Element, Element, Element, ...Element[]];
  const [version, identifier, key, ...rest] = fields;
  checkIdentifier(scheme, 'secret', identifier);
  // RFC 5958 lets attributes follow, and in its second version the public key.
  if (rest[0]?.tag === ATTRIBUTES) rest.shift();
  const publicKey = rest[0]?.tag === PUBLIC_KEY ? rest.shift() : undefined;
  const [number = -1, ...more] = version.contents;
  if (rest.length + more.length > 0 || !(number === 1 || (number === 0 && !publicKey))) {
    throw damaged('secret');
  }
  return {
    publicKey: publicKey && wholeBytesOf('secret', publicKey),
    ...decodeChoice(key.contents),
  };
}
