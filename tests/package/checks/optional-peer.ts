// livekit-client is an optional peer: each bundler must do without it, and find it if it is there.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { fromRoot } from '../../../scripts/support/paths.js';
import { createRelay } from '../../../server/index.js';
import { hasLiveKit, startLiveKit } from '../../support/call-servers.js';
import { expect, test } from '../support/fixtures.js';
import { esbuildBuild, viteBuild, webpackBuild } from '../support/pages.js';
import { App } from '../support/workspace.js';

const SOURCE = `
import { createIdentity, createInvite, joinRoom } from 'pq-conclave';
import { joinCall } from 'pq-conclave/media';

globalThis.enter = async (relay, options) => {
  const [invite, identity] = [await createInvite(), await createIdentity()];
  const room = await joinRoom({ relay, invite, identity, name: 'Ada' });
  globalThis.call = await joinCall(room, options);
};`;

function copyOf(app: App, root: string, hasClient: boolean) {
  const copy = new App(root);
  mkdirSync(copy.at('src'), { recursive: true });
  for (const name of ['node_modules', 'package.json', 'index.html'])
    cpSync(app.at(name), copy.at(name), { recursive: true });
  writeFileSync(copy.at('src/index.js'), SOURCE);
  // The esbuild helper looks for workers.
  writeFileSync(copy.at('src/idle-worker.js'), '');
  const client = 'node_modules/livekit-client';
  if (hasClient) cpSync(fromRoot(client), copy.at(client), { recursive: true });
  return copy;
}

for (const hasClient of [false, true]) {
  test(`an app ${hasClient ? 'with' : 'without'} livekit-client`, async ({
    setUp,
    app,
    tools,
    host,
    page,
  }) => {
    test.slow();
    test.skip(!hasLiveKit, "LiveKit's server is not installed");
    const copy = copyOf(app, setUp.workspace.at(`calling-${hasClient}`), hasClient);
    const liveKit = await startLiveKit();
    const relay = await createRelay({ port: 0, livekit: liveKit.options });
    const enter = (options) =>
      page.evaluate((args) => globalThis.enter(...args), [relay.url, options]);
    try {
      for (const make of [viteBuild, webpackBuild, (it) => esbuildBuild(it, true)]) {
        const site = await host(await make(copy, tools));
        const hasFetchedClient = () =>
          site.served.some(({ body }) => body.includes('join_request'));
        await page.goto(site.url);
        await enter({ sfu: false });
        expect(hasFetchedClient()).toBe(false);
        if (hasClient) {
          await enter({});
          await page.waitForFunction(() => globalThis.call.state === 'connected');
        } else {
          await expect(enter({})).rejects.toThrow('livekit-client did not load. Install it');
        }
        expect(hasFetchedClient()).toBe(hasClient);
      }
    } finally {
      await Promise.all([relay.close(), liveKit.close()]);
    }
  });
}
