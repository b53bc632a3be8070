// What deploy/ configures, run as plain processes on loopback.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { SignJWT } from 'jose';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { permitOf } from '../../src/media/permit.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { onlyExample } from '../docs/support/examples.js';
import {
  eventually,
  expectAllHear,
  gather,
  idsOf,
  join,
  metric,
} from '../relay/support/members.js';
import { tcpProxy } from '../relay/support/proxy.js';
import { refusal } from '../relay/support/raw-client.js';
import { startCompose } from './support/compose.js';
import { configuredFolder, hasTools, ORIGIN } from './support/files.js';
import { relayImage } from './support/image.js';
import { kubernetes } from './support/kubernetes.js';
import { hasServers } from './support/loopback.js';

const image = relayImage();
const PATIENCE = { timeout: 240_000 };

/** Signs tokens with the manual's own example. */
function tokensOf({ CONCLAVE_JWT_SECRET }) {
  const code = onlyExample('js', 'docs/deploy.md#tokens').code.replace(/^import .*/m, '');
  const tokenFor = new Function('SignJWT', `${code}; return tokenFor`)(SignJWT);
  return ({ roomId }) => tokenFor(roomId, CONCLAVE_JWT_SECRET);
}

/** Sends a numbered message after another until `work` is done, and expects each once and in order. */
async function expectNoLossDuring(members, work: () => Promise<unknown>) {
  const [[sender, ...readers], ids] = [members, idsOf(members)];
  for (const { heard } of readers) heard.length = 0;
  const sent = [];
  let isDone = false;
  const talk = async () => {
    while (!isDone) {
      sent.push(`message ${sent.length}`);
      await Promise.all([
        sender.room.send(sent.at(-1)),
        new Promise((done) => setTimeout(done, 50)),
      ]);
    }
  };
  await Promise.all([talk(), work().finally(() => (isDone = true))]);
  await eventually(() => readers.forEach(({ heard }) => expect(heard).toEqual(sent)));
  expect([idsOf(members), members.flatMap(({ gaps }) => gaps)]).toEqual([ids, []]);
}

/** Whether coturn's own client gets packets back from a peer at this address of loopback. */
async function isRelayed(run, { username, credential }, peerAddress: string) {
  const peer = createSocket('udp4');
  let echoes = 0;
  peer.on('message', (data, from) => peer.send(data, from.port, from.address, () => echoes++));
  await once(peer.bind(0, peerAddress), 'listening');
  onTestFinished(() => void peer.close());
  const login = ['-u', username, '-w', credential];
  const target = ['-e', peerAddress, '-r', String(peer.address().port), '-c', '-n', '1'];
  const client = run([
    'turnutils_uclient',
    ...login,
    ...target,
    '-p',
    '3478',
    '-L',
    '127.0.0.1',
    '127.0.0.1',
  ]);
  const [outcome] = await client.printed(/tot_recv_msgs=1|error 403|Cannot complete Allocation/);
  client.signal('SIGKILL');
  return [outcome, echoes];
}

