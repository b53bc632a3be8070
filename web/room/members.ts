// Who is in the room, and the safety code that vouches for that list.
import type { Member } from 'pq-conclave';
import { byId, element, fill } from '../dom.js';
import { avatarOf, displayName, inGroups, nameOf, shortFingerprint } from '../people.js';
import { confirmThen } from './confirm.js';
import { followEpochs, type RoomContext } from './context.js';
import { listMembers } from './member-list.js';

function removeButton({ room, log }: RoomContext, member: Member): HTMLElement {
  const button = element('button', 'small', 'Remove');
  button.setAttribute('aria-label', `Remove ${displayName(member)}`);
  button.addEventListener('click', () => {
    const question = {
      title: ['Remove ', nameOf(member), ' ', shortFingerprint(member.fingerprint), '?'],
      text: room.locked
        ? 'The room will move to a new key without them.'
        : 'The room will move to a new key without them. Until the room is locked, the link lets them back in.',
      action: 'Remove',
    };
    confirmThen(question, () => log.reportFailure('Removing failed', room.remove(member.id)));
  });
  return button;
}

function memberItem(
  context: RoomContext,
  member: Member,
  awayTags: Map<string, HTMLElement>,
): HTMLElement {
  const isSelf = member.id === context.room.self.id;
  const heading = element('div', 'member-name', nameOf(member));
  if (isSelf) heading.append(element('span', 'tag', 'you'));
  if (member.fingerprint === context.host) heading.append(element('span', 'tag', 'host'));
  const awayTag = element('span', 'tag', 'away');
  awayTag.hidden = true;
  heading.append(awayTag);
  awayTags.set(member.id, awayTag);
  const fingerprint = element(
    'details',
    '',
    element('summary', '', 'Fingerprint ', shortFingerprint(member.fingerprint)),
    element('code', 'fingerprint', inGroups(member.fingerprint, 8)),
  );
  const item = element('li', '', avatarOf(member), element('div', 'about', heading, fingerprint));
  if (context.mayModerate && !isSelf) item.append(removeButton(context, member));
  return item;
}

export function mountMembers(context: RoomContext): void {
  const { room } = context;
  const awayTags = new Map<string, HTMLElement>();
  listMembers(room, byId('members', HTMLElement), (member) =>
    memberItem(context, member, awayTags),
  );
  room.on('presence', ({ member, away }) =>
    awayTags.get(member.id)?.toggleAttribute('hidden', !away),
  );
  followEpochs(room, ({ members, safetyCode }) => {
    for (const [id, tag] of awayTags) if (!tag.isConnected) awayTags.delete(id);
    fill('member-count', String(members.length));
    fill('safety-code', inGroups(safetyCode, 5));
  });
}
