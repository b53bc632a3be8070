// A relay and the test page, on loopback.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { createInvite } from '../../../src/index.js';
import { createRelay } from '../../../server/index.js';
import { fromRoot } from '../../../scripts/support/paths.js';

const HTML = '<!doctype html><title>Call</title><script type="module" src="/page.js"></script>';
const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src ws:";

const POLICIES = {
  '/strict': STRICT_POLICY,
  '/trusted': "require-trusted-types-for 'script'",
  '/sandboxed': 'sandbox allow-scripts',
};

/** Frames as Safari gives them before version 26. */
const WITHOUT_CODECS = `
  for (const { prototype } of [RTCEncodedAudioFrame, RTCEncodedVideoFrame]) {
    const { getMetadata } = prototype;
    prototype.getMetadata = function () {
      const { mimeType, payloadType, ...rest } = getMetadata.call(this);
      return rest;
    };
  }`;
/** It takes up no transform until the page broadcasts that it may. */
const ATTACHING_LATE = `
  {
    const attach = onrtctransform;
    const told = new Promise((resolve) => (new BroadcastChannel('attach').onmessage = resolve));
    onrtctransform = (event) => told.then(() => attach(event));
  }`;

async function bundlePage() {
  const { outputFiles } = await build({
    entryPoints: [fromRoot('tests/browser/media/page.ts')],
    tsconfig: fromRoot('tsconfig.json'),
    alias: { '#websocket': fromRoot('src/room/browser-websocket.ts') },
    external: ['/livekit.js'],
    bundle: true,
    format: 'esm',
    write: false,
  });
  return outputFiles[0].text;
}

export async function startSite() {
  const liveKit = (file) => readFileSync(fromRoot('node_modules/livekit-client/dist', file));
  const worker = readFileSync(fromRoot('dist/media-worker.js'), 'utf8');
  const scripts = {
    '/page.js': await bundlePage(),
    '/worker.js': worker,
    '/old-safari-worker.js': `${worker};${WITHOUT_CODECS}`,
    '/late-worker.js': `${worker};${ATTACHING_LATE}`,
    '/stale-worker.js': "postMessage({ type: 'ready', version: 0 })",
    '/livekit.js': liveKit('livekit-client.esm.mjs'),
    '/livekit-worker.js': liveKit('livekit-client.e2ee.worker.mjs'),
  };
  const server = createServer(({ url }, response) => {
    // An opaque origin fetches even its own scripts as a stranger.
    response.setHeader('access-control-allow-origin', '*');
    if (url in POLICIES) response.setHeader('content-security-policy', POLICIES[url]);
    if (url === '/' || url in POLICIES) response.setHeader('content-type', 'text/html').end(HTML);
    else if (url in scripts)
      response.setHeader('content-type', 'text/javascript').end(scripts[url]);
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  const relay = await createRelay({ port: 0, host: '127.0.0.1' });
  return {
    url,
    newRoom: async () => ({ relay: relay.url, invite: await createInvite() }),
    async close() {
      server.close();
      server.closeAllConnections();
      await relay.close();
    },
  };
}
