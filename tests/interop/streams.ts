// "Streams" in docs/protocol/messages.md.
import { type Bytes, check, join, NOTHING, Reader, u32, u8 } from './notation.js';

const TYPES = ['start', 'chunk', 'end', 'abort', 'read', 'received', 'decline'] as const;

export interface Part {
  part: (typeof TYPES)[number];
  id: number;
  offset?: number;
  isText?: boolean;
  data?: Bytes;
}

export const writePart = ({ part, id, offset = 0, isText = false, data = NOTHING }: Part): Bytes =>
  join(
    u8(TYPES.indexOf(part)),
    u32(id),
    u32(offset / 2 ** 32),
    u32(offset),
    u8(Number(isText)),
    data,
  );

export function readPart(encoded: Bytes): Required<Part> {
  const reader = new Reader(encoded);
  const [part, id, high, low] = [reader.choice(TYPES), reader.u32(), reader.u32(), reader.u32()];
  return { part, id, offset: high * 2 ** 32 + low, isText: reader.flag(), data: reader.rest() };
}

/** All the parts that send `data`. Without `isSized`, the start does not say how much will come. */
export function partsOf(
  id: number,
  data: Bytes,
  { metadata = '', chunkBytes = 65_536, isSized = true } = {},
): Part[] {
  const chunks: Part[] = [];
  for (let offset = 0; offset < data.length; offset += chunkBytes) {
    chunks.push({ part: 'chunk', id, offset, data: data.subarray(offset, offset + chunkBytes) });
  }
  return [
    {
      part: 'start',
      id,
      offset: isSized ? data.length + 1 : 0,
      isText: metadata !== '',
      data: join(metadata),
    },
    ...chunks,
    { part: 'end', id, offset: data.length },
  ];
}

export class Download {
  readonly metadata: string | Bytes;
  state: 'open' | 'whole' | 'cut off' = 'open';
  length = 0;
  readonly #size: number | undefined;
  readonly #chunks: Bytes[] = [];

  constructor({ offset, isText, data }: Required<Part>) {
    this.#size = offset > 0 ? offset - 1 : undefined;
    this.metadata = isText ? join(data).toString() : data;
  }

  get data(): Bytes {
    check(this.state === 'whole', 'the stream is whole');
    return join(...this.#chunks);
  }

  take({ part, offset, data }: Required<Part>): void {
    if (this.state !== 'open') return;
    const total = offset + data.length;
    const size = this.#size ?? total;
    const fits =
      part === 'chunk' ? total <= size : part === 'end' && data.length === 0 && total === size;
    if (!fits || offset !== this.length) {
      this.state = 'cut off';
      return;
    }
    this.#chunks.push(data);
    this.length = total;
    if (part === 'end') this.state = 'whole';
  }
}
