import { concat, fromHex, NO_BYTES, toHex } from '../../base/bytes.js';
import { keepNewest } from '../../base/collections.js';
import { ConclaveError } from '../../base/errors.js';
import type { Card } from '../../identity/cards.js';
import { formatFingerprint, parseFingerprint } from '../../identity/fingerprint.js';
import {
  LOCK_ID_BYTES,
  MAX_LISTED,
  MAX_LOCKS,
  type Notice,
  type NoticeScope,
  oldLockId,
  type Rules,
  signNotice,
  signOldNotice,
  verifyNotice,
} from '../../messaging/notices.js';
import { MAX_MEMBERS } from '../../wire/limits.js';
import type { Context } from './effects.js';

// Each notice states all that its issuer knew, so only concurrent ones need keeping side by side.
const NOTICES_KEPT = 4;

export type Exclusion = 'removed' | 'banned' | 'locked';

const fingerprintsOf = (texts: Iterable<string>): Uint8Array[] =>
  Array.from(texts, (text) => parseFingerprint(text));

/** Returns whether any is new. Those that are named again count as the newest. */
function addAll(set: Set<string>, items: readonly string[], limit: number): boolean {
  let isNew = false;
  for (const item of items) {
    isNew = !set.delete(item) || isNew;
    set.add(item);
  }
  keepNewest(set, limit);
  return isNew;
}

/**
 * Who is removed, banned or approved, and to whom the room is locked. Each of these only grows, and
 * an unlock names the lock that it lifts. So notices can come in any order, and a replay undoes nothing.
 */
export class HouseRules {
  /** The notices that together state the rules. */
  statements: readonly Notice[] = [];
  /** Rises at every change. */
  revision = 0;
  hasIssued = false;
  /** The id of this member's present seat. */
  selfId = '';
  readonly #context: Context;
  readonly #scope: NoticeScope;
  readonly #fingerprint: string;
  readonly #removed = new Set<string>();
  readonly #banned = new Set<string>();
  readonly #approved = new Set<string>();
  /** The fingerprints that each lock allows, by its id. */
  readonly #locks = new Map<string, Set<string>>();
  readonly #lifted = new Set<string>();
  /**
   * Without a host, other members' unlocks, each the lock's id and then the issuer. One counts only if
   * that lock allows its issuer. This member never signs them, since it may have been shown a stale list.
   */
  readonly #saidToBeLifted = new Set<string>();
  /** The latest notices of that kind, which are passed on as they are. */
  #unlocks: readonly Notice[] = [];

  constructor(context: Context) {
    const { invite, identity, suite, sign } = context.credentials;
    this.#context = context;
    this.#fingerprint = formatFingerprint(identity.fingerprint);
    this.#scope = { roomId: invite.roomId, identity, signature: suite.signature, sign };
  }

