#!/usr/bin/env node
import { createRequire } from 'node:module';
import { ConclaveError } from '../src/base/errors.js';
import { printable } from './printable.js';

const HELP = `Usage: pq-conclave <command> [options]

Commands:
  relay      Run a relay
  chat       Join a room and talk
  invite     Make an invite to a new room
  identity   Create an identity file, or show its fingerprint

Options:
  -h, --help      Show this help. Each command has its own
  -v, --version   Show the version`;

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

// Each command is loaded on demand, so that the relay never loads keys or WASM.
async function run([command, ...args]: string[]): Promise<void> {
  switch (command) {
    case 'relay':
      return (await import('./relay.js')).runRelayCommand(args);
    case 'chat':
      return (await import('./chat.js')).runChatCommand(args);
    case 'invite':
      return (await import('./invite.js')).runInviteCommand(args);
    case 'identity':
      return (await import('./identity.js')).runIdentityCommand(args);
    case '-v':
    case '--version': {
      const manifest: unknown = createRequire(import.meta.url)('pq-conclave/package.json');
      console.log((manifest as { version: string }).version);
      return;
    }
    case '-h':
    case '--help':
    case 'help':
      console.log(HELP);
      return;
    case undefined:
      console.error(HELP);
      process.exitCode = EXIT_USAGE;
      return;
    default:
      // The word is not repeated: it may be an invite.
      throw new ConclaveError(
        'invalid-argument',
        'Unknown command. The commands are relay, chat, invite and identity',
      );
  }
}

try {
  await run(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof ConclaveError)) throw error;
  console.error(`pq-conclave: ${printable(error.message)} (${error.code})`);
  process.exitCode = error.code === 'invalid-argument' ? EXIT_USAGE : EXIT_FAILURE;
}
