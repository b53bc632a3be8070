import type { Transport } from '../../src/index.js';
import { webSocketTransport } from '../../src/room/websocket-transport.js';

/** A WebSocket on loopback that holds each frame back for half a round trip, and reads at a limited rate. */
export function slowSocket(url: string, roundTripMs: number, bytesPerSecond = Infinity): Transport {
  const transport = webSocketTransport(url);
  if (roundTripMs === 0) return transport;
  const later = (work: () => void): void => void setTimeout(work, roundTripMs / 2);
  return {
    async connect(listener) {
      // TCP, TLS and the upgrade take a round trip each.
      await new Promise((resolve) => setTimeout(resolve, 3 * roundTripMs));
      // The end of a connection must not overtake its last frames.
      const ended = new AbortController();
      listener.signal.throwIfAborted();
      listener.signal.addEventListener('abort', () => later(() => ended.abort()));
      const arriving: Uint8Array[] = [];
      let freeAt = 0;
      const connection = await transport.connect({
        signal: ended.signal,
        message(frame) {
          const now = performance.now();
          freeAt = Math.max(now, freeAt) + (1000 * frame.length) / bytesPerSecond;
          arriving.push(frame);
          // Timers of unequal delays may fire out of order, so each takes the oldest frame.
          setTimeout(
            () => listener.message(arriving.shift() ?? frame),
            freeAt - now + roundTripMs / 2,
          );
        },
        close: (...reason) => later(() => listener.close(...reason)),
      });
      return {
        send: (frame) => later(() => connection.send(frame)),
        close: () => later(() => connection.close()),
      };
    },
  };
}

/** A link that can go down. While it is down, new connections fail. */
export class BreakableLink implements Transport {
  readonly #inner: Transport;
  #isDown = false;
  #close: (() => void) | undefined;

  constructor(inner: Transport) {
    this.#inner = inner;
  }

  readonly connect: Transport['connect'] = async (listener) => {
    if (this.#isDown) throw new Error('The link is down');
    const connection = await this.#inner.connect(listener);
    this.#close = () => connection.close();
    return connection;
  };

  setDown(isDown: boolean): void {
    this.#isDown = isDown;
    if (isDown) this.#close?.();
  }
}
