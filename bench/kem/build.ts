import { liboqs, type NativeContest, ours, pqclean } from '../../scripts/bench/native.js';

const sizes = [512, 768, 1024];

export async function native(): Promise<NativeContest[]> {
  const schemes = sizes.map((size) => `crypto_kem/ml-kem-${size}`);
  const common = (backEnd: string): string[] => [
    ...['fips202.c', 'randombytes.c'],
    ...(backEnd === 'AVX2' ? ['keccak4x/KeccakP-1600-times4-SIMD256.c'] : []),
  ];
  const contenders = [
    ...ours([], ['wasm/keccak', 'wasm/mlkem', 'native-bench/kem/conclave.c']),
    ...(await pqclean('pqcrypto-mlkem', schemes, 'native-bench/kem/pqclean.c', common)),
    await liboqs(
      sizes.map((size) => `KEM_ml_kem_${size}`),
      'native-bench/kem/liboqs.c',
    ),
  ];
  return [{ contenders }];
}
