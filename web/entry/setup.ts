// The suite that a room runs, and this browser's identity for it.
import { ConclaveError, createIdentity, type Identity, inspectInvite } from 'pq-conclave';
import type { Suite } from 'pq-conclave/group';
import { loadOrCreateIdentity } from 'pq-conclave/storage';
import type { Entry } from '../memory.js';
import { SUITE_CHOICES, type SuiteChoice } from './suites.js';

interface Profile {
  readonly identity: Identity;
  /** False for a throwaway identity, which ends with the page. */
  readonly isKept: boolean;
}

export interface Setup extends Profile {
  readonly choice: SuiteChoice;
  readonly suite: Suite;
}

const profiles = new Map<string, Promise<Profile>>();

async function openProfile(name: string, suite: Suite): Promise<Profile> {
  try {
    return { identity: await loadOrCreateIdentity(name, { suite }), isKept: true };
  } catch {
    return { identity: await createIdentity({ suite }), isKept: false };
  }
}

/** The research suites share one key type, which is not the default's. */
function profileFor({ isResearch }: SuiteChoice, suite: Suite): Promise<Profile> {
  const name = isResearch ? 'demo research' : 'demo';
  const profile = profiles.get(name) ?? openProfile(name, suite);
  profiles.set(name, profile);
  return profile;
}

/** For the invite's room, or with no invite for a new room of the chosen suite. */
export async function loadSetup(entry: Pick<Entry, 'invite' | 'suiteId'>): Promise<Setup> {
  const { invite, suiteId } = entry;
  for (const choice of SUITE_CHOICES) {
    if (invite === undefined && choice.id !== suiteId) continue;
    const suite = await choice.load();
    if (invite !== undefined && !(await inspectInvite(invite, { suite })).fitsSuite) continue;
    return { choice, suite, ...(await profileFor(choice, suite)) };
  }
  throw new ConclaveError('suite-mismatch', 'The invite is for a suite that this page lacks');
}
