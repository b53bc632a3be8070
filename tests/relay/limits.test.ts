import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect as connectTcp } from 'node:net';
import { createInvite } from 'pq-conclave';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fitReason } from '../../server/relay/member-socket.js';
import { encode } from '../../src/base/codec.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { oldMemberFrames } from '../../src/wire/old-frames.js';
import { failure } from '../support/failure.js';
import { replaceSystemClock } from '../support/system-clock.js';
import {
  eventually,
  expectAllHear,
  gather,
  join,
  metric,
  recordingLogger,
  startRelay,
} from './support/members.js';
import { connect, joinFrame, refusal } from './support/raw-client.js';

const from = (address: string) => ({ headers: { 'x-forwarded-for': address } });

describe('bad frames', () => {
  test('each closes its own connection with a code, and a room nearby goes on', async () => {
    const logger = recordingLogger();
    const relay = await startRelay({
      logger,
      limits: { maxFrameBytes: 20_000, maxKeyBytes: 8000 },
    });
    const members = await gather([relay.url, relay.url]);
    const whole = encode(oldMemberFrames, joinFrame());
    const cases: [string | Uint8Array, number][] = [
      ['text', CLOSE.malformed],
      [new Uint8Array(), CLOSE.malformed],
      [whole.subarray(0, 50), CLOSE.malformed],
      [encode(oldMemberFrames, { type: 'ping' }), CLOSE.malformed],
      [Uint8Array.of(99, ...whole.subarray(1)), CLOSE.versionMismatch],
      [new Uint8Array(20_001), CLOSE.frameTooLarge],
      [encode(oldMemberFrames, joinFrame({ kemKey: new Uint8Array(8000) })), CLOSE.frameTooLarge],
    ];
    for (const [frame, code] of cases) {
      const client = await connect(relay.url);
      client.socket.send(frame);
      expect(await client.code).toBe(code);
    }
    for (let type = 0; type < 12; type++) {
      const client = await (await connect(relay.url)).join();
      client.socket.send(Uint8Array.of(1, type, 0xff, 0xff, 0xff, 0xff, 0xff));
      expect(await client.code).toBe(CLOSE.malformed);
    }
    const unmasked = await connect(relay.url);
    unmasked.socket.send(whole, { mask: false });
    expect(await unmasked.code).toBe(1002);

    await expectAllHear(members, 'still here');
    expect(members.flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(logger.lines.filter(({ level }) => level === 'error')).toEqual([]);
  });

  test.each([
    ['a frame that is too large', 1009, (socket) => socket.send(new Uint8Array(20_001))],
    ['text that is not UTF-8', 1007, (socket) => socket.send(Buffer.of(0xff), { binary: false })],
    ['a ping that is too long', 1002, (socket) => socket._socket.write(Buffer.of(0x89, 0xfe))],
    [
      'a frame in too many pieces',
      1008,
      (socket) => {
        for (let i = 0; i < 1025; i++) socket.send(Buffer.of(0), { fin: false });
      },
    ],
  ])('%s is counted under the code that was sent, %i', async (_name, code, misbehave) => {
    const relay = await startRelay({ limits: { maxFrameBytes: 20_000, maxKeyBytes: 8000 } });
    const client = await connect(relay.url);
    misbehave(client.socket);
    expect(await client.code).toBe(code);
    await eventually(async () => expect(await metric(relay, 'connections')).toBe(0));
    expect(await metric(relay, `closes_total{code="${code}"}`)).toBe(1);
  });

  test('compression is declined', async () => {
    const { socket } = await connect((await startRelay()).url, { perMessageDeflate: true });
    expect(socket.extensions).toBe('');
  });

  test('a long reason is cut to 123 bytes between characters', () => {
    expect(fitReason('short')).toBe('short');
    expect(fitReason('x'.repeat(200))).toHaveLength(123);
    expect(fitReason('🔑'.repeat(200))).toBe('🔑'.repeat(30));
  });
});

describe('counts', () => {
  test('members of a room', async () => {
    const relay = await startRelay({ limits: { maxMembers: 2 } });
    const invite = await createInvite();
    await gather([relay.url, relay.url], { invite });
    await expect(join(relay.url, { invite })).rejects.toEqual(failure('room-full', 'at most 2'));
  });

  test('rooms', async () => {
    const relay = await startRelay({ limits: { maxRooms: 1 } });
    const accessProof = randomBytes(32);
    await (await connect(relay.url)).join({ accessProof });
    expect(await refusal(relay.url)).toBe(CLOSE.relayFull);
    await (await connect(relay.url)).join({ accessProof });
  });

  test.each([
    ['maxConnections', CLOSE.relayFull],
    ['maxConnectionsPerAddress', CLOSE.tooManyConnections],
  ])('%s, which frees up again', async (name, code) => {
    const relay = await startRelay({ limits: { [name]: 2 } });
    const first = await connect(relay.url);
    await connect(relay.url);
    expect(await refusal(relay.url, from('192.0.2.1'))).toBe(code);
    first.socket.close();
    await eventually(async () => expect(await metric(relay, 'connections')).toBe(1));
    await (await connect(relay.url)).join();
  });

  test('behind a proxy, only its own entry counts, and IPv6 counts by network', async () => {
    const relay = await startRelay({ trustedProxies: 1, limits: { maxConnectionsPerAddress: 1 } });
    for (const [first, same] of [
      ['192.0.2.1', '198.51.100.7, 192.0.2.1'],
      ['192.0.2.2:4711', '::ffff:192.0.2.2'],
      ['2001:db8:0:1::1', '[2001:DB8:0:1:ffff::2]:443'],
      ['2001:db8:0:2::1', '2001:db8:0:2::9'],
      ['not an address', '127.0.0.1'],
    ]) {
      await (await connect(relay.url, from(first))).join();
      expect(await refusal(relay.url, from(same))).toBe(CLOSE.tooManyConnections);
    }
  });

  test('by default one address may hold hundreds of connections', async () => {
    const relay = await startRelay();
    await Promise.all(Array.from({ length: 300 }, () => connect(relay.url)));
    expect(await metric(relay, 'connections')).toBe(300);
  });
});

describe('rates and backlogs', () => {
  test('a sender that ignores its window is cut off', async () => {
    const clock = replaceSystemClock();
    const relay = await startRelay({ limits: { messagesPerSecond: 1 } });
    const client = await (await connect(relay.url)).join();
    await clock.advance(0);
    await eventually(() => expect(client.count('bundle')).toBe(1));
    for (let i = 0; i < 200; i++) client.send({ type: 'send', message: Uint8Array.of(i) });
    expect(await client.code).toBe(CLOSE.rateLimited);
  });

  test.each(['ping', 'pong'])('so is a flood of WebSocket %ss, but not a burst', async (kind) => {
    replaceSystemClock();
    const client = await connect((await startRelay()).url);
    for (let i = 0; i < 200; i++) client.socket[kind]();
    client.send(joinFrame());
    expect(await Promise.race([client.code, once(client.socket, 'message')])).toHaveLength(2);
    for (let i = 0; i < 1000; i++) client.socket[kind]();
    expect(await client.code).toBe(CLOSE.rateLimited);
  });

  test('a member that stops reading is dropped, and the sender stays', async () => {
    const relay = await startRelay({
      limits: { maxBacklogBytes: 65_536, bytesPerSecond: 2 ** 30, closeTimeoutMs: 50_000 },
    });
    const accessProof = randomBytes(32);
    const sender = await (await connect(relay.url)).join({ accessProof });
    const reader = await (await connect(relay.url)).join({ accessProof });
    await eventually(async () =>
      expect(await metric(relay, 'attempts_total{outcome="epoch"}')).toBe(2),
    );

    const isToldOfIt = () =>
      sender.frames.some((it) => it.type === 'departed' || it.removed?.length);
    reader.socket.pause();
    // The kernel's buffers fill first, and their size varies.
    for (let sent = 0; sent < 500 && !isToldOfIt(); sent++) {
      sender.send({ type: 'send', message: new Uint8Array(500_000) });
      while (sender.count('acknowledge') <= sent) await once(sender.socket, 'message');
    }
    expect(isToldOfIt()).toBe(true);
    reader.socket.resume();
    expect(await reader.code).toBe(CLOSE.tooSlow);
    expect(await metric(relay, 'members')).toBe(1);
  });
});

describe('deadlines', () => {
  test('to the HTTP request', async () => {
    const relay = await startRelay({ limits: { joinTimeoutMs: 100 } });
    await once(connectTcp(Number(new URL(relay.url).port), '127.0.0.1').resume(), 'close');
  });

  test('to the first frame', async () => {
    const clock = replaceSystemClock();
    const client = await connect((await startRelay({ limits: { joinTimeoutMs: 55_000 } })).url);
    await clock.advance(55_000);
    expect(await client.code).toBe(CLOSE.joinTimeout);
  });

  test('to answer a round', async () => {
    const client = await connect((await startRelay({ limits: { roundTimeoutMs: 50 } })).url);
    client.answersRounds = false;
    client.send(joinFrame());
    expect(await client.code).toBe(CLOSE.late);
  });

  test('to answer a ping, which a member that is still sending a frame need not', async () => {
    const clock = replaceSystemClock();
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const streams = [];
    server.on('connection', (stream) => streams.push(stream));
    const relay = await startRelay({ server, limits: { pingIntervalMs: 500 } });
    const clients = [];
    for (let i = 0; i < 3; i++)
      clients.push(await (await connect(relay.url, { autoPong: false })).join());
    const [answering, sending, dead] = clients;
    await clock.advance(0);
    await eventually(async () =>
      expect(await metric(relay, 'attempts_total{outcome="epoch"}')).toBe(3),
    );

    await Promise.all([...clients.map(({ socket }) => once(socket, 'ping')), clock.advance(500)]);
    answering.socket.pong();
    sending.socket.send(new Uint8Array(10), { fin: false });
    await Promise.all(streams.slice(0, 2).map((stream) => once(stream, 'data')));
    await clock.advance(500);
    expect(await dead.code).toBe(1006);
    expect(await metric(relay, 'members')).toBe(2);
  });

  test('to close, so that a stuck member cannot hold up a drain', async () => {
    const relay = await startRelay({ limits: { closeTimeoutMs: 100 } });
    (await (await connect(relay.url)).join()).socket.pause();
    await relay.close();
    expect(await metric(relay, 'closes_total{code="1012"}')).toBe(1);
  });
});
