// Building from a copy of the source.
import { existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { filesUnder } from '../../../scripts/support/files.js';
import { fromRoot } from '../../../scripts/support/paths.js';
import { expect, INSTALL_TIMEOUT_MS, MET, test } from '../support/fixtures.js';
import { Folder, npm } from '../support/workspace.js';

async function clone({ workspace, repository }, name: string) {
  await workspace.run('git', ['clone', '--quiet', await repository, name]);
  return new Folder(workspace.at(name));
}

test('a build in another folder gives the same .wasm bytes', async ({ app, setUp }) => {
  const [smallest] = filesUnder(app.inPackage('dist/wasm')).sort(
    (a, b) => statSync(a).size - statSync(b).size,
  );
  const family = path.basename(smallest).replace(/-\w+\.wasm$/, '');
  const copy = await clone(setUp, 'second build');
  symlinkSync(fromRoot('node_modules'), copy.at('node_modules'), 'junction');
  await copy.run(npm, ['run', 'build:wasm', '--', family], { CONCLAVE_WASM_CACHE: 'off' });

  for (const name of [`${family}-simd.wasm`, `${family}-portable.wasm`]) {
    const built = readFileSync(copy.at('build/wasm', name));
    expect(built.equals(readFileSync(app.inPackage('dist/wasm', name))), name).toBe(true);
  }
});

test('npm install in a clone builds nothing, and warns of nothing', async ({ setUp }) => {
  const copy = await clone(setUp, 'clone');
  // A dry run leaves the dependencies out, and still runs the project's own scripts.
  const install = '"$0" install --dry-run --offline --loglevel=warn 2>&1';
  const output = await copy.run('sh', ['-c', install, npm]);
  expect(output).toContain('run.js prepare');
  expect(output).not.toMatch(/EBADENGINE|project config|deprecated/);
  expect(['build', 'dist', 'node_modules'].filter((it) => existsSync(copy.at(it)))).toEqual([]);
});

test('an install from a git URL has the same files, a room and the demo', async ({
  app,
  setUp,
  request,
}) => {
  test.setTimeout(INSTALL_TIMEOUT_MS);
  const fromGit = await setUp.appFromGit;
  // The names of chunks depend on where node_modules really is.
  const namesIn = (it) =>
    filesUnder(it.inPackage())
      .map((file) => path.relative(it.root, file))
      .filter((name) => !name.includes('chunks'));
  expect(namesIn(fromGit)).toEqual(namesIn(app));

  const relay = await fromGit.startRelay();
  try {
    expect(JSON.parse(await fromGit.node('by-import.js', relay.url))).toEqual(MET);
    expect(await (await request.get(relay.demo)).text()).toContain('main.js');
    await expect(await request.get(`${relay.demo}main.js`)).toBeOK();
  } finally {
    await relay.stop();
  }
});
