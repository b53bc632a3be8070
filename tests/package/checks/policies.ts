// Pages that may not compile WebAssembly, by their Content-Security-Policy or their runtime.
import { writeFileSync } from 'node:fs';
import { expect, MET, test, tryToMeet } from '../support/fixtures.js';
import { plainScripts } from '../support/pages.js';

// A worker has the policy of its own script, which here is none.
const COMPILER = `onmessage = async ({ data }) =>
  postMessage(await WebAssembly.compileStreaming(fetch(data)));`;

// As on workerd. Workers get no init script, so the one above still compiles.
const REFUSE_BYTES = `{
  const { instantiate, Module } = WebAssembly;
  const refuse = () => {
    throw new WebAssembly.CompileError('Compiling from bytes is not allowed');
  };
  WebAssembly.compile = WebAssembly.compileStreaming = WebAssembly.instantiateStreaming = refuse;
  WebAssembly.Module = new Proxy(Module, { construct: refuse });
  WebAssembly.instantiate = async (it) => (it instanceof Module ? instantiate(it) : refuse());
}`;

const refusedWith = (advice: string) => ({
  code: 'unsupported-platform',
  message: expect.stringContaining(advice),
});

async function open({ app, host, page }, scripts: string) {
  const site = await host(plainScripts(app));
  writeFileSync(app.at('plain/compiler.js'), COMPILER);
  const policy = `default-src 'none'; img-src data:; connect-src ws:; script-src ${scripts}`;
  await page.goto(`${site.url}?${new URLSearchParams({ policy })}`);
}

const loadSaber = (page) =>
  page.evaluate(`import('/lib/browser/research.js')
    .then(({ saber }) => saber()).then((kem) => kem.keygen().publicKey.length, ({ code }) => code)`);
/** Resolves to whether the browser lets the page instantiate that module. */
const provide = (page, file: string) =>
  page.evaluate(`(async () => {
    const compiler = new Worker('/compiler.js');
    compiler.postMessage('/lib/wasm/${file}');
    const { data } = await new Promise((resolve, reject) => {
      compiler.onmessage = resolve;
      compiler.onmessageerror = compiler.onerror = ({ type }) => reject(new Error(type));
    });
    (await import('/lib/browser/index.js')).provideWasm(data);
    return WebAssembly.instantiate(data).then(() => true, () => false);
  })()`);

test("'wasm-unsafe-eval' is all that a room needs", async ({ app, host, page, relay }) => {
  await open({ app, host, page }, "'self' 'wasm-unsafe-eval'");
  expect(await tryToMeet(page, relay)).toEqual(MET);
});

test('without it the error says so', async ({ app, host, page, relay }) => {
  await open({ app, host, page }, "'self'");
  const refused = refusedWith("'wasm-unsafe-eval'");
  expect(await tryToMeet(page, relay)).toEqual(refused);

  // Chromium 161 applies the policy to a compiled module too, though not every version does.
  const mayInstantiate = await provide(page, 'core-simd.wasm');
  expect(await tryToMeet(page, relay)).toEqual(mayInstantiate ? MET : refused);
});

test('compiled modules serve where bytes are refused', async ({ app, host, page, relay }) => {
  await page.addInitScript(REFUSE_BYTES);
  await open({ app, host, page }, "'self' 'wasm-unsafe-eval'");
  expect(await tryToMeet(page, relay)).toEqual(refusedWith('provideWasm'));

  await provide(page, 'core-simd.wasm');
  expect(await tryToMeet(page, relay)).toEqual(MET);
  expect(await loadSaber(page)).toBe('unsupported-platform');
  await provide(page, 'saber-portable.wasm');
  expect(await loadSaber(page)).toBe(992);
});
