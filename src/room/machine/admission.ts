import { ConclaveError, describeMember, type Member } from '../../base/errors.js';
import type { Card } from '../../identity/cards.js';
import { admits, type FromMember, type Verdict } from '../../wire/frames.js';
import { MAX_MEMBERS } from '../../wire/limits.js';
import { REMEMBERED_MS } from './company.js';
import { compute, type Context, type Outcome, type Task } from './effects.js';
import type { HouseRules } from './house-rules.js';
import { type Peer, type Roster, unmatched } from './roster.js';

/** How long the policy may still answer about a member that came and went while this one was away. */
const LAST_WORD_MS = 3000;

export type Verdicts = FromMember<'verdict'>['verdicts'];

/** What this member makes of each card: by the room's rules, the host's approval and the app's policy. */
export class Admission {
  /** Rises whenever a verdict may have changed for a reason other than the rules. */
  revision = 0;
  /** Those whom this member last refused. */
  refused: readonly Member[] = [];
  readonly #context: Context;
  readonly #roster: Roster;
  readonly #rules: HouseRules;
  readonly #decisions = new WeakMap<Card, 'admitted' | 'denied' | 'undecided'>();
  /** The cards that the policy is deciding on, each with the time at which to stop waiting. */
  readonly #open = new Map<Card, number>();
  /** Removals stay, whatever later notices push out of the rules. */
  readonly #removed = new WeakSet<Card>();
  readonly #provenHosts = new WeakSet<Peer>();
  /** What the relay was last told of the seats that it asked about, or that are not admitted. */
  readonly #told = new Map<number, Verdict | undefined>();
  #toApprove: Card[] = [];
  readonly #departedIds = new Set<string>();
  /** When to drop the approvals of seats that have not come back since this stay began. */
  #sweepAt = Infinity;
  #waryUntil = -Infinity;
  #reviewed = '';
  #self: Card | undefined;
  /** The last roster that was admitted whole, and the revision of the rules at that time. */
  #cleared: { readonly peers: readonly Peer[]; readonly revision: number } | undefined;

  constructor(context: Context, roster: Roster, rules: HouseRules) {
    this.#context = context;
    this.#roster = roster;
    this.#rules = rules;
  }

