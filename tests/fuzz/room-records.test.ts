// What members seal for each other. A member has the keys, so what is inside a seal is altered too.
import { describe, expect, test } from 'vitest';
import { concat, encodeText, equalBytes, uint32 } from '../../src/base/bytes.js';
import { tryDecode } from '../../src/base/codec.js';
import { open, seal } from '../../src/core/aead.js';
import { hash } from '../../src/core/hash.js';
import { openCard, openPublicKey } from '../../src/identity/cards.js';
import * as handOvers from '../../src/messaging/hand-over.js';
import { signNotice, signOldNotice, verifyNotice } from '../../src/messaging/notices.js';
import * as seatKeys from '../../src/messaging/seat-keys.js';
import { handOverLayout } from '../../src/wire/frames.js';
import { SLICE_BYTES } from '../../src/wire/limits.js';
import { ada, bytes, eve, invite, seatKem, seatOf, signature } from '../messaging/sample-room.js';
import { fuzz, fuzzExactly } from './mutator.js';

const { cardKey } = invite;
const recordKeyOf = (nonce) => hash('seat key', [cardKey, nonce]);
const recordKey = recordKeyOf(ada.card.nonce);

describe.each([
  ['an old card', seatOf(ada.keys, 'Ada')],
  ['a card with details', ada],
])('%s', (_, { records, card: { nonce } }) => {
  test('does not open if it is altered', async () => {
    await fuzzExactly(records.card, 200, (input) => openCard(cardKey, input, records.details));
  });

  test('gives a well-formed member, or none, whatever is sealed as it', async () => {
    const key = recordKeyOf(nonce);
    await fuzz({
      samples: [open(key, 0, records.card.subarray(nonce.length))],
      count: 200,
      read(contents) {
        const member = openCard(
          cardKey,
          concat(nonce, seal(key, 0, contents)),
          records.details,
        )?.member;
        if (!member) return undefined;
        expect(member.fingerprint).toMatch(/^[0-9a-f]{72}$/);
        expect(member.name.isWellFormed() && member.name.length <= 255).toBe(true);
        return member;
      },
    });
  });
});

const details = open(recordKey, 3, ada.records.details);

test('a card takes only the details that it names', async () => {
  const take = (sealed) => openCard(cardKey, ada.records.card, sealed);
  await fuzzExactly(ada.records.details, 100, take);
  await fuzzExactly(details, 200, (contents) => take(seal(recordKey, 3, contents)));
});

test('whatever details a card names, they are within their limits, or it does not open', async () => {
  await fuzz({
    samples: [details],
    count: 400,
    read(contents) {
      const digest = hash('card details', [cardKey, contents], 44);
      const start = digest.subarray(0, 12);
      const nonce = concat(start, hash('card mark', [cardKey, start], 4));
      const key = recordKeyOf(nonce);
      const nameless = concat(
        ada.keys.fingerprint,
        Uint8Array.of(0),
        digest.subarray(12),
        new Uint8Array(223),
      );
      const card = openCard(cardKey, concat(nonce, seal(key, 0, nameless)), seal(key, 3, contents));
      if (!card) return undefined;
      const { formerIds, metadata = '' } = card.details;
      expect([contents[0], formerIds.length <= 16, metadata.length <= 4096]).toEqual([
        2,
        true,
        true,
      ]);
      expect(typeof metadata !== 'string' || metadata.isWellFormed()).toBe(true);
      return card;
    },
  });
});

test.each([
  ['kemKey', 1],
  ['signingKey', 2],
])("only the fingerprint's own %s is taken", async (kind, counter) => {
  const scope = { cardKey, keyType: ada.keys.keyType };
  await fuzzExactly(open(recordKey, counter, ada.records[kind]), 150, (contents) =>
    openPublicKey(kind, scope, ada.card, seal(recordKey, counter, contents)),
  );
});

