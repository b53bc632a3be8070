// A notice states all the removals and the lock that its issuer knows of. It carries its own
// signature and key, so that any member can repeat it after the issuer has gone.
import { type Bytes, encodeText } from '../base/bytes.js';
import {
  bytes,
  encode,
  fixedBytes,
  flag,
  list,
  struct,
  tryDecode,
  type ValueOf,
} from '../base/codec.js';
import { hash } from '../core/hash.js';
import { DIGEST_BYTES } from '../core/sha3.js';
import type { Signature } from '../sign/types.js';
import { MAX_MEMBERS } from '../wire/limits.js';
import {
  computeFingerprint,
  FINGERPRINT_BYTES,
  formatFingerprint,
  signingKeyDigest,
} from '../identity/fingerprint.js';
import type { IdentityKeys } from '../identity/identity.js';

export const MAX_REMOVED_SEATS = 1024;

const SIGNED_DIGEST_BYTES = 64;
const CONTEXT = /* @__PURE__ */ encodeText('pq-conclave/1/notice');

const rulesLayout = struct({
  removedSeats: list(fixedBytes(DIGEST_BYTES), MAX_REMOVED_SEATS),
  isLocked: flag,
  allowed: list(fixedBytes(FINGERPRINT_BYTES), MAX_MEMBERS),
});

const noticeLayout = struct({
  rules: bytes(),
  kemKeyDigest: fixedBytes(DIGEST_BYTES),
  signingKey: bytes(),
  signature: bytes(),
});

export type Rules = ValueOf<typeof rulesLayout>;

export interface NoticeScope {
  readonly roomId: Uint8Array;
  readonly keyType: Uint8Array;
  readonly signature: Signature;
}

function signedDigest(scope: NoticeScope, rules: Uint8Array): Bytes {
  return hash('notice', [scope.roomId, rules], SIGNED_DIGEST_BYTES);
}

export function signNotice(scope: NoticeScope, issuer: IdentityKeys, rules: Rules): Bytes {
  const encoded = encode(rulesLayout, rules);
  const { publicKey, secretKey } = issuer.signing;
  return encode(noticeLayout, {
    rules: encoded,
    kemKeyDigest: issuer.kemKeyDigest,
    signingKey: publicKey,
    signature: scope.signature.sign(signedDigest(scope, encoded), CONTEXT, secretKey),
  });
}

/** Returns the rules and the fingerprint of whoever signed them for this room. */
export function verifyNotice(
  scope: NoticeScope,
  encoded: Uint8Array,
): { issuer: string; rules: Rules } | undefined {
  const notice = tryDecode(noticeLayout, encoded);
  const rules = tryDecode(rulesLayout, notice?.rules);
  if (!notice || !rules) return undefined;
  const { signature, signingKey, kemKeyDigest } = notice;
  const digest = signedDigest(scope, notice.rules);
  if (!scope.signature.verify(signature, digest, CONTEXT, signingKey)) return undefined;
  const issuer = computeFingerprint(scope.keyType, kemKeyDigest, signingKeyDigest(signingKey));
  return { issuer: formatFingerprint(issuer), rules };
}
