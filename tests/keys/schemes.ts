import { mlKem512, mlKem768, mlKem1024, xWing } from '../../src/kem/index.js';
import { mlDsa44, mlDsa65, mlDsa87 } from '../../src/sign/index.js';

export const kems = [await mlKem512(), await mlKem768(), await mlKem1024()];
export const signers = [await mlDsa44(), await mlDsa65(), await mlDsa87()];
/** Those that have every format. */
export const schemes = [...kems, ...signers];
export const hybrid = await xWing();
