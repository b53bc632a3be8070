// Saber's and NTRU's parameter sets, as the tests see them.
import type { Backend } from '../../src/core/module.js';
import { instantiateNtru, ntruKem, ntruNames } from '../../src/research/ntru.js';
import { instantiateSaber, saberKem, saberNames } from '../../src/research/saber.js';

/**
 * What PQClean's portable and AVX2 code, from the crate pqcrypto-ntru 0.5.8, give for the exchanges
 * of native-bench/exchanges.h. No npm package has that code, so its answers are recorded here.
 * `npm run bench -- pow2 --runtime native` runs it and prints them.
 */
export const pqcleanTranscripts = {
  LightSaber: '8edc1a14274476abae9395160ba1174bbb488168674872eed5f62eeaa6f26c68',
  Saber: '2e3cefffd3111f8d73ad47bc659fab8db93e8c12c1221ae1c2edf5bb40fada18',
  FireSaber: '0da33cf9ad44ac5c01f2eb90b3dd74cb7b9a948368508ed0ce20b4387b2d995e',
  'NTRU-HPS-2048-509': '8b4133597e387ba505e37669e4fa23ff8068cebba9781597a4395ee349befd9a',
  'NTRU-HPS-2048-677': 'aa2aa15aa14f1f3a65ed0821e4f9b277b913e696cff0e191b8752e2f28b6ee4f',
  'NTRU-HPS-4096-821': '5a9cbe1821bb10c04a21a766da20859fa0efe2e5fda6cf0b0470985ee335052d',
  'NTRU-HRSS-701': 'b42ca59fd13bd1adfded2ec3063c214d0fab6afd5629e99e70306b53bd5e5e9d',
};

/** Every set on one build, each with the instance that it runs in. */
export async function instantiateSets(backend: Backend) {
  const saber = await instantiateSaber(backend);
  const ntru = await instantiateNtru(backend);
  return [
    ...saberNames().map((name) => ({ name, module: saber, kem: saberKem(saber, name) })),
    ...ntruNames().map((name) => ({ name, module: ntru, kem: ntruKem(ntru, name) })),
  ];
}
