// What the others see when a page is closed, left, brought back or frozen.
import { chromium, expect } from '@playwright/test';
import { findChromium, offlineFlags } from '../../scripts/setup/chromium.js';
import { thisHost } from '../../scripts/setup/host.js';
import { enter, expectHeard, leave, openPanel, say, sharedCode } from './chat-support/actions.js';
import { openBareTab } from './chat-support/bare-tab.js';
import { test } from './chat-support/fixtures.js';

test.use({
  launchOptions: {
    executablePath: findChromium(thisHost, chromium.executablePath()),
    args: offlineFlags,
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
  },
});

// A seat that only lost its socket would stay for two minutes, which is longer than these wait.
test('a page that is closed departs at once', async ({ relay, visit }) => {
  const ada = await visit(relay.url);
  const ben = await visit(await enter(ada, 'Ada'));
  await enter(ben, 'Ben');
  await sharedCode([ada, ben], 2);
  await ben.close();
  await sharedCode([ada], 1);
});

test('a page departs for the back/forward cache, and rejoins from it', async ({ relay, visit }) => {
  const ada = await visit(relay.url);
  const ben = await visit(await enter(ada, 'Ada'));
  await enter(ben, 'Ben');
  await say(ben, 'before');
  await expectHeard(ada, 'before');

  // Chromium 161 often drops a page from the cache if one of its fields had the focus.
  await ben.getByRole('textbox', { name: 'Message' }).blur();
  await ben.goto(new URL('icon.svg', relay.url).href);
  await sharedCode([ada], 1);
  // Playwright loses its hold on a page that comes from the cache, so this one is asked directly.
  const session = await ben.context().newCDPSession(ben);
  const run = async (expression: string) =>
    (await session.send('Runtime.evaluate', { expression })).result.value;
  await run('history.back()');
  // A page that was loaded afresh would wait in the lobby.
  await sharedCode([ada], 2);
  await say(ada, 'after');
  await expect
    .poll(() => run("document.querySelector('#chat-log').textContent"))
    .toMatch(/before.*You may have missed messages.*after/);
});

test('a frozen tab is away, keeps its seat, and reads what it missed', async ({
  browser,
  relay,
  visit,
}) => {
  const ada = await visit(relay.url);
  const link = await enter(ada, 'Ada');
  const [ben, cleo] = await Promise.all([openBareTab(browser, link), visit(link)]);
  const submit = (id: string, text: string) =>
    ben.run(
      `{ const field = document.getElementById('${id}'); field.value = '${text}'; field.form.requestSubmit(); }`,
    );
  const texts = (selector: string) =>
    ben.run(`[...document.querySelectorAll('${selector}')].map((it) => it.textContent)`);
  await expect.poll(() => texts('#name')).toHaveLength(1);
  await submit('name', 'Ben');
  await sharedCode([ada], 2);
  await expect.poll(() => texts('#status')).toEqual(['Secure']);

  await ben.become('frozen');
  await say(ada, 'one');
  await enter(cleo, 'Cleo');
  await say(cleo, 'two');
  await expectHeard(ada, 'two');
  const awayTag = ada.locator('#members li', { hasText: 'Ben' }).getByText('away');
  await openPanel(ada, 'members');
  await expect(awayTag).toBeVisible();
  await leave(cleo);
  await sharedCode([ada], 2);
  await say(ada, 'three');
  const code = await ada.locator('#safety-code').textContent();

  await ben.become('active');
  await expect.poll(() => texts('.text')).toEqual(['one', 'two', 'three']);
  await expect.poll(() => texts('#status, #safety-code')).toEqual(['Secure', code]);
  await expect(awayTag).toHaveCount(0);
  await submit('draft', 'awake');
  await expectHeard(ada, 'awake');
  await expect(ada.locator('.notice', { hasText: 'Ben' })).toHaveText([/joined/]);
  expect(String(await texts('#chat-log'))).not.toContain('missed');
  await ben.close();
});
