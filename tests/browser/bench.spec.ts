import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { test as base, expect } from '@playwright/test';
import { fromRoot } from '../../scripts/support/paths.js';
import { expectNoOverflow } from './chat-support/actions.js';

// The page as `npm start` serves it, under the relay's own Content-Security-Policy.
const test = base.extend<{ demoUrl: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this.
  async demoUrl({}, use) {
    const start = spawn(process.execPath, [fromRoot('scripts/run.js'), 'start', '--port', '0'], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const closed = once(start, 'close');
    let url: string | undefined;
    for await (const line of createInterface(start.stdout)) {
      if ((url = /http:\/\/\S+/.exec(line)?.[0])) break;
    }
    if (!url) throw new Error('npm start printed no link');
    start.stdout.resume();
    await use(url);
    start.kill();
    await closed;
  },
});

test('the benchmark page runs from the keyboard and draws its results', async ({
  page,
  demoUrl,
}) => {
  const errors: string[] = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  const response = await page.goto(`${demoUrl}bench/`);
  expect(response?.headers()['content-security-policy']).toContain("style-src 'self'");
  const status = page.getByRole('status');
  const button = page.getByRole('button');

  await page.getByLabel('ML-KEM-768').press('Space');
  await page.getByLabel('X-Wing').press('Space');
  await button.press('Enter');
  await expect(status).toHaveText('Choose at least one scheme.');

  await page.getByLabel('ML-KEM-512').press('Space');
  await button.press('Enter');
  await expect(button).toHaveText('Stop');
  await page.keyboard.press('Enter');
  await expect(status).toHaveText('Stopped.');

  await page.keyboard.press('Enter');
  await expect(status).toHaveText('Done. pq-conclave ran its SIMD build.', { timeout: 90_000 });
  const chart = page.getByRole('region', { name: 'ML-KEM-512' });
  for (const contender of ['pq-conclave', '@noble/post-quantum']) {
    const rows = chart.getByRole('row', { name: contender });
    await expect(rows).toHaveText(Array(5).fill(/\d [µm]s/));
  }
  const widths = await chart
    .locator('.bar')
    .evaluateAll((bars) => bars.map((bar) => bar.clientWidth));
  expect(new Set(widths).size).toBeGreaterThan(1);

  await page.setViewportSize({ width: 320, height: 640 });
  await expectNoOverflow(page);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Save as JSON' }).press('Enter');
  expect((await download).suggestedFilename()).toBe('pq-conclave-benchmark.json');
  expect(errors).toEqual([]);
});
