// The pages against each other, and against the code.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { entryPoints } from '../../scripts/build/entry-points.js';
import { run } from '../../scripts/support/commands.js';
import { fromRoot } from '../../scripts/support/paths.js';
import { npm } from '../package/support/workspace.js';
import { unclaimed } from './support/examples.js';
import { pages, parsePage, textOf } from './support/pages.js';

const isInClone = (file: string) => existsSync(fromRoot(file));

function brokenLinks({ name, all }: (typeof pages)[number], exists = isInClone) {
  const resolves = (url: string) => {
    const [file, anchor] = url.split('#').map(decodeURIComponent);
    const target = file ? path.posix.join(path.posix.dirname(name), file) : name;
    if (target.startsWith('..') || !exists(target)) return false;
    return !anchor || pages.find((page) => page.name === target)?.anchors.includes(anchor);
  };
  return all('link', 'image', 'definition')
    .map(({ url }) => url)
    .filter((url) => !/^\w+:/.test(url) && !resolves(url));
}

test('every fenced block is run by a test, or marked as text', () => {
  expect(unclaimed.map(({ place }) => place)).toEqual([]);
});

test.for(pages)('the links of $name resolve', (page) => {
  expect(brokenLinks(page)).toEqual([]);
});

test(
  'every page is in the tarball, and its links resolve there',
  { timeout: 300_000 },
  async () => {
    const args = ['pack', '--dry-run', '--json', '--ignore-scripts'];
    const [{ files }] = JSON.parse(await run(npm, args, { cwd: fromRoot(), capture: true }));
    const isPacked = (name: string) => files.some((file) => file.path === name);
    expect(pages.map(({ name }) => name).filter((name) => !isPacked(name))).toEqual([]);
    expect(pages.flatMap((page) => brokenLinks(page, isPacked))).toEqual([]);
  },
);

test('a link to a missing file or heading is noticed', async () => {
  const text = '[a](api.md#errors) [b](api.md#absent) ![c](absent.png) [d](../../outside)';
  const broken = brokenLinks(await parsePage('docs/new.md', text));
  expect(broken).toEqual(['api.md#absent', 'absent.png', '../../outside']);
});

function repeatedRows({ all }: (typeof pages)[number]) {
  return all('table').flatMap((table) => {
    const rows = table.children.map((row) => row.children.map(textOf).join(' | '));
    return rows.filter((row, i) => rows.indexOf(row) < i);
  });
}

test('no table has a row twice, as a merge can leave it', async () => {
  expect(pages.flatMap(repeatedRows)).toEqual([]);
  const text = '| a | b |\n| - | - |\n| c | d |\n| c | e |\n| c | d |';
  expect(repeatedRows(await parsePage('docs/new.md', text))).toEqual(['c | d']);
});

test('docs/api.md explains each error code once, and no other', () => {
  const source = readFileSync(fromRoot('src/base/errors.ts'), 'utf8');
  const codes = /type ErrorCode =([^;]+);/.exec(source)![1].match(/(?<=')[a-z-]+(?=')/g)!;
  const explained = pages
    .flatMap((page) => page.all('table'))
    .filter(({ section }) => section === 'docs/api.md#errors')
    .flatMap((table) => table.children.slice(1))
    .filter(({ children: [, meaning] }) => textOf(meaning) !== '')
    .flatMap(({ children: [cell] }) => textOf(cell).split(', '));
  expect(explained.sort()).toEqual(codes.sort());
});

test('every exported value is named in the docs', async () => {
  const script = `for (const file of process.argv.slice(1)) console.log(...Object.keys(await import(file)))`;
  const files = entryPoints().map(({ file }) => new URL(`../../${file}`, import.meta.url).href);
  const args = ['--input-type=module', '--eval', script, ...files];
  const exported = (await run(process.execPath, args, { capture: true })).match(/\w+/g)!;
  expect(exported).toContain('joinRoom');

  const code = pages.flatMap((page) => page.all('code', 'inlineCode')).map(textOf);
  const mentioned = new Set(code.join(' ').match(/\w+/g));
  expect(exported.filter((name) => !mentioned.has(name))).toEqual([]);
});
