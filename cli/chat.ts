import { ConclaveError, createIdentity, joinRoom, parseInvite, type Room } from '../src/index.js';
import { doorkeeperOf } from '../src/identity/invite.js';
import { COMMANDS_HELP, runCommand } from './chat-commands.js';
import { Door } from './chat-door.js';
import { reportEvents } from './chat-events.js';
import { admitPolicy, tokenSource } from './chat-policy.js';
import { openIdentityFile } from './identity-file.js';
import { relayOfLink } from './links.js';
import { fromEnvironment, parseCommandLine, readFileOption, usageError } from './options.js';
import { askHidden, canPrompt } from './prompt.js';
import { Terminal } from './terminal.js';

const HELP = `Usage: pq-conclave chat [invite or link] [options]

Joins a room, sends each line of input, and prints each message on one line.

Other users of a machine can see arguments. To keep the invite from them, leave it out:
it is then read from --invite-file, CONCLAVE_INVITE or the first line of input.

Options:
  --relay <url>           The relay, if a link does not name it
  --name <name>           The name that others see (default: Guest)
  --identity <file>       An identity file (default: a throwaway identity)
  --invite-file <file>    Read the invite or link from a file
  --allow <fingerprint>   Share a key only with these members. May be repeated
  --allow-file <file>     The same, with a fingerprint on each line and # for comments
  --ask                   Ask about each newcomer, but for those whom --allow names
  --token-file <file>     A token for the relay, read again for each reconnection
  --stay                  Keep listening after the input ends
  --no-commands           Send every line as it is, even one that starts with a slash
  -h, --help              Show this help

Environment:
  CONCLAVE_INVITE, CONCLAVE_RELAY, CONCLAVE_IDENTITY, CONCLAVE_PASSPHRASE, CONCLAVE_TOKEN

In the room:
${COMMANDS_HELP}`;

const OPTIONS = {
  relay: { type: 'string' },
  name: { type: 'string' },
  identity: { type: 'string' },
  'invite-file': { type: 'string' },
  allow: { type: 'string', multiple: true },
  'allow-file': { type: 'string', multiple: true },
  ask: { type: 'boolean' },
  'token-file': { type: 'string' },
  stay: { type: 'boolean' },
  'no-commands': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

interface InputRules {
  readonly stay?: boolean;
  readonly 'no-commands'?: boolean;
}

/** Resolves to `undefined` if the invite is to come from piped input. */
async function findInvite(argument?: string, file?: string): Promise<string | undefined> {
  if (file !== undefined) {
    if (argument !== undefined) throw usageError('Give an invite or --invite-file, not both');
    return readFileOption('--invite-file', file);
  }
  const given = argument ?? fromEnvironment('CONCLAVE_INVITE');
  return given ?? (canPrompt() ? askHidden('Invite or link (hidden): ') : undefined);
}

/** Takes one line at a time, so a fast pipe waits for the relay. */
async function sendInput(
  room: Room,
  terminal: Terminal,
  door: Door,
  rules: InputRules,
): Promise<void> {
  const handle = async (line: string): Promise<void> => {
    try {
      if (rules['no-commands']) await room.send(line);
      else if (line.trimEnd() === '/quit') await room.leave();
      else if (/^\/(?!\/)/.test(line)) await runCommand(room, terminal, door, line);
      else if (line.trim() !== '') await room.send(line.replace(/^\//, ''));
    } catch (error) {
      // A script stops at its first failure; a person can try again.
      if (!terminal.isInteractive || !(error instanceof ConclaveError)) throw error;
      terminal.notice(`Failed: ${error.message}`);
    }
  };
  for (let line; room.status !== 'closed' && (line = await terminal.readLine()) !== undefined;) {
    if (terminal.isInteractive) void handle(line);
    else await handle(line);
  }
  if (!rules.stay) await room.leave();
}

/** Resolves when this member leaves, and rejects if the room ends in any other way. */
function converse(
  room: Room,
  terminal: Terminal,
  door: Door,
  rules: InputRules,
  stop: AbortSignal,
): Promise<void> {
  return new Promise<void>((resolve, reject) => {
    room.on('close', (reason) => {
      if (reason) reject(reason);
      else resolve();
    });
    stop.addEventListener('abort', () => void room.leave());
    reportEvents(room, terminal);
    sendInput(room, terminal, door, rules).catch(reject);
  }).finally(() => room.leave());
}

export async function runChatCommand(args: string[]): Promise<void> {
  const { values, positionals } = parseCommandLine(args, OPTIONS, 1);
  if (values.help) {
    console.log(HELP);
    return;
  }
  const isListed = await admitPolicy(values.allow, values['allow-file']);
  const given = await findInvite(positionals[0], values['invite-file']);
  const file = values.identity ?? fromEnvironment('CONCLAVE_IDENTITY');
  const identity = await (file === undefined ? createIdentity() : openIdentityFile(file));

  const stop = new AbortController();
  const interrupt = (): void => stop.abort();
  const terminal = new Terminal(interrupt);
  try {
    const pasted = given ?? (await terminal.readLine()) ?? '';
    const { invite } = parseInvite(pasted);
    const door = new Door(terminal);
    const isAsked =
      values.ask === true || (!isListed && doorkeeperOf(invite) === identity.fingerprint);
    const relay = values.relay ?? relayOfLink(pasted) ?? fromEnvironment('CONCLAVE_RELAY');
    if (relay === undefined) throw usageError('Name the relay with --relay, or give a link');
    process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
    const room = await joinRoom({
      relay,
      invite,
      identity,
      name: values.name ?? 'Guest',
      admit: isAsked
        ? (member, { signal }): boolean | Promise<boolean> =>
            member.fingerprint === identity.fingerprint ||
            isListed?.(member) === true ||
            door.ask(member, signal)
        : isListed,
      onWaiting: () => terminal.notice('Waiting to be let in'),
      token: tokenSource(values['token-file']),
      signal: stop.signal,
    });
    await converse(room, terminal, door, values, stop.signal);
  } finally {
    terminal.close();
  }
}
