// Writes docs/vectors/*.json. See the README there.
import { mkdirSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { fileOf } from './format.js';
import { vectors } from './make-2.js';

for (const [operation, cases] of Object.entries(vectors)) {
  const file = fileOf(operation);
  const options = { ...(await resolveConfig(file)), parser: 'json' };
  mkdirSync(new URL('.', file), { recursive: true });
  writeFileSync(file, await format(JSON.stringify(cases), options));
}
