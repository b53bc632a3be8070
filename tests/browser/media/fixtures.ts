import { test as base } from '@playwright/test';
import { fakeDeviceFlags } from '../../../scripts/setup/chromium.js';
import { inOneEpoch, Peer } from './peer.js';
import { startSite } from './site.js';

export const test = base.extend({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({ ...launchOptions, args: [...launchOptions.args, ...fakeDeviceFlags] }),
    { scope: 'worker' },
  ],

  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const site = await startSite();
      await use(site);
      await site.close();
    },
    { scope: 'worker' },
  ],

  room: async ({ site }, use) => use(await site.newRoom()),

  /** Opens a page that has joined nothing. An uncaught error in it fails the test. */
  visit: async ({ context, site }, use) => {
    const errors = [];
    context.on('weberror', (event) => errors.push(event.error()));
    await use(async (name, path = '/') =>
      Peer.visit(name, await context.newPage(), site.url + path),
    );
    base.expect(errors).toEqual([]);
  },

  /** Opens a page for each name, all in the test's room and each with a call. */
  gather: async ({ visit, room }, use) => {
    await use(async (...names) => {
      const peers = [];
      for (const name of names) peers.push(await (await visit(name)).join(room));
      await inOneEpoch(peers);
      return peers;
    });
  },
});

export { expect } from '@playwright/test';
