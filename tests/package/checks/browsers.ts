import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import puppeteer from 'puppeteer-core';
import { findTestProgram } from '../../../scripts/setup/test-programs.js';
import { thisHost } from '../../../scripts/setup/host.js';
import { filesUnder } from '../../../scripts/support/files.js';
import { fromRoot } from '../../../scripts/support/paths.js';
import { expect, MET, test } from '../support/fixtures.js';
import { esbuildBuild, plainScripts, viteBuild, webpackBuild } from '../support/pages.js';

const EXTRAS = {
  tracks: expect.arrayContaining(['send']),
  hostedWorker: 'ready',
  stored: true,
  keyFile: true,
  research: [true, true, true],
};

const call = (page, action: string, relay) =>
  page.evaluate(([name, url]) => globalThis.app[name](url), [action, relay.url]);

async function expectEverythingWorks(page, relay) {
  expect(await call(page, 'meetInWorker', relay)).toEqual(MET);
  expect(await call(page, 'extras', relay)).toEqual(EXTRAS);
}

/** The embedded WASM modules that a script holds. */
const modulesIn = (script: string) =>
  filesUnder(fromRoot('src/core/generated'))
    .filter((file) => {
      const base64 = /'([\w+/=]{1000,})'/.exec(readFileSync(file, 'utf8'))?.[1];
      return base64 && script.includes(base64);
    })
    .map((file) => path.basename(file, '.ts'));

/** Joins a room, and checks all that the browser has fetched to do so. */
async function expectSmallJoin(page, site, relay, backend: string, maxKilobytes: number) {
  await page.goto(site.url);
  expect(await call(page, 'meet', relay)).toEqual(MET);

  const total = site.served.reduce((sum, { body }) => sum + gzipSync(body).length, 0);
  console.log(`    ${total} bytes gzipped, in ${site.served.length} files, with ${backend} WASM`);
  expect(total).toBeLessThanOrEqual(1000 * maxKilobytes);
  expect(site.served.filter(({ name }) => !/\.(html|js)$/.test(name))).toEqual([]);
  const text = site.served.map(({ body }) => body).join();
  expect(modulesIn(text)).toEqual([`core-${backend}-gzip`]);
  // Every research scheme states its standing.
  expect(text).not.toMatch(/unstandardised|NIST category/);
  // Nor are the key formats, HPKE or logins part of a room.
  expect(text).not.toMatch(/PRIVATE KEY|HPKE-v1|must name the server/);
}

for (const [way, maxKilobytes, make] of [
  ['a plain script tag', 73, plainScripts],
  ['vite build', 74, viteBuild],
  ['webpack', 76, webpackBuild],
  ['esbuild', 76, (app) => esbuildBuild(app, true)],
] as const) {
  test(`${way}: a room for ${maxKilobytes} kB, and then workers, calls and research`, async ({
    app,
    tools,
    relay,
    host,
    page,
  }) => {
    const site = await host(await make(app, tools));
    await expectSmallJoin(page, site, relay, 'simd', maxKilobytes);
    await expectEverythingWorks(page, relay);
  });
}

test('a browser without SIMD gets a room for 80 kB', async ({ app, relay, host, page }) => {
  await page.addInitScript('WebAssembly.validate = () => false');
  await expectSmallJoin(page, await host(plainScripts(app)), relay, 'portable', 80);
});

test('esbuild into one file', async ({ app, relay, host, page }) => {
  await page.goto((await host(await esbuildBuild(app, false))).url);
  expect(await call(page, 'meet', relay)).toEqual(MET);
});

test("Vite's development server", async ({ app, tools, relay, page }) => {
  const vite = app.start(process.execPath, tools.vite, '--host', '127.0.0.1', '--port', '0');
  try {
    const url = await vite.prints(/http:\/\/127[\d.]+:\d+\//);
    // Vite reloads the page when it first meets a dependency that only a worker imports.
    await expect(async () => {
      await page.goto(url);
      await expectEverythingWorks(page, relay);
    }).toPass({ intervals: [100], timeout: 100_000 });
  } finally {
    await vite.stop();
  }
});

test('Firefox', async ({ app, relay, host }) => {
  test.slow();
  const executablePath = findTestProgram(thisHost, 'firefox');
  test.skip(!executablePath, 'Firefox is not installed');

  const site = await host(plainScripts(app));
  const firefox = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    timeout: 120_000,
    // Whatever Firefox fetches for itself goes to our own server, which refuses it.
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.proxy.type': 1,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
      ...Object.fromEntries(
        ['http', 'ssl'].flatMap((scheme) => [
          [`network.proxy.${scheme}`, '127.0.0.1'],
          [`network.proxy.${scheme}_port`, Number(new URL(site.url).port)],
        ]),
      ),
    },
  });
  try {
    const page = await firefox.newPage();
    await page.goto(site.url);
    await expectEverythingWorks(page, relay);
  } finally {
    await firefox.close();
  }
});
