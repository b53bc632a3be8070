// A large stream over sockets, with the sender, the relay and the receivers all in this process.
import { setTimeout as sleep } from 'node:timers/promises';
import { createIdentity, createInvite, joinRoom, type Room, type Transport } from 'pq-conclave';
import { createRelay } from 'pq-conclave/relay';
import { WINDOW_BYTES } from '../../src/room/streams/parts.js';
import { slowSocket } from '../harness/links.js';
import { quantile } from '../harness/measure.js';
import type { Run } from '../harness/run.js';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { WebSocket, WebSocketServer } from 'ws';

const CHUNK = new Uint8Array(2 ** 16).fill(1);
const SLOW_BYTES_PER_SECOND = 10e6 / 8;
const CHAT_SPACING_MS = 100;
/** What the first release carried for a second of CPU time, on a Xeon at 2 GHz, in MB. */
const FIRST_RELEASE_MB = 9;

function source(bytes: number): ReadableStream<Uint8Array> {
  let left = Math.ceil(bytes / CHUNK.length);
  return new ReadableStream({
    pull: (queue) => (left-- > 0 ? queue.enqueue(CHUNK) : queue.close()),
  });
}

/** Resolves once `room` has read a stream of this length to its end. */
async function readAll(room: Room, bytes: number): Promise<void> {
  const stream = await new Promise<ReadableStream<Uint8Array>>((resolve) => {
    const stop = room.on('stream', (event) => {
      stop();
      resolve(event.stream);
    });
  });
  let read = 0;
  await stream.pipeTo(new WritableStream({ write: (chunk) => void (read += chunk.length) }));
  if (read !== Math.ceil(bytes / CHUNK.length) * CHUNK.length)
    throw new Error('A stream came short');
}

/** `links` are the receivers'. */
async function inRoom<Result>(
  links: readonly ((url: string) => Transport)[],
  use: (
    transfer: (bytes: number) => Promise<unknown>,
    sender: Room,
    receivers: Room[],
  ) => Promise<Result>,
): Promise<Result> {
  const relay = await createRelay({
    port: 0,
    limits: { bytesPerSecond: 2 ** 30, messagesPerSecond: 100_000 },
  });
  const invite = await createInvite();
  const join = async (link: Transport): Promise<Room> =>
    joinRoom({ relay: link, invite, identity: await createIdentity(), name: 'A member' });
  const receivers = await Promise.all(links.map((link) => join(link(relay.url))));
  const sender = await join(slowSocket(relay.url, 0));
  const transfer = (bytes: number): Promise<unknown> =>
    Promise.all([
      ...receivers.map((room) => readAll(room, bytes)),
      sender.sendStream(source(bytes)),
    ]);
  try {
    return await use(transfer, sender, receivers);
  } finally {
    await Promise.all([sender, ...receivers].map((room) => room.leave()));
    await relay.close();
  }
}

async function costOf(
  transfer: (bytes: number) => Promise<unknown>,
  bytes: number,
): Promise<number[]> {
  globalThis.gc?.();
  const [before, cpuBefore, start] = [
    process.memoryUsage.rss(),
    process.cpuUsage(),
    performance.now(),
  ];
  let peak = before;
  const watch = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
  await transfer(bytes).finally(() => clearInterval(watch));
  const { user, system } = process.cpuUsage(cpuBefore);
  return [
    bytes / (user + system),
    bytes / 1000 / (performance.now() - start),
    (peak - before) / 1e6,
  ];
}

/** The same chunks through the same two sockets, with nothing done to them. */
async function throughBareSockets(bytes: number): Promise<void> {
  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' });
  server.on('connection', (socket) =>
    socket.on('message', (frame: Buffer) => {
      for (const other of server.clients) if (other !== socket) other.send(frame);
    }),
  );
  await once(server, 'listening');
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const [sender, receiver] = [new WebSocket(url), new WebSocket(url)];
  await Promise.all([once(sender, 'open'), once(receiver, 'open')]);
  let [sent, read] = [0, 0];
  await new Promise<void>((resolve) => {
    const fill = (): void => {
      for (; sent < Math.min(bytes, read + WINDOW_BYTES); sent += CHUNK.length) sender.send(CHUNK);
    };
    receiver.on('message', () => ((read += CHUNK.length) < bytes ? fill() : resolve()));
    fill();
  });
  for (const end of [sender, receiver, server]) end.close();
}

export async function measureStreams(run: Run): Promise<void> {
  const bytes = run.plan.quick ? 32e6 : 256e6;
  const rows: (string | number)[][] = [
    ['receivers', 'MB for a second of CPU time', 'MB/s', 'extra MB resident'],
  ];
  for (const count of [1, 2].filter((it) => run.wants(`stream to ${it}`))) {
    const links = Array.from({ length: count }, () => (url: string) => slowSocket(url, 0));
    const figures = await inRoom(links, (transfer) => costOf(transfer, bytes));
    rows.push([count, ...figures]);
    if (count > 1) continue;
    run.target(
      'A stream: MB for a second of CPU time',
      figures[0] ?? NaN,
      'at least',
      8 * FIRST_RELEASE_MB,
      '',
    );
    run.target('A stream: extra memory', figures[2] ?? NaN, 'at most', 64, ' MB');
  }
  if (rows.length > 1) rows.push(['1, on bare ws', ...(await costOf(throughBareSockets, bytes))]);
  run.table({ title: `A stream of ${bytes / 1e6} MB`, rows });
}

export async function measureChatBesideStream(run: Run): Promise<void> {
  const delays: number[] = [];
  const seconds = await inRoom(
    [(url) => slowSocket(url, 40, SLOW_BYTES_PER_SECOND)],
    async (transfer, sender, [reader]) => {
      reader?.on('message', ({ data }) => delays.push(performance.now() - Number(data)));
      let sent = 0;
      const chat = setInterval(
        () => void (sent++, sender.send(String(performance.now()))),
        CHAT_SPACING_MS,
      );
      const start = performance.now();
      await transfer(SLOW_BYTES_PER_SECOND * (run.plan.quick ? 3 : 10)).finally(() =>
        clearInterval(chat),
      );
      const elapsed = (performance.now() - start) / 1000;
      while (delays.length < sent) await sleep(CHAT_SPACING_MS);
      return elapsed;
    },
  );
  const used = (100 * (run.plan.quick ? 3 : 10)) / seconds;
  run.table({
    title: 'Chat beside a stream, to a reader on 10 Mbit/s with a round trip of 40 ms',
    rows: [
      ['messages', 'median ms late', 'worst', '% of the link that the stream used'],
      [delays.length, quantile(delays, 0.5), quantile(delays, 1), used],
    ],
  });
  run.target(
    'Chat beside a stream: the latest message',
    quantile(delays, 1),
    'at most',
    1000,
    ' ms',
  );
}
