import { fromHex, toHex } from '../base/bytes.js';
import { keepNewest } from '../base/collections.js';
import { ConclaveError } from '../base/errors.js';
import type { Card } from '../identity/cards.js';
import { formatFingerprint, parseFingerprint } from '../identity/fingerprint.js';
import {
  MAX_REMOVED_SEATS,
  type NoticeScope,
  type Rules,
  signNotice,
  verifyNotice,
} from '../messaging/notices.js';
import type { Credentials } from './credentials.js';

// Each notice states all that its issuer knew, so only concurrent ones need keeping side by side.
const NOTICES_KEPT = 4;

/**
 * Who is removed, and to whom the room is locked. Rules only ever tighten, so notices can come in
 * any order and a replayed one undoes nothing.
 */
export class HouseRules {
  readonly #credentials: Credentials;
  readonly #scope: NoticeScope;
  readonly #removedIds = new Set<string>();
  /** Fingerprints as text, once locked. */
  #allowed: Set<string> | undefined;
  #notices: Uint8Array[] = [];
  #hasIssued = false;

  constructor(credentials: Credentials) {
    const { invite, identity, suite } = credentials;
    this.#credentials = credentials;
    this.#scope = { roomId: invite.roomId, keyType: identity.keyType, signature: suite.signature };
  }

  get isLocked(): boolean {
    return this.#allowed !== undefined;
  }

  get hasIssued(): boolean {
    return this.#hasIssued;
  }

  /** What a newcomer must be told. */
  get notices(): readonly Uint8Array[] {
    return this.#notices;
  }

  isRemoved(memberId: string): boolean {
    return this.#removedIds.has(memberId);
  }

  /** Whether the seat is removed, or the room is locked without its fingerprint. */
  excludes({ member }: Card): boolean {
    return this.isRemoved(member.id) || this.#allowed?.has(member.fingerprint) === false;
  }

  checkAuthority(action: string): void {
    const { invite, identity } = this.#credentials;
    if (invite.host !== undefined && invite.host !== formatFingerprint(identity.fingerprint)) {
      throw new ConclaveError('not-host', `Only the host that the invite names may ${action}`);
    }
  }

  /** In a locked room, this also locks the fingerprint out unless it holds another seat. */
  remove(target: Card, present: readonly Card[]): void {
    this.#tighten({ removedSeats: [target.digest], isLocked: false, allowed: [] });
    const { fingerprint } = target.member;
    if (!present.some((card) => card.member.fingerprint === fingerprint && !this.excludes(card))) {
      this.#allowed?.delete(fingerprint);
    }
    this.#issue();
  }

  lock(present: readonly Card[]): void {
    const allowed = present.filter((card) => !this.excludes(card)).map((card) => card.fingerprint);
    this.#tighten({ removedSeats: [], isLocked: true, allowed });
    this.#issue();
  }

  /** Returns false for a notice that is forged, or that only the host could have issued. */
  accept(notice: Uint8Array): boolean {
    const verified = verifyNotice(this.#scope, notice);
    const { host } = this.#credentials.invite;
    if (!verified || (host !== undefined && verified.issuer !== host)) return false;
    if (this.#tighten(verified.rules)) this.#keep(notice);
    return true;
  }

  /** Returns whether anything changed. */
  #tighten({ removedSeats, isLocked, allowed }: Rules): boolean {
    const newlyRemoved = removedSeats.map(toHex).filter((id) => !this.#removedIds.has(id));
    for (const id of newlyRemoved) this.#removedIds.add(id);
    keepNewest(this.#removedIds, MAX_REMOVED_SEATS);
    const before = this.#allowed;
    if (isLocked)
      this.#allowed = new Set(
        allowed.map(formatFingerprint).filter((it) => before?.has(it) ?? true),
      );
    return newlyRemoved.length > 0 || this.#allowed?.size !== before?.size;
  }

  #issue(): void {
    this.#hasIssued = true;
    this.#notices = [
      signNotice(this.#scope, this.#credentials.identity, {
        removedSeats: [...this.#removedIds].map(fromHex),
        isLocked: this.isLocked,
        allowed: [...(this.#allowed ?? [])].map((text) => parseFingerprint(text)),
      }),
    ];
  }

  #keep(notice: Uint8Array): void {
    this.#notices = [...this.#notices, notice].slice(-NOTICES_KEPT);
  }
}
