// Every JavaScript example that is not for browsers, in a process of its own on the built package.
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { startRelay } from '../relay/support/members.js';
import { start, temporaryFolder } from '../relay/support/processes.js';
import { writeApp } from './support/app.js';
import { nodeExamples, onlyExample, withRelay } from './support/examples.js';
import { instrument } from './support/instrument.js';

const RUNNER = fileURLToPath(new URL('support/run-example.js', import.meta.url));

/** An example needs a scene only if it has free names, or an outcome that no comment states. */
const SCENES = new Map(
  Object.entries({
    'README.md#pq-conclave': 'first-room',
    'docs/api.md#transports': 'transport',
    'docs/relay.md#running-a-relay': 'closed-relay',
    'docs/relay.md#on-your-own-server': 'own-server',
    'docs/relay.md#tokens': 'tokens',
    'docs/research/rlwe.md#ring-lwe-group-key-exchange': 'rlwe-room',
    'docs/session.md#the-hybrid-session': 'session',
  }).map(([section, name]) => [
    onlyExample('js', section),
    new URL(`scenes/${name}.js`, import.meta.url).href,
  ]),
);

async function run(code: string, scene?: string) {
  const { url } = await startRelay();
  const app = temporaryFolder();
  writeApp(app, { 'example.mjs': instrument(withRelay(code, url)) });
  const file = path.join(app, 'example.mjs');

  const args = [RUNNER, pathToFileURL(file).href, ...(scene ? [scene] : [])];
  const child = start(process.execPath, args, { TEST_RELAY: url });
  await child.exited;
  return child.output();
}

test.for(nodeExamples)('$place', async (example) => {
  expect(await run(example.code, SCENES.get(example))).toMatch(/The example has run$/);
});

describe('an example fails', () => {
  test.for([
    ['console.log(1 > 2); // true', 'false !== true'],
    ['const a = 1;\nconst b = await 2; // equals a', '2 !== 1'],
    ['const step = { key: 1, message: undefined }; // { message, key }', "-   'message'"],
    ['if (false) console.log(1); // 1', 'never reached'],
    ["import { absent } from 'pq-conclave/kem';", "export named 'absent'"],
  ])('%s', async ([code, complaint]) => {
    expect(await run(code)).toContain(complaint);
  });
});
