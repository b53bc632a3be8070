import { copyOf, decodeText, wipe } from '../base/bytes.js';
import { ConclaveError, describeMember } from '../base/errors.js';
import { KIND, openMessage } from '../messaging/messages.js';
import type { LiveEpoch } from './epochs.js';
import type { Peer } from './roster.js';
import type { RoomParts } from './room-parts.js';

function warnAbout({ events }: RoomParts, { card: { member } }: Peer, problem: string): void {
  const text = `A message sent as ${describeMember(member)} was dropped: ${problem}`;
  events.emit('warning', new ConclaveError('bad-message', text, { members: [member] }));
}

/** Opens one delivered message and acts on it. Returns whether it was a valid notice. */
export function receiveMessage(
  parts: RoomParts,
  epoch: LiveEpoch,
  sender: Peer,
  sealed: Uint8Array,
): boolean {
  const { credentials, rules, events } = parts;
  const { card, signingKey } = sender;
  if (sender.isExcluded || rules.excludes(card)) return false;
  const { signature } = credentials.suite;
  const origin = { schedule: epoch.schedule, sender: card, signature };
  const message = signingKey && openMessage(origin, sealed, signingKey);
  if (!message) {
    warnAbout(parts, sender, 'it is damaged or forged');
    return false;
  }

  const missed = message.sequence - (sender.nextSequence ?? message.firstSequence);
  if (missed < 0) return false;
  const epochsShared = epoch.view.number - (sender.firstEpoch ?? 0);
  const missedEarlier =
    sender.nextSequence === undefined &&
    message.epochsBack > 0 &&
    message.epochsBack <= epochsShared;
  sender.nextSequence = message.sequence + 1;
  if (missedEarlier) events.deliver({ from: card.member, missed: undefined });
  else if (missed > 0) events.deliver({ from: card.member, missed });

  if (message.kind === KIND.notice) {
    if (rules.accept(message.data)) return true;
    warnAbout(parts, sender, 'it is a notice without the authority of the host');
  } else if (epoch.isHidden) {
    events.deliver({ from: card.member, missed: 1 });
  } else if (message.kind === KIND.text || message.kind === KIND.bytes) {
    const data = message.kind === KIND.text ? decodeText(message.data) : copyOf(message.data);
    wipe(message.data);
    events.deliver({ from: card.member, data, epoch: epoch.view });
  }
  return false;
}
