import { crate, type NativeContest, ours, peerSources } from '../../scripts/bench/native.js';
import { pqcleanPortable } from '../harness/contenders.js';

/** PQClean never had AVX2 code for Three Bears. */
export async function native(): Promise<NativeContest[]> {
  const root = `${await crate('pqcrypto-threebears')}/pqclean`;
  const paths = [
    'crypto_kem/babybear/clean',
    'crypto_kem/papabear/clean',
    'common/fips202.c',
    'common/sp800-185.c',
  ];
  const sources = peerSources(
    ['native-bench/three-bears/pqclean.c', ...paths.map((path) => `${root}/${path}`)],
    [`${root}/common`],
  );
  const peer = { name: pqcleanPortable.name, backEnd: 'portable', sources } as const;
  return [{ contenders: [...ours(['threebears'], ['native-bench/three-bears/conclave.c']), peer] }];
}
