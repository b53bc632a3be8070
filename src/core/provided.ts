// Modules that the app has compiled, for runtimes that forbid compiling from bytes.
import { type Label, parseLabel } from './label.js';

interface Provided extends Label {
  readonly module: WebAssembly.Module;
}

export const providedByFamily = /* @__PURE__ */ new Map<string, Provided>();

/** What the app has provided of the family that this label names. */
export function providedFor(label: string): Provided | undefined {
  return providedByFamily.get(parseLabel(label)?.family ?? '');
}
