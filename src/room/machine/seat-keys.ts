import { type Bytes, equalBytes, itemAt, toHex, wipe } from '../../base/bytes.js';
import { encode, tryDecode } from '../../base/codec.js';
import { keepNewest } from '../../base/collections.js';
import { discardRandomPool } from '../../base/random.js';
import type { Card } from '../../identity/cards.js';
import { type Decapsulator, generateEphemeralKey, withRandom } from '../../kem/held-keys.js';
import { keyNumberOfSlice, readSlice } from '../../messaging/hand-over.js';
import {
  openingOf,
  openSeatKey,
  pairKeyOf,
  readOpening,
  SALT_BYTES,
  sealOpening,
  sealSeatKey,
} from '../../messaging/seat-keys.js';
import { type FromMember, type FromRelay, openingLayout } from '../../wire/frames.js';
import { LEAST_ROOM_AGE_MS, MAX_MEMBERS, NONCE_BYTES } from '../../wire/limits.js';
import { compute, type Context, type Task } from './effects.js';
import type { Peer, Roster } from './roster.js';

const MAX_SEAT_KEYS = 16;
/** A sender's last pair key is kept beside its newest, for the messages that were on their way. */
const PAIR_KEYS_KEPT = 2;

export interface DatedNonce {
  readonly nonce: Uint8Array;
  readonly drawnAt: number;
}

interface OwnKey {
  readonly publicKey: Uint8Array;
  readonly secretKey: Decapsulator;
  readonly drawnAt: number;
  readonly drawnIn: number;
  /** The pair keys that keepers and deputies have opened with it. They die with it. */
  readonly handOverKeys: Map<Peer, Bytes>;
  /** The openings that it has taken, so that none is taken twice. */
  readonly bindings: Set<string>;
}

/** A pair key that this member has opened with another's seat key. */
export interface OpenedKey {
  readonly key: Bytes;
  readonly keyNumber: number;
  readonly opening: Bytes;
  readonly openedAt: number;
  /** Its owner signed after this time. */
  readonly aliveAfter: number;
}

/** This member's seat keys during one stay, and the pair keys that others open with them. */
export class SeatKeys {
  readonly #context: Context;
  readonly #roster: Roster;
  readonly #self: Card;
  /** By number, oldest first. */
  readonly #own = new Map<number, OwnKey>();
  readonly #messageKeys = new Map<Peer, readonly Bytes[]>();
  readonly #newestSeen = new WeakMap<Peer, { readonly keyNumber: number; readonly at: number }>();
  #nonces: readonly DatedNonce[];
  #nextNumber = 0;

  constructor(context: Context, roster: Roster, self: Card, nonce: DatedNonce | undefined) {
    this.#context = context;
    this.#roster = roster;
    this.#self = self;
    this.#nonces = nonce ? [nonce] : [];
  }

