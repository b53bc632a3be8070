import { wipe } from '../base/bytes.js';
import type { SuiteParts } from '../group/suite.js';
import { holdKeyPair, type StaticKeyPair } from '../kem/held-keys.js';
import { type Identity, type IdentityKeys, keysForSuite } from '../identity/identity.js';
import { type InviteKeys, openInvite } from '../identity/invite.js';

/** What a member holds for as long as it is in a room. */
export interface Credentials {
  readonly suite: SuiteParts;
  readonly invite: InviteKeys;
  /** The caller's, so never wiped here. */
  readonly identity: IdentityKeys;
  readonly staticKeys: StaticKeyPair;
  readonly name: string;
}

export function prepareCredentials(
  suite: SuiteParts,
  options: { invite: string; identity: Identity; name: string },
): Credentials {
  const identity = keysForSuite(options.identity, suite);
  const invite = openInvite(options.invite, suite);
  const staticKeys = holdKeyPair(suite.handshakeKeys, identity.kem);
  return { suite, invite, identity, staticKeys, name: options.name };
}

export function wipeCredentials({ invite, staticKeys }: Credentials): void {
  staticKeys.dispose();
  wipe(invite.accessProof, invite.cardKey, invite.scheduleSecret);
}
