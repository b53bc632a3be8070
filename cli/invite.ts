import { createInvite, type InviteOptions } from '../src/index.js';
import { openIdentityFile } from './identity-file.js';
import { linkTo } from './links.js';
import { parseCommandLine, usageError } from './options.js';

const HELP = `Usage: pq-conclave invite [options]

Prints an invite to a new room. It is secret: whoever holds it can join.

Options:
  --host <fingerprint>   Let only this member remove others or lock the room
  --host-file <file>     The same, for the identity in this file
  --admission host       Keep everyone waiting until the host lets them in
  --contributory         Have every member help to make every key
  --link <url>           Print a link to this demo page or relay, with the invite in it
  -h, --help             Show this help`;

const OPTIONS = {
  host: { type: 'string' },
  'host-file': { type: 'string' },
  admission: { type: 'string' },
  contributory: { type: 'boolean' },
  link: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

export async function runInviteCommand(args: string[]): Promise<void> {
  const { values } = parseCommandLine(args, OPTIONS, 0);
  const { help, host, 'host-file': hostFile, admission, contributory, link } = values;
  if (help) {
    console.log(HELP);
    return;
  }
  if (host !== undefined && hostFile !== undefined) {
    throw usageError('Give --host or --host-file, not both');
  }
  const invite = await createInvite({
    host: hostFile === undefined ? host : await openIdentityFile(hostFile),
    admission: admission as InviteOptions['admission'],
    contributory,
  });
  console.log(link === undefined ? invite : linkTo(link, invite));
}
