import { type Modules, ownModules } from '../../scripts/bench/modules.js';
import { type NativeContest, ours } from '../../scripts/bench/native.js';
import { family } from '../../scripts/build/families/mceliece.js';
import { variants } from '../../scripts/build/wasm-families.js';

const unchecked = 'bench/etm/unchecked';

export function native(): NativeContest[] {
  const builds = ours(['etm', 'mceliece'], ['native-bench/etm', unchecked], [unchecked]);
  // Its steps are named after their MACs, so only the AVX2 build enters.
  return [{ contenders: builds.slice(0, 1) }];
}

/** McEliece's module, with the paper's insecure decapsulation added. */
export function modules(): Promise<Modules> {
  const groups = family.groups.map((group) =>
    group.folders.includes('wasm/research/mceliece')
      ? { ...group, folders: [...group.folders, unchecked] }
      : group,
  );
  return ownModules({ ...family, name: 'unchecked', groups }, variants.slice(0, 1));
}
