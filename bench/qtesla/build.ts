import { crate, type NativeContest, ours, peerSources } from '../../scripts/bench/native.js';

/** PQClean never had AVX2 code for qTESLA. */
export async function native(): Promise<NativeContest[]> {
  const root = `${await crate('pqcrypto-qtesla')}/pqclean`;
  const [scheme, common] = [`${root}/crypto_sign/qtesla-p-I/clean`, `${root}/common`];
  const sources = peerSources(
    ['native-bench/qtesla/pqclean.c', scheme, `${common}/fips202.c`, `${common}/sp800-185.c`],
    [scheme, common],
  );
  const peer = { name: 'PQClean, native portable', backEnd: 'portable', sources } as const;
  return [{ contenders: [...ours(['qtesla'], ['native-bench/qtesla/conclave.c']), peer] }];
}
