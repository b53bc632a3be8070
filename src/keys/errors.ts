import { ConclaveError } from '../base/errors.js';
import type { KeyKind } from './types.js';

/** `problem` must hold nothing of the key. */
export function badKey(kind: KeyKind, problem: string): ConclaveError {
  return new ConclaveError(`invalid-${kind}-key`, `The ${kind} key ${problem}`);
}

export function otherKind(kind: KeyKind): ConclaveError {
  return badKey(
    kind,
    kind === 'public'
      ? 'is missing: this is a secret key, which importSecretKey reads'
      : 'is missing: this is a public key, which importPublicKey reads',
  );
}

export function encryptedKey(kind: KeyKind): ConclaveError {
  return kind === 'public'
    ? otherKind(kind)
    : badKey(kind, 'is encrypted. Decrypt it first, as `openssl pkey -in <file>` does');
}
