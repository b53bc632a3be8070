import { fromHex, toHex } from '../../base/bytes.js';
import { entryOf } from '../../base/collections.js';
import { ConclaveError } from '../../base/errors.js';
import { hash } from '../../core/hash.js';
import type { Notice } from '../../messaging/notices.js';
import { openForRoom, SALT_BYTES, sealForRoom } from '../../messaging/seat-keys.js';
import type { Card } from '../../identity/cards.js';
import { admits, type FromRelay } from '../../wire/frames.js';
import { BOARD_SIZE, MAX_RULES_BYTES } from '../../wire/limits.js';
import type { Admission } from './admission.js';
import type { Company } from './company.js';
import type { Connection } from './connection.js';
import type { Context } from './effects.js';
import type { LiveEpoch } from './epochs.js';
import type { HouseRules } from './house-rules.js';
import type { Outbox } from './outbox.js';
import { isAmongRepeaters } from './repeaters.js';

const RESTATE_MS = 500;
const LABEL = 'notice record';
/** More than a `post` frame adds to a notice. */
const POST_OVERHEAD_BYTES = 64;

export interface SharingParts {
  readonly context: Context;
  readonly connection: Connection;
  readonly rules: HouseRules;
  readonly admission: Admission;
  readonly company: Company;
  readonly outbox: Outbox;
}

/** Gets the room's notices to everyone: by the relay's board, and as messages to old members. */
export class RuleSharing {
  readonly #parts: SharingParts;
  /** The salts of what is on the board, as far as this member has been told. */
  #board: string[] = [];
  readonly #salts = new WeakMap<Notice, string>();
  /** Notices from the board whose issuers this member does not know yet. */
  #hearsay: Notice[] = [];
  /** When to sign the rules again, because their issuer has gone. */
  #restateAt = Infinity;
  #awaitsEcho: string | undefined;
  #forOldMembers: Uint8Array[] = [];
  /** The last epoch of any state, to tell who is new in the next. */
  #before: LiveEpoch | undefined;

  constructor(parts: SharingParts) {
    this.#parts = parts;
  }

  /** Whether old members have been sent every notice that this member holds. */
  get hasToldOldMembers(): boolean {
    return this.#forOldMembers.length === 0 && !this.#parts.outbox.queue.notice;
  }

