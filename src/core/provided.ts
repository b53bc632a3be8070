// Modules that the app has compiled, for runtimes that forbid compiling from bytes.
import type { Label } from './label.js';

interface Provided extends Label {
  readonly module: WebAssembly.Module;
}

export const providedByFamily = /* @__PURE__ */ new Map<string, Provided>();
