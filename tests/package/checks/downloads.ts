// Places where `import()` fails, or is forbidden.
import { writeFileSync } from 'node:fs';
import { expect, MET, test, tryToMeet } from '../support/fixtures.js';
import { plainScripts, viteBuild, webpackBuild } from '../support/pages.js';

const SERVICE_WORKER = `import * as library from './lib/browser/index.js';
  import { meet } from './meet.js';
  async function run({ relay, file }) {
    if (file) library.provideWasm(await WebAssembly.compileStreaming(fetch(file)));
    return meet(library, relay);
  }
  onmessage = (event) => event.waitUntil(run(event.data)
    .catch(({ code, message }) => ({ code, message }))
    .then((outcome) => event.ports[0].postMessage(outcome)));`;

test('a service worker joins with provideWasm, and is told so without', async ({
  app,
  host,
  page,
  relay,
}) => {
  const site = await host(plainScripts(app));
  writeFileSync(app.at('plain/service-worker.js'), SERVICE_WORKER);
  await page.goto(site.url);
  const ask = (file?: string) =>
    page.evaluate(
      async (request) => {
        await navigator.serviceWorker.register('/service-worker.js', { type: 'module' });
        const { port1, port2 } = new MessageChannel();
        (await navigator.serviceWorker.ready).active.postMessage(request, [port2]);
        return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
      },
      { relay: relay.url, file },
    );
  expect(await ask()).toEqual({
    code: 'unsupported-platform',
    message: expect.stringMatching(/service worker.*provideWasm/),
  });
  expect(await ask('/lib/wasm/core-simd.wasm')).toEqual(MET);
});

for (const [way, make] of Object.entries({
  'a plain script tag': plainScripts,
  'vite build': viteBuild,
  webpack: webpackBuild,
})) {
  test(`${way}: a failed download blames the network, and can be tried again`, async ({
    app,
    tools,
    host,
    page,
    relay,
  }) => {
    const site = await host(await make(app, tools));
    await page.goto(site.url);
    site.isDown = true;
    for (let i = 0; i < 2; i++) {
      expect(await tryToMeet(page, relay)).toEqual({
        code: 'connection-failed',
        message: expect.stringContaining('Check the network'),
      });
    }
    site.isDown = false;
    expect(await tryToMeet(page, relay)).toEqual(MET);
  });
}

// Today's Chromium forgets a failure, so this stands in for one that gives the same error each time.
test('a browser that remembers a failed import is asked under another name', async ({
  app,
  host,
  page,
}) => {
  const { url } = await host(app.inPackage('dist/src'));
  await page.goto(`${url}base/download.js`);
  const exported = await page.evaluate(`import('/base/download.js').then(async ({ download }) => {
    const failure = new TypeError('Failed to fetch dynamically imported module: ${url}base/clock.js');
    return Object.keys(await download(() => Promise.reject(failure)));
  })`);
  expect(exported).toContain('systemClock');
});
