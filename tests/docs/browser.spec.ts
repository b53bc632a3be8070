// The examples for browsers, on the built package. An import map stands for the reader's bundler.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { fromRoot } from '../../scripts/support/paths.js';
import { expect, test as base } from '../browser/media/fixtures.js';
import { until } from '../browser/media/peer.js';
import { serve } from '../package/support/site.js';
import { named, withRelay } from './support/examples.js';

const resolve = (name: string) => fileURLToPath(import.meta.resolve(name));

const LINKS = {
  browser: fromRoot('dist/browser'),
  'scenes.js': fromRoot('tests/docs/scenes/calls.js'),
  'livekit.js': resolve('livekit-client'),
  'worker.js': resolve('livekit-client/e2ee-worker'),
};

const imports = {
  'pq-conclave': './browser/index.js',
  'pq-conclave/media': './browser/media.js',
  'livekit-client': './livekit.js',
};

const test = base.extend({
  /** Serves some files beside the package, and gives their URL. An uncaught error fails the test. */
  publish: async ({ context }, use) => {
    const folder = mkdtempSync(path.join(tmpdir(), 'pq-conclave-'));
    for (const [name, target] of Object.entries(LINKS))
      symlinkSync(target, path.join(folder, name));
    const site = await serve(folder);
    const errors = [];
    context.on('weberror', (event) => errors.push(event.error()));
    await use((files: Record<string, string>) => {
      for (const [name, text] of Object.entries(files))
        writeFileSync(path.join(folder, name), text);
      return site.url;
    });
    site.close();
    rmSync(folder, { recursive: true });
    expect(errors).toEqual([]);
  },

  /** Opens a page that joins the test's room and runs an example. `scene` there is its scene. */
  perform: async ({ context, publish, room }, use) => {
    await use(async (example, name: string) => {
      const url = publish({
        'index.html': `<script type="importmap">${JSON.stringify({ imports })}</script><body>`,
        'example.js': named(example).code.replace('livekit-client/e2ee-worker', './worker.js'),
      });
      const page = await context.newPage();
      await page.goto(url);
      const args = JSON.stringify([example, { ...room, name }]);
      await page.evaluate(`import('./scenes.js').then(({ perform }) => perform(...${args}))`);
      return page;
    });
  },
});

test('a call plays both ways, and its controls work', async ({ perform, publish }) => {
  const [ada, bo] = await Promise.all([perform('mesh', 'Ada'), perform('mesh', 'Bo')]);
  await expect.poll(() => ada.evaluate('scene.playing()')).toEqual(['Bo']);
  await expect.poll(() => bo.evaluate('scene.playing()')).toEqual(['Ada']);

  publish({ 'controls.js': named('controls').code });
  const control = (name) => bo.evaluate(`import('./controls.js').then((it) => it.${name}(call))`);
  const camera = await bo.evaluateHandle('call.published.camera.track');
  for (const name of ['muteMicrophone', 'changeCamera', 'shareScreen']) await control(name);
  expect(await camera.evaluate((track) => track.readyState)).toBe('ended');
  const sources = () => ada.evaluate('scene.sources()');
  await expect.poll(sources).toEqual(['muted microphone', 'camera', 'screen']);
  await control('hangUp');
  await until('the tracks end', () => ada.evaluate('scene.allEnded()'));
});

test('the SFU fragment offers two layers, and labels what comes back', async ({ perform }) => {
  const page = await perform('sfu', 'Ada');
  const offer = await page.evaluate('scene.answerAs("Bo")');
  expect(offer).toContain('a=simulcast:send low;high');
  await expect.poll(() => page.evaluate('scene.labels')).toEqual(['video from Bo']);
});

test('LiveKit has a key and a worker when it connects, and shows no plaintext', async ({
  perform,
}) => {
  const page = await perform('liveKit', 'Ada');
  expect(await page.evaluate('scene.connected')).toEqual({
    with: ['the URL', 'the token'],
    keysFor: [await page.evaluate('room.self.fingerprint')],
  });
  await until("the worker's answer", () => page.evaluate('scene.workerHasAnswered'));
  expect(await page.evaluate('scene.subscribeToPlainTrack()')).toEqual({
    shown: ['element'],
    mustDecrypt: true,
  });
});

test('the script tag makes a room, and joins one by its link', async ({
  context,
  publish,
  room,
}) => {
  const url = publish({ 'index.html': withRelay(named('scriptTag').code, room.relay) });
  const open = async (link: string) => {
    const page = await context.newPage();
    const logged = page.waitForEvent('console', (message) => message.type() === 'log');
    await page.goto(link);
    return Promise.all((await logged).args().map((value) => value.jsonValue()));
  };
  const [invite, alone] = await open(url);
  const [joined, together] = await open(`${url}#${invite}`);
  expect(joined).toBe(invite);
  expect(together).toMatch(/^[\d ]{30,}$/);
  expect(together).not.toBe(alone);
});
