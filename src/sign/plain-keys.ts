import { type Bytes, copyOf, wipe } from '../base/bytes.js';
import { unlessDisposed } from '../base/checks.js';
import type { PreparingSignature, Signature } from './types.js';

/** For a scheme that gains nothing from preparation, a prepared key is a plain copy. */
export function asPreparing(scheme: Signature | PreparingSignature): PreparingSignature {
  if ('prepareSecretKey' in scheme) return scheme;
  return {
    ...scheme,
    preparePublicKey(publicKey) {
      let copy: Bytes | undefined = copyOf(publicKey);
      return {
        verify: (...inputs) => scheme.verify(...inputs, unlessDisposed(copy)),
        dispose() {
          copy = undefined;
        },
      };
    },
    prepareSecretKey(secretKey) {
      let copy: Bytes | undefined = copyOf(secretKey);
      return {
        sign: (message, context) => scheme.sign(message, context, unlessDisposed(copy)),
        dispose() {
          wipe(copy);
          copy = undefined;
        },
      };
    },
  };
}
