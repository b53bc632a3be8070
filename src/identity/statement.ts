// Something that an identity has signed outside any room, with all that it takes to check it:
//   key type (8) | handshake key's digest (32) | signing key | body | signature
// The first three give the fingerprint. docs/sealing.md defines the two kinds.
import { concat, encodeText } from '../base/bytes.js';
import { hash } from '../core/hash.js';
import { loadCore } from '../core/load.js';
import { DIGEST_BYTES } from '../core/sha3.js';
import { mlDsa65 } from '../sign/ml-dsa.js';
import { computeFingerprint, signingKeyDigest } from './fingerprint.js';
import { checkIdentity, type Identity, KEY_TYPE_BYTES } from './identity.js';
import { fromTextForm, toTextForm } from './text-form.js';

const SIGNED_BYTES = 64;

type Kind = 'public' | 'login';

export interface Statement {
  readonly fingerprint: Uint8Array;
  readonly body: Uint8Array;
}

/** The digest and the context, which no signature in a room or a session has. */
function toSign(
  kind: Kind,
  { fingerprint, body }: Statement,
  implied: readonly Uint8Array[],
): [message: Uint8Array, context: Uint8Array] {
  const label = `${kind} statement`;
  const digest = hash(label, [fingerprint, body, ...implied], SIGNED_BYTES);
  return [digest, encodeText(`pq-conclave/1/${label}`)];
}

/** `implied` is signed too, but not sent: the reader must know it. */
export async function signStatement(
  kind: Kind,
  identity: Identity,
  body: Uint8Array,
  implied: readonly Uint8Array[] = [],
): Promise<string> {
  const { keyType, kemKeyDigest, signing, fingerprint } = checkIdentity(identity);
  const scheme = mlDsa65(await loadCore());
  const signature = scheme.sign(...toSign(kind, { fingerprint, body }, implied), signing.secretKey);
  return toTextForm(kind, concat(keyType, kemKeyDigest, signing.publicKey, body, signature));
}

/** Throws for text that is cut or mistyped, and gives nothing for a wrong signature. */
export async function readStatement(
  kind: Kind,
  text: unknown,
  bodyBytes: number,
  implied: readonly Uint8Array[] = [],
): Promise<Statement | undefined> {
  const scheme = mlDsa65(await loadCore());
  const keyAt = KEY_TYPE_BYTES + DIGEST_BYTES;
  const bodyAt = keyAt + scheme.lengths.publicKey;
  const signatureAt = bodyAt + bodyBytes;
  const payload = fromTextForm(kind, text, () => signatureAt + scheme.lengths.signature);
  const signingKey = payload.subarray(keyAt, bodyAt);
  const fingerprint = computeFingerprint(
    payload.subarray(0, KEY_TYPE_BYTES),
    payload.subarray(KEY_TYPE_BYTES, keyAt),
    signingKeyDigest(signingKey),
  );
  const statement = { fingerprint, body: payload.subarray(bodyAt, signatureAt) };
  const signature = payload.subarray(signatureAt);
  const isSigned = scheme.verify(signature, ...toSign(kind, statement, implied), signingKey);
  return isSigned ? statement : undefined;
}
