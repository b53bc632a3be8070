import { expect } from '@playwright/test';
import { fromRoot } from '../../scripts/support/paths.js';
import { CLI } from '../cli/program.js';
import {
  button,
  enter,
  expectHeard,
  say,
  sharedCode,
  submitName,
  title,
} from './chat-support/actions.js';
import { test } from './chat-support/fixtures.js';

const NODE_MEMBER = fromRoot('tests/browser/chat-support/node-member.js');

test('three pages and two Node clients share a key, talk, and rekey when one leaves', async ({
  relay,
  visit,
  node,
}) => {
  const ada = await visit(relay.url);
  const link = await enter(ada, 'Ada');
  const clients = [node(NODE_MEMBER, link, 'Dan'), node(NODE_MEMBER, link, 'Eli')];
  const [ben, cleo] = await Promise.all([visit(link), visit(link)]);
  await Promise.all([enter(ben, 'Ben'), enter(cleo, 'Cleo')]);
  const pages = [ada, ben, cleo];

  const safetyCode = await sharedCode(pages, 5);
  for (const page of pages) await expect(page.locator('#backend')).toHaveText('SIMD');
  for (const client of clients) {
    await client.prints(JSON.stringify({ safetyCode, size: 5, backend: 'simd' }));
  }
  // A ring leaves out whoever is slow, as a page that is still loading may be.
  const measured = /\d\.\d ms[1-9][\d.]* k?B[1-9][\d.]* k?B$/;
  await expect(async () => {
    const shown = await ada.locator('#safety-code').innerText();
    await button(ada, 'New key').click();
    await expect(ada.locator('#safety-code')).not.toHaveText(shown);
    await expect(ada.locator('#ring .seat')).toHaveCount(5, { timeout: 1000 });
  }).toPass();
  await expect(ada.locator('#round-rows tr')).toHaveText(Array(5).fill(measured));
  const ringCode = await sharedCode(pages, 5);

  for (const [index, page] of pages.entries()) await say(page, `page ${index}`);
  for (const [index, client] of clients.entries()) client.type(`client ${index}`);
  for (const page of pages) {
    for (const text of ['page 0', 'page 1', 'page 2', 'client 0', 'client 1']) {
      await expectHeard(page, text);
    }
  }
  for (const [index, client] of clients.entries()) {
    const fromOther = ['Eli: client 1', 'Dan: client 0'][index]!;
    for (const text of ['Ada: page 0', 'Ben: page 1', 'Cleo: page 2', fromOther]) {
      await client.prints(text);
    }
  }

  await button(cleo, 'Leave').click();
  await expect(title(cleo)).toHaveText('You left the room');
  const nextCode = await sharedCode([ada, ben], 4);
  expect(nextCode).not.toBe(ringCode);
  await expect(ada.locator('#ring .seat')).toHaveCount(1);
  await expect(ada.locator('#no-rounds')).toHaveText(/handed/);
  await expect(ada.locator('#rounds')).toBeHidden();
  await say(ben, 'after Cleo');
  await expectHeard(ada, 'after Cleo');
  for (const client of clients) {
    await client.prints(`"safetyCode":"${nextCode}"`);
    await client.prints('Ben: after Cleo');
    client.child.stdin.end();
  }
  expect(await Promise.all(clients.map(({ exitCode }) => exitCode))).toEqual([0, 0]);
});

