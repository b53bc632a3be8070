// WebKitGTK, which shares Safari's engine, through its own WebDriver.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { thisHost } from '../../scripts/setup/host.js';
import { findTestProgram } from '../../scripts/setup/test-programs.js';
import { freePort } from '../support/ports.js';
import { expect, test as base } from './media/fixtures.js';
import { inOneEpoch, Peer, until } from './media/peer.js';

const [driver, xvfb] = (['webkit', 'xvfb'] as const).map((it) => findTestProgram(thisHost, it));

const test = base.extend({
  /** As much of a page as `Peer` needs. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  webKit: async ({}, use) => {
    const screen = spawn(xvfb, ['-displayfd', '1', '-nolisten', 'tcp']);
    const DISPLAY = `:${String(await once(screen.stdout, 'data')).trim()}`;
    const port = await freePort();
    const env = { ...process.env, DISPLAY, WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
    const server = spawn(driver, [`--port=${port}`], { env, stdio: 'ignore' });
    const ask = async (method, path, body = undefined) => {
      const url = `http://127.0.0.1:${port}${path}`;
      const response = await fetch(url, { method, body: JSON.stringify(body) });
      const { value } = await response.json();
      if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
      return value;
    };
    try {
      await until('the driver', () => ask('GET', '/status').catch(() => undefined));
      const capabilities = { alwaysMatch: { timeouts: { script: 120_000 } } };
      const session = `/session/${(await ask('POST', '/session', { capabilities })).sessionId}`;
      await use({
        goto: (url) => ask('POST', `${session}/url`, { url }),
        evaluate: (code) =>
          ask('POST', `${session}/execute/sync`, { script: `return ${code}`, args: [] }),
      });
      await ask('DELETE', session);
    } finally {
      server.kill();
      screen.kill();
    }
  },
});

test.skip(!driver || !xvfb, 'WebKitWebDriver or Xvfb is not installed');

test('WebKit shares a room with Chromium, and refuses a call that it cannot encrypt', async ({
  webKit,
  site,
  room,
  visit,
}) => {
  const ada = await (await visit('Ada')).join(room, { withCall: false });
  const kit = await (await Peer.visit('Kit', webKit, site.url)).join(room, { withCall: false });
  expect(await webKit.evaluate('navigator.userAgent')).not.toContain('Chrome');
  await kit.run('rekey');
  await inOneEpoch([ada, kit]);

  for (const [from, to] of [
    [ada, kit],
    [kit, ada],
  ]) {
    await from.run('say', 'to all');
    await from.run('say', 'to you', { to: to.member.id });
    const heard = () => to.run('read', 'heard');
    await expect.poll(heard).toEqual([`${from.name}: to all`, `${from.name}: to you`]);
  }

  await ada.run('enterCall', { send: [] });
  await kit.run('watchCall');
  await expect.poll(() => kit.run('read', 'callers')).toEqual(['Ada']);
  // Debian builds WebKit without WebRTC.
  expect(await webKit.evaluate('typeof RTCPeerConnection')).toBe('undefined');
  const refusal = expect.stringMatching(/^unsupported-platform: .*WebRTC/);
  expect(await kit.run('tryBothCalls')).toEqual([refusal, refusal]);
});
