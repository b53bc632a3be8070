import { wipe } from '../../base/bytes.js';
import { keepNewest } from '../../base/collections.js';
import type { Card } from '../../identity/cards.js';
import { CLOSE } from '../../wire/close-codes.js';
import { admits } from '../../wire/frames.js';
import { MAX_MEMBERS } from '../../wire/limits.js';
import type { LeaveReason } from '../types.js';
import type { Admission } from './admission.js';
import type { Company } from './company.js';
import type { Context, Incoming } from './effects.js';
import type { Epochs, LiveEpoch } from './epochs.js';
import type { HouseRules } from './house-rules.js';
import type { Roster } from './roster.js';

/** What may wait behind an epoch that the app's policy is deciding on. Beyond it, that epoch is hidden. */
const MAX_HELD_ITEMS = 10_000;
const MAX_HELD_BYTES = 32 * 1024 * 1024;

type Item =
  | { readonly type: 'epoch'; readonly epoch: LiveEpoch }
  | { readonly type: 'message'; readonly epoch: LiveEpoch; readonly message: Incoming }
  | { readonly type: 'gap'; readonly from: Card | undefined; readonly missed: number | undefined }
  | { readonly type: 'presence'; readonly card: Card; readonly away: boolean };

export interface AnnouncerParts {
  readonly context: Context;
  readonly roster: Roster;
  readonly rules: HouseRules;
  readonly admission: Admission;
  readonly epochs: Epochs;
  readonly company: Company;
}

const REASONS: Partial<Record<number, LeaveReason>> = {
  [CLOSE.normal]: 'left',
  [CLOSE.expired]: 'lost',
  [CLOSE.refused]: 'refused',
  [CLOSE.removed]: 'refused',
  [CLOSE.locked]: 'refused',
  [CLOSE.banned]: 'refused',
};

/** Shows the app epochs and messages, in order, and only once this member admits everyone in them. */
export class Announcer {
  /** The latest epoch that the app has been shown, on any seat. */
  shown: LiveEpoch | undefined;
  readonly #parts: AnnouncerParts;
  readonly #items: Item[] = [];
  /** Those who are away by the relay's word, and those of them of whom the app has been told. */
  readonly #away = new Set<Card>();
  readonly #shownAway = new Set<Card>();
  #heldBytes = 0;
  #owesGap = false;

  constructor(parts: AnnouncerParts) {
    this.#parts = parts;
  }

  epoch(epoch: LiveEpoch): void {
    this.#items.push({ type: 'epoch', epoch });
  }

  message(epoch: LiveEpoch, message: Incoming): void {
    this.#heldBytes += message.data.length;
    this.#items.push({ type: 'message', epoch, message });
  }

  gap(from: Card | undefined, missed: number | undefined): void {
    this.#items.push({ type: 'gap', from, missed });
  }

  presence(card: Card, away: boolean): void {
    this.#items.push({ type: 'presence', card, away });
  }

  /** Whatever the last relay held for this member is gone. */
  endStay(): void {
    this.#owesGap = this.shown !== undefined;
    this.#away.clear();
  }

