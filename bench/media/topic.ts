// Runs in Node, and opens pages of its own: a call needs several, and a relay.
import type { Page } from '@playwright/test';
import { bundle } from '../../scripts/bench/bundle.js';
import { withChromium } from '../../scripts/bench/chromium.js';
import { createRelay } from '../../server/index.js';
import { createInvite } from '../../src/index.js';
import { quantile } from '../harness/measure.js';
import type { Run } from '../harness/run.js';
import type { FrameCost } from './frame-worker.js';
import type * as PageModule from './page.js';
import type { JoinTimes, Place } from './page.js';

type Open = () => Promise<Page>;

/** Calls a function of page.ts. */
function call(
  page: Page,
  name: keyof typeof PageModule,
  argument: number | Place,
): Promise<unknown> {
  return page.evaluate(`import('/page.js').then((it) => it.${name}(${JSON.stringify(argument)}))`);
}

async function measureFrames(run: Run, open: Open, browser: string): Promise<void> {
  const costs = (await call(await open(), 'frameCosts', run.plan.quick ? 40 : 300)) as FrameCost[];
  const rows = costs.map((it) => [
    it.codec,
    it.bytes,
    it.ours,
    it.bare,
    it.ratio,
    it.encryptRatio,
    it.decryptRatio,
    it.copyRatio,
  ]);
  run.table({
    title: `Frames in ${browser}: microseconds to encrypt and decrypt, and ratios to bare AES-GCM`,
    rows: [['codec', 'bytes', 'ours', 'bare', 'both', 'encrypt', 'decrypt', 'one copy'], ...rows],
    note: '"One copy" is bare encryption and the copy that any header needs.',
  });
  for (const way of ['encrypt', 'decrypt'] as const) {
    const worst = Math.max(...costs.map((cost) => cost[`${way}Ratio`]));
    run.target(`To ${way} the worst frame, over bare AES-GCM`, worst, 'at most', 1.5);
  }
}

async function measureJoins(run: Run, open: Open): Promise<void> {
  const relay = await createRelay({ port: 0, host: '127.0.0.1' });
  const times: JoinTimes[] = [];
  try {
    const place: Place = { relay: relay.url, invite: await createInvite() };
    await call(await open(), 'host', place);
    while (times.length < (run.plan.quick ? 3 : 15)) {
      const page = await open();
      times.push((await call(page, 'join', place)) as JoinTimes);
      await page.close();
    }
  } finally {
    await relay.close();
  }
  const stages = {
    joined: 'in the room',
    callCreated: 'call created',
    firstFrame: 'first frame shown',
  };
  const rows = Object.entries(stages).map(([stage, label]) => {
    const values = times.map((entry) => entry[stage as keyof JoinTimes]);
    return [label, quantile(values, 0.5), quantile(values, 1)];
  });
  const title = `Joining: milliseconds from joinRoom in a new page, over ${times.length} joins`;
  run.table({ title, rows: [['', 'median', 'worst'], ...rows] });
}

export default async function (run: Run): Promise<void> {
  const scripts = {
    '/page.js': await bundle('chromium', "export * from './bench/media/page.js'"),
    '/frame-worker.js': await bundle('chromium', "export * from './bench/media/frame-worker.js'"),
  };
  await withChromium(scripts, async (open, version) => {
    if (run.wants('frames')) await measureFrames(run, open, `Chromium ${version}`);
    if (run.wants('joining')) await measureJoins(run, open);
  });
}
