// What members seal for each other. A member has the keys, so what is inside a seal is altered too.
import { expect, test } from 'vitest';
import { concat } from '../../src/base/bytes.js';
import { bytes, encode, struct, u32 } from '../../src/base/codec.js';
import { hash } from '../../src/core/hash.js';
import { resolveSuite } from '../../src/group/suite.js';
import { createIdentity } from '../../src/index.js';
import { open, seal } from '../../src/core/aead.js';
import { openCard, openPublicKey, sealRecords } from '../../src/identity/cards.js';
import { checkIdentity } from '../../src/identity/identity.js';
import { KeySchedule } from '../../src/messaging/key-schedule.js';
import { openMessage, sealMessage } from '../../src/messaging/old-messages.js';
import { signNotice, verifyNotice } from '../../src/messaging/notices.js';
import { seeded } from '../support/seeded.js';
import { fuzz, isSame } from './mutator.js';

const { signature } = await resolveSuite(undefined);
const random = seeded('room records');
const ada = checkIdentity(await createIdentity());
const cardKey = random.bytes(32);
const records = sealRecords(cardKey, ada, 'Ada');
const card = openCard(cardKey, records.card);
const seatKey = hash('seat key', [cardKey, card.nonce]);

/** Nothing but the sample itself may be taken. */
function fuzzExactly(sample, count, take) {
  return fuzz({
    samples: [sample],
    count,
    read(input) {
      const value = take(input);
      expect(value !== undefined).toBe(isSame(input, sample));
      return value;
    },
  });
}

test('an altered card does not open', async () => {
  await fuzzExactly(records.card, 200, (input) => openCard(cardKey, input));
});

test('whatever is sealed as a card gives a well-formed member, or none', async () => {
  await fuzz({
    samples: [open(seatKey, 0, records.card.subarray(card.nonce.length))],
    count: 200,
    read(contents) {
      const member = openCard(cardKey, concat(card.nonce, seal(seatKey, 0, contents)))?.member;
      if (!member) return undefined;
      expect(member.fingerprint).toMatch(/^[0-9a-f]{72}$/);
      expect(member.name.isWellFormed() && member.name.length <= 255).toBe(true);
      return member;
    },
  });
});

test.each([
  ['kemKey', 1],
  ['signingKey', 2],
])("only the fingerprint's own %s is taken", async (kind, counter) => {
  await fuzzExactly(open(seatKey, counter, records[kind]), 150, (contents) =>
    openPublicKey(kind, { cardKey, keyType: ada.keyType }, card, seal(seatKey, counter, contents)),
  );
});

const channel = { schedule: new KeySchedule(random.bytes(32)), sender: card, signature };
const message = { sequence: 7, firstSequence: 5, epochsBack: 1, kind: 1, data: random.bytes(10) };
const sealed = sealMessage(channel, message, ada.signing.secretKey);

test('an altered message does not open', async () => {
  await fuzzExactly(sealed, 150, (input) => openMessage(channel, input, ada.signing.publicKey));
});

test('a message that another member alters and seals again does not open', async () => {
  const key = channel.schedule.messageKey(card);
  const envelope = struct({ sequence: u32, sealed: bytes() });
  await fuzzExactly(open(key, 7, sealed.subarray(8)), 150, (contents) => {
    const again = encode(envelope, { sequence: 7, sealed: seal(key, 7, contents) });
    return openMessage(channel, again, ada.signing.publicKey);
  });
});

test('an altered notice is refused, or else names another issuer', async () => {
  const scope = { roomId: random.bytes(32), keyType: ada.keyType, signature };
  const rules = { removedSeats: [card.digest], isLocked: true, allowed: [ada.fingerprint] };
  await fuzzExactly(signNotice(scope, ada, rules), 200, (input) => {
    const notice = verifyNotice(scope, input);
    return notice?.issuer === card.member.fingerprint ? notice : undefined;
  });
});
