import { liboqs, type NativeContest, ours } from '../../scripts/bench/native.js';

export async function native(): Promise<NativeContest[]> {
  const contenders = ours(['bike'], ['native-bench/bike/conclave.c']);
  for (const backEnd of process.arch === 'x64'
    ? (['AVX2', 'portable'] as const)
    : (['portable'] as const)) {
    contenders.push(
      await liboqs(['KEM_bike_l1', 'KEM_bike_l5'], 'native-bench/bike/liboqs.c', backEnd),
    );
  }
  return [{ contenders }];
}
