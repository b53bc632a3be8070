import { expect } from '@playwright/test';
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
  title,
} from './chat-support/actions.js';
import { test } from './chat-support/fixtures.js';

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 320],
] as const) {
  test(`axe passes each screen, and nothing overflows, ${colorScheme} and ${width} wide`, async ({
    relay,
    visit,
    node,
  }) => {
    const page = await visit(relay.url, { colorScheme, viewport: { width, height: 800 } });
    const check = async () => {
      await expectAccessible(page);
      await expectNoOverflow(page);
    };
    await expect(page.locator('#own-identity')).toBeVisible();
    await check();
    const picker = page.getByLabel('Key exchange');
    const spareWidth = await picker.evaluate((select: HTMLSelectElement) => {
      const given = select.offsetWidth;
      const copy = select.parentElement!.appendChild(select.cloneNode(true) as HTMLElement);
      copy.style.width = 'max-content';
      const needed = copy.offsetWidth;
      copy.remove();
      return given - needed;
    });
    expect(spareWidth).toBeGreaterThanOrEqual(0);

    await page.getByLabel('Waiting room').check();
    node(CLI, 'chat', await enter(page, 'Ada'), '--name', 'Ben').type('hello');
    await expect(button(page, 'Let in Ben')).toBeVisible();
    await check();
    await button(page, 'Let in Ben').click();
    await expectHeard(page, 'hello');
    await page.getByLabel('Send to').selectOption({ index: 1 });
    await say(page, 'hello to you');
    await expect(page.getByRole('textbox', { name: 'Message' })).toBeInViewport({ ratio: 1 });
    await check();

    await openPanel(page, 'security');
    await check();
    await openPanel(page, 'members');
    await button(page, 'Lock room').click();
    await expect(page.locator('#locked')).toBeVisible();
    await check();
    for (const opener of ['Remove Ben', 'Invite']) {
      await button(page, opener).click();
      await check();
      await page.keyboard.press('Escape');
      await expect(button(page, opener)).toBeFocused();
    }

    await leave(page);
    await check();
  });
}

test('the keyboard alone does, and a rekey does not move the focus', async ({
  relay,
  visit,
  node,
}) => {
  const page = await visit(relay.url);
  const { keyboard } = page;
  await expect(title(page)).toBeFocused();
  await keyboard.press('Tab');
  await keyboard.type('Ada\n');
  await sharedCode([page], 1);
  await expect(title(page)).toBeFocused();

  const ben = node(CLI, 'chat', page.url(), '--name', 'Ben');
  await sharedCode([page], 2);
  const tabTo = (label: string) =>
    expect(async () => {
      await keyboard.press('Tab');
      expect(await page.evaluate(() => document.activeElement?.ariaLabel)).toBe(label);
    }).toPass({ intervals: [0] });
  await tabTo('Members');
  await keyboard.press('Enter');
  await tabTo('Remove Ben');
  const code = await page.locator('#safety-code').textContent();
  ben.type('/rekey\nrekeyed');
  await expect(page.locator('#safety-code')).not.toHaveText(code!);
  await expect(button(page, 'Chat, 1 unread')).toBeVisible();
  await expect(button(page, 'Remove Ben')).toBeFocused();

  for (const key of ['Enter', 'Tab', 'Enter']) await keyboard.press(key);
  await sharedCode([page], 1);
  await expect(page.locator('#members')).toBeFocused();
});