  get hasToldEveryone(): boolean {
    return (
      this.hasToldOldMembers && (this.#parts.connection.oldWire !== undefined || !this.#unposted())
    );
  }

  /** `isResumed` says whether the board is the one that this member knew. */
  reconnect(isResumed: boolean): void {
    this.#awaitsEcho = undefined;
    if (!isResumed) this.#board = [];
  }

  /** This member has just changed the rules. */
  announce(): void {
    const { rules } = this.#parts;
    const isStillTrue = ({ rules: { locks } }: Notice): boolean =>
      locks.length === 0 || rules.isLocked;
    const old = rules.notices.filter(isStillTrue).map((notice) => notice.rules.oldNotice);
    this.#forOldMembers = old.filter(({ length }) => length > 0);
  }

  noteEpoch(epoch: LiveEpoch, isFirstOfStay: boolean): void {
    const { rules } = this.#parts;
    const before = this.#before;
    this.#before = epoch;
    // Members take turns by their place in the roster, and one that hears it done need not.
    const turnAt =
      this.#parts.context.now + RESTATE_MS * epoch.attempt.peers.indexOf(epoch.attempt.self);
    this.#restateAt = this.#hasLostIssuer(epoch) ? Math.min(this.#restateAt, turnAt) : Infinity;
    if (!epoch.oldMember || rules.notices.length === 0) return;
    const hasExcluded = epoch.attempt.peers.some(({ card }) => rules.exclusionOf(card));
    if (
      (hasExcluded && isFirstOfStay) ||
      (before ? isAmongRepeaters(before.attempt, epoch.attempt, rules.hasIssued) : true)
    ) {
      this.announce();
    }
  }

  receive({ notices }: FromRelay<'board'>): void {
    const { context, rules } = this.#parts;
    // The boards that this member has seen were those of other tables.
    if (notices.length === 0) {
      this.reconnect(false);
      this.#hearsay = [];
    }
    for (const sealed of notices) {
      const salt = toHex(sealed.subarray(0, SALT_BYTES));
      const encoded = openForRoom(LABEL, context.credentials.invite, sealed);
      const isGenuine = encoded && toHex(this.#saltOf(encoded)) === salt;
      if (isGenuine && salt === this.#awaitsEcho) this.#awaitsEcho = undefined;
      if (isGenuine && this.#board.includes(salt)) continue;
      this.#board = [...this.#board.slice(1 - BOARD_SIZE), isGenuine ? salt : ''];
      const notice = rules.verify(encoded);
      if (notice) this.#hearsay = [...this.#hearsay.slice(1 - BOARD_SIZE), notice];
      this.weighHearsay(undefined);
    }
  }

  /**
   * With a host, only the host's notices get this far. Without one, any holder of the invite can sign
   * one. So it counts only once its issuer is one whom this member admits: in its company, in `latest`,
   * or on its lock's list.
   */
  weighHearsay(latest: LiveEpoch | undefined): void {
    if (this.#hearsay.length === 0) return;
    const { context, rules, company, admission } = this.#parts;
    const hasStanding = (issuer: string): boolean => {
      if (context.credentials.invite.host !== undefined) return true;
      if (rules.barOn(issuer)) return false;
      const isIssuer = (card: Card): boolean =>
        card.member.fingerprint === issuer && !rules.exclusionOf(card);
      const isInLatest = latest?.attempt.peers.some(
        (peer) => isIssuer(peer.card) && admits(admission.verdictOn(peer)),
      );
      return rules.isLocked || isInLatest === true || company.cards.some(isIssuer);
    };
    this.#hearsay = this.#hearsay.filter((notice) => {
      if (!hasStanding(notice.issuer)) return true;
      rules.accept(notice);
      return false;
    });
  }

  /**
   * Throws if the relay cannot carry a notice. `epoch` is the latest of this stay, and `isOpen` says
   * whether the relay takes messages under it.
   */
  share(epoch: LiveEpoch, isOpen: boolean): void {
    const { context, connection, outbox } = this.#parts;
    if (!connection.oldWire && context.isDue(this.#restateAt)) {
      this.#restateAt = Infinity;
      if (this.#hasLostIssuer(epoch)) this.#parts.rules.issue();
    }
    if (!epoch.oldMember) this.#forOldMembers = [];
    while (isOpen && context.now < epoch.expiresAt && outbox.hasRoom) {
      // One that was lost cannot wait for a sendable epoch, which may come only once it is heard.
      const notice = outbox.queue.notice ?? this.#forOldMembers.shift();
      if (!notice) break;
      outbox.sendNotice(epoch, notice);
    }
    const notice = !connection.oldWire && !this.#awaitsEcho && this.#unposted();
    if (!notice) return;
    const salt = this.#saltFor(notice);
    const limit = Math.min(MAX_RULES_BYTES, connection.maxFrameBytes) - POST_OVERHEAD_BYTES;
    if (notice.encoded.length > limit) {
      this.#board.push(salt);
      throw new ConclaveError(
        'message-too-large',
        `This relay takes rules of at most ${limit} bytes`,
      );
    }
    this.#awaitsEcho = salt;
    connection.send({
      type: 'post',
      notice: sealForRoom(LABEL, context.credentials.invite, fromHex(salt), notice.encoded),
    });
  }

  /** A newcomer would not heed the notice of an issuer that it never meets. */
  #hasLostIssuer({ view }: LiveEpoch): boolean {
    const { context, rules } = this.#parts;
    const isAbsent = ({ issuer }: Notice): boolean =>
      !view.members.some(({ fingerprint }) => fingerprint === issuer);
    return context.credentials.invite.host === undefined && rules.statements.some(isAbsent);
  }

  /** The newest first, so that a lock is never read before the unlock that followed it. */
  #unposted(): Notice | undefined {
    return this.#parts.rules.notices.findLast(
      (notice) => !this.#board.includes(this.#saltFor(notice)),
    );
  }

  /** The salt derives from the notice, so that the relay can tell when two members post the same. */
  #saltOf(encoded: Uint8Array): Uint8Array {
    return hash(
      'notice salt',
      [this.#parts.context.credentials.invite.cardKey, encoded],
      SALT_BYTES,
    );
  }

  #saltFor(notice: Notice): string {
    return entryOf(this.#salts, notice, () => toHex(this.#saltOf(notice.encoded)));
  }
}
