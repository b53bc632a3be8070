import { type NativeContest, ours, pqclean } from '../../scripts/bench/native.js';

export async function native(): Promise<NativeContest[]> {
  const schemes = [44, 65, 87].map((size) => `crypto_sign/ml-dsa-${size}`);
  const common = (backEnd: string): string[] => [
    'fips202.c',
    ...(backEnd === 'AVX2' ? ['keccak4x/KeccakP-1600-times4-SIMD256.c'] : []),
  ];
  const contenders = [
    ...ours([], ['wasm/keccak', 'wasm/mldsa', 'native-bench/sign/conclave.c']),
    ...(await pqclean('pqcrypto-mldsa', schemes, 'native-bench/sign/pqclean.c', common)),
  ];
  return [{ contenders }];
}
