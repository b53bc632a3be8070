import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { fromRoot } from '../../scripts/support/paths.js';
import { CLI } from '../cli/program.js';
import { expectAccessible } from './call-support/actions.js';
import {
  button,
  enter,
  expectHeard,
  expectNoOverflow,
  leave,
  openPanel,
  say,
  sharedCode,
} from './chat-support/actions.js';
import { test } from './chat-support/fixtures.js';

const NODE_MEMBER = fromRoot('tests/browser/chat-support/node-member.js');

test('hostile names and messages stay text, and nothing is cut silently', async ({
  relay,
  visit,
  node,
}) => {
  const markup = '<img src=x onerror=alert(1)><b style="color:red">';
  const ada = await visit(relay.url, { viewport: { width: 320, height: 640 } });
  const link = await enter(ada, 'Ada');
  const eve = node(CLI, 'chat', link, '--name', `${markup}\u2069\u202e${'W'.repeat(180)}`);
  const long = `\u202e${'w'.repeat(20_000)}`;
  eve.type(`${markup}<script>alert(2)</script>`);
  eve.type(long);
  await expectHeard(ada, `${markup}<script>alert(2)</script>`);
  await button(ada, 'Show all 20,001 characters').click();
  await expect(ada.locator('.text').last()).toHaveText(long);
  await expect(ada.locator('#members bdi').last()).toHaveText(`${markup} ${'W'.repeat(180)}`);
  await expect(ada.locator('.panel').locator('img, b, script, [style]')).toHaveCount(0);
  for (const panel of ['members', 'security', 'chat'] as const) {
    await openPanel(ada, panel);
    await expectNoOverflow(ada);
  }

  await say(ada, 'to the\nterminal');
  await eve.prints(String.raw`"Ada": to the\nterminal`);
  await ada.keyboard.insertText(`${'x'.repeat(4997)}end`);
  await ada.keyboard.press('Enter');
  await eve.prints(`${'x'.repeat(4997)}end`);

  for (let index = 1; index <= 1000; index++) eve.type(`flood ${index}`);
  await expect(ada.locator('.text').last()).toHaveText('flood 1000');
  await expect(ada.locator('.message')).toHaveCount(1000);
  await expect(ada.locator('.notice')).toHaveText('This page no longer holds the first 6 lines.');
});

test('the log follows through a long draft and a turn of the phone, or shows a marker', async ({
  relay,
  visit,
  node,
}) => {
  const ada = await visit(relay.url, { viewport: { width: 390, height: 740 } });
  const eve = node(NODE_MEMBER, await enter(ada, 'Ada'), 'Eve');
  const line = (text: string) => ada.getByText(text, { exact: true });
  const draft = ada.getByRole('textbox', { name: 'Message' });
  const expectFollowing = async (text: string) => {
    eve.type(text);
    await expect(line(text)).toBeInViewport({ ratio: 0.99 });
    await expect(draft).toBeInViewport({ ratio: 1 });
  };
  eve.type('bytes');
  for (let index = 0; index < 30; index++) eve.type(`line ${index}`);
  await expectFollowing('first');
  await expect(ada.locator('.message')).toHaveCount(31);
  await draft.fill('one\ntwo\nthree\nfour');
  await expectFollowing('after the draft');
  await ada.setViewportSize({ width: 740, height: 360 });
  await expectFollowing('sideways');
  await ada.setViewportSize({ width: 390, height: 740 });
  await expectFollowing('upright');

  await line('line 3').scrollIntoViewIfNeeded();
  await ada.evaluate(() => new Promise(requestAnimationFrame));
  eve.type('unseen');
  await expect(button(ada, '1 new message')).toBeVisible();
  await expect(line('line 3')).toBeInViewport();
  await button(ada, '1 new message').click();
  await expect(line('unseen')).toBeInViewport();
  await expect(button(ada, '1 new message')).toHaveCount(0);
});

test('private messages and files reach only their receivers, and failures are marked', async ({
  relay,
  visit,
}) => {
  const ada = await visit(relay.url);
  const link = await enter(ada, 'Ada');
  const [ben, cleo] = await Promise.all([visit(link), visit(link)]);
  await Promise.all([enter(ben, 'Ben'), enter(cleo, 'Cleo')]);
  await sharedCode([ada, ben, cleo], 3);
  const attach = (name: string, buffer: Buffer) =>
    ada.locator('[type=file]').setInputFiles({ name, buffer, mimeType: 'text/html' });

  const scan = randomBytes(1_500_000);
  await attach('scan\u202efdp.html', scan);
  for (const page of [ben, cleo]) {
    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Save scan fdp.html' }).click();
    expect((await download).suggestedFilename()).toBe('scan fdp.html');
    expect(readFileSync(await (await download).path()).equals(scan)).toBe(true);
  }
  await expect(ada.getByText('Sent, 1.5 MB')).toBeVisible();

  await openPanel(ada, 'members');
  await button(ada, 'Write to Ben').click();
  await expect(ada.getByRole('textbox', { name: 'Message' })).toBeFocused();
  await say(ada, 'just for you');
  await expect(ben.locator('.message.private')).toContainText('just for youOnly to you');
  await button(ben, 'Reply privately').click();
  await say(ben, 'and back');
  await expectHeard(ada, 'and back');

  // The relay's rate limit keeps this one moving for seconds.
  await attach('film.bin', Buffer.alloc(45_000_000));
  for (const page of [ada, ben])
    await expect(page.getByText(/[1-9][\d.]* [kM]B of 45.0 MB/)).toBeVisible();
  await button(ben, 'Cancel').click();
  await expect(ada.getByText('Not delivered. It was declined')).toBeVisible();
  await expectAccessible(ben);

  // What is written to someone who has left must not go to everyone.
  await leave(ben);
  await sharedCode([ada, cleo], 2);
  for (const text of ['secret one', 'secret two']) await say(ada, text);
  await expect(ada.locator('.message.failed')).toHaveText([
    /secret oneMay not have arrived. That person is no longer here/,
    /secret twoMay not have arrived. That person is no longer here/,
  ]);
  await ada.getByLabel('Send to').selectOption('Everyone');
  await button(ben, 'Join again').click();
  await sharedCode([ada, ben, cleo], 3);
  await button(ada, 'Send again').first().click();
  await expect(ben.locator('.message.private .text')).toHaveText(['secret one']);
  await expect(ada.locator('.message.failed')).toHaveText([/secret two/]);

  await say(ada, 'to all');
  await expect(cleo.locator('.text, .file-name')).toHaveText(['scan fdp.html', 'to all']);
});
