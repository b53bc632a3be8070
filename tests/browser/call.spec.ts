import { expect } from '@playwright/test';
import { CLI } from '../cli/program.js';
import {
  enterCall,
  expectAccessible,
  expectAllSeeAndHear,
  expectHears,
  expectLiveDevices,
  expectMoving,
  expectOpenConnections,
  expectSees,
  mark,
  tile,
} from './call-support/actions.js';
import { test, withFakeDevices } from './call-support/fixtures.js';
import {
  button,
  enter,
  expectHeard,
  expectNoOverflow,
  remove,
  sharedCode,
  title,
} from './chat-support/actions.js';

test.use({ launchOptions: withFakeDevices(2, 'accept') });

test('three pages see and hear each other, one joining late, until one is removed', async ({
  relay,
  probed,
  node,
}) => {
  test.slow();
  const Ada = await probed(relay.url);
  const link = await enter(Ada, 'Ada');
  node(CLI, 'chat', link, '--name', 'Dan');
  const [Ben, Cleo] = await Promise.all([probed(link), probed(link)]);
  for (const name of ['Microphone', 'Camera']) await button(Ada, name).click();
  await enterCall(Ben, 'Ben');
  await expectAllSeeAndHear({ Ada, Ben });

  await enterCall(Cleo, 'Cleo');
  await sharedCode([Ada, Ben, Cleo], 4);
  await expectAllSeeAndHear({ Ada, Ben, Cleo });
  for (const page of [Ada, Ben, Cleo]) await expectOpenConnections(page, 2);
  await expect(tile(Ada, 'Dan')).toHaveCount(0);

  for (const [width, height] of [
    [667, 375],
    [844, 340],
    [320, 568],
    [1280, 720],
  ]) {
    await Cleo.setViewportSize({ width, height });
    if (await button(Cleo, 'Close chat').isVisible()) await button(Cleo, 'Close chat').click();
    for (const name of ['Ada', 'Ben', 'Cleo']) {
      await expect(tile(Cleo, name)).toBeInViewport({ ratio: 0.99 });
      await expect
        .poll(async () => (await tile(Cleo, name).boundingBox())!.height)
        .toBeGreaterThan(100);
    }
    await expect(button(Cleo, 'Hang up')).toBeInViewport({ ratio: 1 });
    await expectNoOverflow(Cleo);
  }

  // The large picture follows whoever speaks.
  await button(Cleo, 'Speaker view').click();
  const speaker = Cleo.getByRole('group', { name: 'Speaker' }).locator('bdi');
  await button(Ada, 'Microphone').click();
  await expect(speaker).toHaveText('Ben');
  for (const page of [Ada, Ben]) await button(page, 'Microphone').click();
  await expect(speaker).toHaveText('Ada');
  await button(Ben, 'Microphone').click();

  await remove(Ada, 'Cleo');
  await expect(title(Cleo)).toHaveText('You were removed from the room');
  await expectOpenConnections(Cleo, 0);
  await expectLiveDevices(Cleo, []);
  for (const page of [Ada, Ben]) {
    await expect(tile(page, 'Cleo')).toHaveCount(0);
    await expectOpenConnections(page, 1);
  }
  await expectAllSeeAndHear({ Ada, Ben });
});

