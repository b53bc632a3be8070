// Every example that a reader might paste into a page builds under Vite 6's default target.
import { expect, test } from 'vitest';
import { temporaryFolder } from '../relay/support/processes.js';
import { buildWithVite6, writeApp } from './support/app.js';
import { pageScripts } from './support/examples.js';

function build(scripts: { place: string; code: string }[]) {
  const files = Object.fromEntries(
    scripts.map(({ place, code }) => [`${place.replace(/\W/g, '-')}.js`, code]),
  );
  const folder = temporaryFolder();
  writeApp(folder, files);
  return buildWithVite6(folder, Object.keys(files));
}

test('the examples for browsers build', { timeout: 600_000 }, async () => {
  expect(pageScripts.map(({ place }) => place.split(':')[0])).toContain('README.md');
  await build(pageScripts);
});

test('a top-level await is noticed', { timeout: 600_000 }, async () => {
  await expect(build([{ place: 'new', code: 'await fetch("/")' }])).rejects.toThrow(
    'Top-level await',
  );
});
