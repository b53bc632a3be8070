// A burst is one or more messages, or pieces of them, that a seat seals together.
import { ascii, type Bytes, copyOf, equalBytes, NO_BYTES, wipe } from '../base/bytes.js';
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
import { open, seal, TAG_BYTES } from '../core/aead.js';
import { hash } from '../core/hash.js';
import { MESSAGE_TAG_BYTES } from '../wire/limits.js';
import { KIND } from './kinds.js';
import type { Sign, Verify } from './signing.js';
import { borrow, giveBack, isBorrowed } from './spares.js';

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

/** A message with its plaintext where the cipher text will be. */
interface Draft {
  readonly message: Bytes;
  readonly plaintext: Bytes;
}

function draftOf<T>(layout: Layout<T>, value: T): Draft {
  const message = borrow(COUNTER_BYTES + layout.size(value) + TAG_BYTES);
  const end = layout.write(value, message, COUNTER_BYTES);
  return { message, plaintext: message.subarray(COUNTER_BYTES, end) };
}

function envelope({ key, counter }: BurstKey, { message, plaintext }: Draft): Bytes {
  seal(key, counter, plaintext, message.subarray(u32.write(counter, message, 0)));
  return message;
}

function unwrap(key: Uint8Array, message: Uint8Array): Uint8Array | undefined {
  if (message.length < COUNTER_BYTES) return undefined;
  return open(key, u32.read(new Reader(message)), message.subarray(COUNTER_BYTES), borrow);
}

/** A whole part of a stream is borrowed in its turn, for its reader to give back. */
function copyOut(piece: Piece): Piece {
  const { length } = piece.data;
  const data =
    piece.kind === KIND.stream && !isCut(piece) ? borrow(length) : new Uint8Array(length);
  data.set(piece.data);
  return { ...piece, topic: copyOf(piece.topic), data };
}

/** Gives back a plaintext that was borrowed, and returns a burst that does not need it. */
function apartFrom(plaintext: Uint8Array, burst: Burst | undefined): Burst | undefined {
  if (!isBorrowed(plaintext)) return burst;
  const copy = burst && { ...burst, pieces: burst.pieces.map(copyOut) };
  giveBack(plaintext);
  return copy;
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
  /** May be borrowed. */
  readonly message: Bytes;
  /** One for each receiver of a tagged burst, and otherwise empty. */
  readonly tags: Bytes;
}

export function sealSigned(under: BurstKey, burst: Burst, sign: Sign): Sealed {
  const encoded = encode(burstLayout, burst);
  const signature = sign(digestOf(under.key, encoded), CONTEXT);
  const message = envelope(under, draftOf(signedLayout, { burst: encoded, signature }));
  wipe(encoded);
  return { message, tags: NO_BYTES };
}

export function sealTagged(under: BurstKey, burst: Burst, pairKeys: readonly Uint8Array[]): Sealed {
  const draft = draftOf(burstLayout, burst);
  const digest = digestOf(under.key, draft.plaintext);
  const tags = new Uint8Array(pairKeys.length * MESSAGE_TAG_BYTES);
  pairKeys.forEach((pairKey, i) => tags.set(tagOf(pairKey, digest), i * MESSAGE_TAG_BYTES));
  return { message: envelope(under, draft), tags };
}

export function sealPrivate({ key, counter }: BurstKey, burst: Burst, pairKey: Uint8Array): Sealed {
  const message = withPrivateKey(pairKey, key, (privateKey) =>
    envelope({ key: privateKey, counter }, draftOf(burstLayout, burst)),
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
  const plaintext = unwrap(key, message);
  if (!plaintext) return undefined;
  const signed = tryDecode(signedLayout, plaintext);
  const isGood = signed && verify(signed.signature, digestOf(key, signed.burst), CONTEXT);
  return apartFrom(plaintext, isGood ? readShared(signed.burst) : undefined);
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
  const isGood = pairKeys.some((pairKey) => equalBytes(tagOf(pairKey, digest), tag));
  return apartFrom(encoded, isGood ? readShared(encoded) : undefined);
}

export function openPrivate(
  key: Uint8Array,
  message: Uint8Array,
  pairKeys: readonly Uint8Array[],
): Burst | undefined {
  for (const pairKey of pairKeys) {
    const encoded = withPrivateKey(pairKey, key, (privateKey) => unwrap(privateKey, message));
    if (encoded) return apartFrom(encoded, tryDecode(burstLayout, encoded));
  }
  return undefined;
}
