// Checks on what callers pass in. They name the type of a wrong value, never the value.
import { isBytes } from './bytes.js';
import { ConclaveError } from './errors.js';

export function wrongType(name: string, expected: string, value: unknown): ConclaveError {
  const actual = value === null ? 'null' : Array.isArray(value) ? 'an array' : typeof value;
  return new ConclaveError('invalid-argument', `${name} must be ${expected}, but got ${actual}`);
}

export function checkBytes(name: string, value: unknown, length: number): void {
  if (!isBytes(value)) throw wrongType(name, `a Uint8Array of ${length} bytes`, value);
  if (value.length !== length) {
    throw new ConclaveError(
      'invalid-argument',
      `${name} must be ${length} bytes long, but has ${value.length}`,
    );
  }
}

/** Takes each input under its name. Text would be copied into a module as zeros. */
export function checkAreBytes(inputs: Record<string, unknown>): void {
  for (const name in inputs) {
    if (!isBytes(inputs[name])) throw wrongType(name, 'a Uint8Array', inputs[name]);
  }
}

export function checkString(name: string, value: unknown): asserts value is string {
  if (typeof value !== 'string') throw wrongType(name, 'a string', value);
}

/** Text that UTF-8 can carry unchanged. */
export function checkText(name: string, value: unknown): asserts value is string {
  checkString(name, value);
  if (/\p{Surrogate}/u.test(value)) {
    throw new ConclaveError('invalid-argument', `${name} holds half of a surrogate pair`);
  }
}

export function checkInteger(name: string, value: unknown, least: number, most: number): void {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < least || value > most) {
    throw new ConclaveError(
      'invalid-argument',
      `${name} must be a whole number from ${least} to ${most}`,
    );
  }
}

export function checkOptionalFunction(name: string, value: unknown): void {
  if (value !== undefined && typeof value !== 'function') {
    throw wrongType(name, 'a function', value);
  }
}

/** Refuses unknown options: a misspelt `admit` or `host` would otherwise leave a room open. */
export function checkOptions(name: string, value: unknown, known: readonly string[]): void {
  if (typeof value !== 'object' || value === null) throw wrongType(name, 'an object', value);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new ConclaveError(
      'invalid-argument',
      `${name} cannot hold "${unknown}". The choices are ${known.join(', ')}`,
    );
  }
}

export function unlessDisposed<Key>(prepared: Key | undefined): Key {
  if (!prepared) throw new ConclaveError('disposed', 'This prepared key has been disposed of');
  return prepared;
}
