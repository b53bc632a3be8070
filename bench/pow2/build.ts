import { type NativeContest, ours, pqclean } from '../../scripts/bench/native.js';

const schemes = [
  ...['lightsaber', 'saber', 'firesaber'],
  ...['ntruhps2048509', 'ntruhps2048677', 'ntruhps4096821', 'ntruhrss701'],
].map((name) => `crypto_kem/${name}`);

export async function native(): Promise<NativeContest[]> {
  const peers = await pqclean('pqcrypto-ntru', schemes, 'native-bench/pow2/pqclean.c');
  return [{ contenders: [...ours(['saber', 'ntru'], ['native-bench/pow2/conclave.c']), ...peers] }];
}
