// One invite, and the seats of two members, for tests that seal and open without a relay.
import { resolveSuite } from '../../src/group/suite.js';
import { createIdentity, createInvite } from '../../src/index.js';
import { openCard, sealRecords } from '../../src/identity/cards.js';
import { checkIdentity } from '../../src/identity/identity.js';
import { openInvite } from '../../src/identity/invite.js';
import { seeded } from '../support/seeded.js';

const suite = await resolveSuite(undefined);
export const { signature, handOverKem: seatKem } = suite;
export const { bytes } = seeded('sample room');
export const invite = openInvite(await createInvite(), suite);
export const DETAILS = { hasPolicy: true, formerIds: ['ab'.repeat(32)], metadata: 'a claim' };

export function seatOf(keys, name: string, details?) {
  const records = sealRecords(invite.cardKey, keys, { name, salt: bytes(16), details });
  return { records, card: openCard(invite.cardKey, records.card, records.details) };
}

async function member(name: string) {
  const keys = checkIdentity(await createIdentity());
  const signer = signature.prepareSecretKey(keys.signing.secretKey);
  const verifier = signature.preparePublicKey(keys.signing.publicKey);
  return {
    keys,
    ...seatOf(keys, name, DETAILS),
    sign: (message, context) => signer.sign(message, context, bytes(32)),
    verify: (signed, message, context) => verifier.verify(signed, message, context),
  };
}

export const [ada, eve] = [await member('Ada'), await member('Eve')];
