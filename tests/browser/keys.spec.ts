// Keys go both ways between the library and Chromium's WebCrypto, and then work together.
import { expect, test } from '@playwright/test';
import { build } from 'esbuild';
import { fromRoot } from '../../scripts/support/paths.js';
import { samples } from '../identity/samples.js';

declare const checks: typeof import('./keys-page.js');

test.beforeEach(async ({ page }) => {
  const { outputFiles } = await build({
    entryPoints: [fromRoot('tests/browser/keys-page.ts')],
    tsconfig: fromRoot('tsconfig.json'),
    alias: { '#websocket': fromRoot('src/room/browser-websocket.ts') },
    bundle: true,
    globalName: 'checks',
    write: false,
  });
  // WebCrypto needs a secure origin. The route answers, so no socket is opened.
  await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto('http://localhost/');
  await page.addScriptTag({ content: outputFiles[0]!.text });
  const hasAll = await page.evaluate(() => checks.isSupported());
  test.skip(!hasAll, "this Chromium's WebCrypto lacks the algorithms");
});

test('keys travel to WebCrypto and back in every format', async ({ page }) => {
  const every = ['raw-seed', 'jwk', 'pkcs8'];
  expect(await page.evaluate(() => checks.travel())).toEqual({
    'ML-KEM-768': every,
    'ML-KEM-1024': every,
    'ML-DSA-44': every,
    'ML-DSA-65': every,
    'ML-DSA-87': every,
    'MLKEM768-X25519': ['raw-seed', 'jwk'],
  });
});

test("HPKE on our KEMs agrees with HPKE on WebCrypto's", async ({ page }) => {
  expect(await page.evaluate(() => checks.sealBothWays())).toEqual(Array(6).fill('1,2,3'));
});

test('data that Node sealed to an identity opens', async ({ page }) => {
  const { identity, context } = samples;
  const inputs = [identity, [...samples.sealed], context] as const;
  expect(await page.evaluate((all) => checks.open(...all), inputs)).toEqual([...samples.data]);
});
