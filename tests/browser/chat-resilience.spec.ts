import { expect } from '@playwright/test';
import { button, enter, expectHeard, openPanel, say, sharedCode } from './chat-support/actions.js';
import { test } from './chat-support/fixtures.js';

test('pages recover from a relay restart with no reload', async ({ relay, visit }) => {
  const ada = await visit(relay.url);
  const ben = await visit(await enter(ada, 'Ada'));
  await enter(ben, 'Ben');
  const before = await sharedCode([ada, ben], 2);
  await say(ada, 'before');
  await expectHeard(ben, 'before');

  await relay.stop();
  for (const page of [ada, ben]) await expect(page.locator('#status')).toHaveText('Reconnecting');
  await say(ada, 'meanwhile');
  await expect(ada.getByText('Sending…')).toBeVisible();
  await expect(ada.getByText('The connection was lost')).toBeVisible();
  await button(ada, 'Leave').click();
  await expect(ada.getByRole('dialog')).toContainText('1 message has not been sent');
  await button(ada, 'Cancel').click();
  const asked = ada.waitForEvent('dialog');
  await ada.close({ runBeforeUnload: true });
  await (await asked).dismiss();
  await relay.start();

  expect(await sharedCode([ada, ben], 2)).not.toBe(before);
  await expect(ada.getByText('Sending…')).toHaveCount(0);
  await say(ada, 'after');
  for (const text of ['before', 'You may have missed messages.', 'after']) {
    await expectHeard(ben, text);
  }
  await expect(ada.getByRole('log')).not.toContainText(/seat|round|epoch|left|lost/i);
  await expect(ada.getByText('joined.')).toHaveCount(1);
});

test('a page whose timers never fire takes part in every rekey', async ({ relay, visit }) => {
  const ada = await visit(relay.url);
  const frozen = await visit(await enter(ada, 'Ada'), {
    prepare: () => {
      for (const timer of [
        'setTimeout',
        'setInterval',
        'requestAnimationFrame',
        'requestIdleCallback',
      ]) {
        Object.assign(window, { [timer]: () => 0 });
      }
    },
  });
  // Playwright's own actions wait on timers, so this page is driven by plain events.
  await expect.poll(() => frozen.locator('#name').count()).toBe(1);
  await frozen.evaluate(() => {
    document.querySelector<HTMLInputElement>('#name')!.value = 'Frozen';
    document.querySelector<HTMLButtonElement>('#enter')!.click();
  });

  const codes = new Set([await sharedCode([ada, frozen], 2)]);
  await openPanel(ada, 'security');
  for (let count = 0; count < 3; count++) {
    const shown = await ada.locator('#safety-code').innerText();
    await button(ada, 'New key').click();
    await expect(ada.locator('#safety-code')).not.toHaveText(shown);
    codes.add(await sharedCode([ada, frozen], 2));
  }
  expect(codes.size).toBe(4);
  await expect(ada.locator('#chat-log')).not.toContainText(/left|lost|disconnected/);
  await say(ada, 'still there?');
  await expect.poll(() => frozen.locator('.text').allTextContents()).toEqual(['still there?']);
});

test('an engine without SIMD runs the portable build in the same room', async ({
  relay,
  visit,
}) => {
  const ada = await visit(relay.url);
  const old = await visit(await enter(ada, 'Ada'), {
    prepare: () => {
      WebAssembly.validate = () => false;
    },
  });
  await enter(old, 'Old');
  await sharedCode([ada, old], 2);
  await expect(ada.locator('#backend')).toHaveText('SIMD');
  await expect(old.locator('#backend')).toHaveText('portable');
  await say(old, 'portable');
  await say(ada, 'vector');
  await expectHeard(ada, 'portable');
  await expectHeard(old, 'vector');
});

test('a browser that refuses storage gets a throwaway identity', async ({ relay, visit }) => {
  const page = await visit(relay.url, {
    prepare: () => {
      const get = () => {
        throw new DOMException('Access is denied', 'SecurityError');
      };
      Object.defineProperties(window, {
        indexedDB: { get },
        localStorage: { get },
        sessionStorage: { get },
      });
    },
  });
  await expect(page.getByText('This browser cannot keep its keys')).toBeVisible();
  await enter(page, 'Ada');
  await sharedCode([page], 1);
});
