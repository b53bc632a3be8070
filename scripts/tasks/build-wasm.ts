// `npm run build:wasm -- <family>...` builds only those.
import { parseArgs } from 'node:util';
import { buildModules } from '../build/modules.js';
import { families } from '../build/wasm-families.js';
import { TaskError } from '../support/commands.js';

const { positionals: wanted } = parseArgs({ allowPositionals: true });
const names = families.map(({ name }) => name);
const unknown = wanted.find((name) => !names.includes(name));
if (unknown !== undefined) {
  throw new TaskError(`There is no family "${unknown}". There are ${names.join(', ')}.`);
}
await buildModules(families.filter(({ name }) => wanted.length === 0 || wanted.includes(name)));
