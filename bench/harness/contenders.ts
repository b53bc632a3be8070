import type { Contender } from './types.js';

/** The contenders that targets name. */
export const conclave: Contender = { name: 'pq-conclave', kind: 'ours' };
export const webCrypto: Contender = { name: 'WebCrypto', kind: 'built-in' };
export const libsodium: Contender = { name: 'libsodium-wrappers', kind: 'package' };
export const tsMls: Contender = { name: 'ts-mls', kind: 'package' };
export const conclaveNative: Contender = { name: 'pq-conclave, native AVX2', kind: 'native' };
export const pqcleanNative: Contender = { name: 'PQClean, native AVX2', kind: 'native' };
export const pqcleanPortable: Contender = { name: 'PQClean, native portable', kind: 'native' };
export const portableBuild: Contender = { name: 'pq-conclave, without SIMD', kind: 'ours' };