  /**
   * After a relay's restart it no longer knows that the host must be asked. So until `waryUntil`, or
   * the host's return, this member lets in nobody new.
   */
  beginStay(self: Card, waryUntil: number): void {
    this.#self = self;
    this.#waryUntil = waryUntil;
    if (this.#approves) this.#sweepAt = this.#context.now + REMEMBERED_MS;
    this.#told.clear();
    for (const card of this.#open.keys())
      this.#open.set(card, this.#context.now + 5 * LAST_WORD_MS);
  }

  /** Verdicts may have been lost with the connection. */
  resume(): void {
    for (const [seat, verdict] of this.#told) if (!admits(verdict)) this.#told.set(seat, undefined);
    this.revision++;
  }

  /** The relay wants a verdict on this seat, whatever it has been told. */
  noteQuestion(seat: number): void {
    this.#told.set(seat, undefined);
    this.revision++;
  }

  noteProvenHost(peer: Peer): void {
    this.#provenHosts.add(peer);
    this.#waryUntil = -Infinity;
  }

  /** A seat that only knocked is dropped at once. One that was in an epoch may have messages waiting. */
  noteGone(seat: number, peer: Peer | undefined, wasInRoster: boolean): void {
    this.#told.delete(seat);
    if (!peer) return;
    const { card } = peer;
    if (this.#approves) this.#departedIds.add(card.member.id);
    if (!this.#open.has(card)) return;
    if (wasInRoster) this.#open.set(card, this.#context.now + LAST_WORD_MS);
    else this.#withdraw(card);
  }

  verdictOn(peer: Peer | undefined): Verdict {
    if (!peer) return 'denied';
    const { card } = peer;
    const { invite, isHost, hasPolicy } = this.#context.credentials;
    const exclusion = this.#rules.exclusionOf(card);
    if (exclusion === 'removed') this.#removed.add(card);
    if (exclusion ?? this.#removed.has(card)) return exclusion ?? 'removed';
    const isHostCard = card.member.fingerprint === invite.host;
    const needsApproval = invite.hostAdmits && !isHostCard && !this.#rules.isApproved(card);
    if (needsApproval && !isHost) return 'undecided';
    if (card.member.id === this.#self?.member.id) return 'admitted';

    let decision = this.#decisions.get(card);
    if (!decision) {
      if (!isHostCard && this.#context.now < this.#waryUntil) return 'undecided';
      // The host is not asked again about those whom it approved before a reload.
      const isAsked = hasPolicy && !(this.#approves && !needsApproval);
      this.#decide(card, (decision = isAsked ? 'undecided' : 'admitted'));
    }
    if (decision !== 'admitted') return decision;
    return needsApproval ? 'undecided' : this.#provenHosts.has(peer) ? 'host' : 'admitted';
  }

  /** As `verdictOn`, for a seat of the present roster, which may not hold a card that has left it. */
  verdictAt(seat: number): Verdict {
    const peer = this.#roster.peerAt(seat);
    return peer && this.#roster.isRetired(peer.card) ? 'retired' : this.verdictOn(peer);
  }

  /** Those that need a verdict. A seat that was admitted stays so until the rules change. */
  uncleared(peers: readonly Peer[]): readonly Peer[] {
    const cleared = this.#cleared;
    return cleared?.revision === this.#rules.revision ? unmatched(cleared.peers, peers) : peers;
  }

  noteCleared(peers: readonly Peer[]): void {
    this.#cleared = { peers, revision: this.#rules.revision };
  }

  /** Gives the policy its chance to answer at once. Returns the seats that are not admitted. */
  *consult(seats: readonly number[]): Task<Verdicts> {
    const findQualms = (among: readonly number[]): Verdicts => {
      const qualms: Verdicts[number][] = [];
      for (const seat of among) {
        const verdict = this.verdictAt(seat);
        if (!admits(verdict)) qualms.push({ seat, verdict });
      }
      return qualms;
    };
    const qualms = findQualms(seats);
    if (qualms.length === 0) return qualms;
    for (const { seat } of qualms) {
      const card = this.#roster.peerAt(seat)?.card;
      if (card && this.#open.has(card)) this.#open.set(card, Infinity);
    }
    yield* compute(() => undefined);
    this.revision++;
    return findQualms(qualms.map(({ seat }) => seat));
  }

  noteObjection(verdicts: Verdicts): void {
    for (const { seat, verdict } of verdicts)
      if (verdict !== 'unproven') this.#told.set(seat, verdict);
    const refusals = verdicts.filter(
      ({ verdict }) => verdict !== 'undecided' && verdict !== 'unproven',
    );
    this.refused = refusals.flatMap(({ seat }) => this.#roster.peerAt(seat)?.card.member ?? []);
  }

  noteDecision(card: Card, outcome: Outcome): void {
    if (!this.#open.delete(card)) return;
    if ('error' in outcome) {
      const { member } = card;
      const text = `admit failed on ${describeMember(member)}, who is therefore refused`;
      this.#context.warn(
        new ConclaveError('admit-failed', text, { members: [member], cause: outcome.error }),
      );
    }
    this.#decide(card, 'value' in outcome && outcome.value === true ? 'admitted' : 'denied');
    this.revision++;
  }

  /** Signs the host's approvals, and gives up on questions that nobody waits for. */
  tend(): void {
    const context = this.#context;
    if (this.#waryUntil > -Infinity && context.isDue(this.#waryUntil)) {
      this.#waryUntil = -Infinity;
      this.revision++;
    }
    for (const [card, until] of this.#open) {
      if (context.isDue(until) || this.#open.size > MAX_MEMBERS) this.#withdraw(card);
    }
    const seated = context.isDue(this.#sweepAt) ? this.#roster.memberIds() : undefined;
    if (!seated && this.#toApprove.length + this.#departedIds.size === 0) return;
    if (seated) this.#sweepAt = Infinity;
    const departed = this.#departedIds;
    const cards = this.#toApprove.splice(0).filter(({ member }) => !departed.has(member.id));
    this.#rules.approve(cards, (id) => departed.has(id) || seated?.has(id) === false);
    departed.clear();
  }

  /** Whether the policy has been asked about a card, or need not be. */
  hasVerdictOn(card: Card): boolean {
    return (
      !this.#context.credentials.hasPolicy ||
      this.#decisions.has(card) ||
      card.member.id === this.#self?.member.id
    );
  }

  isDeciding(card: Card): boolean {
    return this.#open.has(card);
  }

  /** The verdicts that the relay has yet to hear. `isHeldBack` names refusals that must wait. */
  review(isHeldBack: boolean): Verdicts {
    const state = `${this.revision} ${this.#rules.revision} ${String(isHeldBack)}`;
    if (state === this.#reviewed) return [];
    const changes = [...new Set([...this.#told.keys(), ...this.#roster.seats])].flatMap((seat) => {
      const verdict = this.verdictAt(seat);
      const told = this.#told.has(seat) ? this.#told.get(seat) : 'admitted';
      const isWithheld = isHeldBack && !this.#told.has(seat);
      return verdict === told || isWithheld ? [] : { seat, verdict };
    });
    this.#reviewed = state;
    for (const { seat, verdict } of changes) this.#told.set(seat, verdict);
    const refusals = changes.filter(({ verdict }) => !admits(verdict));
    if (refusals.length > 0) this.noteObjection(refusals);
    return changes;
  }

  close(): void {
    for (const card of this.#open.keys()) this.#withdraw(card);
  }

  get #approves(): boolean {
    const { invite, isHost } = this.#context.credentials;
    return isHost && invite.hostAdmits;
  }

  #decide(card: Card, decision: 'admitted' | 'denied' | 'undecided'): void {
    this.#decisions.set(card, decision);
    if (decision === 'undecided') {
      this.#open.set(card, Infinity);
      this.#context.emit({ type: 'admit', card });
    } else if (decision === 'admitted' && this.#approves && !this.#rules.isApproved(card)) {
      this.#toApprove.push(card);
    }
  }

  #withdraw(card: Card): void {
    this.#open.delete(card);
    this.#decisions.delete(card);
    this.revision++;
    this.#context.emit({ type: 'withdraw', card });
  }
}
