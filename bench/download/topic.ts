// All that Chromium fetches to join a room from a plain script tag, and to send a message.
import { gzipSync } from 'node:zlib';
import { createRelay } from 'pq-conclave/relay';
import { withChromium } from '../../scripts/bench/chromium.js';
import { sum } from '../harness/measure.js';
import type { Run } from '../harness/run.js';

const visit = (url: string): string => `import('/index.js').then(async (it) => {
  const [invite, identity] = [await it.createInvite(), await it.createIdentity()];
  await (await it.joinRoom({ relay: '${url}', invite, identity, name: 'Ada' })).send('Hello');
})`;

export default async function (run: Run): Promise<void> {
  const names = Object.keys(run.plan.modules);
  const scripts = Object.fromEntries(
    names.map((name) => [name, Buffer.from(run.module(name)).toString()]),
  );
  const fetched: string[] = [];
  const relay = await createRelay({ port: 0 });
  await withChromium(scripts, async (open) => {
    const page = await open();
    page.on('request', (request) => fetched.push(new URL(request.url()).pathname));
    await page.evaluate(visit(relay.url));
  }).finally(() => relay.close());

  const rows = names
    .filter((name) => fetched.includes(name))
    .map((name) => [name, gzipSync(run.module(name)).length] as const);
  const total = sum(rows.map(([, bytes]) => bytes));
  run.table({ title: 'Download', rows: [['', 'bytes gzipped'], ...rows, ['in all', total]] });
  run.target('To join a room', total / 1000, 'at most', 72, ' kB');
}
