// PEM of RFC 7468.
import type { Bytes } from '../base/bytes.js';
import { decodeBase64, encodeBase64 } from './base64.js';
import { badKey, encryptedKey, otherKind } from './errors.js';
import type { KeyKind } from './types.js';

const LABELS = { public: 'PUBLIC KEY', secret: 'PRIVATE KEY' } as const;

export function encodePem(kind: KeyKind, der: Uint8Array): string {
  const lines = encodeBase64(der).replace(/.{1,64}/g, '$&\n');
  return `-----BEGIN ${LABELS[kind]}-----\n${lines}-----END ${LABELS[kind]}-----\n`;
}

/** The base 64 of the one block of this kind. Blocks of other kinds may stand beside it. */
function bodyOf(kind: KeyKind, text: string): string {
  // Editors join hyphens into dashes, so any number will do.
  const blocks = [...text.matchAll(/-BEGIN([A-Z\d]+)-+([^-]*)(-+END\1-)?/g)];
  if (blocks.length === 0) return text.replace(/["'`]/g, '');
  const labelled = (label: string): RegExpExecArray[] =>
    blocks.filter((block) => block[1] === label.replaceAll(' ', ''));
  const wanted = labelled(LABELS[kind]);
  if (new Set(wanted.map(([, , body]) => body)).size > 1) {
    throw badKey(kind, 'is ambiguous: the text holds more than one');
  }
  const [, , body, end] = wanted[0] ?? [];
  if (body !== undefined) {
    if (end === undefined) throw badKey(kind, `is cut short: it lacks "END ${LABELS[kind]}"`);
    return body;
  }
  if (labelled('ENCRYPTED PRIVATE KEY').length > 0) throw encryptedKey(kind);
  if (labelled(LABELS[kind === 'public' ? 'secret' : 'public']).length > 0) throw otherKind(kind);
  const found = labelled('CERTIFICATE').length > 0 ? 'a certificate' : 'another kind of PEM';
  throw badKey(kind, `is missing: this is ${found}, with no "BEGIN ${LABELS[kind]}"`);
}

/** `text` holds no white space. It may also be the base 64 alone. */
export function decodePem(kind: KeyKind, text: string): Bytes {
  const der = decodeBase64(bodyOf(kind, text));
  if (!der) throw badKey(kind, 'is not valid PEM, JWK or DER, or is cut short or mistyped');
  return der;
}
