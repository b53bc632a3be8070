import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type RequestOptions } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { createRelay, type RelayOptions } from 'pq-conclave/relay';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { demoSite } from '../../server/demo/site.js';
import { RelayService } from '../../server/relay/create-relay.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { failure } from '../support/failure.js';
import { selfSigned } from './support/certificate.js';
import { expectAllHear, gather, httpUrl, metric, startRelay } from './support/members.js';
import { freePort, temporaryFolder } from './support/processes.js';
import { connect, refusal } from './support/raw-client.js';

/** Unlike fetch, this sends the path and headers as they are. */
async function ask(relay: { url: string }, path: string, options: RequestOptions = {}, body = '') {
  const outgoing = request(httpUrl(relay, '/'), { path, agent: false, ...options }).end(body);
  const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function startApp() {
  const server = createServer(async (incoming, response) =>
    response.end(`app ${incoming.url} ${await text(incoming)}`),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { server, url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

describe('its own server', () => {
  test('answers health checks and says what it is', async () => {
    const relay = await startRelay();
    expect(relay.url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+$/);
    expect(await ask(relay, '/healthz?probe')).toMatchObject({ status: 200, body: 'ok\n' });
    expect(await ask(relay, '/')).toMatchObject({ status: 426 });
    expect(await ask(relay, '/other')).toMatchObject({ status: 404 });
    expect(await ask(relay, '/healthz', { method: 'POST' })).toMatchObject({ status: 405 });
    await expect(connect(`${relay.url}/other`)).rejects.toThrow('404');
  });

  test('while draining, is unhealthy and tells newcomers to come back', async () => {
    const relay = await startRelay({ limits: { closeTimeoutMs: 50_000 } });
    const slow = await (await connect(relay.url)).join();
    slow.socket.pause();
    const closed = relay.close();
    expect(await ask(relay, '/healthz')).toMatchObject({ status: 503 });
    expect(await refusal(relay.url)).toBe(CLOSE.restarting);
    slow.socket.resume();
    expect(await slow.code).toBe(CLOSE.restarting);
    await closed;
    await expect(ask(relay, '/healthz')).rejects.toThrow('ECONNREFUSED');
  });

  test('counts what passes through it', async () => {
    const relay = await startRelay();
    await expectAllHear(await gather([relay.url, relay.url, relay.url]), 'hello');
    const expected = {
      healthy: 1,
      connections: 3,
      rooms: 1,
      messages_total: 1,
      deliveries_total: 2,
    };
    for (const [name, value] of Object.entries(expected)) {
      expect(await metric({ url: relay.url }, name), name).toBe(value);
    }
    for (const name of ['rekey_seconds_count', 'sent_bytes_total', 'received_bytes_total']) {
      expect(await metric(relay, name), name).toBeGreaterThan(0);
    }
    expect(await relay.metrics()).toContain('process_resident_memory_bytes');
  });

  test('shows metrics only to those who should see them', async () => {
    const proxied = { headers: { 'x-forwarded-for': '192.0.2.1' } };
    const status = async (options: RelayOptions, how = {}) =>
      (await ask(await startRelay(options), '/metrics', how)).status;
    expect(await status({})).toBe(200);
    expect(await status({}, proxied)).toBe(404);
    expect(await status({ trustedProxies: 1 })).toBe(404);
    expect(await status({ metrics: true }, proxied)).toBe(200);
    expect(await status({ metrics: false })).toBe(404);
    const port = await freePort();
    expect(await status({ metrics: { port } })).toBe(404);
    expect(await metric({ url: `ws://127.0.0.1:${port}` }, 'healthy')).toBe(1);
  });

  test('serves TLS', async () => {
    const tls = selfSigned();
    const relay = await startRelay({ tls });
    expect(relay.url).toMatch(/^wss:/);
    await (await connect(relay.url, { ca: tls.cert })).join();
    await expect(connect(`${relay.url}/other`, { ca: tls.cert })).rejects.toThrow('404');
  });

  test('says when its port is taken', async () => {
    const port = Number(new URL((await startRelay()).url).port);
    await expect(createRelay({ port })).rejects.toEqual(failure('listen-failed', `port ${port}`));
  });

  test.each([
    [null, 'must be an object'],
    [{ prot: 1 }, 'cannot hold "prot"'],
    [{ port: '80' }, 'port must be a whole number'],
    [{ host: '' }, 'host is empty'],
    [{ path: 'relay' }, 'must start with /'],
    [{ origins: 'https://app.example' }, 'must be an array'],
    [{ origins: ['app.example'] }, 'is not an origin'],
    [{ origins: ['https://*.example'] }, 'is not an origin'],
    [{ authorize: true }, 'must be a function'],
    [{ limits: { maxMembers: 0 } }, 'limits.maxMembers'],
    [{ limits: { members: 5 } }, 'cannot hold "members"'],
    [{ tls: { cert: 'x' } }, 'both cert and key'],
    [{ tls: { cert: 'x', key: 'y' } }, 'cannot be used'],
    [{ redis: 'localhost:6379' }, 'redis://'],
    [{ logger: {} }, 'logger.debug'],
    [{ server: () => undefined }, 'an HTTP or HTTPS server'],
    [{ server: createServer(), port: 0 }, 'port cannot be given with server'],
  ])('refuses bad options: %#', async (options, message) => {
    await expect(createRelay(options as never)).rejects.toEqual(
      failure('invalid-argument', message),
    );
  });
});

describe("an app's server", () => {
  test('keeps its routes and its other WebSockets, before and after the relay closes', async () => {
    const app = await startApp();
    const relay = await startRelay({ server: app.server, path: '/conclave' });
    const others = new WebSocketServer({ noServer: true });
    app.server.on('upgrade', (incoming, socket, head) => {
      if (incoming.url === '/live')
        others.handleUpgrade(incoming, socket, head, (it) => it.close(4321));
    });
    const expectAppToWork = async () => {
      expect((await ask(app, '/healthz')).body).toBe('app /healthz ');
      expect((await once(new WebSocket(`${app.url}/live`), 'close'))[0]).toBe(4321);
    };

    expect(relay.url).toBe(`${app.url}/conclave`);
    await expectAllHear(await gather([relay.url, `${relay.url}?tenant=1`]), 'hello');
    await expectAppToWork();
    await relay.close();
    expect(app.server.listenerCount('upgrade')).toBe(1);
    await expectAppToWork();
  });

  test('still routes a request that merely offers an upgrade', async () => {
    const app = await startApp();
    await startRelay({ server: app.server });
    const offer = { method: 'POST', headers: { connection: 'Upgrade', upgrade: 'h2c' } };
    expect((await ask(app, '/', offer, 'the body')).body).toBe('app / the body');
  });

  test('takes one relay for each path', async () => {
    const { server } = await startApp();
    const relays = [
      await startRelay({ server, path: '/a' }),
      await startRelay({ server, path: '/b' }),
    ];
    await (await connect(relays[1].url)).join();
    expect(await Promise.all(relays.map((relay) => metric(relay, 'members')))).toEqual([0, 1]);
    await expect(createRelay({ server, path: '/a' })).rejects.toEqual(
      failure('invalid-argument', 'already'),
    );
  });
});

describe('the demo site', () => {
  async function startSite(liveKitUrl?: string) {
    const outside = temporaryFolder();
    const root = path.join(outside, 'web');
    mkdirSync(path.join(root, 'bench'), { recursive: true });
    for (const name of [
      'index.html',
      'main.js',
      'core.wasm',
      'bench/index.html',
      '.hidden',
      '../private.txt',
    ]) {
      writeFileSync(path.join(root, name), name);
    }
    symlinkSync(path.join(outside, 'private.txt'), path.join(root, 'link.txt'));
    const { relay } = await RelayService.start({ port: 0 }, await demoSite(root, [], liveKitUrl));
    onTestFinished(() => relay.close());
    return relay;
  }

  test('serves files with their types and a strict policy, beside the WebSocket', async () => {
    const relay = await startSite();
    const page = await ask(relay, '/?x');
    expect(page.body).toBe('index.html');
    expect(page.headers['content-security-policy']).toMatch(
      /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/,
    );
    expect(page.headers).toMatchObject({
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
    });
    expect((await ask(relay, '/main.js')).headers['content-type']).toMatch(/^text\/javascript/);
    expect((await ask(relay, '/core.wasm')).headers['content-type']).toBe('application/wasm');
    expect(await ask(relay, '/bench')).toMatchObject({
      status: 308,
      headers: { location: './bench/' },
    });
    expect((await ask(relay, '/bench/')).body).toBe('bench/index.html');
    expect((await ask(relay, '/config.json')).body).toBe('{"iceServers":[]}');
    await (await connect(relay.url)).join();
  });

  test.each([
    [undefined, ''],
    ['wss://sfu.example/path', ' wss://sfu.example https://sfu.example'],
    ['ws://127.0.0.1:7880', ' ws://127.0.0.1:7880 http://127.0.0.1:7880'],
  ])('lets the page connect to itself, and to the LiveKit server %s', async (url, origins) => {
    const relay = await startSite(url);
    const { host } = new URL(relay.url);
    expect((await ask(relay, '/')).headers['content-security-policy']).toContain(
      `; connect-src 'self' ws://${host} wss://${host}${origins};`,
    );
  });

  test('leads a link whose # was escaped back to the page', async () => {
    const relay = await startSite();
    for (const path of ['/%23a-1', '/%2523a-1', '/index.html%23a-1?utm=x', '/%23a-1/"<b>']) {
      expect(await ask(relay, path), path).toMatchObject({
        status: 303,
        headers: { location: './?exposed#a-1' },
      });
    }
  });

  test('serves nothing hidden or outside its folder', async () => {
    const relay = await startSite();
    const paths = [
      '/../private.txt',
      '/%2e%2e/private.txt',
      '/..\\private.txt',
      '/link.txt',
      '/.hidden',
      '/%',
      '/a%00',
      '//bench',
      '/main.js/',
    ];
    for (const path of paths) expect((await ask(relay, path)).status, path).toBe(404);
  });
});
