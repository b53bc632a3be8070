import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fileOf, fromJson, OPERATIONS, perform, published, toJson } from './vectors/format.js';
import { vectors } from './vectors/make-2.js';
import { second } from './vectors/second.js';
import { second2 } from './vectors/second-2.js';

describe.each(OPERATIONS)('docs/vectors/%s.json', (operation) => {
  const cases = published(operation);

  it('is what the library gives', () => {
    expect(vectors[operation]).toEqual(cases);
  });

  it.each(cases)('follows from its input in the second implementation: $name', async (vector) => {
    expect(toJson(await perform([second, second2], operation, fromJson(vector.input)))).toEqual(
      vector.output,
    );
  });
});

it('leaves no published file unchecked', () => {
  const files = readdirSync(new URL('.', fileOf('any')), { recursive: true })
    .map((name) => name.replaceAll('\\', '/'))
    .filter((name) => !['README.md', '2'].includes(name));
  expect(files.sort()).toEqual(OPERATIONS.map((operation) => `${operation}.json`).sort());
});

it('has a second implementation that takes its cryptography only from @noble packages', () => {
  const folder = new URL('.', import.meta.url).href;
  const files = new Set(
    ['vectors/second-2.ts', 'second-client.ts', 'old-client.ts'].map((it) => folder + it),
  );
  const outside = new Set();
  for (const file of files) {
    for (const [, name] of readFileSync(new URL(file), 'utf8').matchAll(/from '(.+)';/g)) {
      const target = new URL(name.replace(/\.js$/, '.ts'), file).href;
      if (name.startsWith('.') && target.startsWith(folder)) files.add(target);
      else outside.add(name.replace(/^@noble\/.*/, '@noble'));
    }
  }
  expect(outside).toEqual(new Set(['@noble', 'node:fs', 'ws']));
});
