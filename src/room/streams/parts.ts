// A stream is a run of ordinary messages, each holding one of these parts.
import { choice, flag, type Layout, rest, struct, u32 } from '../../base/codec.js';

export const CHUNK_BYTES = 64 * 1024;
/** A sender stays at most this far ahead of its slowest receiver. */
export const WINDOW_BYTES = 512 * 1024;

/** An offset in a stream, which may be longer than a u32 counts. */
const offsetLayout: Layout<number> = {
  size: () => 8,
  write: (value, target, offset) =>
    u32.write(value % 2 ** 32, target, u32.write(Math.floor(value / 2 ** 32), target, offset)),
  read: (reader) => u32.read(reader) * 2 ** 32 + u32.read(reader),
};

/** The sender sends the first four. Each receiver answers with the others, privately. */
const partType = choice(['start', 'chunk', 'end', 'abort', 'read', 'received', 'decline']);

export const partLayout = struct({
  part: partType,
  /** Counts the sender's streams. */
  id: u32,
  /** Of a chunk, the total at the end, or how much a receiver has read. At the start, the size plus one, or 0. */
  offset: offsetLayout,
  /** Whether the metadata in a start is text. */
  isText: flag,
  /** A chunk, or the metadata. */
  data: rest,
});

export type Part = typeof partLayout extends Layout<infer Value> ? Value : never;

/** Sends a part to one member, or to everyone. */
export type SendPart = (
  part: Pick<Part, 'part' | 'id'> & Partial<Part>,
  to: string | undefined,
  topic?: Uint8Array,
) => Promise<void>;