  /** What a newcomer, or a member that has been gone, must be told. */
  get notices(): readonly Notice[] {
    return this.#unlocks.length > 0
      ? [...new Set([...this.#unlocks, ...this.statements])]
      : this.statements;
  }

  get isLocked(): boolean {
    return this.#locks.size > 0;
  }

  isApproved({ member }: Card): boolean {
    return this.#approved.has(member.id);
  }

  /** Why an identity may not be in the room under any id. Nothing shuts the host out. */
  barOn(fingerprint: string): Exclusion | undefined {
    if (fingerprint === this.#context.credentials.invite.host) return undefined;
    if (this.#banned.has(fingerprint)) return 'banned';
    for (const allowed of this.#locks.values()) if (!allowed.has(fingerprint)) return 'locked';
    return undefined;
  }

  exclusionOf({ member, details }: Card, formerIds = details?.formerIds): Exclusion | undefined {
    if (this.revision === 0) return undefined;
    const bar = this.barOn(member.fingerprint);
    const isRemoved =
      this.#removed.has(member.id) || formerIds?.some((id) => this.#removed.has(id));
    return isRemoved && bar !== 'banned' ? 'removed' : bar;
  }

  checkAuthority(action: string): void {
    const { invite, isHost } = this.#context.credentials;
    if (invite.host !== undefined && !isHost) {
      throw new ConclaveError('not-host', `Only the host that the invite names may ${action}`);
    }
  }

  /**
   * In a locked room, this also locks the fingerprint out unless it holds another seat. Its seats that
   * have only `vanished` go with it.
   */
  remove(target: Card, present: readonly Card[], vanished: readonly Card[], ban: boolean): void {
    const { id, fingerprint } = target.member;
    if (ban && this.#banned.size >= MAX_LISTED) {
      throw new ConclaveError('limit-exceeded', `A room holds at most ${MAX_LISTED} bans`);
    }
    const isTwin = ({ member }: Card): boolean => member.fingerprint === fingerprint;
    const twins = present.filter(isTwin);
    const ended = [...vanished.filter(isTwin), ...(ban ? twins : [])];
    addAll(this.#removed, [id, ...ended.map(({ member }) => member.id)], MAX_LISTED);
    if (ban) this.#banned.add(fingerprint);
    this.revision++;
    if (twins.every((card) => this.exclusionOf(card))) {
      for (const allowed of this.#locks.values()) allowed.delete(fingerprint);
    }
    this.issue();
  }

  lock(present: readonly Card[]): void {
    const allowed = present
      .filter((card) => !this.exclusionOf(card))
      .map(({ member }) => member.fingerprint);
    this.#liftAll();
    this.#locks.set(
      toHex(this.#context.random(LOCK_ID_BYTES)),
      new Set(allowed.slice(0, MAX_MEMBERS)),
    );
    this.issue();
  }

  unlock(): void {
    this.#liftAll();
    this.issue();
    if (this.#context.credentials.invite.host === undefined) this.#unlocks = this.statements;
  }

  /** An approval ends with its seat, or its card could be used again at a later meeting. */
  approve(cards: readonly Card[], hasEnded: (id: string) => boolean): void {
    const ended = [...this.#approved].filter(hasEnded);
    for (const id of ended) this.#approved.delete(id);
    const ids = cards.map(({ member }) => member.id);
    if (addAll(this.#approved, ids, MAX_MEMBERS) || ended.length > 0) this.issue();
  }

  /** Gives nothing for a notice that is forged, or that only the host could have issued. */
  verify(encoded: Uint8Array | undefined): Notice | undefined {
    const notice = verifyNotice(this.#scope, encoded);
    const { host } = this.#context.credentials.invite;
    return host === undefined || notice?.issuer === host ? notice : undefined;
  }

  /** For a notice whose issuer has the right. `isStored` says that the app has kept it. */
  accept(notice: Notice, isStored = false): void {
    const { invite, isHost } = this.#context.credentials;
    const { rules } = notice;
    // This seat's id is fresh, so a notice that lists it is no replay from an earlier meeting.
    const isFresh = isStored ? isHost : rules.approved.some((id) => toHex(id) === this.selfId);
    const locksBefore = [...this.#locks.keys()];
    const hasChanged = this.#merge(isFresh ? rules : { ...rules, approved: [] }, notice.issuer);
    const isNewsOrNewIssuer = hasChanged || invite.host === undefined;
    if (isNewsOrNewIssuer && this.#saysAll(rules)) this.statements = [notice];
    else if (hasChanged) this.statements = [...this.statements, notice].slice(-NOTICES_KEPT);
    if (!hasChanged) return;
    if (invite.host === undefined && locksBefore.some((id) => !this.#locks.has(id))) {
      this.#unlocks = [...this.#unlocks.slice(-1), notice];
    }
    this.revision++;
    // Stale approvals must not reach the text that the host's app stores.
    if (isHost && invite.hostAdmits && !isFresh) this.issue();
  }

  /** Signs all that this member knows. */
  issue(): void {
    const removed = Array.from(this.#removed, fromHex);
    const oldNotice = this.#signForOldMembers(removed);
    const rules: Rules = {
      removed,
      banned: fingerprintsOf(this.#banned),
      approved: Array.from(this.#approved, fromHex),
      locks: Array.from(this.#locks, ([id, allowed]) => ({
        id: fromHex(id),
        allowed: fingerprintsOf(allowed),
      })),
      lifted: Array.from(this.#lifted, fromHex),
      oldNotice,
    };
    this.statements = [
      { encoded: signNotice(this.#scope, rules), issuer: this.#fingerprint, rules },
    ];
    this.hasIssued = true;
    this.revision++;
  }

  /** Returns whether anything changed. */
  #merge({ removed, banned, approved, locks, lifted }: Rules, issuer: string): boolean {
    const isTrusted =
      this.#context.credentials.invite.host !== undefined || issuer === this.#fingerprint;
    const ids = lifted.map(toHex);
    const changes = [
      addAll(this.#removed, removed.map(toHex), MAX_LISTED),
      addAll(this.#banned, banned.map(formatFingerprint), MAX_LISTED),
      addAll(this.#approved, approved.map(toHex), MAX_MEMBERS),
      isTrusted
        ? addAll(this.#lifted, ids, MAX_LISTED)
        : addAll(
            this.#saidToBeLifted,
            ids.map((id) => id + issuer),
            MAX_LISTED,
          ),
    ];
    for (const id of ids) if (isTrusted || this.#locks.get(id)?.has(issuer)) this.#locks.delete(id);
    for (const lock of locks) {
      const id = toHex(lock.id);
      const listed = lock.allowed.map(formatFingerprint);
      if (this.#lifted.has(id) || listed.some((it) => this.#saidToBeLifted.has(id + it))) continue;
      // A lock too many tightens an earlier one.
      const [first = id] = this.#locks.keys();
      const key = this.#locks.has(id) || this.#locks.size < MAX_LOCKS ? id : first;
      const before = this.#locks.get(key);
      const allowed = new Set(listed.filter((it) => before?.has(it) ?? true));
      this.#locks.set(key, allowed);
      changes.push(allowed.size !== before?.size);
    }
    return changes.includes(true);
  }

  /** For rules that have been merged. A later notice leaves out only the approvals of the departed. */
  #saysAll({ removed, banned, approved, locks, lifted }: Rules): boolean {
    const lastApproval = this.statements.at(-1)?.rules.approved.at(-1);
    const allowedIn = (id: Uint8Array): number | undefined => this.#locks.get(toHex(id))?.size;
    return (
      removed.length === this.#removed.size &&
      banned.length === this.#banned.size &&
      lifted.length >=
        (this.#context.credentials.invite.host === undefined ? 0 : this.#lifted.size) &&
      locks.length === this.#locks.size &&
      locks.every(({ id, allowed }) => allowed.length === allowedIn(id)) &&
      (!lastApproval || approved.some((id) => toHex(id) === toHex(lastApproval)))
    );
  }

  #liftAll(): void {
    addAll(this.#lifted, [...this.#locks.keys()], MAX_LISTED);
    this.#locks.clear();
  }

  /** Version 1 can say only who is removed, and who is allowed. Its lock must not outlive the real one. */
  #signForOldMembers(removed: readonly Uint8Array[]): Uint8Array {
    const { isLocked } = this;
    if (this.#context.credentials.invite.hostAdmits || (removed.length === 0 && !isLocked))
      return NO_BYTES;
    const [first = []] = this.#locks.values();
    const { host } = this.#context.credentials.invite;
    const allowed = new Set(
      [...(isLocked && host ? [host] : []), ...first].filter((it) => !this.barOn(it)),
    );
    const notice = signOldNotice(this.#scope, {
      removed,
      isLocked,
      allowed: fingerprintsOf(allowed).slice(0, MAX_MEMBERS),
    });
    if (isLocked) addAll(this.#lifted, [toHex(oldLockId(notice))], MAX_LISTED);
    return notice;
  }
}

/** A notice that came as a message from an old member, in the form that `verify` takes. */
export function withOldVersion(notice: Uint8Array): Uint8Array {
  return concat(Uint8Array.of(1), notice);
}
