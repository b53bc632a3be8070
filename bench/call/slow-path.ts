// Proxies on loopback that hold everything back for half a round trip each way.
import { createSocket, type Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { entryOf } from '../../src/base/collections.js';

const LOOPBACK = '127.0.0.1';
/** Where LiveKit tells browsers to send their media. */
export const FRONT_ADDRESS = '127.0.0.2';

export class SlowPath {
  readonly #roundTripMs: number;
  readonly #closers: (() => void)[] = [];
  #isClosed = false;

  constructor(roundTripMs: number) {
    this.#roundTripMs = roundTripMs;
  }

  /** Gives a URL to use in place of this one. */
  async frontWebSocket(url: string): Promise<string> {
    const server = createServer({ pauseOnConnect: true, noDelay: true }, (near) => {
      const far = connect({ port: Number(new URL(url).port), host: LOOPBACK, noDelay: true });
      for (const [from, to] of [
        [near, far],
        [far, near],
      ] as const) {
        from.on('data', (data) => this.#later(() => to.write(data)));
        from.on('error', () => undefined).on('close', () => this.#later(() => to.destroy()));
        this.#closers.push(() => from.destroy());
      }
      // TCP and TLS would take a round trip each.
      setTimeout(() => near.resume(), 2 * this.#roundTripMs);
    });
    await once(server.listen(0, LOOPBACK), 'listening');
    this.#closers.push(() => server.close());
    return `ws://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  }

  /** Listens on the same port of `FRONT_ADDRESS`. */
  async frontUdp(port: number): Promise<void> {
    const front = this.#udpSocket();
    const backs = new Map<string, UdpSocket>();
    front.on('message', (packet, from) => {
      const back = entryOf(backs, `${from.address}:${from.port}`, () =>
        this.#udpSocket()
          .bind(0, LOOPBACK)
          .on('message', (reply) => this.#later(() => front.send(reply, from.port, from.address))),
      );
      this.#later(() => back.send(packet, port, LOOPBACK));
    });
    await once(front.bind(port, FRONT_ADDRESS), 'listening');
  }

  close(): void {
    this.#isClosed = true;
    for (const close of this.#closers) close();
  }

  #udpSocket(): UdpSocket {
    const socket = createSocket('udp4');
    this.#closers.push(() => socket.close());
    return socket;
  }

  #later(work: () => void): void {
    setTimeout(() => this.#isClosed || work(), this.#roundTripMs / 2);
  }
}
