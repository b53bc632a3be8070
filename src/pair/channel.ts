// Combining a session with the key of an existing channel, such as a TLS connection.
import { type Bytes, isBytes, uint32 } from '../base/bytes.js';
import { checkBytes, checkInteger, wrongType } from '../base/checks.js';
import { hash } from '../core/hash.js';
import { KEY_BYTES } from '../kem/combine/derivation.js';
import { LAST_NUMBER } from './plan.js';
import type { SessionKey } from './types.js';

const MIN_CHANNEL_KEY_BYTES = 16;
const MAX_CHANNEL_KEY_BYTES = 1024;

export function checkChannelKey(value: unknown): void {
  if (!isBytes(value)) throw wrongType('channelKey', 'a Uint8Array', value);
  const name = 'The length of channelKey';
  checkInteger(name, value.length, MIN_CHANNEL_KEY_BYTES, MAX_CHANNEL_KEY_BYTES);
}

/** Parallel combination: 32 bytes that stay secret while either of the two keys does. */
export function combineWithChannel(key: SessionKey, channelKey: Uint8Array): Bytes {
  const given = key as Partial<SessionKey> | undefined;
  checkBytes('key.secret', given?.secret, KEY_BYTES);
  checkInteger('key.number', key.number, 1, LAST_NUMBER);
  checkChannelKey(channelKey);
  return hash('session with channel', [uint32(key.number), key.secret, channelKey]);
}
