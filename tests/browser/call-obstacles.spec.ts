import { expect } from '@playwright/test';
import { expectAccessible, expectHears, expectLiveDevices, tile } from './call-support/actions.js';
import { test, withFakeDevices } from './call-support/fixtures.js';
import { button, enter, expectHeard, say, sharedCode } from './chat-support/actions.js';

test.use({ launchOptions: withFakeDevices(0, 'deny') });

const help = (page, name) => page.getByRole('dialog', { name });

test('a blocked microphone starts once it is allowed, and is missed if it stops', async ({
  relay,
  probed,
}) => {
  const page = await probed(relay.url);
  await enter(page, 'Ada');
  await button(page, 'Microphone').click();
  await expect(help(page, 'The microphone is blocked')).toBeVisible();
  await page.context().grantPermissions(['microphone']);
  await button(page, 'Try again').click();
  await expectLiveDevices(page, ['audio']);
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await page.evaluate(() => window.opened.tracks[0].dispatchEvent(new Event('ended')));
  await expect(page.getByText('Your microphone stopped')).toBeVisible();
  await button(page, 'Dismiss').click();
  await expect(page.getByText('Your microphone stopped')).toHaveCount(0);
});

test('without a camera or a permission, a member is told why and still takes part', async ({
  relay,
  probed,
}) => {
  const ada = await probed(relay.url, { permissions: ['camera', 'microphone'] });
  await button(ada, 'Camera').click();
  await expect(help(ada, 'No camera was found')).toContainText('Plug a camera in');
  await button(ada, 'Go on without it').click();
  await expect(button(ada, 'Camera')).toHaveAttribute('aria-pressed', 'false');
  await button(ada, 'Microphone').click();

  const ben = await probed(await enter(ada, 'Ada'));
  await enter(ben, 'Ben');
  await button(ben, 'Microphone').click();
  await expect(help(ben, 'The microphone is blocked')).toContainText('site settings');
  await expectAccessible(ben);
  await ben.keyboard.press('Escape');
  await expect(button(ben, 'Microphone')).toBeFocused();
  await expectHears(ben, 'Ada');

  const cleo = await probed(ada.url());
  await button(cleo, 'Microphone').click();
  await button(cleo, 'Go on without it').click();
  await enter(cleo, 'Cleo');
  await expectHears(cleo, 'Ada');
});

test('a worker that will not load, a relay that is down and a pause are explained', async ({
  relay,
  probed,
}) => {
  const page = await probed(relay.url, {
    permissions: ['microphone'],
    viewport: { width: 390, height: 740 },
  });
  await page.clock.install();
  await enter(page, 'Ada');
  const stage = page.getByRole('region', { name: 'Stage' });
  await page.route('**/call/worker.js', (route) => route.abort());
  await button(page, 'Microphone').click();
  await expect(stage).toContainText('The call stopped, and chat still works');
  await expect(stage).not.toContainText(/worker/i);
  await expectLiveDevices(page, []);
  await page.unrouteAll();

  const places = () =>
    Promise.all(['Microphone', 'Hang up', 'Leave'].map((name) => button(page, name).boundingBox()));
  const before = await places();
  await relay.stop();
  await expect(page.locator('#status')).toHaveText('Reconnecting');
  expect(await places()).toEqual(before);
  await button(page, 'Microphone').click();
  await expect(stage).toContainText('The call starts when it is back');
  expect(await places()).toEqual(before);
  await relay.start();
  await sharedCode([page], 1);
  const ben = await probed(page.url());
  await enter(ben, 'Ben');
  await button(ben, 'Join call').click();
  await expectHears(ben, 'Ada');

  await relay.stop();
  await expect(stage).toContainText('The connection was lost');
  await page.clock.fastForward(40_000);
  await expect(stage).toContainText('The call is paused: nobody can see or hear you');
  await expect(tile(page, 'Ada')).toContainText('Paused');
});

test('a browser without encoded transforms says so, and chats', async ({
  relay,
  probed,
  visit,
}) => {
  const ada = await probed(relay.url);
  const old = await visit(await enter(ada, 'Ada'), {
    prepare: () => void Reflect.deleteProperty(window, 'RTCRtpScriptTransform'),
  });
  await button(ada, 'Join call').click();
  await expect(old.getByText('This browser cannot encrypt calls')).toBeVisible();
  await enter(old, 'Old');
  await expect(old.getByText('1 in the call')).toBeVisible();
  await expect(old.getByText('This browser cannot encrypt calls')).toBeVisible();
  await expect(old.getByRole('button', { name: /Camera|Join call/ })).toHaveCount(0);
  await say(old, 'hello');
  await expectHeard(ada, 'hello');
});
