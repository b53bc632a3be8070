const MASKED = 0x80;
const KEY_BYTES = 4;
/** For fewer bytes, a view of words costs more than it saves. */
const LEAST_FOR_WORDS = 64;

/**
 * Unmasks a member's WebSocket frames (RFC 6455, section 5.3) in place, before ws reads them. ws
 * would take a byte at a time, which is most of what a large frame costs the relay. Each frame is
 * left with a key of zeros, so it means what it did, and all judging of frames stays with ws.
 */
export class Unmasker {
  readonly #key = new Uint8Array(KEY_BYTES);
  /** How much of the present frame's header has passed, and where its key begins and it ends. */
  #headerAt = 0;
  #keyStart = 2;
  #headerEnd = 2;
  #payloadLength = 0;
  #payloadAt = 0;

  /** Takes every chunk that the socket reads, in order. */
  readonly unmask = (chunk: Uint8Array): void => {
    for (let at = 0; at < chunk.length;) {
      if (this.#headerAt < this.#headerEnd) {
        this.#readHeader(chunk, at++);
      } else {
        const end = Math.min(chunk.length, at + this.#payloadLength - this.#payloadAt);
        this.#unmaskPayload(chunk, at, end);
        at = end;
      }
      if (this.#headerAt === this.#headerEnd && this.#payloadAt === this.#payloadLength) {
        this.#headerAt = this.#payloadAt = 0;
      }
    }
  };

  #readHeader(chunk: Uint8Array, at: number): void {
    const byte = chunk[at] ?? 0;
    const place = this.#headerAt++;
    if (place === 1) {
      const length = byte & ~MASKED;
      this.#payloadLength = length < 126 ? length : 0;
      this.#keyStart = length < 126 ? 2 : length === 126 ? 4 : 10;
      this.#headerEnd = this.#keyStart + (byte & MASKED ? KEY_BYTES : 0);
      this.#key.fill(0);
    } else if (place >= this.#keyStart) {
      this.#key[place - this.#keyStart] = byte;
      chunk[at] = 0;
    } else if (place > 1) {
      this.#payloadLength = 256 * this.#payloadLength + byte;
    }
  }

  #unmaskPayload(chunk: Uint8Array, start: number, end: number): void {
    let at = start;
    if (end - at >= LEAST_FOR_WORDS) {
      const view = new DataView(chunk.buffer, chunk.byteOffset, end);
      let key = 0;
      for (let i = 0; i < KEY_BYTES; i++) key |= this.#keyByte(i) << (8 * i);
      for (; at + 4 <= end; at += 4) view.setInt32(at, view.getInt32(at, true) ^ key, true);
    }
    for (; at < end; at++) chunk[at] = (chunk[at] ?? 0) ^ this.#keyByte(at - start);
    this.#payloadAt += end - start;
  }

  #keyByte(ahead: number): number {
    return this.#key[(this.#payloadAt + ahead) & (KEY_BYTES - 1)] ?? 0;
  }
}
