import { toHex } from '../../base/bytes.js';
import { keepNewest } from '../../base/collections.js';
import { ConclaveError } from '../../base/errors.js';
import { type Card, memberIdOf, openCard, openPublicKey } from '../../identity/cards.js';
import { holdPublicKey, type StaticPublicKey } from '../../kem/held-keys.js';
import type { Verify } from '../../messaging/signing.js';
import type { Verifier } from '../../sign/types.js';
import type { FromRelay } from '../../wire/frames.js';
import { MAX_MEMBERS } from '../../wire/limits.js';
import { violation } from './close-reasons.js';
import type { Credentials } from './credentials.js';

/** Cards that are in no seat are remembered too: those of the departed, and of any who may return. */
const MAX_SPARE_CARDS = MAX_MEMBERS;
const MAX_VERIFIERS = 16;

/** One seat, this member's included, during one stay with a relay. */
export interface Peer {
  readonly seat: number;
  readonly card: Card;
}

/** Those of `now` that `before` may lack. A roster mostly keeps its order, so they are few. */
export function unmatched(before: readonly Peer[], now: readonly Peer[]): readonly Peer[] {
  let kept = 0;
  for (const peer of before) if (now[kept] === peer) kept++;
  return now.slice(kept);
}

type SealedCard = FromRelay<'attempt'>['added'][number];

/** The seats that the relay has told this member of, and which of them are the roster. */
export class Roster {
  /** In order. */
  seats: readonly number[] = [];
  /** Rises whenever a member of the roster departs. */
  revision = 0;
  readonly #credentials: Credentials;
  /** A seat whose card is forged, or repeats another's nonce, maps to nothing. */
  readonly #directory = new Map<number, Peer | undefined>();
  readonly #nonces = new Set<string>();
  /** By member id, so that one id is always one object. */
  readonly #spareCards = new Map<string, Card>();
  readonly #closeCodes = new WeakMap<Card, number>();
  readonly #retired = new WeakSet<Card>();
  readonly #signingKeys = new WeakMap<Card, Uint8Array>();
  /** The expanded keys of the latest signers. */
  readonly #verifiers = new Map<Card, Verifier>();
  #isOldRelay = false;
  #kemKeys = new Map<Peer, StaticPublicKey>();

  constructor(credentials: Credentials) {
    this.#credentials = credentials;
  }

  peerAt(seat: number): Peer | undefined {
    return this.#directory.get(seat);
  }

