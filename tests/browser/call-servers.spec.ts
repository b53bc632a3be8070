import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, type Page } from '@playwright/test';
import { startLiveKit } from '../support/call-servers.js';
import {
  enterCall,
  expectAccessible,
  expectHears,
  expectOpenConnections,
  expectSees,
  tile,
} from './call-support/actions.js';
import { test, withFakeDevices } from './call-support/fixtures.js';
import { button, enter, submitName } from './chat-support/actions.js';

test.use({ launchOptions: withFakeDevices(1, 'accept') });

// Small, still pages take less drawing.
const PHONE = { viewport: { width: 360, height: 640 }, reducedMotion: 'reduce' } as const;

/** Listeners in tabs of one browser profile, which cost less than a profile each. */
async function addListeners(beside: Page, count: number): Promise<Page[]> {
  const pages: Page[] = [];
  while (pages.length < count) {
    const page = await beside.context().newPage();
    await page.goto(beside.url());
    await submitName(page, `Guest ${pages.push(page)}`);
    await button(page, 'Join call').click();
  }
  return pages;
}

test('a ninth caller waits for a place in a mesh', async ({ relay, probed }) => {
  test.slow();
  const ada = await probed(relay.url, PHONE);
  await enter(ada, 'Ada');
  const [first] = await addListeners(ada, 8);
  await expect(ada.getByText('8 in the call')).toBeVisible();
  await button(ada, 'Join call').click();
  await expect(ada.getByText('The call is full')).toBeVisible();
  await expectOpenConnections(ada, 0);

  await button(first, 'Hang up').click();
  await expect(ada.getByText('The call is full')).toHaveCount(0);
  await expect(ada.locator('.person')).toHaveCount(8);
});

test('nine are in one call when the relay has LiveKit', async ({ relay, probed }) => {
  test.slow();
  const liveKit = await startLiveKit();
  try {
    await relay.start(...liveKit.flags);
    const ada = await probed(relay.url, PHONE);
    await enterCall(ada, 'Ada');
    const last = (await addListeners(ada, 8)).at(-1)!;
    for (const page of [ada, last]) await expect(page.locator('.person')).toHaveCount(9);
    await expect(tile(last, 'Guest 7')).toBeInViewport({ ratio: 0.99 });
    await Promise.all([expectSees(last, 'Ada'), expectHears(last, 'Ada')]);
    await button(last, 'Camera').click();
    await expectSees(ada, 'Guest 8');
  } finally {
    await liveKit.close();
  }
});

test('ICE servers come from the relay, unless the user sets some', async ({ relay, probed }) => {
  const stun = createSocket('udp4').bind(0, '127.0.0.1').unref();
  await once(stun, 'listening');
  const address = `127.0.0.1:${stun.address().port}`;
  await relay.start('--ice-servers', `stun:${address}`);
  const ada = await probed(relay.url);
  const ben = await probed(await enter(ada, 'Ada'));
  await enter(ben, 'Ben');
  for (const page of [ada, ben]) await button(page, 'Join call').click();
  const serversInUse = () =>
    ada.evaluate(
      () =>
        window.opened.connections
          .find(({ connectionState }) => connectionState === 'connected')
          ?.getConfiguration().iceServers,
    );
  await expect.poll(serversInUse).toMatchObject([{ urls: [`stun:${address}`] }]);

  await button(ada, 'Call settings').click();
  await ada.getByLabel('ICE servers').fill(`turn:${address}`);
  await button(ada, 'Save').click();
  await expect(ada.getByRole('alert')).toContainText('a user name and a password');
  await expectAccessible(ada);
  await ada.getByLabel('ICE servers').fill(`turn:${address} ada secret`);
  await button(ada, 'Save').click();
  await expect(button(ada, 'Call settings')).toBeFocused();
  await expect
    .poll(serversInUse)
    .toMatchObject([{ urls: [`turn:${address}`], username: 'ada', credential: 'secret' }]);
  stun.close();
});
