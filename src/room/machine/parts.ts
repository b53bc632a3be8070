// The machine's parts. Each owns its state, and calls only parts that are made before it.
import type { RandomBytes } from '../../base/random.js';
import { Admission } from './admission.js';
import { Announcer } from './announcer.js';
import { Company } from './company.js';
import { Connection } from './connection.js';
import type { Credentials } from './credentials.js';
import { Context } from './effects.js';
import { Epochs } from './epochs.js';
import { HouseRules } from './house-rules.js';
import { MediaKeys } from './media-keys.js';
import { Outbox } from './outbox.js';
import { Refresh } from './refresh.js';
import { Roster } from './roster.js';
import { RuleSharing } from './rule-sharing.js';

export interface Parts {
  readonly context: Context;
  readonly connection: Connection;
  readonly roster: Roster;
  readonly rules: HouseRules;
  readonly admission: Admission;
  readonly epochs: Epochs;
  readonly company: Company;
  readonly announcer: Announcer;
  readonly outbox: Outbox;
  readonly sharing: RuleSharing;
  readonly refresh: Refresh;
  readonly media: MediaKeys;
}

export function createParts(
  credentials: Credentials,
  random: RandomBytes,
  now: () => number,
): Parts {
  const context = new Context(credentials, random);
  const connection = new Connection(context);
  const roster = new Roster(credentials);
  const rules = new HouseRules(context);
  const admission = new Admission(context, roster, rules);
  const epochs = new Epochs(context, now);
  const company = new Company(context, roster);
  const outbox = new Outbox(context, connection);
  const lower = { context, connection, roster, rules, admission, epochs, company, outbox };
  return {
    ...lower,
    announcer: new Announcer(lower),
    sharing: new RuleSharing(lower),
    refresh: new Refresh(context, connection),
    media: new MediaKeys(context, connection, rules, roster),
  };
}
