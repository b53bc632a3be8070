import { type NativeContest, ours } from '../../scripts/bench/native.js';

export function native(): Promise<NativeContest[]> {
  return Promise.resolve([{ contenders: ours(['round5'], ['native-bench/round5/conclave.c']) }]);
}
