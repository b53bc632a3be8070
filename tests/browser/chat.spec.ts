import { expect } from '@playwright/test';
import { fromRoot } from '../../scripts/support/paths.js';
import {
  button,
  enter,
  expectHeard,
  leave,
  openPanel,
  remove,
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
  await openPanel(ada, 'security');
  await expect(async () => {
    const shown = await ada.locator('#safety-code').innerText();
    await button(ada, 'New key').click();
    await expect(ada.locator('#safety-code')).not.toHaveText(shown);
    await expect(ada.locator('#ring .seat')).toHaveCount(5, { timeout: 1000 });
  }).toPass();
  await expect(ada.locator('#round-rows tr')).toHaveText(Array(5).fill(measured));
  await expect(ada.locator('#in-ring bdi')).toHaveCount(5);
  await expect(ada.locator('#handed')).toHaveCount(0);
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

  await leave(cleo);
  await expect(ada.getByRole('log')).toContainText(/Cleo \w+ left\./);
  const nextCode = await sharedCode([ada, ben], 4);
  expect(nextCode).not.toBe(ringCode);
  await expect(ada.locator('#ring .seat')).toHaveCount(1);
  const named = await ada.locator('#in-ring bdi, #handed bdi').allTextContents();
  expect(named.sort()).toEqual(['Ada', 'Ben', 'Dan', 'Eli']);
  await expect(ada.locator('#handed bdi')).toHaveCount(3);
  await expect(ada.locator('#rounds')).toHaveCount(0);
  await say(ben, 'after Cleo');
  await expectHeard(ada, 'after Cleo');
  for (const client of clients) {
    await client.prints(`"safetyCode":"${nextCode}"`);
    await client.prints('Ben: after Cleo');
    client.child.stdin.end();
  }
  expect(await Promise.all(clients.map(({ exitCode }) => exitCode))).toEqual([0, 0]);
});

test('the host removes, bans, locks and unlocks, and the rules outlast reloads', async ({
  relay,
  visit,
}) => {
  const ada = await visit(relay.url);
  const link = await enter(ada, 'Ada');
  const [ben, eve] = await Promise.all([visit(link), visit(link)]);
  await Promise.all([enter(ben, 'Ben'), enter(eve, 'Eve')]);
  await sharedCode([ada, ben, eve], 3);
  for (const page of [ada, ben]) await openPanel(page, 'members');
  await expect(button(ben, 'Write to Eve')).toBeVisible();
  await expect(ben.getByRole('button', { name: /Remove|Lock/ })).toHaveCount(0);

  await button(ada, 'Remove Ben').click();
  await button(ada, 'Cancel').click();
  await remove(ada, 'Eve');
  await expect(title(eve)).toHaveText('You were removed from the room');
  await expect(ben.locator('#chat-log')).toContainText(/Eve \w+ was removed\./);

  await button(ada, 'Lock room').click();
  for (const page of [ada, ben]) await expect(page.locator('#locked')).toBeVisible();
  await eve.reload();
  await submitName(eve, 'Eve');
  await expect(title(eve)).toHaveText('The room is locked');

  // The identity outlasts a reload, so a member goes straight back into the locked room.
  await ben.reload();
  await sharedCode([ada, ben], 2);
  await expect(ben.locator('#locked')).toBeVisible();
  await expect(ben.getByLabel('Invite link: the room is locked')).toBeVisible();
  await expect(ada.locator('.notice', { hasText: 'Ben' })).toHaveText([/joined/]);

  await button(ada, 'Unlock room').click();
  await expect(ben.locator('#locked')).toHaveCount(0);
  await button(eve, 'Try again').click();
  await sharedCode([ada, ben, eve], 3);
  await remove(ada, 'Eve', { ban: true });
  await expect(title(eve)).toHaveText('You are banned from this room');
  await button(ada, 'Lock room').click();
  await expect(ben.locator('#locked')).toBeVisible();

  // Alone, the host has nobody to learn the rules from.
  await leave(ben);
  await sharedCode([ada], 1);
  await ada.reload();
  await expect(ada.locator('#locked')).toBeVisible();
  await openPanel(ada, 'members');
  await button(ada, 'Unlock room').click();
  await expect(ada.locator('#locked')).toHaveCount(0);
  await eve.reload();
  await submitName(eve, 'Eve');
  await expect(title(eve)).toHaveText('You are banned from this room');
});

test('guests knock at a waiting room, and only those let in hear anything', async ({
  relay,
  visit,
}) => {
  const ada = await visit(relay.url);
  await ada.getByLabel('Waiting room').check();
  const link = await enter(ada, 'Ada');
  await expect(ada.getByLabel('Invite link: the host lets each person in')).toBeVisible();
  const [ben, eve] = await Promise.all([visit(link), visit(link)]);
  await Promise.all([submitName(ben, 'Ben'), submitName(eve, 'Eve')]);
  for (const page of [ben, eve]) await expect(title(page)).toHaveText('Waiting to be let in');
  await expect(ada).toHaveTitle(/2 waiting/);
  await say(ada, 'too early');

  await ada.reload();
  await expect(ada).toHaveTitle(/2 waiting/);
  await button(ada, 'Turn away Eve').dblclick();
  await expect(title(eve)).toHaveText('You were not let in');
  await button(ada, 'Let in Ben').click();
  await sharedCode([ada, ben], 2);
  await say(ada, 'welcome');
  await expect(ben.locator('.text')).toHaveText(['welcome']);

  await button(eve, 'Ask again').click();
  await expect(button(ada, 'Let in Eve')).toBeVisible();
  await button(eve, 'Cancel').click();
  await expect(button(ada, 'Let in Eve')).toHaveCount(0);

  // Whoever was let in need not knock after a reload, theirs or the host's, unless removed since.
  for (const page of [ada, ben]) {
    await page.reload();
    await sharedCode([ada, ben], 2);
  }
  await remove(ada, 'Ben');
  await expect(title(ben)).toHaveText('You were removed from the room');
  await ben.reload();
  await submitName(ben, 'Ben');
  await expect(button(ada, 'Let in Ben')).toBeVisible();
});
