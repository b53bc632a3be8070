import { writeFileSync } from 'node:fs';
import { enter, sharedCode } from '../../browser/chat-support/actions.js';
import { expect, MET, specifiers, test } from '../support/fixtures.js';

test('Node, by import', async ({ app, relay }) => {
  expect(JSON.parse(await app.node('by-import.js', relay.url))).toEqual(MET);
});

test('Node, by require, which gives the same objects', async ({ app, relay }) => {
  expect(JSON.parse(await app.node('by-require.cjs', relay.url, ...specifiers))).toEqual(MET);
});

test('npx pq-conclave relay serves the demo', async ({ relay, page }) => {
  await page.goto(relay.demo);
  await enter(page, 'Ada');
  await sharedCode([page], 1);
});

test("the command also runs from the first release's path", async ({ app }) => {
  expect(await app.node(app.inPackage('dist/server/cli/main.js'), 'invite')).toMatch(/^conclave-/);
});

test('importing has no side effects', async ({ app }) => {
  const effectsOf = async (...modules) => JSON.parse(await app.node('side-effects.js', ...modules));
  expect(await effectsOf(...specifiers)).toEqual([]);

  const planted = 'data:text/javascript,globalThis.leak = setTimeout(() => {})';
  expect(await effectsOf(planted)).toEqual(['Timeout', 'leak']);
});

test("server-side rendering, with the library in Vite's bundle", async ({ app, tools, relay }) => {
  // Some frameworks bundle every dependency. Left outside, this would be the test by import again.
  const source = "export * from './node_modules/pq-conclave/dist/src/index.js';";
  writeFileSync(app.at('on-server.js'), source);
  await app.node(tools.vite, 'build', '--ssr', 'on-server.js', '--outDir', 'ssr');
  const script = `import { meet } from './src/meet.js';
    console.log(JSON.stringify(await meet(await import('./ssr/on-server.js'), '${relay.url}')));`;
  expect(JSON.parse(await app.node('--input-type=module', '--eval', script))).toEqual(MET);
});

for (const [name, flags] of Object.entries({
  Deno: ['--cached-only', '--allow-net=127.0.0.1', '--allow-env'],
  Bun: ['--no-install'],
})) {
  test(name, async ({ app, tools, relay }) => {
    test.skip(!tools[name], `${name} has no package for this platform`);
    const env = {
      DENO_DIR: app.at('deno-cache'),
      DENO_NO_UPDATE_CHECK: '1',
      BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0',
      DO_NOT_TRACK: '1',
    };
    const output = await app.run(tools[name], ['run', ...flags, 'by-import.js', relay.url], env);
    expect(JSON.parse(output)).toEqual(MET);
  });
}
