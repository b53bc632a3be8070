import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fromRoot } from '../../scripts/support/paths.js';
import { models } from './variants.js';
import { analyse, queriesOf, variantOf, verifpal } from './verifpal.js';

const all = (queries: readonly string[], verdict: string) =>
  Object.fromEntries(queries.map((query) => [query, verdict]));

it('checks and documents every model', () => {
  const files = readdirSync(fromRoot('model'));
  expect(Object.keys(models).sort()).toEqual(files.sort());
  const page = readFileSync(fromRoot('docs/model.md'), 'utf8');
  expect(files.filter((file) => !page.includes(`(../model/${file})`))).toEqual([]);
});

describe.each(Object.entries(models))('%s', (file, { sessions, flaws, limits = [] }) => {
  const source = readFileSync(fromRoot('model', file), 'utf8').replaceAll('\r\n', '\n');
  const queries = queriesOf(source);

  it('has a planted flaw for each query', () => {
    expect(new Set(flaws.flatMap(({ breaks }) => breaks))).toEqual(new Set(queries));
  });

  describe.skipIf(!verifpal)('in Verifpal', () => {
    it('has no attack', async () => {
      expect(await analyse(source, sessions)).toEqual(all(queries, 'holds'));
    });

    const variants = [
      ...flaws.map((flaw) => [`has an attack if ${flaw.what}`, flaw] as const),
      ...limits.map((limit) => [`shows that ${limit.what}`, limit] as const),
    ];
    it.each(variants)('%s', async (_, variant) => {
      const verdicts = await analyse(variantOf(source, variant), sessions);
      expect(verdicts).toEqual(all(variant.breaks, 'fails'));
    });
  });
});