test('hostile names and messages stay text, and the log stays bounded', async ({
  relay,
  visit,
  node,
}) => {
  const markup = '<img src=x onerror=alert(1)><b style="color:red">';
  const ada = await visit(relay.url);
  const link = await enter(ada, 'Ada');
  const eve = node(CLI, 'chat', link, '--name', `${markup}\u2069\u202e${'W'.repeat(180)}`);
  eve.type(`${markup}<script>alert(2)</script>`);
  eve.type(`\u202e${'w'.repeat(20_000)}`);
  await expectHeard(ada, `${markup}<script>alert(2)</script>`);
  await expectHeard(ada, 'The rest of this message is too long to show.');
  await expect(ada.locator('#members bdi').last()).toHaveText(`${markup} ${'W'.repeat(180)}`);
  await expect(ada.locator('main').locator('img, b, script, [style]')).toHaveCount(0);
  await ada.setViewportSize({ width: 360, height: 700 });
  expect(await ada.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await say(ada, 'to the\nterminal');
  await eve.prints(String.raw`"Ada": to the\nterminal`);
  for (let index = 1; index <= 310; index++) eve.type(`flood ${index}`);
  await expectHeard(ada, 'flood 310');
  await expect(ada.locator('#chat-log > *')).toHaveCount(300);
});

test('binary messages are not shown, and a failed send is', async ({ relay, visit, node }) => {
  const ada = await visit(relay.url);
  const link = await enter(ada, 'Ada');
  const eve = node(NODE_MEMBER, link, 'Eve');
  eve.type('bytes');
  eve.type('text');
  await expectHeard(ada, 'text');
  await expect(ada.locator('.message')).toHaveCount(1);

  await ada.locator('#draft').evaluate((draft: HTMLTextAreaElement) => (draft.value = 'a\ud800'));
  await button(ada, 'Send').click();
  await expect(ada.getByRole('log')).toContainText('Your message may not have arrived');
  await expect(ada.locator('.message.failed')).toHaveCount(1);
});

test('the host removes and locks, and guests cannot', async ({ relay, visit }) => {
  const ada = await visit(relay.url);
  const link = await enter(ada, 'Ada');
  const [ben, eve] = await Promise.all([visit(link), visit(link)]);
  await Promise.all([enter(ben, 'Ben'), enter(eve, 'Eve')]);
  await sharedCode([ada, ben, eve], 3);
  await expect(ben.getByRole('button', { name: /Remove|Lock/ })).toHaveCount(0);

  await button(ada, 'Remove Ben').click();
  await button(ada, 'Cancel').click();
  await button(ada, 'Remove Eve').click();
  await button(ada, 'Remove').click();
  await expect(title(eve)).toHaveText('You were removed from the room');
  await sharedCode([ada, ben], 2);

  await button(ada, 'Lock room').click();
  await button(ada, 'Lock').click();
  for (const page of [ada, ben]) await expect(page.locator('#locked')).toBeVisible();
  await eve.reload();
  await submitName(eve, 'Eve');
  await expect(title(eve)).toHaveText('You were not let in');

  // The identity outlasts a reload, so a member gets back into the locked room.
  await ben.reload();
  await button(ben, 'Join room').click();
  await sharedCode([ada, ben], 2);
});

test('links are copied and pasted, and bad ones explained', async ({ relay, visit }) => {
  const ada = await visit(relay.url, { permissions: ['clipboard-read', 'clipboard-write'] });
  const link = await enter(ada, 'Ada');
  await button(ada, 'Copy link').click();
  await expect(ada.getByText('Copied.')).toBeVisible();
  expect(await ada.evaluate(() => navigator.clipboard.readText())).toBe(link);

  const ben = await visit(link.slice(0, -5));
  await expect(title(ben)).toHaveText('This link does not work');
  await ben.goto(link.replace('invite-1-', 'invite-9-'));
  await expect(title(ben)).toHaveText('The versions do not match');
  await button(ben, 'Back to the start').click();
  const paste = async (text: string) => {
    await ben.getByLabel('Paste it here').fill(text);
    await button(ben, 'Use invite').click();
  };
  await paste(link.slice(0, -5));
  await expect(ben.getByRole('alert')).toContainText('cut short');
  await paste(link.replace(relay.url, 'https://other.example/'));
  await expect(ben.getByRole('alert')).toContainText('is for other.example');
  await paste(`Come along: ${link} See you!`);
  await enter(ben, 'Ben');
  await sharedCode([ada, ben], 2);
});

test('an unreachable relay and a full room each get a screen', async ({ relay, visit }) => {
  const ada = await visit(relay.url);
  await expect(button(ada, 'Create room')).toBeVisible();
  await relay.stop();
  await submitName(ada, 'Ada');
  await expect(title(ada)).toHaveText('The relay cannot be reached');
  await relay.start('--max-members', '1');
  await button(ada, 'Try again').click();
  const ben = await visit(await ada.getByLabel('Invite link').inputValue());
  await submitName(ben, 'Ben');
  await expect(title(ben)).toHaveText('The room is full');
});
