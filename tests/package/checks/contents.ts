// What the tarball holds.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { browserEntryPoints } from '../../../scripts/build/entry-points.js';
import { filesUnder } from '../../../scripts/support/files.js';
import { fromRoot } from '../../../scripts/support/paths.js';
import { toolPath } from '../../../scripts/support/tools.js';
import { expect, specifiers, test } from '../support/fixtures.js';

const EXPECTED_FILES = [
  /^(package\.json|(README|SECURITY)\.md|LICENSE|dist\/THIRD-PARTY-LICENSES\.txt)$/,
  /^docs\/.+\.(md|json|png|svg)$/,
  /^examples\/\w+\/(src\/)?([\w.-]+\.(md|html|css|tsx?)|package\.json)$/,
  /^model\/[\w-]+\.vp$/,
  /^dist\/((src|server|cli)\/.+|media-worker)\.(c?js|d\.c?ts)$/,
  /^dist\/browser\/.+\.js$/,
  /^dist\/commonjs\/.+\.cjs$/,
  /^dist\/wasm\/[\w-]+\.wasm$/,
  /^dist\/web\/.+\.(html|css|js|svg)$/,
];

test('the package holds nothing stray, and no path of this machine', ({ app }) => {
  const files = filesUnder(app.inPackage());
  const names = files.map((file) => path.relative(app.inPackage(), file).replaceAll('\\', '/'));
  expect(names.filter((name) => !EXPECTED_FILES.some((it) => it.test(name)))).toEqual([]);
  const ownFolders = ['src', 'wasm', 'node_modules'].map((name) => fromRoot(name) + path.sep);
  const quotesPath = (file) => ownFolders.some((it) => readFileSync(file).includes(it));
  expect(files.filter(quotesPath)).toEqual([]);
});

test('neither it nor a dependency has an install script', ({ app }) => {
  const { packages } = JSON.parse(readFileSync(app.at('package-lock.json'), 'utf8'));
  expect(packages).toHaveProperty(['node_modules/ws']);
  expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([]);
});

test('in a browser, the entry points import nothing but @noble, hpke and the optional peer', async ({
  app,
}) => {
  const { metafile } = await build({
    absWorkingDir: app.root,
    entryPoints: browserEntryPoints().map(({ subpath }) => `pq-conclave${subpath}`),
    // Without this, an import from Node would be an error too, but only outside a `try`.
    external: ['node:*'],
    ...{ bundle: true, splitting: true, format: 'esm', outdir: 'x', metafile: true, write: false },
  });
  const imported = Object.values(metafile.inputs).flatMap(({ imports }) => imports);
  const ours = /^(node_modules\/(pq-conclave\/dist\/src|@noble|hpke)\/|<runtime>|livekit-client$)/;
  expect(imported.length).toBeGreaterThan(100);
  expect(imported.map((it) => it.path).filter((file) => !ours.test(file))).toEqual([]);
});

test('both builds of each family ship as files, and provideWasm takes them', async ({ app }) => {
  const wanted = readdirSync(fromRoot('scripts/build/families')).flatMap((file) =>
    ['portable', 'simd'].map((backend) => file.replace('.ts', `-${backend}.wasm`)),
  );
  const script = `import { readFileSync } from 'node:fs';
    import { provideWasm } from 'pq-conclave';
    for (const name of process.argv.slice(1)) {
      const file = new URL(import.meta.resolve('pq-conclave/wasm/' + name));
      provideWasm(new WebAssembly.Module(readFileSync(file)));
    }`;
  await app.node('--input-type=module', '--eval', script, ...wanted);
  expect(readdirSync(app.inPackage('dist/wasm')).sort()).toEqual(wanted.sort());
});

test('the licences of compiled and bundled code ship', ({ app }) => {
  const text = readFileSync(app.inPackage('dist/THIRD-PARTY-LICENSES.txt'), 'utf8');
  for (const folder of [
    '@noble/curves',
    '@noble/post-quantum',
    'pqclean/deps/PQClean/crypto_sign/falcon-512/clean',
    'pqclean/deps/PQClean/crypto_kem/hqc-128/clean',
    'pqclean/deps/PQClean/crypto_kem/mceliece348864/clean',
  ]) {
    expect(text).toContain(`\n${folder}\n`);
    expect(text).toContain(
      readFileSync(fromRoot('node_modules', folder, 'LICENSE'), 'utf8').trim(),
    );
  }
  for (const part of ['Emscripten', 'musl', 'compiler-rt']) expect(text).toContain(`${part}, from`);
});

test('publint finds nothing', async ({ app, tools }) => {
  const output = await app.node(tools.publint, app.inPackage(), '--strict', '--pack', 'false');
  expect(output).toContain('All good!');
});

test('are-the-types-wrong finds nothing', async ({ app, tools, setUp }) => {
  const output = await app.node(tools.attw, await setUp.tarball, '--no-definitely-typed');
  expect(output).toContain('No problems found');
});

test("the types compile in a strict app that has only the browser's own", async ({ app }) => {
  const imports = specifiers
    .filter((specifier) => specifier !== 'pq-conclave/relay')
    .map((specifier, i) => `export * as entry${i} from '${specifier}';`);
  const misuse = `import { joinRoom } from 'pq-conclave';
    // @ts-expect-error
    void joinRoom({ relay: 1 });`;
  const files = ['typed.mts', 'typed.cts'];
  for (const file of files) writeFileSync(app.at(file), [...imports, misuse].join('\n'));
  const options = ['--strict', '--noEmit', '--skipDefaultLibCheck', '--lib', 'es2022,dom'];
  await app.node(toolPath('tsc'), ...files, ...options, '--module', 'node16');
});
