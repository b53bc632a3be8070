// Links as they really arrive, and joins that fail at first.
import { expect } from '@playwright/test';
import { button, enter, sharedCode, submitName, title } from './chat-support/actions.js';
import { test } from './chat-support/fixtures.js';

const permissions = ['clipboard-read', 'clipboard-write'];
const quoted = (text: string) => text.replace(/.{1,60}/g, '> $&\r\n');

test('links are copied and pasted, and bad ones explained', async ({ relay, visit }) => {
  const ada = await visit(relay.url, { permissions });
  const link = await enter(ada, 'Ada');
  await button(ada, 'Copy link').click();
  await expect(ada.getByText('Copied.')).toBeVisible();
  expect(await ada.evaluate(() => navigator.clipboard.readText())).toBe(link);

  const ben = await visit(link.slice(0, -5), { permissions });
  await expect(title(ben)).toHaveText('This link does not work');
  await ben.goto(link.replace('invite-1-', 'invite-9-'));
  await expect(title(ben)).toHaveText('The versions do not match');
  await ben.goto(link);
  await button(ben, 'Start a room of your own').click();
  await expect(button(ben, 'Create room')).toBeVisible();
  expect(ben.url()).toBe(relay.url);

  const paste = async (text: string) => {
    await ben.evaluate((text) => navigator.clipboard.writeText(text), text);
    await ben.getByLabel('Paste it here').clear();
    await ben.keyboard.press('ControlOrMeta+v');
  };
  const foreign = link.replace(relay.url, 'https://other.example/');
  for (const [text, problem] of [
    [link.slice(0, -5), 'cut short'],
    [foreign, 'is for other.example'],
    [foreign.replace('other.', 'oth\n> er.'), 'is for other.example'],
    [`Not ${relay.url}#top but ${foreign}`, 'is for other.example'],
    [`https://scanner.example/?url=${encodeURIComponent(foreign)}`, 'is for other.example'],
    [foreign.replace('https://', ''), 'is for another site'],
  ]) {
    await paste(text);
    await expect(ben.getByRole('alert'), text).toContainText(problem);
  }
  await submitName(ben, 'Ben');
  await expect(ben.getByLabel('Paste it here')).toBeFocused();

  for (const text of [
    `Agenda: https://docs.example/a#b and then ${link} See you!`,
    `Agenda: https://docs.example/ and the invite: ${new URL(link).hash.slice(1)}`,
    `https://scanner.example/?url=${encodeURIComponent(link)}`,
    link.replace('http://', ''),
    quoted(link),
  ]) {
    await paste(text);
    await expect(ben.getByText('You are invited'), text).toBeVisible();
  }
  await button(ben, 'Join room').click();
  await sharedCode([ada, ben], 2);

  for (const altered of [link.replace('#', '%23'), link.replace('#', '?from=mail%23')]) {
    await ben.goto(altered);
    await expect(ben.getByText('This link was altered on its way')).toBeVisible();
    expect(await enter(ben, 'Ben')).toBe(link);
    await sharedCode([ada, ben], 2);
  }
});

test('an unreachable relay and a full room each get a screen', async ({ relay, visit }) => {
  const ada = await visit(relay.url);
  await expect(ada.locator('#own-identity')).toBeVisible();
  await relay.stop();
  await submitName(ada, 'Ada');
  await expect(title(ada)).toHaveText('The relay cannot be reached');
  await relay.start('--max-members', '1');
  await button(ada, 'Try again').click();
  await sharedCode([ada], 1);
  const ben = await visit(ada.url());
  await submitName(ben, 'Ben');
  await expect(title(ben)).toHaveText('The room is full');
});

test('whichever script fails to load, another try gets into the room', async ({ relay, visit }) => {
  const page = await visit(`${relay.url}icon.svg`);
  const block = (name: string) => page.route(`**/chunks/${name}-*`, (route) => route.abort());

  await block('app');
  await page.goto(relay.url);
  await expect(title(page)).toHaveText('The page has not loaded');
  await page.unrouteAll();

  await block('core');
  await button(page, 'Try again').click();
  await submitName(page, 'Ada');
  await expect(title(page)).toHaveText('The relay cannot be reached');
  await page.unrouteAll();
  await button(page, 'Try again').click();
  await sharedCode([page], 1);

  await block('research');
  await page.goto(relay.url);
  await page.getByLabel('Key exchange').selectOption('apon');
  await submitName(page, 'Ada');
  await expect(title(page)).toHaveText('The relay cannot be reached');
  await page.unrouteAll();
  // With the server down, the page must stay rather than reload into the browser's error page.
  await relay.stop();
  const refused = page.waitForEvent('requestfailed');
  await button(page, 'Try again').click();
  await refused;
  await expect(title(page)).toHaveText('The relay cannot be reached');
  await relay.start();
  await button(page, 'Try again').click();
  await sharedCode([page], 1);
  await expect(page.getByText('Experimental')).toBeVisible();
});
