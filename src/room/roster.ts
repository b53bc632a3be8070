import { toHex } from '../base/bytes.js';
import { keepNewest } from '../base/collections.js';
import { ConclaveError } from '../base/errors.js';
import { holdPublicKey, type StaticPublicKey } from '../kem/held-keys.js';
import { type Card, openCard, openPublicKey } from '../identity/cards.js';
import type { FrameOf } from '../wire/frames.js';
import { violation } from './close-reasons.js';
import type { Credentials } from './credentials.js';

const MAX_RETIRED_IDS = 1024;

/** What this member knows of one seat, its own included. */
export interface Peer {
  readonly seat: number;
  readonly card: Card;
  readonly nonceHex: string;
  kemKey?: StaticPublicKey | undefined;
  signingKey?: Uint8Array | undefined;
  /** The number of the first epoch that this member shared with the seat. */
  firstEpoch?: number;
  hasLeft: boolean;
  /** Removed or locked out. Once set it stays, whatever later notices push out of the rules. */
  isExcluded: boolean;
  /** Unknown for a seat that may have been talking before this member came. */
  nextSequence: number | undefined;
}

/** The relay's roster as one connection has been told it, with each card opened once. */
export class Roster {
  readonly #credentials: Credentials;
  /** In ring order. A seat whose card does not open maps to nothing. */
  #seats = new Map<number, Peer | undefined>();
  /** A card that came back under a new seat would restart the order of its messages. */
  readonly #retiredIds = new Set<string>();
  readonly #nonces = new Set<string>();

  constructor(credentials: Credentials) {
    this.#credentials = credentials;
  }

  peerAt(seat: number): Peer | undefined {
    return this.#seats.get(seat);
  }

  /** Returns the new ring, with holes where a card is forged or repeats an older seat's nonce. */
  apply(change: FrameOf<'attempt'>): (Peer | undefined)[] {
    for (const { seat } of change.removed) {
      const peer = this.#seats.get(seat);
      if (peer) this.#retire(peer);
      if (!this.#seats.delete(seat)) throw violation('it removed a seat that was not there');
    }
    for (const { seat } of change.added) {
      if (this.#seats.has(seat)) throw violation('it added a seat twice');
      this.#seats.set(seat, undefined);
    }
    if (this.#seats.size > this.#credentials.suite.maxMembers) {
      throw violation('its roster is larger than the suite allows');
    }
    // Oldest first, since of two cards with one nonce the older counts.
    for (const { seat, card } of [...change.added].sort((a, b) => a.seat - b.seat)) {
      this.#seats.set(seat, this.#openSeat(seat, card));
    }
    if (change.order.length > 0) this.#reorder(change.order);
    for (const { seat, kemKey } of change.kemKeys) this.#learnKemKey(seat, kemKey);
    return [...this.#seats.values()];
  }

  learnSigningKey(peer: Peer, sealed: Uint8Array): void {
    peer.signingKey ??= this.#openKey('signingKey', peer, sealed);
  }

  #openSeat(seat: number, sealed: Uint8Array): Peer | undefined {
    const card = openCard(this.#credentials.invite.cardKey, sealed);
    if (!card || this.#retiredIds.has(card.member.id)) return undefined;
    const nonceHex = toHex(card.nonce);
    if (this.#nonces.has(nonceHex)) return undefined;
    this.#nonces.add(nonceHex);
    return { seat, card, nonceHex, hasLeft: false, isExcluded: false, nextSequence: 0 };
  }

  #retire(peer: Peer): void {
    peer.hasLeft = true;
    this.#nonces.delete(peer.nonceHex);
    if (peer.firstEpoch !== undefined) this.#retiredIds.add(peer.card.member.id);
    keepNewest(this.#retiredIds, MAX_RETIRED_IDS);
  }

  #reorder(order: readonly number[]): void {
    const seats = new Map(order.map((seat) => [seat, this.#seats.get(seat)]));
    if (seats.size !== this.#seats.size || !order.every((seat) => this.#seats.has(seat))) {
      throw violation('its ring order does not match its roster');
    }
    this.#seats = seats;
  }

  #openKey(kind: 'kemKey' | 'signingKey', peer: Peer, sealed: Uint8Array): Uint8Array | undefined {
    const { invite, identity } = this.#credentials;
    const keys = { cardKey: invite.cardKey, keyType: identity.keyType };
    return openPublicKey(kind, keys, peer.card, sealed);
  }

  // A bad key is left out, and the handshake then blames its owner.
  #learnKemKey(seat: number, sealed: Uint8Array): void {
    const { handshakeKeys } = this.#credentials.suite;
    const peer = this.#seats.get(seat);
    if (!peer || peer.kemKey) return;
    const publicKey = this.#openKey('kemKey', peer, sealed);
    if (publicKey?.length !== handshakeKeys.lengths.publicKey) return;
    try {
      peer.kemKey = holdPublicKey(handshakeKeys, publicKey);
    } catch (error) {
      if (!(error instanceof ConclaveError)) throw error;
    }
  }
}
