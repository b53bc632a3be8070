import { wipe } from '../../base/bytes.js';
import type { RandomBytes } from '../../base/random.js';
import type { SuiteParts } from '../../group/suite.js';
import { formatFingerprint } from '../../identity/fingerprint.js';
import { type Identity, type IdentityKeys, keysForSuite } from '../../identity/identity.js';
import { type InviteKeys, openInvite } from '../../identity/invite.js';
import { holdKeyPair, type StaticKeyPair } from '../../kem/held-keys.js';
import type { KemLike } from '../../kem/types.js';
import type { Sign } from '../../messaging/signing.js';

const SIGNING_COINS_BYTES = 32;

export interface Profile {
  readonly name: string;
  readonly metadata: string | Uint8Array | undefined;
  readonly hasPolicy: boolean;
  readonly maxAgeMs: number;
}

/** What a member holds for as long as it is in a room. */
export interface Credentials extends Profile {
  readonly suite: SuiteParts;
  readonly invite: InviteKeys;
  /** The caller's, so never wiped here. */
  readonly identity: IdentityKeys;
  readonly staticKeys: StaticKeyPair;
  readonly sign: Sign;
  /** The KEM of seat keys. If the suite has none, they are X-Wing's, and serve only for messages. */
  readonly seatKem: KemLike;
  readonly isHost: boolean;
  /** Whether this member refuses hand-overs. */
  readonly needsEveryone: boolean;
  wipe(): void;
}

export function prepareCredentials(
  given: {
    suite: SuiteParts;
    seatKem: KemLike;
    invite: string;
    identity: Identity;
    random: RandomBytes;
  },
  profile: Profile,
): Credentials {
  const { suite, seatKem, random } = given;
  const identity = keysForSuite(given.identity, suite);
  const invite = openInvite(given.invite, suite);
  const staticKeys = holdKeyPair(suite.handshakeKeys, identity.kem);
  const signer = suite.signature.prepareSecretKey(identity.signing.secretKey);
  return {
    ...profile,
    suite,
    invite,
    identity,
    staticKeys,
    seatKem,
    sign(message, context): Uint8Array {
      const coins = random(SIGNING_COINS_BYTES);
      const signature = signer.sign(message, context, coins);
      wipe(coins);
      return signature;
    },
    isHost: invite.host === formatFingerprint(identity.fingerprint),
    needsEveryone: invite.isContributory || !suite.handOverKem,
    wipe(): void {
      signer.dispose();
      staticKeys.dispose();
      wipe(invite.accessProof, invite.cardKey, invite.scheduleSecret);
    },
  };
}
