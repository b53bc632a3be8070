import { type Modules, stepModules } from '../../scripts/bench/modules.js';
import { type NativeContest, ours } from '../../scripts/bench/native.js';

const own = ['native-bench/rlwe'];

export function native(): NativeContest[] {
  return [{ contenders: ours(['rlwe'], own) }];
}

export function modules(): Promise<Modules> {
  return stepModules('rlwe', own, ['keccak', 'research/ring', 'research/rlwe-group']);
}
