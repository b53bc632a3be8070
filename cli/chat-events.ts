import type { Member, Room } from '../src/index.js';
import { spacedCode } from './chat-commands.js';
import { label, type Terminal } from './terminal.js';

function absentFrom(members: readonly Member[], others: readonly Member[]): Member[] {
  const ids = new Set(others.map(({ id }) => id));
  return members.filter(({ id }) => !ids.has(id));
}

/** Prints what happens in a room, for as long as it is open. */
export function reportEvents(room: Room, terminal: Terminal): void {
  let known: readonly Member[] = [];
  let wasLocked = false;
  const reportEpoch = (): void => {
    const { members, safetyCode } = room.epoch;
    const others = members.filter(({ id }) => id !== room.self.id);
    for (const member of absentFrom(known, others)) terminal.notice(`${label(member)} left`);
    for (const member of absentFrom(others, known)) terminal.notice(`${label(member)} is here`);
    known = others;
    if (room.locked && !wasLocked) terminal.notice('The room is locked');
    wasLocked = room.locked;
    const size = members.length === 1 ? 'you alone' : `${members.length} members`;
    terminal.notice(`New key for ${size}. Safety code: ${spacedCode(safetyCode)}`);
  };

  terminal.notice(`Joined as ${label(room.self)}${terminal.isInteractive ? '. Try /help' : ''}`);
  reportEpoch();
  room.on('epoch', reportEpoch);
  room.on('status', (status) => {
    if (status === 'reconnecting') terminal.notice('Reconnecting');
  });
  room.on('warning', (error) => terminal.notice(`Warning: ${error.message}`));
  room.on('gap', ({ from, missed }) => {
    const source = from ? ` from ${label(from)}` : '';
    terminal.notice(`Messages missed${source}: ${missed ?? 'perhaps some'}`);
  });
  // Binary messages belong to calls.
  room.on('message', ({ from, data }) => {
    if (typeof data === 'string') terminal.message(from, data);
  });
}
