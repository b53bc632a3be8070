// The benchmark's own McEliece module, with the paper's insecure decapsulation added.
import { families } from '../build/wasm-families.js';
import { TaskError } from '../support/commands.js';
import { buildOwnModule, readOwnModule } from './own-module.js';

const NAME = 'unchecked-mceliece';

export async function buildUncheckedMcEliece(): Promise<void> {
  const shipped = families.find(({ name }) => name === 'mceliece');
  if (!shipped) throw new TaskError('There is no McEliece family to extend.');
  const groups = shipped.groups.map((group) =>
    group.folders.includes('wasm/research/mceliece')
      ? { ...group, folders: [...group.folders, 'bench/etm/unchecked'] }
      : group,
  );
  const recipes = ['scripts/build/families/mceliece.ts', `scripts/bench/${NAME}.ts`];
  await buildOwnModule({ ...shipped, name: NAME, groups }, recipes, ['simd']);
}

/** In base 64. Empty until a run has needed it. */
export function readUncheckedMcEliece(): string {
  return readOwnModule(NAME, 'simd').toString('base64');
}
