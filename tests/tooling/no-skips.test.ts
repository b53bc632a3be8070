// Runs the real runners, with the project's own reporters, on one test that skips itself.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/support/paths.js';
import { runTool } from '../../scripts/support/tools.js';

mkdirSync(fromRoot('build'), { recursive: true });
const folder = mkdtempSync(fromRoot('build/skips-'));
afterAll(() => rmSync(folder, { recursive: true }));

const files = {
  'vitest.config.ts': `import own from '../../vitest.config.js';
    export default { test: { reporters: own.test.reporters, include: ['*.test.ts'] } };`,
  'a.test.ts': `import { test } from 'vitest';
    test('runs', () => {});
    test('needs a tool', ({ skip }) => skip());`,
  'playwright.config.ts': `import own from '../../playwright.config.js';
    export default { reporter: own.reporter, testMatch: '*.spec.ts', outputDir: 'out' };`,
  'a.spec.ts': `import { test } from '@playwright/test';
    test('runs', () => {});
    test('needs a tool', () => test.skip());`,
};
for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);

test.each([
  ['vitest', 'run'],
  ['playwright', 'test'],
] as const)('a skipped test fails %s in CI, and only there', async (tool, command) => {
  const runWith = (CI: string) =>
    runTool(tool, [command], { cwd: folder, env: { CI }, capture: true });
  expect(await runWith('')).toMatch(/1 skipped/);
  await expect(runWith('true')).rejects.toThrow(/may be skipped.*\n.*needs a tool/);
});
