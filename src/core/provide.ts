import { decodeText } from '../base/bytes.js';
import { wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { type Label, LABEL_SECTION, parseLabel } from './label.js';
import { preferCore } from './load.js';
import { providedByFamily } from './provided.js';

function labelOf(module: object): Label | undefined {
  let sections: ArrayBuffer[];
  try {
    // Unlike `instanceof`, this also accepts a module from another realm.
    sections = WebAssembly.Module.customSections(module, LABEL_SECTION);
  } catch {
    throw wrongType('module', 'a WebAssembly.Module', module);
  }
  return parseLabel(decodeText(new Uint8Array(sections[0] ?? [])));
}

/**
 * Uses a `WebAssembly.Module` that was compiled from a file of `pq-conclave/wasm/`, in place of the
 * embedded copy. Call it once for each file, before the first use of what that file holds.
 */
export function provideWasm(module: object): void {
  const label = labelOf(module);
  if (!label) {
    throw new ConclaveError('invalid-argument', 'module must come from pq-conclave/wasm/');
  }
  providedByFamily.set(label.family, { ...label, module });
  if (label.family === 'core') preferCore();
}
