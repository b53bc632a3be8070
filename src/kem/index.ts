export { type CombinedKem, combineKems, type CombineOptions } from './combine/combine-kems.js';
export { mlKem512, mlKem768, mlKem1024, xWing } from './standard.js';
export type { SingleUseKem, SingleUseKemLike, SingleUseSecretKey } from './single-use.js';
export type { Kem, KemLike, PreparedPublicKey, PreparedSecretKey, StandardKem } from './types.js';
