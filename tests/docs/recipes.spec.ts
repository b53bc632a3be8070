// The functions of docs/recipes.md, built by Vite and called in a page.
import { rmSync } from 'node:fs';
import { expect, test as base } from '../browser/media/fixtures.js';
import { serve } from '../package/support/site.js';
import { Workspace } from '../package/support/workspace.js';
import { buildWithVite6, writeApp } from './support/app.js';
import { examplesOf } from './support/examples.js';

const recipes = examplesOf('docs/recipes.md');

const files = {
  ...Object.fromEntries(recipes.map(({ code }, i) => [`${i}.js`, code])),
  'all.js': ['pq-conclave', ...recipes.map((_, i) => `./${i}.js`)]
    .map((name) => `export * from '${name}';`)
    .join('\n'),
  'index.html': `<script type="module">
    import * as all from './all.js';
    Object.assign(globalThis, all, { shown: [], show: (...values) => shown.push(...values) });
    globalThis.join = async (name, more) =>
      all.joinRoom({ relay, invite, name, identity: await all.createIdentity(), ...more });
  </script>`,
};

const test = base.extend({
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
    async ({}, use) => {
      const { root } = new Workspace();
      writeApp(root, files);
      const site = await serve(await buildWithVite6(root));
      await use(site.url);
      site.close();
      rmSync(root, { recursive: true });
    },
    { scope: 'worker', timeout: 600_000 },
  ],

  /** Has the recipes, `relay`, `invite` and `join` as globals, and `show`, which adds to `shown`. */
  page: async ({ page, address, room }, use) => {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.addInitScript((given) => Object.assign(globalThis, given), room);
    await page.goto(address);
    await use(page);
    expect(errors).toEqual([]);
  },
});

const shown = (page) => expect.poll(() => page.evaluate('shown'));
const lastShown = (page) => expect.poll(() => page.evaluate('shown.at(-1)'));

const checks = {
  async 'keep-the-same-identity-on-each-visit'(page) {
    const visit = () => page.evaluate(async () => (await joinAsMyself(relay, invite, 'Ada')).self);
    const first = await visit();
    await page.reload();
    expect(await visit()).toEqual({ ...first, id: expect.not.stringContaining(first.id) });
  },

  async 'show-who-is-here'(page) {
    const states = () =>
      page.evaluate(() =>
        shown
          .at(-1)
          .map((it) => `${it.name} ${it.away}`)
          .sort(),
      );
    const link = await cuttableLink(page);
    await page.evaluate(async () => {
      watchMembers(await join('Ada'), show);
      globalThis.bo = await join('Bo', { relay: `${relay}?cuttable` });
    });
    await expect.poll(states).toEqual(['Ada false', 'Bo false']);
    link.cut();
    await expect.poll(states).toEqual(['Ada false', 'Bo true']);
    await link.mend();
    await expect.poll(states).toEqual(['Ada false', 'Bo false']);
    await page.evaluate('bo.leave()');
    await expect.poll(states).toEqual(['Ada false']);
  },

  async 'show-that-the-connection-is-down'(page) {
    const link = await cuttableLink(page);
    await page.evaluate(async () => {
      watchConnection((globalThis.ada = await join('Ada', { relay: `${relay}?cuttable` })), show);
    });
    link.cut();
    await lastShown(page).toBe('Reconnecting…');
    await link.mend();
    await lastShown(page).toBe('');
    await page.evaluate('ada.leave()');
    await lastShown(page).toBe('You have left');
  },

  async 'say-why-a-join-failed'(page) {
    const outcomes = await page.evaluate(async () => {
      const options = { relay, invite, name: 'Bo', identity: await createIdentity() };
      const { room } = await tryToJoin({ ...options, identity: await createIdentity() });
      await room.lock();
      const cut = await tryToJoin({ ...options, invite: invite.slice(0, -5) });
      return [cut.problem, (await tryToJoin(options)).problem];
    });
    expect(outcomes).toEqual([
      'This link is incomplete. Ask for it again.',
      'You were not let in.',
    ]);
  },

  async 'send-structured-data-such-as-a-cursor'(page) {
    const id = await page.evaluate(async () => {
      shareCursors(await join('Ada'), show);
      const bo = await join('Bo');
      for (const junk of ['{', 'null', '{"x":"1","y":2}']) await bo.send(junk, { topic: 'cursor' });
      await shareCursors(bo, show)(3, 4);
      return bo.self.id;
    });
    await shown(page).toEqual([id, 3, 4]);
  },

  async 'give-a-newcomer-the-history'(page) {
    await page.evaluate(async () => {
      const identity = await createIdentity();
      globalThis.invite = await createInvite({ host: identity });
      const app = { getText: () => 'so far', showText: show, showError: show };
      const eve = await join('Eve');
      shareHistory(await join('Host', { identity }), invite, app);
      const bo = await join('Bo');
      shareHistory(bo, invite, app);
      await eve.send('a lie', { topic: 'history' });
      await eve.send('done');
      await new Promise((resolve) => bo.on('message', resolve));
    });
    await shown(page).toEqual(['so far']);
  },

  async 'encrypt-data-that-travels-outside-the-room'(page) {
    const outcomes = await page.evaluate(async () => {
      const ada = await join('Ada');
      const cipher = createCipher(ada);
      const before = await cipher.encrypt(Uint8Array.of(1));
      const bo = await join('Bo');
      const theirs = createCipher(bo);
      const after = await theirs.encrypt(Uint8Array.of(2));
      await bo.send('now');
      await new Promise((resolve) => ada.on('message', resolve));
      const read = (by, box) => by.decrypt(box).then((it) => new Uint8Array(it)[0], String);
      return Promise.all([read(cipher, before), read(cipher, after), read(theirs, before)]);
    });
    expect(outcomes).toEqual([1, 2, expect.stringContaining('no key')]);
  },

  async 'use-a-room-in-react'(page) {
    await page.evaluate(async () => {
      globalThis.ada = await join('Ada');
      const options = { relay, invite, name: 'Bo', identity: await createIdentity() };
      const effect = () => stayInRoom(options, (room) => show(room.self.name), show);
      effect()();
      globalThis.unmount = effect();
    });
    await shown(page).toEqual(['Bo']);
    await expect.poll(() => page.evaluate('ada.epoch.members.length')).toBe(2);
    await page.evaluate('unmount()');
    await expect.poll(() => page.evaluate('ada.epoch.members.length')).toBe(1);
  },
};

/** Carries the page's sockets whose URL ends in `?cuttable`. */
async function cuttableLink(page) {
  const sockets = [];
  let isCut = false;
  await page.routeWebSocket(/cuttable$/, (socket) => {
    if (isCut) return socket.close({ code: 1011 });
    sockets.push(socket, socket.connectToServer());
  });
  await page.reload();
  return {
    cut() {
      isCut = true;
      for (const socket of sockets.splice(0)) socket.close({ code: 3000 });
    },
    mend() {
      isCut = false;
      return page.evaluate(() => dispatchEvent(new Event('online')));
    },
  };
}

for (const { section } of recipes) {
  const [, name] = section.split('#');
  test(name, ({ page }) => checks[name](page));
}
