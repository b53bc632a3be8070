import { equalBytes, wipe } from '../../base/bytes.js';
import { ConclaveError } from '../../base/errors.js';
import {
  type Card,
  CARD_NONCE_BYTES,
  MAX_FORMER_IDS,
  openCard,
  type SealedRecords,
  sealRecords,
} from '../../identity/cards.js';
import type { FromMember } from '../../wire/frames.js';
import { NONCE_BYTES, RESUME_SECRET_BYTES, STAY_ID_BYTES } from '../../wire/limits.js';
import type { Context } from './effects.js';
import type { DatedNonce } from './seat-keys.js';

/**
 * One card, and so one member id. A seat outlives connections, and even its relay's restart. A
 * **stay** is the time for which one relay knows it.
 */
export class Seat {
  readonly card: Card;
  /** The ids of this seat and of those before it that a relay welcomed. A removal may name any. */
  readonly ids: readonly string[];
  /** The one in the latest `join`. */
  nonce: DatedNonce | undefined;
  readonly #context: Context;
  readonly #records: SealedRecords;
  readonly #resumeSecret: Uint8Array;
  #stay: Uint8Array | undefined;

  constructor(context: Context, before: Seat | undefined, isOld: boolean) {
    const { invite, identity, name, metadata, hasPolicy } = context.credentials;
    const formerIds = (before?.ids.slice(0, before.#stay ? undefined : -1) ?? []).slice(
      -MAX_FORMER_IDS,
    );
    const details = isOld ? undefined : { hasPolicy, formerIds, metadata };
    this.#context = context;
    this.#records = sealRecords(invite.cardKey, identity, {
      name,
      details,
      salt: context.random(CARD_NONCE_BYTES),
    });
    const card = openCard(invite.cardKey, this.#records.card, this.#records.details);
    if (!card) throw new ConclaveError('handshake-failed', "This member's own card does not open");
    this.card = card;
    this.ids = [...formerIds, card.member.id];
    this.#resumeSecret = context.random(RESUME_SECRET_BYTES);
    before?.wipe();
  }

  joinFrame(
    fields: Pick<FromMember<'join'>, 'token' | 'read' | 'company'> & { isWary: boolean },
  ): FromMember<'join'> {
    const { invite, suite, maxAgeMs, needsEveryone, hasPolicy, isHost } = this.#context.credentials;
    this.nonce = { nonce: this.#context.random(NONCE_BYTES), drawnAt: this.#context.now };
    return {
      type: 'join',
      ...fields,
      ...this.#records,
      accessProof: invite.accessProof,
      resumeSecret: this.#resumeSecret,
      stay: this.#stay ?? new Uint8Array(STAY_ID_BYTES),
      nonce: this.nonce.nonce,
      maxMembers: suite.maxMembers,
      maxAgeMs,
      needsEveryKemKey: suite.needsEveryPublicKey,
      needsEveryone,
      vets: hasPolicy || invite.hostAdmits || fields.isWary,
      claimsHost: isHost,
      waitsForHost: invite.hostAdmits && !isHost,
    };
  }

  /** Returns whether this is the stay that the seat already had. */
  noteStay(stay: Uint8Array): boolean {
    const isResumed = this.#stay !== undefined && equalBytes(this.#stay, stay);
    this.#stay = stay;
    return isResumed;
  }

  wipe(): void {
    wipe(this.#resumeSecret);
  }
}
