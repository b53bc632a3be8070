import { copyOf, encodeText, isBytes } from '../base/bytes.js';
import { checkString, checkText, wrongType } from '../base/checks.js';
import { ConclaveError, type Member } from '../base/errors.js';
import type { Card } from '../identity/cards.js';
import { KIND, MAX_MESSAGE_BYTES } from '../messaging/messages.js';
import type { LiveEpoch } from './epochs.js';
import type { Membership } from './membership.js';
import { tapsOfRooms } from './taps.js';
import type { Epoch, Room, RoomStatus } from './types.js';

function encodeMessage(data: unknown): [kind: number, data: Uint8Array] {
  if (isBytes(data)) return [KIND.bytes, copyOf(data)];
  if (typeof data !== 'string') throw wrongType('A message', 'a string or a Uint8Array', data);
  checkText('A message', data);
  return [KIND.text, encodeText(data)];
}

/** The public face of a membership: it checks arguments, and shows nothing else. */
export function createRoom(membership: Membership): Room {
  const { rules, events, taps } = membership.parts;
  const latest = (): LiveEpoch => {
    if (membership.latest) return membership.latest;
    throw new ConclaveError('closed', 'The room has had no epoch');
  };
  const presentCards = (): Card[] => latest().attempt.peers.map(({ card }) => card);

  const room: Room = Object.freeze({
    get epoch(): Epoch {
      return latest().view;
    },
    get self(): Member {
      return latest().attempt.self.member;
    },
    get status(): RoomStatus {
      return membership.status;
    },
    get locked(): boolean {
      return rules.isLocked;
    },

    on: events.on.bind(events),

    async send(data: string | Uint8Array): Promise<void> {
      const [kind, bytes] = encodeMessage(data);
      if (bytes.length > MAX_MESSAGE_BYTES) {
        const text = `A message may take ${MAX_MESSAGE_BYTES} bytes, and this takes ${bytes.length}`;
        throw new ConclaveError('message-too-large', text);
      }
      membership.checkOpen();
      await membership.send(kind, bytes);
    },

    rekey: (): Promise<Epoch> => membership.rekey(),

    async remove(memberId: string): Promise<Epoch> {
      checkString('memberId', memberId);
      membership.checkOpen();
      rules.checkAuthority('remove a member');
      const present = presentCards();
      const target = present.find(({ member }) => member.id === memberId);
      if (!target) throw new ConclaveError('unknown-member', 'No member of this epoch has that id');
      if (memberId === latest().attempt.self.member.id) {
        throw new ConclaveError('invalid-argument', 'A member cannot remove itself. Call leave');
      }
      return membership.remove(target, present);
    },

    async lock(): Promise<void> {
      membership.checkOpen();
      rules.checkAuthority('lock the room');
      await membership.lock(presentCards());
    },

    leave: (): Promise<void> => membership.leave(),
  });
  tapsOfRooms.set(room, taps);
  return room;
}
