import { type Bytes, encodeText, itemAt, uint32, wipe } from '../base/bytes.js';
import { checkInteger, checkText } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { hash } from '../core/hash.js';
import { DIGEST_BYTES } from '../core/sha3.js';
import { WIRE_VERSION } from '../wire/limits.js';
import type { Card } from '../identity/cards.js';

const MAX_EXPORT_BYTES = 65_536;
const SAFETY_GROUPS = 6;
const SAFETY_GROUP_DIGITS = 5;
// 2^40 values fall on 10^5 with a bias below 2^-23.
const SAFETY_GROUP_BYTES = 5;

/** What every member must agree on before an attempt can give them one key. */
export function attemptContext(
  suiteId: Uint8Array,
  roomId: Uint8Array,
  attemptId: Uint8Array,
  roster: readonly Card[],
): Bytes {
  const digests = new Uint8Array(roster.length * DIGEST_BYTES);
  roster.forEach((card, position) => {
    digests.set(card.digest, position * DIGEST_BYTES);
  });
  return hash('context', [uint32(WIRE_VERSION), suiteId, roomId, attemptId, digests]);
}

function safetyCodeOf(secret: Uint8Array): string {
  const bytes = hash('safety code', [secret], SAFETY_GROUPS * SAFETY_GROUP_BYTES);
  return Array.from({ length: SAFETY_GROUPS }, (_, group) => {
    const value = itemAt(bytes, SAFETY_GROUP_BYTES, group).reduce((sum, byte) => sum * 256 + byte);
    return String(value % 10 ** SAFETY_GROUP_DIGITS).padStart(SAFETY_GROUP_DIGITS, '0');
  }).join('');
}

/** Everything that derives from one epoch's secret, which this object owns. */
export class KeySchedule {
  readonly id: Bytes;
  readonly safetyCode: string;
  #secret: Uint8Array | undefined;

  constructor(secret: Uint8Array) {
    this.#secret = secret;
    this.id = hash('epoch id', [secret]);
    this.safetyCode = safetyCodeOf(secret);
  }

  /** The key of one seat's messages. The caller wipes it. */
  messageKey(sender: Card): Bytes {
    return hash('message key', [this.#liveSecret(), sender.nonce]);
  }

  exportKey(label: string, length: number): Bytes {
    checkText('label', label);
    checkInteger('length', length, 1, MAX_EXPORT_BYTES);
    return hash('export', [this.#liveSecret(), encodeText(label)], length);
  }

  wipe(): void {
    wipe(this.#secret);
    this.#secret = undefined;
  }

  #liveSecret(): Uint8Array {
    if (this.#secret) return this.#secret;
    throw new ConclaveError('epoch-expired', 'This epoch has ended, and its keys are wiped');
  }
}
