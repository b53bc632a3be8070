// "Media keys" in docs/protocol/messages.md, and as much of RFC 9605 as one Opus frame needs.
import { gcm } from '@noble/ciphers/aes.js';
import { hkdf } from '@noble/hashes/hkdf.js';
import { sha512 } from '@noble/hashes/sha2.js';
import type { EpochKeys } from './epoch.js';
import { type Bytes, bytes, join, NOTHING, PREFIX, Reader, u16, u32, u8, xor } from './notation.js';

const CIPHER_SUITE = u16(5);
const OPUS_METADATA = join(u8(1), bytes(NOTHING));

/** A value's half of the header's first byte, and the bytes that follow for it. */
function headerField(value: Bytes): [nibble: number, rest: Bytes] {
  const start = value.findIndex((byte) => byte > 0);
  const digits = value.subarray(start < 0 ? -1 : start);
  return digits.length === 1 && digits[0]! < 8
    ? [digits[0]!, NOTHING]
    : [7 + digits.length, digits];
}

/** The key id has 8 bytes, and the counter as many as a nonce. */
function readHeader(sealed: Bytes) {
  const reader = new Reader(sealed);
  const first = reader.u8();
  const field = (nibble: number, length: number) =>
    join(new Uint8Array(length), nibble < 8 ? u8(nibble) : reader.take(nibble - 7)).subarray(
      -length,
    );
  const [keyId, counter, body] = [field(first >> 4, 8), field(first & 15, 12), reader.rest()];
  return { keyId, counter, body, header: sealed.subarray(0, sealed.length - body.length) };
}

const baseKeyOf = (epoch: EpochKeys) => epoch.exportKey(`${PREFIX}media/sframe`, 64);

function cipherOf(epoch: EpochKeys, keyId: Bytes, counter: Bytes, header: Bytes) {
  const expand = (purpose: string, length: number) =>
    hkdf(
      sha512,
      baseKeyOf(epoch),
      NOTHING,
      join(`SFrame 1.0 Secret ${purpose} `, keyId, CIPHER_SUITE),
      length,
    );
  return gcm(expand('key', 32), xor(expand('salt', 12), counter), join(header, OPUS_METADATA));
}

export function sealOpusFrame(epoch: EpochKeys, { position, call, stream, index, frame }) {
  const keyId = join(epoch.id.subarray(0, 3), u16(position + 1), u8(call), u16(stream));
  const counter = join(new Uint8Array(8), u32(2 * index));
  const [[high, id], [low, count]] = [headerField(keyId), headerField(counter)];
  const header = join(u8(16 * high + low), id, count);
  const sealed = join(header, cipherOf(epoch, keyId, counter, header).encrypt(frame));
  return { baseKey: baseKeyOf(epoch), keyId, sealed };
}

/** The first 3 bytes of the id of the frame's epoch. */
export const epochTagOf = (sealed: Bytes): Bytes => readHeader(sealed).keyId.subarray(0, 3);

export function openOpusFrame(epoch: EpochKeys, sealed: Bytes) {
  const { keyId, counter, header, body } = readHeader(sealed);
  const frame = cipherOf(epoch, keyId, counter, header).decrypt(body);
  return { position: keyId.readUInt16BE(3) - 1, frame };
}