  /** Passes on all that it can. Returns the epochs that it showed. */
  release(): LiveEpoch[] {
    const { context } = this.#parts;
    const shown: LiveEpoch[] = [];
    let done = 0;
    for (const item of this.#items) {
      if (item.type === 'epoch') {
        const isFull =
          this.#items.length - done > MAX_HELD_ITEMS || this.#heldBytes > MAX_HELD_BYTES;
        const state = this.#judge(item.epoch);
        if (state === 'undecided' && !isFull) break;
        if (state === 'shown') shown.push(this.#show(item.epoch));
        else item.epoch.state = 'hidden';
      } else if (item.type === 'message') {
        const { message } = item;
        this.#heldBytes -= message.data.length;
        if (item.epoch.state === 'shown') {
          context.emit({ type: 'message', message });
        } else {
          wipe(message.data);
          context.emit({ type: 'gap', gap: { from: message.from, missed: 1 } });
        }
      } else if (item.type === 'gap') {
        context.emit({ type: 'gap', gap: { from: item.from?.member, missed: item.missed } });
      } else {
        if (item.away) keepNewest(this.#away.add(item.card), 2 * MAX_MEMBERS);
        else this.#away.delete(item.card);
        this.#showPresence(item.card);
      }
      done++;
    }
    if (done > 0) this.#items.splice(0, done);
    return shown;
  }

  #judge(epoch: LiveEpoch): LiveEpoch['state'] {
    const { admission, roster, epochs } = this.#parts;
    let state: LiveEpoch['state'] = 'shown';
    for (const peer of admission.uncleared(epoch.attempt.peers)) {
      if (!admission.hasVerdictOn(peer.card) && roster.peerAt(peer.seat) !== peer) return 'hidden';
      const verdict = admission.verdictOn(peer);
      if (admits(verdict)) continue;
      // Only a policy's answer is waited for once a later epoch has come.
      if (verdict !== 'undecided' || (epoch !== epochs.latest && !admission.isDeciding(peer.card)))
        return 'hidden';
      state = 'undecided';
    }
    if (state === 'shown') admission.noteCleared(epoch.attempt.peers);
    return state;
  }

  #show(epoch: LiveEpoch): LiveEpoch {
    const { context, epochs, company } = this.#parts;
    const before = this.shown;
    const { peers, self } = epoch.attempt;
    epochs.show((this.shown = epoch));
    company.noteEpoch(epoch);
    context.emit({ type: 'epoch', epoch: epoch.view, self: self.card.member });
    if (before) {
      const { left, joined } = changesBetween(before.attempt.peers, peers);
      company.noteChanges(left, joined);
      for (const card of left) {
        if (card.member.id === before.attempt.self.card.member.id) continue;
        this.#away.delete(card);
        this.#shownAway.delete(card);
        context.emit({
          type: 'event',
          name: 'leave',
          event: { member: card.member, reason: this.#reasonFor(card) },
        });
      }
      for (const card of joined)
        if (card !== self.card) context.emit({ type: 'event', name: 'join', event: card.member });
    }
    if (this.#owesGap) context.emit({ type: 'gap', gap: { from: undefined, missed: undefined } });
    for (const card of [...this.#shownAway, ...this.#away]) this.#showPresence(card);
    this.#owesGap = false;
    return epoch;
  }

  #showPresence(card: Card): void {
    const away = this.#away.has(card);
    if (this.#shownAway.has(card) === away || !this.shown?.peerOf(card)) return;
    if (away) this.#shownAway.add(card);
    else this.#shownAway.delete(card);
    this.#parts.context.emit({
      type: 'event',
      name: 'presence',
      event: { member: card.member, away },
    });
  }

  /** Only a signed notice shows that a member was removed or banned. The rest is the relay's word. */
  #reasonFor(card: Card): LeaveReason {
    const exclusion = this.#parts.rules.exclusionOf(card);
    const closeCode = this.#parts.roster.departureOf(card);
    if (exclusion) return exclusion === 'locked' ? 'refused' : exclusion;
    return closeCode === undefined ? 'lost' : (REASONS[closeCode] ?? 'dropped');
  }
}

type Peers = LiveEpoch['attempt']['peers'];

/** One pass finds the few that differ, since a roster mostly keeps its order. */
function changesBetween(before: Peers, now: Peers): { left: Card[]; joined: Card[] } {
  const unmatched = new Set<Card>();
  let kept = 0;
  for (const { card } of before) {
    if (now[kept]?.card === card) kept++;
    else unmatched.add(card);
  }
  const joined = now.slice(kept).flatMap(({ card }) => (unmatched.delete(card) ? [] : card));
  return { left: [...unmatched], joined };
}
