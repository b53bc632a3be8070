import { type NativeContest, ours } from '../../scripts/bench/native.js';

export function native(): NativeContest[] {
  return [{ contenders: ours(['hqc'], ['native-bench/codes']) }];
}
