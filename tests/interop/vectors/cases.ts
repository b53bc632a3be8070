// Collects the cases of docs/vectors/, and has the library work each one out.
import { seeded } from '../../support/seeded.js';
import { join } from '../notation.js';
import { fromJson, perform, REFUSED, toJson } from './format.js';
import { library } from './library.js';
import { library2 } from './library-2.js';

/** Bytes depend on their name alone, so a new case changes no other. */
export const drawn = (name: string, length: number) =>
  toJson(seeded(`vectors/${name}`).bytes(length));
export const utf8 = (text: string) => toJson(join(text));

type Case = [operation: string, name: string, input: object];
/** The cases of each file. */
export const files = {};

async function add([operation, name, fields]: Case, isRefused: boolean) {
  const input = toJson(fields);
  const output = toJson(await perform([library, library2], operation, fromJson(input)));
  if ((output === REFUSED) !== isRefused) throw new Error(`"${name}" has the wrong verdict.`);
  (files[operation] ??= []).push({ name, input, output });
  return output;
}
export const accept = (...vector: Case) => add(vector, false);
export const refuse = (...vector: Case) => add(vector, true);
