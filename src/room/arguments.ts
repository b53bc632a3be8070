// Checks on what an app gives a room to send.
import { type Bytes, copyOf, encodeText, NO_BYTES } from '../base/bytes.js';
import { checkText, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { MAX_METADATA_BYTES } from '../identity/cards.js';
import { MAX_TOPIC_BYTES } from '../messaging/kinds.js';

/** A view of the caller's bytes. Arrays and buffers from other realms count too. */
export function toBytes(name: string, value: unknown, expected = 'bytes'): Uint8Array {
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (!['Uint8Array', 'DataView', 'ArrayBuffer'].includes(kind)) {
    throw wrongType(name, `${expected}: a Uint8Array, a DataView or an ArrayBuffer`, value);
  }
  try {
    if (ArrayBuffer.isView(value))
      return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    return new Uint8Array(value as ArrayBuffer);
  } catch (cause) {
    throw new ConclaveError('invalid-argument', `${name} is in a buffer that has been detached`, {
      cause,
    });
  }
}

/** Gives a copy of bytes, and text as it is. */
export function toData(name: string, value: unknown): string | Bytes {
  if (typeof value !== 'string') return copyOf(toBytes(name, value, 'a string or bytes'));
  checkText(name, value);
  return value;
}

export function toMetadata(value: unknown): string | Bytes | undefined {
  if (value === undefined) return undefined;
  const metadata = toData('metadata', value);
  checkSize(
    'metadata',
    typeof metadata === 'string' ? encodeText(metadata) : metadata,
    0,
    MAX_METADATA_BYTES,
  );
  return metadata;
}

export function toTopic(topic: unknown): Bytes {
  if (topic === undefined) return NO_BYTES;
  checkText('topic', topic);
  const encoded = encodeText(topic);
  checkSize('topic', encoded, 1, MAX_TOPIC_BYTES);
  return encoded;
}

export function checkSignal(signal: unknown): void {
  if (signal !== undefined && !(signal instanceof AbortSignal))
    throw wrongType('signal', 'an AbortSignal', signal);
}

function checkSize(name: string, { length }: Uint8Array, least: number, most: number): void {
  if (length >= least && length <= most) return;
  throw new ConclaveError(
    'invalid-argument',
    `${name} may take ${least} to ${most} bytes, but takes ${length}`,
  );
}
