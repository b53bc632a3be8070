// The app's calls that name a member or change the rules. Each throws if it cannot be done.
import { ConclaveError } from '../../base/errors.js';
import type { Card } from '../../identity/cards.js';
import { needsNewWire } from './close-reasons.js';
import type { Outgoing, Ticket } from './effects.js';
import type { Parts } from './parts.js';

/** A member of the latest epoch, or one that has only just vanished from it. */
function otherMember({ company, announcer }: Parts, memberId: string, selfHint: string): Card {
  const card = company.cards.find(({ member }) => member.id === memberId);
  if (!card) throw new ConclaveError('unknown-member', 'No member of this epoch has that id');
  if (card === announcer.shown?.attempt.self.card)
    throw new ConclaveError('invalid-argument', selfHint);
  return card;
}

export function send(parts: Parts, message: Outgoing, ticket: Ticket): void {
  const { to } = message;
  const receiver =
    to === undefined ? undefined : otherMember(parts, to, 'A member cannot send to itself');
  parts.outbox.queue.add(message, receiver, ticket);
}

function awaitRules(
  { sharing, refresh, epochs, announcer }: Parts,
  ticket: Ticket,
  kind: 'rules' | 'removal',
): void {
  sharing.announce();
  refresh.wait(ticket, kind, (epochs.latest ?? announcer.shown)?.view.number ?? 0);
}

export function remove(parts: Parts, memberId: string, ban: boolean, ticket: Ticket): void {
  const { rules, company, announcer } = parts;
  rules.checkAuthority('remove a member');
  const target = otherMember(parts, memberId, 'A member cannot remove itself. Call leave');
  if (ban && target.member.fingerprint === announcer.shown?.attempt.self.card.member.fingerprint) {
    throw new ConclaveError('invalid-argument', 'A member cannot ban its own identity');
  }
  rules.remove(target, company.present, company.vanished, ban);
  awaitRules(parts, ticket, 'removal');
}

export function lock(parts: Parts, ticket: Ticket): void {
  parts.rules.checkAuthority('lock the room');
  parts.rules.lock(parts.company.cards);
  awaitRules(parts, ticket, 'rules');
}

export function unlock(parts: Parts, ticket: Ticket): void {
  const { rules, connection, announcer } = parts;
  rules.checkAuthority('unlock the room');
  const oldMember = announcer.shown?.oldMember;
  if (oldMember) throw needsNewWire('unlock', connection.oldWire ? undefined : oldMember.member);
  rules.unlock();
  awaitRules(parts, ticket, 'rules');
}
