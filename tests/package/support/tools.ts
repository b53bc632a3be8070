// The programs of tests/package/package.json.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { ensureDependencies } from '../../../scripts/setup/dependencies.js';
import { findProgram } from '../../../scripts/support/commands.js';
import { fromRoot } from '../../../scripts/support/paths.js';

const at = (file: string) => fromRoot('tests/package/node_modules', file);

/** Each maker has a package for each platform, and npm installs the one that fits, if any. */
function runtime(scope: string, name: string) {
  const packages = existsSync(at(scope)) ? readdirSync(at(scope)) : [];
  const folders = packages.map((it) => at(`${scope}/${it}`));
  return findProgram(name, [...folders, ...folders.map((it) => path.join(it, 'bin'))]);
}

export async function installTools() {
  await ensureDependencies(fromRoot('tests/package'));
  return {
    attw: at('@arethetypeswrong/cli/dist/index.js'),
    jest: at('jest/bin/jest.js'),
    next: at('next/dist/bin/next'),
    publint: at('publint/src/cli.js'),
    vite: at('vite/bin/vite.js'),
    webpack: at('webpack'),
    yarn: at('@yarnpkg/cli-dist/bin/yarn.js'),
    at,
    Bun: runtime('@oven', 'bun'),
    Deno: runtime('@deno', 'deno'),
  };
}
