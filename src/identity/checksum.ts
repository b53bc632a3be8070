// CRC-32 catches every single mistyped character. It protects against accidents only.
import { type Bytes, concat, equalBytes, uint32 } from '../base/bytes.js';

export const CHECKSUM_BYTES = 4;
const REVERSED_POLYNOMIAL = 0xedb88320;

// Bit by bit, because a table would be indexed by secrets.
function crc32(bytes: Uint8Array): Bytes {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (REVERSED_POLYNOMIAL & -(crc & 1));
  }
  return uint32(~crc).reverse();
}

export function appendChecksum(bytes: Uint8Array): Bytes {
  return concat(bytes, crc32(bytes));
}

export function endsInChecksum(bytes: Uint8Array): boolean {
  return equalBytes(crc32(bytes.subarray(0, -CHECKSUM_BYTES)), bytes.subarray(-CHECKSUM_BYTES));
}
