// One side's part in each handshake: offer, answer, held, ready, done.
//
// A crash may undo the last step, even though its message was sent. So a step's message proves
// nothing of its own step, only that the steps before it are saved. `ready` proves that the answerer
// saved the candidate, and `done` that the offerer did, and only then does it become a key.
// A side gives a candidate up only when the other says `lost`: that it does not have it. Candidates
// come from fresh randomness and from secret keys that are never saved, so that stays true for ever.
import { type Bytes, copyOf, equalBytes, NO_BYTES, wipe } from '../base/bytes.js';
import { ConclaveError } from '../base/errors.js';
import { discardRandomPool } from '../base/random.js';
import type { Awaitable } from '../kem/types.js';
import { Flight, type Launch } from './flight.js';
import { encapsulate, type Encapsulations, generate } from './kems.js';
import {
  badMessage,
  type Body,
  type Envelope,
  type Kind,
  newId,
  openMessage,
  sealMessage,
} from './messages.js';
import { LAST_NUMBER, type Plan, planFor } from './plan.js';
import { type ChainLink, nextChainLink, wipeChainLink } from './ratchet.js';
import type { Setup } from './setup.js';
import { type State, wipeState } from './state.js';

const NOTHING_SENT: Encapsulations = { cipherTexts: NO_BYTES, secrets: [] };

/** Each method gives the message to send, if any. Calls must not overlap. */
export class Machine {
  readonly #setup: Setup;
  #state: State;
  #flight: Flight | undefined;

  constructor(setup: Setup, state: State) {
    this.#setup = setup;
    this.#state = state;
  }

  /** A new object after each change. */
  get state(): State {
    return this.#state;
  }

  get #plan(): Plan {
    return planFor(this.#setup, this.#state.link.number + 1);
  }

  async refresh(): Promise<Bytes> {
    if (this.#state.link.number === LAST_NUMBER) {
      throw new ConclaveError('limit-exceeded', 'This session has had its last key. Start another');
    }
    const message = await this.#standing();
    if (!this.#state.pending) this.#state = { link: this.#state.link, pending: true };
    return message;
  }

  retry(): Awaitable<Bytes | undefined> {
    return this.#state.pending ? this.#standing() : undefined;
  }

  receive(envelope: Envelope): Awaitable<Bytes | undefined> {
    const { link, candidate } = this.#state;
    const { kind, number } = envelope;
    // Its chain key is gone, so it cannot be checked. If it is the peer's, the peer may lack `done`.
    if (number <= link.number) return kind === 'done' ? undefined : this.#done();

    const sealedUnder = kind === 'done' ? number : number - 1;
    const known = [link, candidate].find((each) => each?.number === sealedUnder);
    if (!known) {
      throw badMessage(
        `is for key ${number}, and this side is at key ${link.number}. It is forged, or this side was resumed from a stale copy`,
      );
    }
    const body = openMessage(this.#setup, known.chain, envelope);
    // The peer seals under the candidate only once that is its key.
    if (known === candidate) this.#adopt(candidate);
    return this.#respond(envelope, body);
  }

  dispose(): void {
    this.#takeFlight()?.end();
    wipeState(this.#state);
  }

  #respond({ kind, id }: Envelope, body: Body): Awaitable<Bytes | undefined> {
    const { link, candidate } = this.#state;
    const named = candidate && equalBytes(body.about, candidate.answerId) ? candidate : undefined;
    const flight = this.#flight;
    const launch = flight?.find('id', body.about);
    switch (kind) {
      case 'request': {
        if (candidate || body.publicKeys.length === 0) return this.#standing();
        const offer = flight?.find('requestId', id);
        return offer ? copyOf(offer.message) : this.#launch('offer', id, body.publicKeys);
      }
      case 'offer':
        if (candidate || (link.number === 0 && !launch)) return this.#standing();
        return this.#answer(id, body);
      case 'answer':
        if (candidate) return this.#standing();
        if (!flight || !launch) return this.#seal('lost', { about: id });
        return this.#hold(flight, launch, id, body);
      case 'held':
        return this.#seal(named ? 'ready' : 'lost', { about: body.about });
      case 'ready':
        if (!named) return undefined;
        this.#adopt(named);
        return this.#done();
      case 'lost':
        if (!named) return undefined;
        wipeChainLink(named);
        this.#state = { link, pending: true };
        return this.#standing();
      case 'done':
        return undefined;
    }
  }

  /** The message that says where this side stands, for which it may have to begin afresh. */
  #standing(): Awaitable<Bytes> {
    const { link, candidate } = this.#state;
    const isOfferer = this.#plan.offerer === this.#setup.side;
    if (candidate) {
      return isOfferer
        ? this.#seal('held', { about: candidate.answerId })
        : copyOf(candidate.answer);
    }
    const launch = this.#flight?.newest;
    if (launch) return copyOf(launch.message);
    const hasFirstKeys = link.number === 0 ? !isOfferer : isOfferer;
    if (!hasFirstKeys) return this.#seal('request');
    return this.#launch(isOfferer ? 'offer' : 'request');
  }

  /** Sends public keys that no ciphertext has met. A first offer also encapsulates to those of the request. */
  async #launch(
    kind: 'request' | 'offer',
    requestId: Uint8Array = NO_BYTES,
    requestKeys?: Uint8Array,
  ): Promise<Bytes> {
    const { requested, offered } = this.#plan;
    discardRandomPool();
    const sent = requestKeys ? await encapsulate(requested, requestKeys) : NOTHING_SENT;
    try {
      this.#flight ??= new Flight(await generate(kind === 'offer' ? offered : requested));
      const { publicKeys } = this.#flight.keys;
      const id = newId();
      const fields = { about: requestId, cipherTexts: sent.cipherTexts, publicKeys };
      const message = this.#seal(kind, fields, id);
      this.#flight.add({ id, message, requestId, sent });
      return copyOf(message);
    } catch (error) {
      wipe(...sent.secrets);
      throw error;
    }
  }

