import type { LeaveReason, Room } from '../src/index.js';
import { spacedCode } from './chat-commands.js';
import { label, type Terminal } from './terminal.js';

const DEPARTURES: Record<LeaveReason, string> = {
  left: 'left',
  lost: 'lost the connection',
  removed: 'was removed',
  banned: 'was banned',
  refused: 'was refused',
  dropped: 'was dropped by the relay',
};

/** Prints what happens in a room, for as long as it is open. */
export function reportEvents(room: Room, terminal: Terminal): void {
  let wasLocked = false;
  const reportEpoch = (): void => {
    const { members, safetyCode } = room.epoch;
    const size = members.length === 1 ? 'you alone' : `${members.length} members`;
    terminal.notice(`New key for ${size}. Safety code: ${spacedCode(safetyCode)}`);
  };

  terminal.notice(`Joined as ${label(room.self)}${terminal.isInteractive ? '. Try /help' : ''}`);
  for (const member of room.epoch.members) {
    if (member.id !== room.self.id) terminal.notice(`${label(member)} is here`);
  }
  reportEpoch();
  room.on('epoch', reportEpoch);
  room.on('join', (member) => terminal.notice(`${label(member)} is here`));
  room.on('leave', ({ member, reason }) =>
    terminal.notice(`${label(member)} ${DEPARTURES[reason]}`),
  );
  room.on('presence', ({ member, away }) =>
    terminal.notice(`${label(member)} is ${away ? 'away' : 'back'}`),
  );
  room.on('rules', () => {
    if (room.locked !== wasLocked)
      terminal.notice(`The room is ${room.locked ? 'locked' : 'unlocked'}`);
    wasLocked = room.locked;
  });
  room.on('status', (status) => {
    if (status === 'reconnecting') terminal.notice('Reconnecting');
  });
  room.on('warning', (error) => terminal.notice(`Warning: ${error.message}`));
  room.on('gap', ({ from, missed }) => {
    const source = from ? ` from ${label(from)}` : '';
    terminal.notice(`Messages missed${source}: ${missed ?? 'perhaps some'}`);
  });
  // Binary messages belong to calls.
  room.on('message', ({ from, data, isPrivate }) => {
    if (typeof data !== 'string') return;
    if (isPrivate) terminal.notice(`The next message from ${label(from)} is for you alone`);
    terminal.message(from, data);
  });
}
