import { ConclaveError } from './errors.js';

/** A web global that some hosts lack, such as jsdom. Ask at the time of use, never at import. */
export function required<Name extends keyof typeof globalThis>(
  name: Name,
): (typeof globalThis)[Name] {
  if (name in globalThis) return globalThis[name];
  throw new ConclaveError('unsupported-platform', `This runtime lacks the global ${name}`);
}
