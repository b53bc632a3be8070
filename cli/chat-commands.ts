import { ConclaveError, type Member, type Room } from '../src/index.js';
import type { Door } from './chat-door.js';
import { usageError } from './options.js';
import { label, type Terminal } from './terminal.js';

const MIN_PREFIX_DIGITS = 4;
const SHORT_SEAT_DIGITS = 8;

export const COMMANDS_HELP = `  /members        List the members and their fingerprints
  /code           Show the safety code
  /rekey          Agree on a new key
  /admit <who>    Let in someone who is waiting. With only one waiting, <who> may be left out
  /deny <who>     Turn away someone who is waiting
  /remove <who>   Remove a member, by name or by the start of its fingerprint or seat
  /ban <who>      The same, and keep that fingerprint out
  /lock           Admit only those who are here now
  /unlock         Lift the lock
  /quit           Leave
  //text          Send a message that starts with a slash`;

export function spacedCode(safetyCode: string): string {
  return safetyCode.replace(/\d{5}(?=\d)/g, '$& ');
}

/** Refuses to guess, as a member can take another's name or fingerprint as its own name. */
function findMember(among: readonly Member[], who: string): Member {
  const prefix = who.length >= MIN_PREFIX_DIGITS ? who.toLowerCase() : undefined;
  const [match, ...more] = among.filter(
    ({ id, name, fingerprint }) =>
      who === '' ||
      name === who ||
      (prefix && (fingerprint.startsWith(prefix) || id.startsWith(prefix))),
  );
  if (match && more.length === 0) return match;
  const problem = match ? 'Several members match. Give more digits' : 'No other member matches';
  throw new ConclaveError('unknown-member', `${problem}; see /members`);
}

function listMembers(room: Room, terminal: Terminal, { waiting }: Door): void {
  for (const member of [...room.epoch.members, ...waiting]) {
    const remark =
      member.id === room.self.id ? ' (you)' : waiting.includes(member) ? ' (waiting)' : '';
    terminal.notice(`${label(member)}${remark}`);
    terminal.notice(`  ${member.fingerprint}, seat ${member.id.slice(0, SHORT_SEAT_DIGITS)}`);
  }
}

/** Runs a line that starts with a slash. */
export async function runCommand(
  room: Room,
  terminal: Terminal,
  door: Door,
  line: string,
): Promise<void> {
  const [command = ''] = line.split(/\s/, 1);
  const argument = line.slice(command.length).trim();
  const needsMember = command === '/remove' || command === '/ban';
  if (command !== '/admit' && command !== '/deny' && needsMember !== (argument !== '')) {
    throw usageError('That is not a command, and was not sent. See /help');
  }
  switch (command) {
    case '/members':
      listMembers(room, terminal, door);
      return;
    case '/code':
      terminal.notice(`Safety code: ${spacedCode(room.epoch.safetyCode)}`);
      return;
    case '/rekey':
      await room.rekey();
      terminal.notice('The key is renewed');
      return;
    case '/admit':
    case '/deny':
      door.answer(findMember(door.waiting, argument), command === '/admit');
      return;
    case '/remove':
    case '/ban': {
      const others = room.epoch.members.filter(({ id }) => id !== room.self.id);
      const member = findMember(others, argument);
      await room.remove(member.id, { ban: command === '/ban' });
      terminal.notice(`${command === '/ban' ? 'Banned' : 'Removed'} ${label(member)}`);
      return;
    }
    case '/lock':
      await room.lock();
      return;
    case '/unlock':
      await room.unlock();
      return;
    case '/help':
      for (const row of COMMANDS_HELP.split('\n')) terminal.notice(row);
      return;
    default:
      throw usageError('That is not a command, and was not sent. See /help');
  }
}
