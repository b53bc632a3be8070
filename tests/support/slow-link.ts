import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const SLICE_BYTES = 16_384;

/** A TCP proxy to a loopback port. Set `up` and `down`, in bytes a second, at any time: 0 stalls. */
export async function slowLink(targetUrl: string) {
  const sockets = new Set<Socket>();
  const url = new URL(targetUrl);
  const targetPort = Number(url.port);
  const link = {
    url: '',
    up: Infinity,
    down: Infinity,
    /** Bytes that have entered the link, and have not left it. */
    held: { up: 0, down: 0 },
    /** Ends the connections, and loses what they hold. */
    cut() {
      for (const socket of sockets) socket.destroy();
      sockets.clear();
    },
  };

  async function carry(from: Socket, to: Socket, way: 'up' | 'down') {
    for await (const chunk of from) {
      link.held[way] += chunk.length;
      for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
        const slice = chunk.subarray(start, start + SLICE_BYTES);
        while (link[way] === 0 && !to.destroyed) await sleep(10);
        if (link[way] < Infinity && !to.destroyed) await sleep((1000 * slice.length) / link[way]);
        to.write(slice);
        link.held[way] -= slice.length;
      }
    }
    to.end();
  }

  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: targetPort, host: '127.0.0.1', noDelay: true });
    for (const socket of [near, far]) sockets.add(socket.on('error', () => undefined));
    carry(near, far, 'up').catch(() => far.destroy());
    carry(far, near, 'down').catch(() => near.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    link.cut();
    server.close();
  };
  url.port = String((server.address() as AddressInfo).port);
  return Object.assign(link, { url: url.href, close });
}
