// Tools that load modules in their own way, and cannot `require` an ES module as Node does.
import { cpSync, writeFileSync } from 'node:fs';
import { fromRoot } from '../../../scripts/support/paths.js';
import { named } from '../../docs/support/examples.js';
import { expect, INSTALL_TIMEOUT_MS, MET, specifiers, test } from '../support/fixtures.js';
import { Folder, npm } from '../support/workspace.js';

for (const [kind, { flags, transform, files }] of Object.entries({
  // As most apps have it: Babel turns the test's imports into `require`.
  'by require': {
    flags: [],
    transform: (tools) => ({
      '\\.js$': [
        tools.at('babel-jest'),
        {
          plugins: [
            tools.at('@babel/plugin-transform-modules-commonjs'),
            tools.at('@babel/plugin-transform-dynamic-import'),
          ],
        },
      ],
    }),
    files: ['node.test.cjs', 'bare-jsdom.test.js', 'jsdom.test.js'],
  },
  'by import': {
    flags: ['--experimental-vm-modules'],
    transform: () => ({}),
    files: ['bare-jsdom.test.js', 'jsdom.test.js'],
  },
})) {
  test(`Jest ${kind}, with and without jsdom`, async ({ app, tools, relay }) => {
    writeFileSync(app.at('jsdom-environment.cjs'), named('jsdom').code);
    const config = {
      roots: ['jest'],
      testMatch: files.map((file) => `**/${file}`),
      transform: transform(tools),
      cacheDirectory: app.at('jest-cache'),
      testTimeout: 60_000,
    };
    const options = ['--runInBand', '--no-watchman', '--json', '--config', JSON.stringify(config)];
    const output = await app.run(process.execPath, [...flags, tools.jest, ...options], {
      NODE_PATH: tools.at(''),
      RELAY: relay.url,
      MET: JSON.stringify(MET),
      SPECIFIERS: JSON.stringify(specifiers.filter((it) => it !== 'pq-conclave/relay')),
    });
    expect(JSON.parse(output)).toMatchObject({ success: true, numPassedTestSuites: files.length });
  });
}

test("Yarn's Plug'n'Play", async ({ setUp, tools, relay }) => {
  test.setTimeout(INSTALL_TIMEOUT_MS);
  const app = new Folder(setUp.workspace.at('by-yarn'));
  cpSync(fromRoot('tests/package/app'), app.root, { recursive: true });
  const dependencies = { 'pq-conclave': `file:${await setUp.tarball}` };
  writeFileSync(app.at('package.json'), JSON.stringify({ type: 'module', dependencies }));
  const registry = new URL((await app.run(npm, ['config', 'get', 'registry'])).trim());
  const yarn = (...args: string[]) =>
    app.run(process.execPath, [tools.yarn, ...args], {
      YARN_NPM_REGISTRY_SERVER: registry.href,
      YARN_UNSAFE_HTTP_WHITELIST: registry.hostname,
      YARN_GLOBAL_FOLDER: app.at('.yarn/global'),
      YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
      YARN_ENABLE_TELEMETRY: 'false',
    });
  await yarn('install');
  expect(JSON.parse(await yarn('node', 'by-import.js', relay.url))).toEqual(MET);
  expect(JSON.parse(await yarn('node', 'by-require.cjs', relay.url))).toEqual(MET);
  const requireAll = 'process.argv.slice(1).forEach((specifier) => require(specifier))';
  await yarn('node', '--input-type=commonjs', '--eval', requireAll, ...specifiers);
});
