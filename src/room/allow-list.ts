import { wrongType } from '../base/checks.js';
import type { Member } from '../base/errors.js';
import { formatFingerprint, parseFingerprint } from '../identity/fingerprint.js';

/** An `admit` policy that lets in these fingerprints alone. A mistyped one throws at once. */
export function allowList(fingerprints: Iterable<string>): (member: Member) => boolean {
  if (!(Symbol.iterator in Object(fingerprints)) || typeof fingerprints === 'string') {
    throw wrongType('The argument of allowList', 'a list of fingerprints', fingerprints);
  }
  const allowed = new Set(
    Array.from(fingerprints, (pasted, index) =>
      formatFingerprint(parseFingerprint(pasted, `fingerprint at index ${index}`)),
    ),
  );
  return (member) => allowed.has(member.fingerprint);
}
