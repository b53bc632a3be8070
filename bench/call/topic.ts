// A large call through a real LiveKit server, over round trips of 100 ms. It runs in Node, and opens
// pages of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { bundle } from '../../scripts/bench/bundle.js';
import { withChromium } from '../../scripts/bench/chromium.js';
import { thisHost } from '../../scripts/setup/host.js';
import { ensureLiveKit } from '../../scripts/setup/livekit.js';
import { createRelay } from '../../server/index.js';
import { createInvite } from '../../src/index.js';
import { startLiveKit } from '../../tests/support/call-servers.js';
import { quantile, sum } from '../harness/measure.js';
import type { Run } from '../harness/run.js';
import type * as PageModule from './page.js';
import type { JoinTimes, Place } from './page.js';
import { FRONT_ADDRESS, SlowPath } from './slow-path.js';
import { enterWithoutMedia } from './stand-in.js';

const ROUND_TRIP_MS = 100;
const MEMBERS = 50;
/** About as many as two cores carry beside the servers. `--sizes` gives another number. */
const IN_BROWSERS = 8;
/** These stay, and send a microphone and a camera. So does the caller in a browser that comes and goes. */
const SPEAKERS = 2;
const CALLERS_PER_PAGE = 4;
/** Of so many who come and go, one is in a browser. */
const VISITOR_EVERY = 5;

type Open = () => Promise<Page>;
type Functions = typeof PageModule;

function inPage<Name extends keyof Functions>(
  page: Page,
  name: Name,
  ...args: Parameters<Functions[Name]>
): ReturnType<Functions[Name]> {
  const source = `import('/page.js').then((it) => it.${name}(...${JSON.stringify(args)}))`;
  return page.evaluate(source) as ReturnType<Functions[Name]>;
}

async function measureChurn(run: Run, place: Place, open: Open, pages: Page[]): Promise<void> {
  const seconds = run.plan.quick ? 20 : 60 * (run.plan.runs ?? 2);
  const visitors = await open();
  const tally = async (): Promise<PageModule.Tally[]> =>
    Promise.all([visitors, ...pages].map((page) => inPage(page, 'tally')));
  const visit = async (i: number): Promise<() => Promise<void>> => {
    if (i % VISITOR_EVERY > 0) return enterWithoutMedia(place);
    await inPage(visitors, 'enter', place, `Visitor ${i}`, true);
    return () => inPage(visitors, 'leave', `Visitor ${i}`);
  };
  const before = await tally();
  const start = performance.now();
  const until = (second: number): Promise<void> => sleep(start + 1000 * second - performance.now());
  // One comes at each even second, and leaves at an odd one seven seconds later.
  const visits = Array.from({ length: seconds / 2 }, async (_, i) => {
    await until(2 * i);
    run.progress('churn', (2 * i) / seconds);
    const leave = await visit(i);
    await until(2 * i + 7);
    if (i % VISITOR_EVERY === 0) await tally();
    await leave();
  });
  await Promise.all(visits);
  const elapsed = (performance.now() - start) / 1000;
  const after = await tally();
  const growth = (field: keyof PageModule.Tally): number =>
    sum(after.map((it) => it[field])) - sum(before.map((it) => it[field]));
  run.table({
    title: 'Frames that the callers in browsers received, while members came and went',
    rows: [
      ['seconds', 'joins and leaves', 'decrypted', 'failed to decrypt', 'warnings'],
      [elapsed, 2 * visits.length, growth('decrypted'), growth('failed'), growth('warnings')],
    ],
  });
  run.target(
    'Frames that failed to decrypt',
    growth('failed') || growth('warnings'),
    'at most',
    0,
    '',
  );
}

async function measureJoins(run: Run, place: Place, open: Open, size: number): Promise<void> {
  const times: JoinTimes[] = [];
  const joins = run.plan.quick ? 3 : 11;
  while (times.length < joins) {
    run.progress('joining', times.length / joins);
    const page = await open();
    times.push(await inPage(page, 'timeJoin', place));
    await page.close();
    await sleep(1000);
  }
  const stages: Record<keyof JoinTimes, string> = {
    inRoom: 'in the room',
    inCall: 'joinCall resolves',
    connected: 'connected to LiveKit',
    firstFrame: 'first frame shown',
    roundTrip: "(the media's round trip)",
  };
  const rows = Object.entries(stages).map(([stage, label]) => {
    const values = times.map((entry) => entry[stage as keyof JoinTimes]);
    return [label, quantile(values, 0.5), quantile(values, 1)];
  });
  const title = `Joining a call of ${size}: milliseconds from joinRoom in a new page, over ${joins} joins`;
  run.table({ title, rows: [['', 'median', 'worst'], ...rows] });
}

async function measureCall(run: Run, place: Place, open: Open): Promise<void> {
  const inBrowsers = Math.min(MEMBERS, run.plan.sizes?.[0] ?? IN_BROWSERS);
  const pages: Page[] = [];
  const leaves: (() => Promise<void>)[] = [];
  try {
    for (let i = 0; i < MEMBERS; i++) {
      if (i === SPEAKERS && run.wants('joining')) await measureJoins(run, place, open, i);
      run.progress('gathering', i / MEMBERS);
      if (i < inBrowsers) {
        const page = (pages[Math.floor(i / CALLERS_PER_PAGE)] ??= await open());
        await inPage(page, 'enter', place, `Caller ${i}`, i < SPEAKERS);
      } else {
        leaves.push(await enterWithoutMedia(place));
      }
    }
    run.table({
      title: 'The members who stay',
      rows: [
        ['in browsers', 'of which send', 'in Node, without media'],
        [inBrowsers, SPEAKERS, leaves.length],
      ],
    });
    if (run.wants('churn')) await measureChurn(run, place, open, pages);
    if (run.wants('joining')) await measureJoins(run, place, open, MEMBERS);
  } finally {
    await Promise.all(leaves.map((leave) => leave()));
  }
}

export default async function (run: Run): Promise<void> {
  await ensureLiveKit(thisHost);
  const scripts = { '/page.js': await bundle('chromium', "export * from './bench/call/page.js'") };
  const path = new SlowPath(ROUND_TRIP_MS);
  const liveKit = await startLiveKit(FRONT_ADDRESS);
  await path.frontUdp(liveKit.udpPort);
  const livekit = { ...liveKit.options, url: await path.frontWebSocket(liveKit.options.url) };
  const relay = await createRelay({ port: 0, livekit, limits: { maxConnectionsPerAddress: 1000 } });
  try {
    const place = { relay: await path.frontWebSocket(relay.url), invite: await createInvite() };
    await withChromium(scripts, (open) => measureCall(run, place, open));
  } finally {
    await Promise.all([relay.close(), liveKit.close()]);
    path.close();
  }
}
