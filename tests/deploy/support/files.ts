// A configured copy of deploy/, as its tools read it. Neither tool contacts an engine or a cluster.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { expect } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { findCondaProgram } from '../../../scripts/setup/conda-programs.js';
import { thisHost } from '../../../scripts/setup/host.js';
import { fromRoot } from '../../../scripts/support/paths.js';
import { temporaryFolder } from '../../relay/support/processes.js';

const [compose, kustomize] = ['docker-compose', 'kustomize'].map((name) =>
  findCondaProgram(thisHost, name),
);
export const hasTools = Boolean(compose && kustomize);
export const ORIGIN = 'https://app.example.com';

export function deployFolder() {
  const folder = path.join(temporaryFolder(), 'deploy');
  cpSync(fromRoot('deploy'), folder, { recursive: true, filter: (file) => !file.endsWith('.env') });
  const run = (program: string, ...args: string[]) =>
    spawnSync(program, args, { cwd: folder, encoding: 'utf8', env: { PATH: process.env.PATH } });
  const outputOf = ({ status, stdout, stderr }) => {
    expect([status, stderr]).toEqual([0, '']);
    return stdout;
  };
  const runCompose = (...args: string[]) => run(compose, 'config', '--format', 'json', ...args);
  return {
    folder,
    runCompose,
    runKustomize: () => run(kustomize, 'build'),
    configure: (...args: string[]) => run('./configure.sh', ...args),
    settings: () => parseEnv(readFileSync(path.join(folder, '.env'), 'utf8')),
    services: () => JSON.parse(outputOf(runCompose())).services,
    resources: () => parseAllDocuments(outputOf(run(kustomize, 'build'))).map((it) => it.toJS()),
  };
}

export function configuredFolder() {
  const files = deployFolder();
  expect(files.configure('127.0.0.1', ORIGIN, '127.0.0.1').status).toBe(0);
  return files;
}
