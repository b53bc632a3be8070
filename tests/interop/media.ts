// "Media keys" in docs/protocol/messages.md, and as much of RFC 9605 as one Opus frame needs.
import { gcm } from '@noble/ciphers/aes.js';
import { hkdf } from '@noble/hashes/hkdf.js';
import { sha512 } from '@noble/hashes/sha2.js';
import type { EpochKeys } from './epoch.js';
import { type Bytes, bytes, join, NOTHING, PREFIX, u16, u32, u8, xor } from './notation.js';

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

export function sealOpusFrame(epoch: EpochKeys, { position, call, stream, index, frame }) {
  const baseKey = epoch.exportKey(`${PREFIX}media/sframe`, 64);
  const keyId = join(epoch.id.subarray(0, 3), u16(position + 1), u8(call), u16(stream));
  const expand = (purpose: string, length: number) =>
    hkdf(
      sha512,
      baseKey,
      NOTHING,
      join(`SFrame 1.0 Secret ${purpose} `, keyId, CIPHER_SUITE),
      length,
    );

  const counter = join(new Uint8Array(8), u32(2 * index));
  const [[high, id], [low, count]] = [headerField(keyId), headerField(counter)];
  const header = join(u8(16 * high + low), id, count);
  const aead = gcm(
    expand('key', 32),
    xor(expand('salt', 12), counter),
    join(header, OPUS_METADATA),
  );
  return { baseKey, keyId, sealed: join(header, aead.encrypt(frame)) };
}
