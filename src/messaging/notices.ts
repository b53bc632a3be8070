// A notice states all the rules that its issuer knows of. It carries its own signature and key,
// so that any member can repeat it after the issuer has gone.
import { ascii, type Bytes, concat, NO_BYTES } from '../base/bytes.js';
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
import {
  computeFingerprint,
  FINGERPRINT_BYTES,
  formatFingerprint,
  signingKeyDigest,
} from '../identity/fingerprint.js';
import type { IdentityKeys } from '../identity/identity.js';
import type { Signature } from '../sign/types.js';
import { MAX_MEMBERS } from '../wire/limits.js';
import type { Sign } from './signing.js';

/** The limit on removed seats, on bans and on lifted locks, each. */
export const MAX_LISTED = 1024;
export const MAX_LOCKS = 4;
export const LOCK_ID_BYTES = 16;

const SIGNED_DIGEST_BYTES = 64;
const CONTEXTS = {
  1: /* @__PURE__ */ ascii('pq-conclave/1/notice'),
  2: /* @__PURE__ */ ascii('pq-conclave/2/notice'),
};

const memberId = fixedBytes(DIGEST_BYTES);
const fingerprint = fixedBytes(FINGERPRINT_BYTES);
const lockId = fixedBytes(LOCK_ID_BYTES);
const allowed = list(fingerprint, MAX_MEMBERS);

const oldRulesLayout = struct({ removed: list(memberId, MAX_LISTED), isLocked: flag, allowed });

const rulesLayout = struct({
  removed: list(memberId, MAX_LISTED),
  banned: list(fingerprint, MAX_LISTED),
  approved: list(memberId, MAX_MEMBERS),
  locks: list(struct({ id: lockId, allowed }), MAX_LOCKS),
  lifted: list(lockId, MAX_LISTED),
  /** As much of the same as version 1 can say, signed for old members. It may be empty. */
  oldNotice: bytes(),
});

const noticeLayout = struct({
  rules: bytes(),
  kemKeyDigest: fixedBytes(DIGEST_BYTES),
  signingKey: bytes(),
  signature: bytes(),
});

export type OldRules = ValueOf<typeof oldRulesLayout>;
export type Rules = ValueOf<typeof rulesLayout>;

export interface NoticeScope {
  readonly roomId: Uint8Array;
  readonly identity: IdentityKeys;
  readonly signature: Signature;
  readonly sign: Sign;
}

/** A notice whose signature is good. Whether its issuer had the right is another question. */
export interface Notice {
  /** A byte for the version, and then the notice. */
  readonly encoded: Uint8Array;
  readonly issuer: string;
  readonly rules: Rules;
}

function signedDigest(scope: NoticeScope, rules: Uint8Array): Bytes {
  return hash('notice', [scope.roomId, rules], SIGNED_DIGEST_BYTES);
}

function signed(scope: NoticeScope, version: 1 | 2, rules: Uint8Array): Bytes {
  const { kemKeyDigest, signing } = scope.identity;
  const signature = scope.sign(signedDigest(scope, rules), CONTEXTS[version]);
  return encode(noticeLayout, { rules, kemKeyDigest, signingKey: signing.publicKey, signature });
}

export function signOldNotice(scope: NoticeScope, rules: OldRules): Bytes {
  return signed(scope, 1, encode(oldRulesLayout, rules));
}

export function signNotice(scope: NoticeScope, rules: Rules): Bytes {
  return concat(Uint8Array.of(2), signed(scope, 2, encode(rulesLayout, rules)));
}

/** A version 1 lock has no id of its own, so an unlock names the notice that states it. */
export function oldLockId(oldNotice: Uint8Array): Bytes {
  return hash('old lock', [oldNotice], LOCK_ID_BYTES);
}

function fromOldRules(oldNotice: Uint8Array, encoded: Uint8Array): Rules | undefined {
  const old = tryDecode(oldRulesLayout, encoded);
  if (!old) return undefined;
  const locks = old.isLocked ? [{ id: oldLockId(oldNotice), allowed: old.allowed }] : [];
  return { removed: old.removed, banned: [], approved: [], locks, lifted: [], oldNotice };
}

export function verifyNotice(
  scope: NoticeScope,
  encoded: Uint8Array = NO_BYTES,
): Notice | undefined {
  const [version] = encoded;
  const body = encoded.subarray(1);
  const notice = tryDecode(noticeLayout, body);
  if (!notice || (version !== 1 && version !== 2)) return undefined;
  const { signature, signingKey, kemKeyDigest } = notice;
  const rules =
    version === 1 ? fromOldRules(body, notice.rules) : tryDecode(rulesLayout, notice.rules);
  const digest = signedDigest(scope, notice.rules);
  if (!rules || !scope.signature.verify(signature, digest, CONTEXTS[version], signingKey))
    return undefined;
  const issuer = computeFingerprint(
    scope.identity.keyType,
    kemKeyDigest,
    signingKeyDigest(signingKey),
  );
  return { encoded, issuer: formatFingerprint(issuer), rules };
}
