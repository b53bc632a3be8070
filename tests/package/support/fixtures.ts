import { rmSync } from 'node:fs';
import { test as base } from '@playwright/test';
import { entryPoints } from '../../../scripts/build/entry-points.js';
import { serve } from './site.js';
import { installTools } from './tools.js';
import { Workspace } from './workspace.js';

/** What app/src/meet.js returns when all is well. */
export const MET = { heard: ['Ada: hello', 'Ada: hello'], keys: 1 };

/** Gives `MET`, or the error's code and message. */
export const tryToMeet = (page, relay) =>
  page.evaluate(
    (url) => globalThis.app.meet(url).catch(({ code, message }) => ({ code, message })),
    relay.url,
  );

export const specifiers = [...new Set(entryPoints().map(({ subpath }) => `pq-conclave${subpath}`))];

/** An install may have to download everything, and one from git to compile everything. */
export const INSTALL_TIMEOUT_MS = 1_200_000;
const once = { scope: 'worker', timeout: INSTALL_TIMEOUT_MS } as const;

export const test = base.extend({
  /** Starts every slow step at once. A test waits for only those that it needs. */
  setUp: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const workspace = new Workspace();
      const tarball = workspace.pack();
      const repository = workspace.publishToGit();
      const steps = {
        tarball,
        repository,
        tools: installTools(),
        app: tarball.then((file) => workspace.install('from-tarball', '--ignore-scripts', file)),
        appFromGit: repository.then((url) => workspace.install('from-git', `git+${url}`)),
      };
      const settled = Promise.allSettled(Object.values(steps));
      await use({ workspace, ...steps });
      await settled;
      rmSync(workspace.root, { recursive: true, force: true });
    },
    once,
  ],
  app: [async ({ setUp }, use) => use(await setUp.app), once],
  tools: [async ({ setUp }, use) => use(await setUp.tools), once],

  relay: [
    async ({ app }, use) => {
      const relay = await app.startRelay();
      await use(relay);
      await relay.stop();
    },
    once,
  ],

  /** Serves a folder until the test ends. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  host: async ({}, use) => {
    const sites = [];
    await use(async (folder: string) => sites[sites.push(await serve(folder)) - 1]);
    for (const site of sites) site.close();
  },
});

export { expect } from '@playwright/test';
