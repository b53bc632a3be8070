import { type NativeContest, ours, pqclean } from '../../scripts/bench/native.js';

const schemes = ['sntrup761', 'ntrulpr653', 'ntrulpr857'].map((name) => `crypto_kem/${name}`);

export async function native(): Promise<NativeContest[]> {
  const adapter = 'native-bench/ntru-prime/pqclean.c';
  const peers = await pqclean('pqcrypto-ntru', schemes, adapter, () => ['aes.c', 'sha2.c']);
  return [
    { contenders: [...ours(['ntruprime'], ['native-bench/ntru-prime/conclave.c']), ...peers] },
  ];
}
