import { ConclaveError, type Member, type Room } from '../src/index.js';
import { usageError } from './options.js';
import { label, type Terminal } from './terminal.js';

const MIN_PREFIX_DIGITS = 4;
const SHORT_SEAT_DIGITS = 8;

export const COMMANDS_HELP = `  /members        List the members and their fingerprints
  /code           Show the safety code
  /rekey          Agree on a new key
  /remove <who>   Remove a member, by name or by the start of its fingerprint or seat
  /lock           Admit only those who are here now. This cannot be undone
  /quit           Leave
  //text          Send a message that starts with a slash`;

export function spacedCode(safetyCode: string): string {
  return safetyCode.replace(/\d{5}(?=\d)/g, '$& ');
}

/** Refuses to guess, as a member can take another's name or fingerprint as its own name. */
function findMember(room: Room, who: string): Member {
  const prefix = who.length >= MIN_PREFIX_DIGITS ? who.toLowerCase() : undefined;
  const others = room.epoch.members.filter(({ id }) => id !== room.self.id);
  const [match, ...more] = others.filter(
    ({ id, name, fingerprint }) =>
      name === who || (prefix && (fingerprint.startsWith(prefix) || id.startsWith(prefix))),
  );
  if (match && more.length === 0) return match;
  const problem = match ? 'Several members match. Give more digits' : 'No other member matches';
  throw new ConclaveError('unknown-member', `${problem}; see /members`);
}

function listMembers(room: Room, terminal: Terminal): void {
  for (const member of room.epoch.members) {
    terminal.notice(`${label(member)}${member.id === room.self.id ? ' (you)' : ''}`);
    terminal.notice(`  ${member.fingerprint}, seat ${member.id.slice(0, SHORT_SEAT_DIGITS)}`);
  }
}

/** Runs a line that starts with a slash. */
export async function runCommand(room: Room, terminal: Terminal, line: string): Promise<void> {
  const [command = ''] = line.split(/\s/, 1);
  const argument = line.slice(command.length).trim();
  if ((command === '/remove') !== (argument !== '')) {
    throw usageError('That is not a command, and was not sent. See /help');
  }
  switch (command) {
    case '/members':
      listMembers(room, terminal);
      return;
    case '/code':
      terminal.notice(`Safety code: ${spacedCode(room.epoch.safetyCode)}`);
      return;
    case '/rekey':
      await room.rekey();
      terminal.notice('The key is renewed');
      return;
    case '/remove': {
      const member = findMember(room, argument);
      await room.remove(member.id);
      terminal.notice(`Removed ${label(member)}`);
      return;
    }
    case '/lock':
      await room.lock();
      return;
    case '/help':
      for (const row of COMMANDS_HELP.split('\n')) terminal.notice(row);
      return;
    default:
      throw usageError('That is not a command, and was not sent. See /help');
  }
}
