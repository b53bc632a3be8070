import type { Duplex } from 'node:stream';

const MAX_BATCH_BYTES = 32 * 1024;
const MAX_COPIED_BYTES = 16 * 1024;
const FINAL_BINARY_FRAME = 0x82;

/** An unmasked WebSocket frame, as in section 5.2 of RFC 6455. */
function toWebSocketFrame(payload: Uint8Array): Buffer {
  const { length } = payload;
  const headerBytes = length < 126 ? 2 : length < 65_536 ? 4 : 10;
  const frame = Buffer.allocUnsafe(headerBytes + length);
  frame[0] = FINAL_BINARY_FRAME;
  frame[1] = length < 126 ? length : length < 65_536 ? 126 : 127;
  if (headerBytes === 4) frame.writeUInt16BE(length, 2);
  if (headerBytes === 10) frame.writeBigUInt64BE(BigInt(length), 2);
  frame.set(payload, headerBytes);
  return frame;
}

/**
 * Makes writes cheap. A socket's first frame in a turn of the event loop leaves at once, and the
 * rest leave together at the end of the turn, so a quiet room is never delayed.
 */
export class FrameWriter {
  readonly #written = new Set<Duplex>();
  #last: { readonly payload: Uint8Array; readonly frame: Buffer } | undefined;

  /**
   * Writes to an idle socket in one piece, framing a room's shared payload only once. Otherwise
   * returns false, and the caller sends through ws, which queues the payload without copying it.
   * The two can be mixed because ws, with compression off, holds nothing back.
   */
  tryWrite(socket: Duplex, payload: Uint8Array): boolean {
    if (this.#written.has(socket)) {
      if (socket.writableCorked === 0) socket.cork();
      else if (socket.writableLength > MAX_BATCH_BYTES) socket.uncork();
      return false;
    }
    if (this.#written.size === 0) setImmediate(this.#flush);
    this.#written.add(socket);
    if (socket.writableLength > 0 || payload.length > MAX_COPIED_BYTES) return false;
    if (this.#last?.payload !== payload) this.#last = { payload, frame: toWebSocketFrame(payload) };
    socket.write(this.#last.frame);
    return true;
  }

  readonly #flush = (): void => {
    const sockets = [...this.#written];
    this.#written.clear();
    this.#last = undefined;
    for (const socket of sockets) socket.uncork();
  };
}
