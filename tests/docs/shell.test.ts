import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { shellExamples } from './support/examples.js';
import { pages, textOf } from './support/pages.js';
import { checkProjectCommand } from './support/project-commands.js';
import { Terminal } from './support/terminal.js';

const commandsIn = (code: string) =>
  code
    .replaceAll('\\\n', ' ')
    .split(/\n| && /)
    .map((line) =>
      line
        .replace(/(^|\s)#.*/, '')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .filter(Boolean);

test.skipIf(process.platform === 'win32').for(shellExamples)(
  '$place',
  { timeout: 180_000 },
  async ({ code }) => {
    const terminal = new Terminal();
    for (const line of commandsIn(code)) {
      await (Terminal.runs(line) ? terminal.run(line) : checkProjectCommand(line));
    }
  },
);

test('every npm script that the prose names exists', () => {
  const prose = pages.flatMap((page) => page.all('inlineCode')).map(textOf);
  const scripts = prose.flatMap((code) => /^npm run ([\w:-]+)/.exec(code)?.[1] ?? []);
  expect(scripts).toContain('build');
  expect(scripts.filter((script) => !(script in manifest.scripts))).toEqual([]);
});

test.for([
  'npm run absent',
  'npm run bench --quick',
  'npm run bench -- --absent',
  'npm run bench -- absent',
  'npm run build:wasm -- absent',
  'CONCLAVE_ABSENT=1 npm test',
  'make',
])('a wrong command is noticed: %s', async (line) => {
  await expect(checkProjectCommand(line)).rejects.toThrow();
});
