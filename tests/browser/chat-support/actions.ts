import { expect, type Locator, type Page } from '@playwright/test';

export const button = (page: Page, name: string): Locator =>
  page.getByRole('button', { name, exact: true });

export const title = (page: Page): Locator => page.getByRole('heading', { level: 1 });

export async function submitName(page: Page, name: string): Promise<void> {
  await page.getByLabel('Your name').fill(name);
  await page.getByLabel('Your name').press('Enter');
}

/** Goes from the lobby into the room, and returns the room's link. */
export async function enter(page: Page, name: string): Promise<string> {
  await submitName(page, name);
  await expect(title(page)).toHaveText('Room');
  return page.url();
}

export async function openPanel(page: Page, name: 'chat' | 'members' | 'security'): Promise<void> {
  const opener = page.locator(`[aria-controls=${name}-panel]`);
  if ((await opener.getAttribute('aria-expanded')) === 'false') await opener.click();
}

export async function leave(page: Page): Promise<void> {
  await button(page, 'Leave').click();
  await button(page, 'Leave room').click();
  await expect(title(page)).toHaveText('You left the room');
}

export async function remove(page: Page, name: string, { ban = false } = {}): Promise<void> {
  await openPanel(page, 'members');
  await button(page, `Remove ${name}`).click();
  await page.getByLabel('Ban them').setChecked(ban);
  await button(page, 'Remove').click();
}

/** Nothing is wider than the window, and no control lies beyond its sides. */
export async function expectNoOverflow(page: Page): Promise<void> {
  const findOverflow = () =>
    [
      ...document.querySelectorAll(
        'html, dialog, .card, .chat-log, .panel-body, .badges, button, td',
      ),
    ]
      .filter((element) => {
        const { left, right } = element.getBoundingClientRect();
        const scrolls = !element.matches('button') && element.scrollWidth > element.clientWidth + 1;
        return scrolls || left < 0 || right > innerWidth;
      })
      .map((element) => element.outerHTML.slice(0, 100));
  await expect.poll(() => page.evaluate(findOverflow)).toEqual([]);
}

export async function say(page: Page, text: string): Promise<void> {
  await openPanel(page, 'chat');
  const draft = page.getByRole('textbox', { name: 'Message' });
  await draft.fill(text);
  await draft.press('Enter');
}

export async function expectHeard(page: Page, text: string): Promise<void> {
  await openPanel(page, 'chat');
  await expect(page.getByRole('log').getByText(text, { exact: true })).toBeVisible();
}

/** Waits until all pages are secure in one epoch of `size` members, and returns its safety code. */
export async function sharedCode(pages: Page[], size: number): Promise<string> {
  let code = '';
  await expect(async () => {
    const views = await Promise.all(
      pages.map((page) => page.locator('#status, #member-count, #safety-code').allTextContents()),
    );
    code = views[0]?.[2] ?? '';
    expect(views).toEqual(pages.map(() => ['Secure', String(size), code]));
  }).toPass({ intervals: [100], timeout: 60_000 });
  expect(code).toMatch(/^\d{5}( \d{5}){5}$/);
  return code.replaceAll(' ', '');
}
