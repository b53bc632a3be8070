// The project's own commands take minutes, so their scripts and arguments are checked instead.
import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { families } from '../../../scripts/build/wasm-families.js';
import { filesUnder } from '../../../scripts/support/files.js';
import { fromRoot } from '../../../scripts/support/paths.js';
import { start } from '../../relay/support/processes.js';

const isPath = (word: string) => existsSync(fromRoot(word));

/** For the tasks that have no `--help` to check their arguments. */
const ARGUMENTS = {
  format: isPath,
  'build-wasm': (word) => families.some(({ name }) => name === word),
};

async function checkTask(task: string, args: string[]) {
  const file = `scripts/tasks/${task}.ts`;
  expect(isPath(file), `the task ${task}`).toBe(true);
  if (args.length === 0) return;
  if (task in ARGUMENTS) return expect(args.filter((it) => !ARGUMENTS[task](it))).toEqual([]);

  // Such a task refuses wrong arguments first, and then prints its usage in place of running.
  expect(readFileSync(fromRoot(file), 'utf8'), `${task} needs --help`).toMatch(/\bhelp: \{/);
  const child = start(process.execPath, [fromRoot('scripts/run.js'), task, ...args, '--help']);
  expect(await child.exited, child.output()).toBe(0);
}

function expectVariableIsRead(name: string) {
  const isRead = ['scripts', 'tests']
    .flatMap((folder) => filesUnder(fromRoot(folder)))
    .filter((file) => file.endsWith('.ts') && !file.includes('node_modules'))
    .some((file) => readFileSync(file, 'utf8').includes(`env.${name}`));
  expect(isRead, `something reads ${name}`).toBe(true);
}

export async function checkProjectCommand(line: string) {
  const [, variables, command] = /^((?:\w+=\S+ )*)(.*)$/.exec(line)!;
  for (const name of variables.match(/\w+(?==)/g) ?? []) expectVariableIsRead(name);

  // The tutorial's spec packs.
  if (command === 'npm pack') return;

  const npm = /^npm (?:(start|test)|run (\S+))(?: -- (.+))?$/.exec(command);
  if (npm) expect(Object.keys(manifest.scripts)).toContain(npm[1] ?? npm[2]);
  const expanded = npm ? `${manifest.scripts[npm[1] ?? npm[2]]} ${npm[3] ?? ''}` : command;

  for (const step of expanded.trim().split(' && ')) {
    const [, task, args] = /^node scripts\/run\.js (\S+)(.*)$/.exec(step) ?? [];
    const [, file] = /^(?:npx )?(?:tsx|vitest run) (\S+)(?: --update)?$/.exec(step) ?? [];
    if (task) await checkTask(task, args.match(/\S+/g) ?? []);
    else if (file) expect(isPath(file), file).toBe(true);
    else throw new Error(`No test knows how to check: ${step}`);
  }
}
