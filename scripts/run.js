// The entry point of every npm script: `node scripts/run.js <task> [arguments]`.
// It is plain JavaScript because on a fresh clone it runs before tsx is installed.
import { existsSync, realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { ensureDependencies } from './setup/dependencies.js';
import { TaskError } from './support/commands.js';
import { fromRoot } from './support/paths.js';

/** @returns {void} */
function requireSupportedNode() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new TaskError(`Node 20.19 or later is needed, and this is ${process.version}.`);
  }
}

/**
 * npm runs `prepare` when an app installs this package from git or a folder, which needs the build.
 * It also does so after `npm install` in a clone, which should stay quick.
 * @returns {boolean}
 */
function isInstallInClone() {
  const { npm_command: command = '', npm_config_local_prefix: project } = process.env;
  return (
    /^(install|ci)/.test(command) && project !== undefined && realpathSync(project) === fromRoot()
  );
}

/** @returns {Promise<void>} */
async function main() {
  requireSupportedNode();
  // Taking the name out lets the task read process.argv as if it had been run directly.
  const [script = ''] = process.argv.splice(2, 1);
  if (script === 'prepare' && isInstallInClone()) return;
  const name = script === 'prepare' ? 'build' : script;
  const task = fromRoot('scripts/tasks', `${name}.ts`);
  if (!existsSync(task)) throw new TaskError(`There is no task "${name}" in scripts/tasks.`);

  await ensureDependencies(fromRoot());
  const { register } = await import('tsx/esm/api');
  register();
  process.argv[1] = task;
  await import(pathToFileURL(task).href);
}

try {
  await main();
} catch (error) {
  const badOption =
    error instanceof Error && 'code' in error && String(error.code).startsWith('ERR_PARSE_ARGS');
  // By name, since tsx may load a second copy of the class.
  const expected = error instanceof Error && (error.name === 'TaskError' || badOption);
  console.error(expected ? `\nError: ${error.message}` : error);
  process.exitCode = 1;
}