  /** Of every seat that the relay has told of. */
  memberIds(): Set<string | undefined> {
    return new Set(Array.from(this.#directory.values(), (peer) => peer?.card.member.id));
  }

  /** The close code with which a seat departed, if it has. */
  departureOf(card: Card): number | undefined {
    return this.#closeCodes.get(card);
  }

  knewFormerSeatOf({ details }: Card): boolean {
    if (!details?.formerIds.length) return false;
    const seated = this.memberIds();
    return details.formerIds.some((id) => seated.has(id) || this.#spareCards.has(id));
  }

  /** A card that has departed and left the roster never comes back, so a replayed join is refused. */
  isRetired(card: Card): boolean {
    return this.#retired.has(card);
  }

  /** Checks a signature under the card's own signing key. Nothing passes until that is known. */
  verifierOf(card: Card): Verify {
    return (signature, message, context): boolean => {
      const key = this.#signingKeys.get(card);
      const verifier =
        this.#verifiers.get(card) ??
        (key && this.#credentials.suite.signature.preparePublicKey(key));
      if (!verifier) return false;
      this.#verifiers.delete(card);
      keepNewest(this.#verifiers.set(card, verifier), MAX_VERIFIERS);
      return verifier.verify(signature, message, context);
    };
  }

  /** A new stay begins with no seats. */
  reset(isOldRelay: boolean): void {
    for (const [seat, peer] of this.#directory) {
      if (peer && this.#closeCodes.has(peer.card)) this.#retired.add(peer.card);
      this.#forget(seat);
    }
    this.seats = [];
    this.#kemKeys.clear();
    // One card reads differently in the two wire versions.
    if (isOldRelay !== this.#isOldRelay) this.#spareCards.clear();
    this.#isOldRelay = isOldRelay;
  }

  learn({ seat, card: sealed, details }: SealedCard): Peer | undefined {
    if (this.#directory.has(seat)) return this.#directory.get(seat);
    if (this.#directory.size >= 2 * MAX_MEMBERS) throw violation('it names too many seats');
    const id = this.#spareCards.size > 0 ? toHex(memberIdOf(sealed)) : '';
    const card =
      this.#spareCards.get(id) ??
      openCard(this.#credentials.invite.cardKey, sealed, this.#isOldRelay ? undefined : details);
    const nonce = card && toHex(card.nonce);
    const peer = card && nonce && !this.#nonces.has(nonce) ? { seat, card } : undefined;
    if (peer && nonce) {
      this.#nonces.add(nonce);
      // A card that gets no seat stays spare, or it would come back with its past forgotten.
      this.#spareCards.delete(id);
    }
    this.#directory.set(seat, peer);
    return peer;
  }

  introduce(frame: FromRelay<'introduce'>): void {
    const card = (frame.card.length > 0 ? this.learn(frame) : this.peerAt(frame.seat))?.card;
    const key =
      card && !this.#signingKeys.has(card) && this.#openKey('signingKey', card, frame.signingKey);
    if (key && key.length === this.#credentials.suite.signature.lengths.publicKey)
      this.#signingKeys.set(card, key);
  }

  /** Returns whether the seat is in the roster. Any other is forgotten. */
  depart({ seat, closeCode }: FromRelay<'departed'>): boolean {
    const card = this.peerAt(seat)?.card;
    if (!this.seats.includes(seat)) {
      this.#forget(seat);
      return false;
    }
    if (card) this.#noteDeparture(card, closeCode);
    return true;
  }

  /** A seat that is removed with the code 0 is only elsewhere. An old relay says no more of it. */
  apply({ removed, added, order }: FromRelay<'attempt'>): void {
    const gone = new Set(removed.map(({ seat }) => seat));
    const seats = [
      ...this.seats.filter((seat) => !gone.has(seat)),
      ...added.map(({ seat }) => seat),
    ];
    if (seats.length !== this.seats.length - removed.length + added.length) {
      throw violation('it removed a seat that was not there');
    }
    if (seats.length > this.#credentials.suite.maxMembers)
      throw violation('its roster is larger than the suite allows');
    const isNew =
      added.length <= 1 &&
      order.length === 0 &&
      seats.indexOf(seats.at(-1) ?? 0) === seats.length - 1;
    const distinct = isNew ? undefined : new Set(seats);
    if (distinct && distinct.size < seats.length) throw violation('it added a seat twice');
    if (
      order.length > 0 &&
      (order.length !== seats.length || !order.every((seat) => distinct?.delete(seat)))
    ) {
      throw violation('its ring order does not match its roster');
    }
    for (const { seat, closeCode } of removed) {
      const card = this.peerAt(seat)?.card;
      if (card && closeCode !== 0) {
        this.#noteDeparture(card, closeCode);
        this.#retired.add(card);
      }
      if (closeCode !== 0 || this.#isOldRelay) this.#forget(seat);
    }
    // Oldest first, since of two cards with one nonce the older counts.
    for (const card of added.toSorted((a, b) => a.seat - b.seat)) this.learn(card);
    this.seats = order.length > 0 ? order : seats;
  }

  /**
   * The KEM keys of `needed`, from this attempt or the last. The relay sends any other again when it
   * is next needed. A bad key is left out, and the handshake then blames its owner.
   */
  kemKeysOf(
    needed: readonly Peer[],
    sent: FromRelay<'attempt'>['kemKeys'],
  ): ReadonlyMap<Peer, StaticPublicKey> {
    const { handshakeKeys } = this.#credentials.suite;
    const sealedKeys = new Map(sent.map(({ seat, kemKey }) => [seat, kemKey]));
    const keys = new Map<Peer, StaticPublicKey>();
    for (const peer of needed) {
      const held = this.#kemKeys.get(peer);
      const sealed = sealedKeys.get(peer.seat);
      const publicKey = !held && sealed ? this.#openKey('kemKey', peer.card, sealed) : undefined;
      try {
        if (held) keys.set(peer, held);
        else if (publicKey?.length === handshakeKeys.lengths.publicKey)
          keys.set(peer, holdPublicKey(handshakeKeys, publicKey));
      } catch (error) {
        if (!(error instanceof ConclaveError)) throw error;
      }
    }
    return (this.#kemKeys = keys);
  }

  #noteDeparture(card: Card, closeCode: number): void {
    this.#closeCodes.set(card, closeCode);
    this.revision++;
  }

  #forget(seat: number): void {
    const card = this.peerAt(seat)?.card;
    this.#directory.delete(seat);
    if (!card) return;
    this.#nonces.delete(toHex(card.nonce));
    keepNewest(this.#spareCards.set(card.member.id, card), MAX_SPARE_CARDS);
  }

  #openKey(kind: 'kemKey' | 'signingKey', card: Card, sealed: Uint8Array): Uint8Array | undefined {
    const { invite, identity } = this.#credentials;
    return openPublicKey(
      kind,
      { cardKey: invite.cardKey, keyType: identity.keyType },
      card,
      sealed,
    );
  }
}
