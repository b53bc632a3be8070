// Pages whose Content-Security-Policy forbids compiling WebAssembly.
import { writeFileSync } from 'node:fs';
import { expect, MET, test, tryToMeet } from '../support/fixtures.js';
import { plainScripts } from '../support/pages.js';

// A worker has the policy of its own script, which here is none.
const COMPILER = `onmessage = async ({ data }) =>
  postMessage(await WebAssembly.compileStreaming(fetch(data)));`;

async function open({ app, host, page }, scripts: string) {
  const site = await host(plainScripts(app));
  writeFileSync(app.at('plain/compiler.js'), COMPILER);
  const policy = `default-src 'none'; img-src data:; connect-src ws:; script-src ${scripts}`;
  await page.goto(`${site.url}?${new URLSearchParams({ policy })}`);
}

const loadSaber = (page) =>
  page.evaluate(`import('/lib/browser/research.js')
    .then(({ saber }) => saber()).then((kem) => kem.keygen().publicKey.length, ({ code }) => code)`);
const provide = (page, file: string) =>
  page.evaluate(`(async () => {
    const compiler = new Worker('/compiler.js');
    compiler.postMessage('/lib/wasm/${file}');
    const { data } = await new Promise((resolve, reject) => {
      compiler.onmessage = resolve;
      compiler.onmessageerror = compiler.onerror = ({ type }) => reject(new Error(type));
    });
    (await import('/lib/browser/index.js')).provideWasm(data);
  })()`);

test("'wasm-unsafe-eval' is all that a room needs", async ({ app, host, page, relay }) => {
  await open({ app, host, page }, "'self' 'wasm-unsafe-eval'");
  expect(await tryToMeet(page, relay)).toEqual(MET);
});

test('without it the error says so, and compiled modules serve instead', async ({
  app,
  host,
  page,
  relay,
}) => {
  await open({ app, host, page }, "'self'");
  expect(await tryToMeet(page, relay)).toEqual({
    code: 'unsupported-platform',
    message: expect.stringContaining("'wasm-unsafe-eval'"),
  });

  await provide(page, 'core-simd.wasm');
  expect(await tryToMeet(page, relay)).toEqual(MET);
  expect(await loadSaber(page)).toBe('unsupported-platform');
  await provide(page, 'saber-portable.wasm');
  expect(await loadSaber(page)).toBe(992);
});
