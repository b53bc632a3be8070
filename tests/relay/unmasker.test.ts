import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Sender, WebSocket, WebSocketServer } from 'ws';
import { DEFAULT_LIMITS } from '../../server/relay/limits.js';
import { MemberSocket } from '../../server/relay/member-socket.js';
import { Unmasker } from '../../server/relay/unmasker.js';
import { seeded } from '../support/seeded.js';

const { bytes } = seeded('unmasker');
const LENGTHS = [0, 1, 3, 63, 64, 65, 125, 126, 127, 0, 1001, 65_535, 65_536, 70_003, 2];

/** Without a key, the frame is not masked. */
function frameOf(payload, key) {
  const generateMask = (mask) => mask.set(key);
  const options = { fin: true, opcode: 2, mask: !!key, readOnly: true, generateMask };
  return Buffer.concat(Sender.frame(Buffer.from(payload), options));
}

test.each([1, 2, 3, 5, 13, 67, 4099, Infinity])(
  'leaves each frame with a key of zeros, in chunks of %d bytes',
  (step) => {
    const payloads = LENGTHS.map((length) => bytes(length));
    const isMasked = (i) => i % 7 !== 5;
    const stream = Buffer.concat(payloads.map((it, i) => frameOf(it, isMasked(i) && bytes(4))));
    const expected = Buffer.concat(
      payloads.map((it, i) => frameOf(it, isMasked(i) && [0, 0, 0, 0])),
    );
    const { unmask } = new Unmasker();
    for (let at = 0; at < stream.length; at += step) unmask(stream.subarray(at, at + step));
    expect(stream.equals(expected)).toBe(true);
  },
);

test('passes over a frame that claims more bytes than can be counted', () => {
  const stream = Buffer.from([0x82, 0xff, ...Array(8).fill(0xff), 1, 1, 1, 1, 7, 7]);
  new Unmasker().unmask(stream);
  expect([...stream.subarray(10)]).toEqual([0, 0, 0, 0, 6, 6]);
});

test('a frame whose end is unread when its socket breaks is not passed on garbled', async () => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`).on('error', () => {});
  const [[webSocket, { socket }], [{ socket: link }]] = await Promise.all([
    once(server, 'connection'),
    once(client, 'upgrade'),
  ]);
  const received = [];
  const receive = (frame) => received.push([...frame]);
  const environment = { limits: DEFAULT_LIMITS, traffic: { bytesReceived: 0 } };
  new MemberSocket(webSocket, socket, environment).awaitJoin((frame) => {
    receive(frame);
    return { receive, end() {} };
  });

  const [first, second] = [bytes(100), bytes(100)];
  const stream = Buffer.concat([frameOf(first, bytes(4)), frameOf(second, bytes(4))]);
  link.write(stream.subarray(0, -50));
  await once(webSocket, 'message');
  socket.pause();
  link.write(stream.subarray(-50));
  await vi.waitUntil(() => socket.readableLength === 50, 10_000);
  socket.destroy();
  await once(webSocket, 'close');
  expect(received).toEqual([[...first]]);
});