test('the others see a mute, the camera going off, a reload and a hang-up', async ({
  relay,
  probed,
}) => {
  const ada = await probed(relay.url);
  const ben = await probed(await enterCall(ada, 'Ada'));
  await enter(ben, 'Ben');
  await expect(ben.getByText('1 in the call')).toBeVisible();
  await expectOpenConnections(ben, 0);
  await button(ben, 'Join call').click();
  await Promise.all([expectSees(ben, 'Ada'), expectHears(ben, 'Ada')]);
  await expect(tile(ben, 'Ada')).toHaveClass(/speaking/);
  expect(await ben.evaluate(() => window.deviceRequests)).toBe(0);

  for (const [control, state, stillLive, expectBack] of [
    ['Microphone', 'Muted', 'video', expectHears],
    ['Camera', 'Camera off', 'audio', expectSees],
  ] as const) {
    await button(ada, control).press('Space');
    await expect(button(ada, control)).toHaveAttribute('aria-pressed', 'false');
    await expect(mark(ben, 'Ada', state)).toBeVisible();
    await expectLiveDevices(ada, [stillLive]);
    await button(ada, control).press('Space');
    await expect(mark(ben, 'Ada', state)).toBeHidden();
    await expectBack(ben, 'Ada');
  }

  await button(ada, 'Microphone').click();
  await ada.reload();
  await expectLiveDevices(ada, ['video']);
  await expect(tile(ada, 'Ben')).toBeVisible();
  await expect(tile(ben, 'Ada')).toHaveCount(1);
  await expectSees(ben, 'Ada');
  await expect(mark(ben, 'Ada', 'Muted')).toBeVisible();

  await button(ada, 'Hang up').dblclick();
  await expect(ada.getByText('1 in the call')).toBeVisible();
  await expectLiveDevices(ada, []);
  for (const page of [ada, ben]) await expectOpenConnections(page, 0);
  await button(ada, 'Camera').click();
  await expectSees(ben, 'Ada');
});

test('a screen is shared beside an upright camera, and axe passes the call', async ({
  relay,
  probed,
}) => {
  const ada = await probed(relay.url);
  await ada.evaluate(() => (window.cameraSize = { width: 90, height: 160 }));
  await button(ada, 'Camera').click();
  const ben = await probed(await enter(ada, 'Ada'), {
    colorScheme: 'dark',
    viewport: { width: 360, height: 740 },
  });
  await enter(ben, 'Ben');
  await button(ben, 'Join call').click();
  await button(ada, 'Share screen').click();
  await Promise.all([expectMoving(ben.getByLabel('Screen of Ada')), expectSees(ben, 'Ada')]);
  await expect(ben.locator('#chat-log')).toContainText(/Ada \w+ is sharing a screen/);
  for (const page of [ada, ben]) await expectAccessible(page);
  await expectNoOverflow(ben);

  await ben.setViewportSize({ width: 1280, height: 720 });
  const picture = ben.getByLabel('Video of Ada');
  await expect(picture).toHaveCSS('object-fit', 'contain');
  const { width, height } = (await picture.boundingBox())!;
  expect(width / height).toBeCloseTo(90 / 160, 1);

  const screen = ben.getByLabel('Screen of Ada');
  await button(ben, 'Full screen').click();
  await expect(ben.locator(':fullscreen')).toHaveCount(1);
  await screen.click();
  await expectMoving(screen);
  await screen.evaluate((video: HTMLVideoElement) => video.pause());
  await expectMoving(screen);
  // As the browser's own "Stop sharing" does.
  await ada.evaluate(() => window.opened.tracks.at(-1)!.dispatchEvent(new Event('ended')));
  await expect(ben.getByLabel('Screen of Ada')).toHaveCount(0);
});

test('the call resumes after one page reconnects, and after a relay restart', async ({
  relay,
  probed,
}) => {
  const Ada = await probed(relay.url);
  const Ben = await probed(await enterCall(Ada, 'Ada'));
  await enterCall(Ben, 'Ben');
  await expectAllSeeAndHear({ Ada, Ben });

  const everOpened = () => Ada.evaluate(() => window.opened.connections.length);
  const [opened, code] = [await everOpened(), await sharedCode([Ada, Ben], 2)];
  await Ben.evaluate(() => window.opened.sockets.at(-1)!.close());
  await expect.poll(() => Ben.evaluate(() => window.opened.sockets.length)).toBe(2);
  expect(await sharedCode([Ada, Ben], 2)).toBe(code);
  await expectAllSeeAndHear({ Ada, Ben });
  expect(await everOpened()).toBe(opened);

  await relay.start();
  for (const page of [Ada, Ben]) await expectHeard(page, 'You may have missed messages.');
  expect(await sharedCode([Ada, Ben], 2)).not.toBe(code);
  await expectAllSeeAndHear({ Ada, Ben });
  for (const page of [Ada, Ben]) await expectOpenConnections(page, 1);
});

