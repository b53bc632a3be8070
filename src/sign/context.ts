import { checkAreBytes, checkInteger } from '../base/checks.js';

/** FIPS 204 gives a context's length one byte. */
export const MAX_CONTEXT_BYTES = 255;

export function checkContext(context: Uint8Array): void {
  checkAreBytes({ context });
  checkInteger('The length of context', context.length, 0, MAX_CONTEXT_BYTES);
}
