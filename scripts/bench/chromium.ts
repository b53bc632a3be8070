import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium, type Page } from '@playwright/test';
import { ensureChromium, offlineFlags, fakeDeviceFlags } from '../setup/chromium.js';
import { thisHost } from '../setup/host.js';
import { fromRoot } from '../support/paths.js';
import { waitUntilIdle } from './idle.js';

const peers = pathToFileURL(fromRoot('bench/node_modules', '@oqs')).pathname;
const memoryFlags = ['--js-flags=--expose-gc', '--enable-precise-memory-info'];
/** An isolated page gets a clock that ticks in 5 µs, not 100. */
const headers = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

/** Lets `use` open empty pages, from which these scripts can be imported by their paths. */
export async function withChromium(
  scripts: Readonly<Record<string, string>>,
  use: (open: () => Promise<Page>, version: string) => Promise<void>,
): Promise<void> {
  const browser = await chromium.launch({
    executablePath: await ensureChromium(thisHost, chromium.executablePath()),
    args: [...offlineFlags, ...memoryFlags, ...fakeDeviceFlags],
  });
  const server = createServer((request, response) => {
    const file = new URL(request.url ?? '/', 'file:///');
    const type = file.pathname === '/' ? 'text/html' : 'text/javascript; charset=utf-8';
    const send = (body: string | Buffer = ''): unknown =>
      response.writeHead(200, { ...headers, 'content-type': type }).end(body);
    if (!file.pathname.startsWith(`${peers}/`)) send(scripts[file.pathname]);
    else readFile(fileURLToPath(file)).then(send, () => response.writeHead(404).end());
  });
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    // A new browser has work of its own to finish.
    await waitUntilIdle();
    await use(async () => {
      const page = await browser.newPage();
      page.on('pageerror', (error) => console.error(error));
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      return page;
    }, browser.version());
  } finally {
    await browser.close();
    server.close();
  }
}
