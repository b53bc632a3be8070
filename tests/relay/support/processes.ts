// Child processes that end with their test.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { fromRoot } from '../../../scripts/support/paths.js';
import { freePort } from '../../support/ports.js';
import { selfSigned } from './certificate.js';
import { eventually } from './members.js';

export function temporaryFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'pq-conclave-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export { freePort };

export function start(program: string, args: string[], env: Record<string, string> = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(CONCLAVE_|KUBERNETES_|PORT$)/.test(name),
  );
  const child = spawn(program, args, { env: { ...Object.fromEntries(inherited), ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const exited = once(child, 'close').then(([code]) => code as number | null);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  return {
    exited,
    output: () => output,
    signal: (signal: NodeJS.Signals) => child.kill(signal),
    printed: (pattern: RegExp) =>
      eventually(() => {
        expect(output).toMatch(pattern);
        return pattern.exec(output)!;
      }),
  };
}

/** Bundles a program once for a test file. It lies two folders deep, from where the demo is looked for. */
export function bundledProgram(source: string) {
  let folder = '';
  beforeAll(async () => {
    mkdirSync(fromRoot('build'), { recursive: true });
    folder = mkdtempSync(fromRoot('build/relay-test-'));
    await build({
      entryPoints: { main: fromRoot(source) },
      outdir: path.join(folder, 'server/demo'),
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
    });
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return {
    folder: () => folder,
    run: (args: string[] = [], env: Record<string, string> = {}) =>
      start(process.execPath, [path.join(folder, 'server/demo/main.js'), ...args], env),
  };
}

export function relayCommand() {
  const program = bundledProgram('cli/main.ts');
  const run = (args: string[], env?: Record<string, string>) =>
    program.run(['relay', ...args], env);
  return {
    folder: program.folder,
    run,
    async listen(args: string[] = [], env?: Record<string, string>) {
      const child = run(['--port', '0', ...args], env);
      const [, url] = await child.printed(/"url":"([^"]+)"/);
      return { ...child, url };
    },
  };
}

export const REDIS_PASSWORD = 'correct/horse:battery';

export const REDIS_SERVER = process.env.CONCLAVE_TEST_REDIS_SERVER ?? 'redis-server';

export async function startRedis(port?: number, more = {}, program = REDIS_SERVER) {
  port ??= await freePort();
  const settings = {
    port,
    bind: '127.0.0.1',
    save: '',
    dir: temporaryFolder(),
    requirepass: REDIS_PASSWORD,
    ...more,
  };
  const child = start(
    program,
    Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]),
  );
  const [outcome] = await child.printed(/Ready to accept connections|Bad directive/);
  if (outcome === 'Bad directive') throw new Error(child.output());
  return {
    ...child,
    port,
    url: `redis://:${encodeURIComponent(REDIS_PASSWORD)}@127.0.0.1:${port}`,
  };
}

export function inspector(url: string) {
  const client = new Redis(url).on('error', () => undefined);
  onTestFinished(() => client.disconnect());
  return client;
}

export function certificateFiles() {
  const folder = temporaryFolder();
  const [certFile, keyFile] = ['cert.pem', 'key.pem'].map((name) => path.join(folder, name));
  const { cert, key } = selfSigned();
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, key);
  return { certFile, keyFile };
}

/** Resolves to nothing if this redis-server was built without TLS. */
export async function startTlsRedis() {
  const { certFile, keyFile } = certificateFiles();
  const port = await freePort();
  const redis = await startRedis(port, {
    port: 0,
    'tls-port': port,
    'tls-cert-file': certFile,
    'tls-key-file': keyFile,
    'tls-auth-clients': 'no',
  }).catch((error) => {
    if (!/tls-port[^]*Bad directive/.test(error.message)) throw error;
  });
  return redis && { url: redis.url.replace('redis:', 'rediss:'), certFile };
}
