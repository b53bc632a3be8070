// The nginx block of docs/relay.md, in a real nginx.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { thisHost } from '../../scripts/setup/host.js';
import { findOrUnpackNginx } from '../../scripts/setup/nginx.js';
import { fromRoot } from '../../scripts/support/paths.js';
import { eventually, expectAllHear, gather, startRelay } from '../relay/support/members.js';
import { freePort, start, temporaryFolder } from '../relay/support/processes.js';
import { connect } from '../relay/support/raw-client.js';
import { named } from './support/examples.js';

const nginx = await findOrUnpackNginx(thisHost);

// Their defaults are outside the test's folder.
const TEMPORARY_PATHS = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];

/** The manual's block, passing requests on to this URL. */
const inFrontOf = (url: string) =>
  named('proxy').code.replace(/https?:\/\/[^;]+/g, `http://${new URL(url).host}`);

async function startNginx(block: string) {
  const [folder, port] = [temporaryFolder(), await freePort()];
  const file = path.join(folder, 'nginx.conf');
  writeFileSync(
    file,
    `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http {
      access_log off;
      ${TEMPORARY_PATHS.map((name) => `${name}_temp_path ${name};`).join(' ')}
      server { listen 127.0.0.1:${port}; ${block} }
    }`,
  );
  const child = start(nginx!, ['-p', folder, '-c', file]);
  await eventually(async () => {
    const response = await fetch(`http://127.0.0.1:${port}/healthz`).catch(() => undefined);
    expect(response?.status, child.output()).toBe(200);
  });
  return `ws://127.0.0.1:${port}`;
}

test('members meet through nginx, which tells the relay their address', async ({ skip }) => {
  skip(!nginx, 'nginx is not installed, and could not be fetched');
  const forwarded: unknown[] = [];
  const authorize = ({ headers }) => forwarded.push(headers['x-forwarded-for']) > 0;
  const relay = await startRelay({ trustedProxies: 1, authorize });
  const url = await startNginx(inFrontOf(relay.url));

  await expectAllHear(await gather([url, url]), 'hello');
  expect(new Set(forwarded)).toEqual(new Set(['127.0.0.1']));
});

test.for([
  ["Google Cloud's external", false],
  ["Google's balancer, then", true],
])(
  'the table has the count for "%s", which a client cannot fool',
  async ([row, hasNginx], { skip }) => {
    skip(!nginx, 'nginx is not installed, and could not be fetched');
    const manual = readFileSync(fromRoot('docs/relay.md'), 'utf8');
    const trustedProxies = Number(RegExp(`^\\| ${row}.* (\\d) \\|$`, 'm').exec(manual)[1]);
    const addresses: string[] = [];
    const relay = await startRelay({
      trustedProxies,
      authorize: ({ address }) => addresses.push(address) > 0,
    });
    const behind = hasNginx ? await startNginx(inFrontOf(relay.url)) : relay.url;
    // Like Google's, this balancer adds the client's address and then its own.
    const balancer = inFrontOf(behind).replace('$proxy_add_x_forwarded_for', '"$&, $server_addr"');
    const url = await startNginx(balancer);

    for (const headers of [{}, { 'x-forwarded-for': '192.0.2.1' }]) {
      await (await connect(url, { localAddress: '127.0.0.2', headers })).join();
    }
    expect(addresses).toEqual(['127.0.0.2', '127.0.0.2']);
  },
);
