import { parseArgs, type ParseArgsConfig } from 'node:util';
import { ConclaveError } from '../src/base/errors.js';
import { readTextFile } from '../src/storage/node/text-file.js';

const MAX_FILE_BYTES = 1024 * 1024;

type Options = NonNullable<ParseArgsConfig['options']>;
type Parsed<Known extends Options> = ReturnType<
  typeof parseArgs<{ options: Known; allowPositionals: true }>
>;

export function usageError(problem: string): ConclaveError {
  return new ConclaveError('invalid-argument', problem);
}

/** Arguments may be secret, so errors name options and never repeat a value. */
export function parseCommandLine<const Known extends Options>(
  args: string[],
  options: Known,
  maxPositionals: number,
): Parsed<Known> {
  let parsed: Parsed<Known>;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const [problem] = (error as Error).message.split(/\.\s/);
    throw usageError(`${problem ?? 'Bad arguments'}. See --help`);
  }
  if (parsed.positionals.length > maxPositionals) {
    throw usageError('Too many arguments. Quote any that holds spaces, or see --help');
  }
  return parsed;
}

/** A variable that a script failed to fill in must not pass for an unset one. */
export function fromEnvironment(name: string): string | undefined {
  if (process.env[name] === '') throw usageError(`${name} is empty`);
  return process.env[name];
}

export async function readFileOption(option: string, file: string): Promise<string> {
  try {
    return await readTextFile(file, MAX_FILE_BYTES);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw usageError(`The file given to ${option} cannot be read: ${code ?? message}`);
  }
}
