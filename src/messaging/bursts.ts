// A burst is one or more messages, or pieces of them, that a seat seals together.
import { ascii, type Bytes, concat, equalBytes, NO_BYTES, uint32, wipe } from '../base/bytes.js';
import {
  bytes,
  encode,
  flag,
  type Layout,
  list,
  Reader,
  rest,
  shortBytes,
  struct,
  tryDecode,
  u32,
  u8,
} from '../base/codec.js';
import { open, seal } from '../core/aead.js';
import { hash } from '../core/hash.js';
import { MESSAGE_TAG_BYTES } from '../wire/limits.js';
import type { Sign, Verify } from './signing.js';

export const MAX_PIECES = 1024;
const COUNTER_BYTES = 4;
const DIGEST_BYTES = 64;
const IS_CUT = 0x80;
const CONTEXT = /* @__PURE__ */ ascii('pq-conclave/2/burst');

/** A whole message has the offset 0, and its data's length as its total. */
export interface Piece {
  readonly kind: number;
  readonly topic: Uint8Array;
  readonly offset: number;
  readonly total: number;
  readonly data: Uint8Array;
}

const content = struct({ topic: shortBytes, data: bytes() });
const cut = struct({ offset: u32, total: u32 });
const isCut = ({ data, total }: Piece): boolean => data.length < total;

const pieceLayout: Layout<Piece> = {
  size: (piece) => 1 + content.size(piece) + (isCut(piece) ? cut.size(piece) : 0),
  write(piece, target, offset): number {
    const start = u8.write(piece.kind | (isCut(piece) ? IS_CUT : 0), target, offset);
    const end = content.write(piece, target, start);
    return isCut(piece) ? cut.write(piece, target, end) : end;
  },
  read(reader): Piece {
    const kind = u8.read(reader);
    const { topic, data } = content.read(reader);
    const { offset, total } = kind & IS_CUT ? cut.read(reader) : { offset: 0, total: data.length };
    return { kind: kind & ~IS_CUT, topic, offset, total, data };
  },
};

export interface Burst {
  /** Whether its messages are for one member. Those have a sequence for each pair of seats. */
  readonly isPrivate: boolean;
  /** Of its first piece. Each later piece is of the next message. */
  readonly sequence: number;
  /** Of the first message that the sender began in this epoch, or for this pair. */
  readonly firstSequence: number;
  /** The attempt under which the sender last sent before this one, or 0. */
  readonly earlierSerial: number;
  readonly pieces: readonly Piece[];
}

const burstLayout: Layout<Burst> = struct({
  isPrivate: flag,
  sequence: u32,
  firstSequence: u32,
  earlierSerial: u32,
  pieces: list(pieceLayout, MAX_PIECES),
});
const signedLayout = struct({ burst: bytes(), signature: rest });

/** One seat's key for one epoch, and a counter that the seat never uses twice. */
export interface BurstKey {
  readonly key: Uint8Array;
  readonly counter: number;
}

function envelope({ key, counter }: BurstKey, plaintext: Uint8Array): Bytes {
  const message = concat(uint32(counter), seal(key, counter, plaintext));
  wipe(plaintext);
  return message;
}

function unwrap(key: Uint8Array, message: Uint8Array): Uint8Array | undefined {
  if (message.length < COUNTER_BYTES) return undefined;
  return open(key, u32.read(new Reader(message)), message.subarray(COUNTER_BYTES));
}

/** Other members hold the burst key too, so only a collision-resistant digest binds the data. */
function digestOf(key: Uint8Array, encoded: Uint8Array): Bytes {
  return hash('burst', [key, encoded], DIGEST_BYTES);
}

function tagOf(pairKey: Uint8Array, digest: Uint8Array): Bytes {
  return hash('tag', [pairKey, digest], MESSAGE_TAG_BYTES);
}

function withPrivateKey<T>(pairKey: Uint8Array, key: Uint8Array, use: (key: Bytes) => T): T {
  const privateKey = hash('private key', [pairKey, key]);
  const result = use(privateKey);
  wipe(privateKey);
  return result;
}

export interface Sealed {
  readonly message: Bytes;
  /** One for each receiver of a tagged burst, and otherwise empty. */
  readonly tags: Bytes;
}

export function sealSigned(under: BurstKey, burst: Burst, sign: Sign): Sealed {
  const encoded = encode(burstLayout, burst);
  const signature = sign(digestOf(under.key, encoded), CONTEXT);
  const message = envelope(under, encode(signedLayout, { burst: encoded, signature }));
  wipe(encoded);
  return { message, tags: NO_BYTES };
}

export function sealTagged(under: BurstKey, burst: Burst, pairKeys: readonly Uint8Array[]): Sealed {
  const encoded = encode(burstLayout, burst);
  const digest = digestOf(under.key, encoded);
  const tags = new Uint8Array(pairKeys.length * MESSAGE_TAG_BYTES);
  pairKeys.forEach((pairKey, i) => tags.set(tagOf(pairKey, digest), i * MESSAGE_TAG_BYTES));
  return { message: envelope(under, encoded), tags };
}

export function sealPrivate({ key, counter }: BurstKey, burst: Burst, pairKey: Uint8Array): Sealed {
  const message = withPrivateKey(pairKey, key, (privateKey) =>
    envelope({ key: privateKey, counter }, encode(burstLayout, burst)),
  );
  return { message, tags: NO_BYTES };
}

/** Only a pair key can make a burst private, whatever the burst says of itself. */
function readShared(encoded: Uint8Array): Burst | undefined {
  const burst = tryDecode(burstLayout, encoded);
  return burst?.isPrivate ? undefined : burst;
}

export function openSigned(
  key: Uint8Array,
  message: Uint8Array,
  verify: Verify,
): Burst | undefined {
  const signed = tryDecode(signedLayout, unwrap(key, message));
  if (!signed || !verify(signed.signature, digestOf(key, signed.burst), CONTEXT)) return undefined;
  return readShared(signed.burst);
}

/** `pairKeys` are those that the sender has lately opened with this member. */
export function openTagged(
  key: Uint8Array,
  message: Uint8Array,
  tag: Uint8Array,
  pairKeys: readonly Uint8Array[],
): Burst | undefined {
  const encoded = unwrap(key, message);
  if (!encoded) return undefined;
  const digest = digestOf(key, encoded);
  return pairKeys.some((pairKey) => equalBytes(tagOf(pairKey, digest), tag))
    ? readShared(encoded)
    : undefined;
}

export function openPrivate(
  key: Uint8Array,
  message: Uint8Array,
  pairKeys: readonly Uint8Array[],
): Burst | undefined {
  for (const pairKey of pairKeys) {
    const encoded = withPrivateKey(pairKey, key, (privateKey) => unwrap(privateKey, message));
    if (encoded) return tryDecode(burstLayout, encoded);
  }
  return undefined;
}