  async #answer(offerId: Uint8Array, offer: Body): Promise<Bytes> {
    const { link } = this.#state;
    const flight = this.#takeFlight();
    const secrets: Uint8Array[] = [];
    try {
      if (flight) secrets.push(...(await flight.keys.secretKeys.decapsulate(offer.cipherTexts)));
      discardRandomPool();
      const sent = await encapsulate(this.#plan.offered, offer.publicKeys);
      secrets.push(...sent.secrets);
      const answerId = newId();
      const cipherTexts = [offer.cipherTexts, sent.cipherTexts];
      const { next, mac } = nextChainLink(this.#setup, link, {
        offerId,
        answerId,
        cipherTexts,
        secrets,
      });
      const fields = { about: offerId, cipherTexts: sent.cipherTexts, mac };
      const answer = this.#seal('answer', fields, answerId);
      this.#propose(next, answerId, answer);
      return copyOf(answer);
    } finally {
      flight?.end();
      wipe(...secrets);
    }
  }

  async #hold(flight: Flight, offer: Launch, answerId: Uint8Array, answer: Body): Promise<Bytes> {
    const { link } = this.#state;
    const secrets = [...offer.sent.secrets];
    this.#takeFlight();
    try {
      secrets.push(...(await flight.keys.secretKeys.decapsulate(answer.cipherTexts)));
      const cipherTexts = [offer.sent.cipherTexts, answer.cipherTexts];
      const outcome = { offerId: offer.id, answerId, cipherTexts, secrets };
      const { next, mac } = nextChainLink(this.#setup, link, outcome);
      if (!equalBytes(mac, answer.mac)) {
        wipeChainLink(next);
        throw badMessage('holds a ciphertext that does not match its MAC');
      }
      this.#propose(next, answerId, NO_BYTES);
      return this.#seal('held', { about: answerId });
    } finally {
      flight.end();
      wipe(...secrets);
    }
  }

  /** Whatever happens next, the flight's keys will not decapsulate again. */
  #takeFlight(): Flight | undefined {
    const flight = this.#flight;
    this.#flight = undefined;
    return flight;
  }

  #propose({ number, chain, key }: ChainLink, answerId: Uint8Array, answer: Uint8Array): void {
    const candidate = { number, chain, key, answerId, answer };
    this.#state = { link: this.#state.link, pending: true, candidate };
  }

  #adopt({ number, chain, key }: ChainLink): void {
    wipeChainLink(this.#state.link);
    this.#state = { link: { number, chain, key }, pending: false };
  }

  #done(): Bytes {
    const { number, chain } = this.#state.link;
    return sealMessage(this.#setup, chain, { kind: 'done', number, id: newId() });
  }

  #seal(kind: Kind, fields?: Partial<Body>, id: Uint8Array = newId()): Bytes {
    const { number, chain } = this.#state.link;
    return sealMessage(this.#setup, chain, { kind, number: number + 1, id }, fields);
  }
}