  /** How long a key or a sign of life counts for. */
  get maxAgeMs(): number {
    return Math.max(LEAST_ROOM_AGE_MS, this.#context.credentials.maxAgeMs);
  }

  *publish({ challenge }: FromRelay<'challenge'>): Task<FromMember<'publish'>> {
    const context = this.#context;
    const { invite, seatKem, sign } = context.credentials;
    const { now: drawnAt, step: drawnIn } = context;
    const keys = yield* compute(
      () => {
        discardRandomPool();
        return generateEphemeralKey(seatKem);
      },
      ({ secretKey }) => secretKey.dispose(),
    );
    const keyNumber = this.#nextNumber++ % 2 ** 16;
    this.#own.set(keyNumber, {
      ...keys,
      drawnAt,
      drawnIn,
      handOverKeys: new Map(),
      bindings: new Set(),
    });
    for (const number of this.#own.keys())
      if (this.#own.size > MAX_SEAT_KEYS) this.#wipeOwn(number);
    const nonce = context.random(NONCE_BYTES);
    this.#nonces = [...this.#nonces.slice(1 - MAX_SEAT_KEYS), { nonce, drawnAt: context.now }];
    const claim = { owner: this.#self, keyNumber, challenge };
    const record = sealSeatKey(invite, claim, keys.publicKey, sign, context.random(SALT_BYTES));
    return { type: 'publish', nonce, keyNumber, challenge, record };
  }

  /** The seat's public key, if the identity that its card names has signed it. */
  verify(
    { card }: Peer,
    { keyNumber, challenge, record }: FromRelay<'seatKey'>,
  ): Uint8Array | undefined {
    const { invite, seatKem } = this.#context.credentials;
    const publicKey = openSeatKey(
      invite,
      { owner: card, keyNumber, challenge },
      record,
      this.#roster.verifierOf(card),
    );
    return publicKey?.length === seatKem.lengths.publicKey ? publicKey : undefined;
  }

  *open(peer: Peer, frame: FromRelay<'seatKey'>): Task<OpenedKey | undefined> {
    const context = this.#context;
    const { invite, seatKem, sign } = context.credentials;
    const { purpose, keyNumber, challenge } = frame;
    const publicKey = this.verify(peer, frame);
    const made =
      publicKey &&
      this.#isRecent(peer, keyNumber) &&
      (yield* orNothing(
        () => withRandom(seatKem.lengths.coins, (coins) => seatKem.encapsulate(publicKey, coins)),
        ({ sharedSecret }) => wipe(sharedSecret),
      ));
    if (!publicKey || !made) return undefined;
    const opening = openingOf(
      invite,
      { from: this.#self, to: peer.card, purpose, publicKey },
      made.cipherText,
    );
    const sealed = sealOpening(invite, opening, sign, context.random(SALT_BYTES));
    return {
      key: pairKeyOf(invite, opening, made.sharedSecret),
      keyNumber,
      opening: encode(openingLayout, { keyNumber, sealed }),
      openedAt: context.now,
      aliveAfter: this.#dateOf(challenge),
    };
  }

  /** An opening that fails is dropped. What its maker sends under it then fails, and is reported. */
  *accept({ seat, purpose, opening: encoded }: FromRelay<'opening'>): Task {
    const { invite } = this.#context.credentials;
    const peer = this.#roster.peerAt(seat);
    const outer = tryDecode(openingLayout, encoded);
    const own = outer && this.#own.get(outer.keyNumber);
    if (!peer || !own) return;
    const pairing = { from: peer.card, to: this.#self, purpose, publicKey: own.publicKey };
    const opening = readOpening(invite, pairing, outer.sealed, this.#roster.verifierOf(peer.card));
    const name = opening && toHex(opening.binding.subarray(0, NONCE_BYTES));
    if (!opening || !name || own.bindings.has(name)) return;
    keepNewest(own.bindings.add(name), 2 * MAX_MEMBERS);
    const sharedSecret = yield* orNothing(
      () => own.secretKey.decapsulate(opening.cipherText),
      wipe,
    );
    if (!sharedSecret) return;
    const key = pairKeyOf(invite, opening, sharedSecret);
    if (purpose === 'handOver') {
      wipe(own.handOverKeys.get(peer));
      own.handOverKeys.set(peer, key);
      if (![...this.#own.values()].includes(own)) wipe(key);
    } else {
      const keys = [key, ...this.messageKeysOf(peer)];
      wipe(...keys.splice(PAIR_KEYS_KEPT));
      this.#messageKeys.set(peer, keys);
    }
  }

  messageKeysOf(peer: Peer): readonly Bytes[] {
    return this.#messageKeys.get(peer) ?? [];
  }

  /** The seed in a slice, and when the seat key that it names was drawn. Earlier keys are then wiped. */
  readSlice(
    keeper: Peer,
    slice: Uint8Array,
    binding: Uint8Array,
  ): { seed: Bytes; drawnAt: number; drawnIn: number } | undefined {
    const keyNumber = keyNumberOfSlice(slice);
    const own = this.#own.get(keyNumber);
    const pairKey = own?.handOverKeys.get(keeper);
    const seed = pairKey && readSlice(slice, pairKey, binding);
    if (!own || !seed) return undefined;
    for (const number of this.#own.keys()) {
      if (number === keyNumber) break;
      this.#wipeOwn(number);
    }
    return { seed, drawnAt: own.drawnAt, drawnIn: own.drawnIn };
  }

  /** Wipes old keys, and the pair keys of seats that are of no more use. The last key outlasts a time away. */
  prune(isNeeded: (peer: Peer) => boolean, awayMs = 0): void {
    const oldest = this.#context.now - this.maxAgeMs;
    for (const [number, { drawnAt, handOverKeys }] of this.#own) {
      if (drawnAt < oldest - (this.#own.size > 1 ? 0 : Math.min(awayMs, this.maxAgeMs)))
        this.#wipeOwn(number);
      for (const [peer, key] of handOverKeys) {
        if (isNeeded(peer)) continue;
        wipe(key);
        handOverKeys.delete(peer);
      }
    }
    for (const [peer, keys] of this.#messageKeys) {
      if (isNeeded(peer)) continue;
      wipe(...keys);
      this.#messageKeys.delete(peer);
    }
  }

  wipe(): void {
    this.prune(() => false);
    for (const number of this.#own.keys()) this.#wipeOwn(number);
  }

  #wipeOwn(keyNumber: number): void {
    const own = this.#own.get(keyNumber);
    this.#own.delete(keyNumber);
    own?.secretKey.dispose();
    for (const key of own?.handOverKeys.values() ?? []) wipe(key);
  }

  /** A relay must not be able to serve one key for ever, or a stolen key would never be replaced. */
  #isRecent(peer: Peer, keyNumber: number): boolean {
    const { now } = this.#context;
    const seen = this.#newestSeen.get(peer);
    if (seen?.keyNumber === keyNumber) return now - seen.at < this.maxAgeMs;
    if (seen && (keyNumber - seen.keyNumber) & 0x8000) return false;
    this.#newestSeen.set(peer, { keyNumber, at: now });
    return true;
  }

  /** When the newest of this member's nonces in a challenge was drawn. */
  #dateOf(challenge: Uint8Array): number {
    const holds = ({ nonce }: DatedNonce): boolean =>
      Array.from({ length: challenge.length / NONCE_BYTES }).some((_, i) =>
        equalBytes(itemAt(challenge, NONCE_BYTES, i), nonce),
      );
    return this.#nonces.findLast(holds)?.drawnAt ?? -Infinity;
  }
}

/** A KEM refuses a peer's bad key or cipher text by throwing. */
function* orNothing<T>(
  run: () => T | Promise<T>,
  discard: (value: T) => void,
): Task<T | undefined> {
  try {
    return yield* compute(run, discard);
  } catch {
    return undefined;
  }
}