test.skipIf(!hasTools || !hasServers)(
  'the Compose file serves rooms and calls, and loses nothing in an update',
  PATIENCE,
  async () => {
    const files = configuredFolder();
    const { ports, run, running, restart } = await startCompose(files, image);
    const ca = await eventually(() =>
      readFileSync(path.join(run.caddy.root, 'data/caddy/pki/authorities/local/root.crt')),
    );
    const agent = new https.Agent({ ca });
    const url = `wss://127.0.0.1:${ports[443]}`;
    const statusOf = async (route: string) => {
      const [response] = await once(
        https.get(url.replace('wss', 'https') + route, { agent }),
        'response',
      );
      return response.resume().statusCode;
    };
    const relays = [9081, 9082].map((port) => ({ url: `ws://127.0.0.1:${ports[port]}` }));
    await eventually(async () => expect(await statusOf('/healthz')).toBe(200));

    // Rooms, across both relays, for those with a token.
    const options = {
      agent,
      token: tokensOf(files.settings()),
      headers: { origin: ORIGIN, 'x-forwarded-for': '192.0.2.1' },
    };
    const members = await gather([url, url, url, url], options);
    for (const relay of relays) expect(await metric(relay, 'connections')).toBeGreaterThan(0);
    expect(await refusal(url, { ca, localAddress: '127.0.0.2', headers: options.headers })).toBe(
      CLOSE.unauthorized,
    );
    await eventually(() =>
      expect(running['relay-1'].output() + running['relay-2'].output()).toContain(
        '"address":"127.0.0.2"',
      ),
    );
    await expect(
      join(url, { ...options, headers: { origin: 'https://other.example.com' } }),
    ).rejects.toThrow('this origin');
    for (const route of ['/metrics', '/twirp/livekit.RoomService/ListRooms', '/agent']) {
      expect(await statusOf(route), route).toBe(404);
    }

    // Calls, with the credentials that a member is given.
    const {
      iceServers: [turn],
      livekit,
    } = await permitOf(members[0].room);
    expect(turn.urls[0]).toBe(`turn:127.0.0.1:${ports[3478]}?transport=udp`);
    expect(
      await Promise.all([
        isRelayed(run.coturn, turn, '127.0.0.1'),
        isRelayed(run.coturn, turn, '127.0.0.2'),
        isRelayed(run.coturn, { ...turn, credential: 'wrong' }, '127.0.0.1'),
      ]),
    ).toEqual([
      ['tot_recv_msgs=1', 1],
      ['error 403', 0],
      ['Cannot complete Allocation', 0],
    ]);
    const signalling = new WebSocket(
      `${livekit.url}/rtc?protocol=15&access_token=${livekit.token}`,
      { agent },
    );
    const [welcome] = await once(signalling, 'message');
    signalling.terminate();
    expect(welcome.includes(members[0].room.self.id)).toBe(true);
    expect(String(welcome).match(/stun:[\w.]+/g)).toEqual(['stun:127.0.0.1']);
    running.livekit.signal('SIGKILL');
    await running.livekit.exited;
    expect(await statusOf(`/rtc/validate?access_token=${livekit.token}`)).toBe(502);
    await running.caddy.printed(/"uri":"\/rtc\/validate/);

    await expectNoLossDuring(members, async () => {
      for (const name of ['relay-1', 'relay-2', 'redis']) await restart(name);
      await eventually(async () => expect(await statusOf('/healthz')).toBe(200));
    });
    const logs = Object.values(running)
      .map(({ output }) => output())
      .join();
    const secrets = Object.entries(files.settings()).filter(([name]) =>
      /SECRET|PASSWORD/.test(name),
    );
    for (const [name, value] of [...secrets, ['token', livekit.token]])
      expect(logs.includes(value), name).toBe(false);
  },
);

test.skipIf(!hasTools)(
  "the manifests' pods pass their probes, and lose nothing in a rolling update",
  PATIENCE,
  async () => {
    const files = configuredFolder();
    const { startRedis, startRelay } = await kubernetes(files.resources(), image);
    await startRedis();
    const old = await Promise.all([startRelay(), startRelay()]);
    const endpoints = await Promise.all(old.map(({ url }) => tcpProxy(url)));
    const token = tokensOf(files.settings());
    const members = await gather(
      endpoints.map(({ url }) => url),
      { token },
    );
    expect(await refusal(old[0].url)).toBe(CLOSE.unauthorized);

    await expectNoLossDuring(members, async () => {
      for (const [i, pod] of old.entries()) {
        const next = await startRelay();
        pod.signal('SIGTERM');
        await pod.printed(/waiting to drain/);
        // The endpoint is withdrawn only after the signal.
        expect([await pod.probe('readinessProbe'), await pod.probe('livenessProbe')]).toEqual([
          503, 200,
        ]);
        endpoints[i].retarget(next.url);
        expect(await pod.exited).toBe(0);
      }
    });
    await expectAllHear(members.toReversed(), 'on the new pods');
  },
);
