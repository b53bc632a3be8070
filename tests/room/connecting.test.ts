// How a Node client reaches the relay: through a proxy, with headers, and while the relay restarts.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Backoff } from '../../src/room/machine/backoff.js';
import { lossFromError, Outage } from '../../src/room/machine/close-reasons.js';
import { eventually, expectAllHear, gather, join, startRelay } from '../relay/support/members.js';
import { failure } from '../support/failure.js';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

function tunnel(client, relay, firstBytes = '') {
  const upstream = connect(Number(new URL(relay.url).port), '127.0.0.1');
  upstream.write(firstBytes);
  for (const socket of [client, upstream]) {
    socket.on('error', () => undefined).on('close', () => (client.destroy(), upstream.destroy()));
  }
  client.pipe(upstream).pipe(client);
}

/** A company's proxy, which wants a password and leads only to this relay. */
async function startProxy(relay) {
  const tunnels = [];
  const server = createServer().on('connect', ({ url, headers }, client) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('ada:secret')}`) {
      return client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    }
    tunnels.push({ url, client });
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    tunnel(client, relay);
  });
  return { host: await listen(server), tunnels };
}

/** A balancer that gives these answers in turn, and after them leads to the relay. */
async function startBalancer(relay, answers: (number | 'reset')[]) {
  const server = createServer().on('upgrade', ({ headers }, client) => {
    const answer = answers.shift();
    if (answer === 'reset') return client.resetAndDestroy();
    if (answer) return client.end(`HTTP/1.1 ${answer} No\r\n\r\n`);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    tunnel(client, relay, `GET / HTTP/1.1\r\n${lines.join('')}\r\n`);
  });
  return `ws://${await listen(server)}`;
}

describe('agent and headers', () => {
  test('are used for every connection', async () => {
    const seen = [];
    const relay = await startRelay({
      authorize: ({ headers }) => seen.push(headers['x-tenant']) > 0,
    });
    const { host, tunnels } = await startProxy(relay);
    const agent = new HttpsProxyAgent(`http://ada:secret@${host}`);
    const members = await gather([relay.url, relay.url], { agent, headers: { 'X-Tenant': 'a' } });

    tunnels[0].client.destroy();
    await eventually(() => expect(seen).toEqual(['a', 'a', 'a']));
    await expectAllHear(members, 'hello');
    expect(tunnels.map(({ url }) => url)).toEqual(Array(3).fill(new URL(relay.url).host));
  });

  test("a proxy's refusal is named", async () => {
    const relay = await startRelay();
    const agent = new HttpsProxyAgent(`http://${(await startProxy(relay)).host}`);
    await expect(join(relay.url, { agent })).rejects.toEqual(failure('connection-failed', '407'));
  });

  test.each([
    [{ agent: 'http://127.0.0.1' }, 'agent'],
    [{ headers: new Headers({ a: 'hunter2' }) }, 'plain object'],
    [{ headers: { 'X-Key': 'hunter2\r\nHost: b' } }, 'X-Key'],
    [{ headers: { 'X-Key': undefined } }, 'X-Key'],
    [{ headers: {}, relay: { connect: () => undefined } }, 'must be a URL'],
  ])('%j is refused', async (options, hint) => {
    const error = await join((await startRelay()).url, options).catch((it) => it);
    expect(error).toEqual(failure('invalid-argument', hint));
    expect(error.message).not.toContain('hunter2');
  });
});

describe('a first join', () => {
  test.each([502, 503, 504, 'reset'])("tries again after a balancer's %s", async (answer) => {
    const answers = [answer];
    await join(await startBalancer(await startRelay(), answers));
    expect(answers).toEqual([]);
  });

  test('tries again while the port is closed', async () => {
    const stopped = await startRelay();
    const { url } = stopped;
    await stopped.close();
    let tries = 0;
    async function token() {
      if (++tries === 2) await startRelay({ port: Number(new URL(url).port) });
      return '';
    }
    await join(url, { token });
    expect(tries).toBe(2);
  });

  test.each([200, 403, 404])('does not try again after a %i', async (status) => {
    const url = await startBalancer(await startRelay(), [status]);
    await expect(join(url)).rejects.toEqual(failure('connection-failed', String(status)));
  });

  test.each([0, 255])('gives up on an outage after three to five seconds', (byte) => {
    const backoff = new Backoff((length) => new Uint8Array(length).fill(byte));
    const loss = lossFromError(new Outage('connection-failed', 'down'));
    let now = 0;
    for (let delay; now < 60_000 && (delay = backoff.after(loss, false, now));) now += delay;
    expect(now).toBeGreaterThanOrEqual(3000);
    expect(now).toBeLessThan(5000);
  });
});
