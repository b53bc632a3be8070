// Each `.wasm` file says in a custom section which build it is: "<family> <backend> <digest>".
import type { Backend } from './module.js';

export const LABEL_SECTION = 'pq-conclave';

export interface Label {
  readonly family: string;
  readonly backend: Backend;
  readonly digest: string;
}

export function parseLabel(text: string): Label | undefined {
  const [, family, backend, digest = ''] = /^(\S+) (simd|portable) (\w+)$/.exec(text) ?? [];
  return family ? { family, backend: backend as Backend, digest } : undefined;
}
