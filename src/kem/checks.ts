import { wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { type EphemeralKem, isSingleUse } from './single-use.js';
import type { KemLike } from './types.js';

export function checkKem(name: string, value: unknown): asserts value is EphemeralKem {
  const kem = (value ?? {}) as Partial<KemLike>;
  const { publicKey, cipherText, seed, coins } = kem.lengths ?? {};
  if (
    typeof kem.name !== 'string' ||
    ![publicKey, cipherText, seed, coins].every(Number.isInteger) ||
    ![typeof kem.keygen, typeof kem.encapsulate, typeof kem.decapsulate].every(
      (type) => type === 'function',
    )
  ) {
    throw wrongType(name, 'a KEM, such as the result of `await mlKem768()`', value);
  }
}

export function checkReusableKem(name: string, value: unknown): asserts value is KemLike {
  checkKem(name, value);
  if (isSingleUse(value)) {
    throw new ConclaveError(
      'invalid-argument',
      `${name} cannot be ${value.name}, whose keys are safe for one decapsulation only`,
    );
  }
}

/** An identity derives its key pair from a seed, and a commitment is opened with its coins. */
export function checkStaticKem(name: string, value: unknown): void {
  checkReusableKem(name, value);
  if (value.unseeded) {
    throw new ConclaveError(
      'invalid-argument',
      `${name} cannot be ${value.name}, whose keys cannot be derived from an identity's seed`,
    );
  }
}
