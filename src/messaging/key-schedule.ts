import { type Bytes, encodeText, itemAt, uint32, wipe } from '../base/bytes.js';
import { checkInteger, checkText } from '../base/checks.js';
import { entryOf } from '../base/collections.js';
import { ConclaveError } from '../base/errors.js';
import { hash } from '../core/hash.js';
import { DIGEST_BYTES } from '../core/sha3.js';
import type { Card } from '../identity/cards.js';

const MAX_EXPORT_BYTES = 65_536;
const SAFETY_GROUPS = 6;
const SAFETY_GROUP_DIGITS = 5;
// 2^40 values fall on 10^5 with a bias below 2^-23.
const SAFETY_GROUP_BYTES = 5;

export function memberIds(cards: readonly Card[]): Bytes {
  const digests = new Uint8Array(cards.length * DIGEST_BYTES);
  cards.forEach((card, position) => {
    digests.set(card.digest, position * DIGEST_BYTES);
  });
  return digests;
}

/** What every member must agree on before a ring of the whole roster can give them one key. */
export function attemptContext(
  suiteId: Uint8Array,
  roomId: Uint8Array,
  attemptId: Uint8Array,
  roster: readonly Card[],
): Bytes {
  return hash('context', [uint32(1), suiteId, roomId, attemptId, memberIds(roster)]);
}

/** The same for a ring that leaves seats out. The ring's first member is the keeper. */
export function handOverContext(
  suiteId: Uint8Array,
  roomId: Uint8Array,
  attemptId: Uint8Array,
  rosterDigest: Uint8Array,
  ring: readonly Card[],
): Bytes {
  return hash('context', [uint32(2), suiteId, roomId, attemptId, rosterDigest, memberIds(ring)]);
}

function digitsOf(label: string, input: Uint8Array, groups: number): string {
  const bytes = hash(label, [input], groups * SAFETY_GROUP_BYTES);
  return Array.from({ length: groups }, (_, group) => {
    const value = itemAt(bytes, SAFETY_GROUP_BYTES, group).reduce((sum, byte) => sum * 256 + byte);
    return String(value % 10 ** SAFETY_GROUP_DIGITS).padStart(SAFETY_GROUP_DIGITS, '0');
  }).join('');
}

export function epochExpired(): ConclaveError {
  return new ConclaveError('epoch-expired', 'This epoch has ended, and its keys are wiped');
}

/** Everything that derives from one epoch's secret, which this object owns. */
export class KeySchedule {
  readonly id: Bytes;
  readonly safetyCode: string;
  readonly longSafetyCode: string;
  readonly #burstKeys = new Map<Card, Bytes>();
  #secret: Uint8Array | undefined;

  constructor(secret: Uint8Array) {
    this.#secret = secret;
    this.id = hash('epoch id', [secret]);
    this.safetyCode = digitsOf('safety code', secret, SAFETY_GROUPS);
    this.longSafetyCode = digitsOf('long safety code', secret, 2 * SAFETY_GROUPS);
  }

  /** The key of one seat's messages in wire version 1. The caller wipes it. */
  messageKey(sender: Card): Bytes {
    return hash('message key', [this.#liveSecret(), sender.nonce]);
  }

  /** The key of one seat's bursts, which this object keeps and wipes. */
  burstKey(sender: Card): Bytes {
    return entryOf(this.#burstKeys, sender, () =>
      hash('burst key', [this.#liveSecret(), sender.digest]),
    );
  }

  exportKey(label: string, length: number): Bytes {
    checkText('label', label);
    checkInteger('length', length, 1, MAX_EXPORT_BYTES);
    return hash('export', [this.#liveSecret(), encodeText(label)], length);
  }

  wipe(): void {
    wipe(this.#secret, ...this.#burstKeys.values());
    this.#burstKeys.clear();
    this.#secret = undefined;
  }

  #liveSecret(): Uint8Array {
    if (this.#secret) return this.#secret;
    throw epochExpired();
  }
}
