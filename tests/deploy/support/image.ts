// Follows deploy/Dockerfile in a folder, with this machine's Node in place of the base image.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { DockerfileParser } from 'dockerfile-ast';
import { afterAll, beforeAll, expect } from 'vitest';
import { fromRoot } from '../../../scripts/support/paths.js';

export const DOCKERFILE = readFileSync(fromRoot('deploy/Dockerfile'), 'utf8');

async function build(folder: string) {
  const context = readFileSync(fromRoot('deploy/Dockerfile.dockerignore'), 'utf8').split('\n');
  const image = { root: '', env: {}, entrypoint: [], healthcheck: [], user: '' };
  let cwd = '';
  const steps = {
    FROM: (step) => (image.root = path.join(folder, step.getBuildStage() ?? 'final')),
    WORKDIR: (_step, text) => mkdirSync((cwd = path.join(image.root, text)), { recursive: true }),
    COPY(step, text) {
      const stage = step.getFromFlag()?.getValue();
      const sources = text.split(' ');
      const target = sources.pop();
      for (const source of sources) {
        if (!stage) expect(context).toContain(`!${source}`);
        const from = stage ? path.join(folder, stage, source) : fromRoot(source);
        const filter = (file) => path.basename(file) !== 'generated';
        cpSync(from, path.join(cwd, target.endsWith('/') ? source : target), {
          recursive: true,
          filter,
        });
      }
    },
    async RUN(_step, text) {
      // The clone has installed the same lock file already.
      if (/^npm ci (?!--omit=dev)/.test(text))
        return symlinkSync(fromRoot('node_modules'), path.join(cwd, 'node_modules'));
      const env = { ...process.env, npm_config_prefer_offline: 'true' };
      await promisify(execFile)('sh', ['-c', text], { cwd, env });
    },
    ENV: (step) => step.getProperties().forEach((it) => (image.env[it.getName()] = it.getValue())),
    USER: (_step, text) => (image.user = text),
    EXPOSE() {},
    HEALTHCHECK: (_step, text) => (image.healthcheck = JSON.parse(text.slice(text.indexOf('[')))),
    ENTRYPOINT: (_step, text) => (image.entrypoint = JSON.parse(text)),
  };
  for (const step of DockerfileParser.parse(DOCKERFILE).getInstructions()) {
    await steps[step.getKeyword()](step, step.getArgumentsContent());
  }
  const inRoot = (word: string) => (word.startsWith('/') ? path.join(image.root, word) : word);
  return { ...image, entrypoint: image.entrypoint.map(inRoot) };
}

/** Builds it once for a test file, outside the clone, so that it finds only its own packages. */
export function relayImage() {
  const image = {} as Awaited<ReturnType<typeof build>>;
  const folder = mkdtempSync(path.join(tmpdir(), 'pq-conclave-'));
  beforeAll(async () => void Object.assign(image, await build(folder)), 300_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return image;
}
