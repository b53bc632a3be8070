// LiveKit and coturn for all of a file's tests, and a page under a policy as strict as the demo's.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { SignJWT } from 'jose';
import { fromRoot } from '../../../scripts/support/paths.js';
import { createRelay } from '../../../server/index.js';
import { createInvite } from '../../../src/index.js';
import { startCoturn, startLiveKit } from '../../support/call-servers.js';
import { test as base } from '../media/fixtures.js';
import { inOneEpoch } from '../media/peer.js';

const HTML = '<!doctype html><title>Call</title><script type="module" src="/page.js"></script>';
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src ws://127.0.0.1:* http://127.0.0.1:*";

export async function servePage() {
  const { outputFiles } = await build({
    entryPoints: [fromRoot('tests/browser/sfu/page.ts')],
    tsconfig: fromRoot('tsconfig.json'),
    alias: { '#websocket': fromRoot('src/room/browser-websocket.ts') },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const scripts = {
    '/page.js': outputFiles[0].text,
    '/worker.js': readFileSync(fromRoot('dist/media-worker.js')),
    '/livekit-worker.js': readFileSync(
      fromRoot('node_modules/livekit-client/dist/livekit-client.e2ee.worker.mjs'),
    ),
  };
  const server = createServer(({ url }, response) => {
    response.setHeader('content-security-policy', POLICY);
    response.setHeader('content-type', url in scripts ? 'text/javascript' : 'text/html');
    response.end(scripts[url] ?? HTML);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

const shared = (start) => [
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  async ({}, use) => {
    const server = await start();
    await use(server);
    await server.close();
  },
  { scope: 'worker' },
];

export const test = base.extend({
  site: shared(servePage),
  liveKit: shared(startLiveKit),
  coturn: shared(startCoturn),

  /** Starts a relay with these options, and opens a page in one room of it for each name. */
  meet: async ({ visit }, use) => {
    let relay;
    await use(async (options, ...names) => {
      relay = await createRelay({ port: 0, ...options });
      const room = { relay: relay.url, invite: await createInvite() };
      const peers = [];
      for (const name of names) peers.push(await (await visit(name)).join(room));
      await inOneEpoch(peers);
      const restartRelay = async () => {
        await relay.close();
        relay = await createRelay({ ...options, port: Number(new URL(room.relay).port) });
      };
      return Object.assign(peers, { restartRelay });
    });
    await relay?.close();
  },

  /** What an app's own server, or LiveKit's operator, can issue: any identity, in this test's room. */
  accessAs: async ({ liveKit }, use, { testId }) => {
    const { url, apiKey, apiSecret } = liveKit.options;
    await use(async (identity) => ({
      url,
      token: await new SignJWT({ video: { room: testId, roomJoin: true } })
        .setProtectedHeader({ alg: 'HS256' })
        .setIssuer(apiKey)
        .setSubject(identity)
        .setExpirationTime('10m')
        .sign(Buffer.from(apiSecret)),
    }));
  },
});

export { expect } from '@playwright/test';
