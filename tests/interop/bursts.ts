// "Bursts" and "Sequences" in docs/protocol/messages.md.
import { sign, type Signer, verify } from './hand-overs.js';
import { type Bytes, bytes, check, H, isRefusal, join, list, NOTHING, open } from './notation.js';
import { Reader, same, seal, short, u32, u8 } from './notation.js';

export type Form = 'signed' | 'tagged' | 'private';
export interface Piece {
  kind: number;
  topic: Bytes;
  data: Bytes;
  offset: number;
  total: number;
}
export interface Burst {
  isPrivate: boolean;
  sequence: number;
  firstSequence: number;
  earlierSerial: number;
  pieces: Piece[];
}

function writeBurst({ isPrivate, sequence, firstSequence, earlierSerial, pieces }: Burst): Bytes {
  const written = pieces.map(({ kind, topic, data, offset, total }) =>
    data.length < total
      ? join(u8(kind + 128), short(topic), bytes(data), u32(offset), u32(total))
      : join(u8(kind), short(topic), bytes(data)),
  );
  return join(
    u8(Number(isPrivate)),
    u32(sequence),
    u32(firstSequence),
    u32(earlierSerial),
    list(written),
  );
}

function readBurst(encoded: Bytes): Burst {
  const reader = new Reader(encoded);
  const piece = (): Piece => {
    const [first, topic, data] = [reader.u8(), reader.short(), reader.bytes()];
    const [offset, total] = first >= 128 ? [reader.u32(), reader.u32()] : [0, data.length];
    return { kind: first % 128, topic, data, offset, total };
  };
  const [isPrivate, sequence, firstSequence, earlierSerial] = [
    reader.flag(),
    reader.u32(),
    reader.u32(),
    reader.u32(),
  ];
  const pieces = reader.list(piece);
  reader.end();
  check(pieces.length <= 1024, 'a burst has at most 1,024 pieces');
  return { isPrivate, sequence, firstSequence, earlierSerial, pieces };
}

const digestOf = (burstKey: Bytes, encoded: Bytes) => H('burst', [burstKey, encoded], 64);
const tagOf = (pairKey: Bytes, digest: Bytes) => H('tag', [pairKey, digest], 16);
const privateKeyOf = (pairKey: Bytes, burstKey: Bytes) => H('private key', [pairKey, burstKey]);

/** `pairKeys` has one key for each receiver. */
export function sealBurst(
  form: Form,
  burst: Burst,
  keys: { burstKey: Bytes; counter: number; signer: Signer; pairKeys: Bytes[] },
) {
  const { burstKey, counter, signer, pairKeys } = keys;
  const encoded = writeBurst(burst);
  const digest = digestOf(burstKey, encoded);
  const key = form === 'private' ? privateKeyOf(pairKeys[0]!, burstKey) : burstKey;
  const plain = form === 'signed' ? join(bytes(encoded), sign('burst', digest, signer)) : encoded;
  const tags = form === 'tagged' ? join(...pairKeys.map((it) => tagOf(it, digest))) : NOTHING;
  return { message: join(u32(counter), seal(key, counter, plain)), tags };
}

/** `pairKeys` are the last two that the sender opened with the reader. */
export function openBurst(
  frame: { form: Form; message: Bytes; tag: Bytes },
  keys: { burstKey: Bytes; vk: Bytes; pairKeys: Bytes[] },
): Burst {
  const { burstKey, vk, pairKeys } = keys;
  const outer = new Reader(frame.message);
  const [counter, sealed] = [outer.u32(), outer.rest()];
  if (frame.form === 'private') {
    for (const pairKey of pairKeys) {
      try {
        return readBurst(open(privateKeyOf(pairKey, burstKey), counter, sealed));
      } catch (error) {
        if (!isRefusal(error)) throw error;
      }
    }
    check(false, 'a pair key from the sender opens it');
  }
  const reader = new Reader(open(burstKey, counter, sealed));
  const encoded = frame.form === 'signed' ? reader.bytes() : reader.rest();
  const digest = digestOf(burstKey, encoded);
  if (frame.form === 'signed') verify('burst', digest, reader.rest(), vk);
  else
    check(
      pairKeys.some((it) => same(tagOf(it, digest), frame.tag)),
      'the sender tagged it',
    );
  const burst = readBurst(encoded);
  check(!burst.isPrivate, 'only a pair key seals a private burst');
  return burst;
}

/** One sender's messages to everyone, or to this member. */
export class Sequence {
  #next?: number;
  #start: Bytes = NOTHING;

  /**
   * Yields each message that the burst completes, and 'gap' wherever some are missing.
   * `sharedSince` is the serial of the first epoch that held both the sender and this member.
   */
  *take(burst: Burst, sharedSince = Infinity): Generator<Piece | 'gap'> {
    const { sequence: first, firstSequence, earlierSerial, isPrivate, pieces } = burst;
    if (this.#next === undefined && earlierSerial >= sharedSince) {
      this.#next = first;
      yield 'gap';
    }
    if (this.#next === undefined || (isPrivate && firstSequence > this.#next))
      this.#next = firstSequence;
    for (const [i, piece] of pieces.entries()) {
      const { offset, total, data } = piece;
      const sequence = first + i;
      const isRepeated = sequence === this.#next && offset > 0 && offset < this.#start.length;
      if (sequence < this.#next || isRepeated) continue;
      if (sequence > this.#next) yield 'gap';
      const held = sequence > this.#next || offset === 0 ? NOTHING : this.#start;
      const fits = offset === held.length && offset + data.length <= total && total <= 2 ** 20;
      const joined = join(held, data);
      const goesOn = fits && joined.length < total;
      [this.#next, this.#start] = goesOn ? [sequence, joined] : [sequence + 1, NOTHING];
      if (!goesOn) yield fits ? { ...piece, data: joined } : 'gap';
    }
  }
}