const { publicKey } = seatKem.keygen();
const claim = { owner: ada.card, keyNumber: 3, challenge: bytes(32) };
const pairing = { from: ada.card, to: eve.card, purpose: 'messages', publicKey };
const opening = seatKeys.openingOf(invite, pairing, seatKem.encapsulate(publicKey).cipherText);

test.each([
  [
    'seat key record',
    seatKeys.sealSeatKey(invite, claim, publicKey, ada.sign, bytes(16)),
    (record) => seatKeys.openSeatKey(invite, claim, record, ada.verify),
  ],
  [
    'opening record',
    seatKeys.sealOpening(invite, opening, ada.sign, bytes(16)),
    (record) => seatKeys.readOpening(invite, pairing, record, ada.verify),
  ],
])('an altered %s is refused, even if it is sealed again', async (label, record, take) => {
  await fuzzExactly(record, 100, take);
  await fuzzExactly(seatKeys.openForRoom(label, invite, record), 150, (contents) =>
    take(seatKeys.sealForRoom(label, invite, bytes(16), contents)),
  );
});

test('an altered hand-over gives no epoch', async () => {
  const [context, seed, key, slice] = [
    bytes(32),
    bytes(32),
    bytes(32),
    new Uint8Array(SLICE_BYTES),
  ];
  const idOf = (it) =>
    hash('epoch id', [handOvers.handedSecret(context, invite.scheduleSecret, it)]);
  handOvers.writeSlice(
    slice,
    { key, keyNumber: 3 },
    handOvers.handOverBinding(context, idOf(seed), 70),
    seed,
  );
  await fuzzExactly(concat(idOf(seed), uint32(70), slice), 400, (input) => {
    const got = tryDecode(handOverLayout, input);
    if (!got || handOvers.keyNumberOfSlice(got.slice) !== 3) return undefined;
    const read = handOvers.readSlice(
      got.slice,
      key,
      handOvers.handOverBinding(context, got.epochId, got.ageMs),
    );
    return read && equalBytes(idOf(read), got.epochId) ? read : undefined;
  });
});

const scope = { roomId: invite.roomId, identity: ada.keys, signature, sign: ada.sign };
const [removed, allowed] = [[eve.card.digest], [ada.keys.fingerprint]];
const oldNotice = signOldNotice(scope, { removed, isLocked: true, allowed });
const rules = {
  removed,
  banned: [eve.keys.fingerprint],
  approved: [ada.card.digest],
  locks: [{ id: bytes(16), allowed }],
  lifted: [bytes(16)],
  oldNotice: bytes(5),
};

describe.each([
  [1, concat(Uint8Array.of(1), oldNotice)],
  [2, signNotice(scope, rules)],
])('a notice of version %i', (version, encoded) => {
  test('is refused if it is altered, or else names another issuer', async () => {
    await fuzzExactly(encoded, 200, (input) => {
      const notice = verifyNotice(scope, input);
      return notice?.issuer === ada.card.member.fingerprint ? notice : undefined;
    });
  });

  test('gives well-formed rules, or none, whatever its issuer signs', async () => {
    const sized = (value) => concat(uint32(value.length), value);
    const context = encodeText(`pq-conclave/${version}/notice`);
    await fuzz({
      samples: [encoded.subarray(5, 5 + Buffer.from(encoded).readUInt32BE(1))],
      count: 200,
      read(contents) {
        const signed = ada.sign(hash('notice', [invite.roomId, contents], 64), context);
        const { kemKeyDigest, signing } = ada.keys;
        const read = verifyNotice(
          scope,
          concat(
            Uint8Array.of(version),
            sized(contents),
            kemKeyDigest,
            sized(signing.publicKey),
            sized(signed),
          ),
        )?.rules;
        if (!read) return undefined;
        const digests = [
          read.removed,
          read.banned,
          read.approved,
          ...read.locks.map((it) => it.allowed),
        ];
        expect(digests.flat().every(({ length }) => length === 32) && read.locks.length <= 4).toBe(
          true,
        );
        return read;
      },
    });
  });
});