test('a failed negotiation is tried again, and blocked sound gets a button', async ({
  relay,
  probed,
}) => {
  const ada = await probed(relay.url);
  const ben = await probed(await enterCall(ada, 'Ada'));
  for (const page of [ada, ben]) {
    await page.evaluate(() => {
      const { prototype } = RTCPeerConnection;
      const { setRemoteDescription } = prototype;
      prototype.setRemoteDescription = () => {
        prototype.setRemoteDescription = setRemoteDescription;
        return Promise.reject(new DOMException('Failed once', 'OperationError'));
      };
    });
  }
  await ben.evaluate(() => {
    HTMLAudioElement.prototype.play = function () {
      return window.mayPlay
        ? HTMLMediaElement.prototype.play.call(this)
        : Promise.reject(new DOMException('No click yet', 'NotAllowedError'));
    };
  });
  await enterCall(ben, 'Ben');
  await Promise.all([expectSees(ada, 'Ben'), expectSees(ben, 'Ada')]);
  await expect(ben.getByLabel('Sound of Ada')).toHaveJSProperty('paused', true);
  await expect(button(ben, 'Play sound')).toBeVisible();
  await ben.evaluate(() => (window.mayPlay = true));
  await button(ben, 'Play sound').click();
  await expectHears(ben, 'Ada');
});

test('the lobby opens a camera only when asked, and settings change it only when saved', async ({
  relay,
  probed,
}) => {
  const page = await probed(relay.url);
  await expect(button(page, 'Camera')).toHaveAttribute('aria-pressed', 'false');
  expect(await page.evaluate(() => window.deviceRequests)).toBe(0);
  await button(page, 'Camera').click();
  await expect(page.getByLabel('Preview')).toHaveJSProperty('videoWidth', 160);
  await expectAccessible(page);

  const latestDevice = () => page.evaluate(() => window.opened.tracks.at(-1)?.label);
  await page.getByLabel('Which camera').selectOption('fake_device_1');
  await expect.poll(latestDevice).toBe('fake_device_1');
  await expectLiveDevices(page, ['video']);
  await enter(page, 'Ada');
  await button(page, 'Camera').click();
  await expectLiveDevices(page, []);
  await button(page, 'Camera').click();
  await expectLiveDevices(page, ['video']);
  expect(await latestDevice()).toBe('fake_device_1');

  const choose = async (label: string, exit: 'Save' | 'Close') => {
    await button(page, 'Call settings').click();
    await page.getByLabel('Which camera').selectOption(label);
    await button(page, exit).click();
  };
  const requests = await page.evaluate(() => window.deviceRequests);
  await choose('fake_device_0', 'Close');
  await button(page, 'Call settings').click();
  await expect(page.getByLabel('Which camera').locator(':checked')).toHaveText('fake_device_1');
  await page.keyboard.press('Escape');
  expect(await page.evaluate(() => window.deviceRequests)).toBe(requests);

  await page.evaluate(() => (window.isDeviceBusy = true));
  await choose('fake_device_0', 'Save');
  await expect(page.getByRole('dialog', { name: 'The camera is in use' })).toBeVisible();
  await button(page, 'Go on without it').click();
  await expectLiveDevices(page, []);
  await page.evaluate(() => (window.isDeviceBusy = false));
  await choose('fake_device_1', 'Save');
  await expectLiveDevices(page, ['video']);
  await expect(button(page, 'Camera')).toHaveAttribute('aria-pressed', 'true');
});
