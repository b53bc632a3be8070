import { describe, expect, test } from 'vitest';
import { openCard } from '../../src/identity/cards.js';
import * as bursts from '../../src/messaging/bursts.js';
import { KeySchedule } from '../../src/messaging/key-schedule.js';
import { openOldMessage, sealOldMessage } from '../../src/messaging/old-messages.js';
import { ada, bytes, DETAILS, eve, invite, seatOf } from './sample-room.js';

const origin = { schedule: new KeySchedule(bytes(32)), sender: ada.card };
const OTHER_ORIGINS = [
  { ...origin, schedule: new KeySchedule(bytes(32)) },
  { ...origin, sender: seatOf(ada.keys, 'Ada', DETAILS).card },
];

const old = { sequence: 7, firstSequence: 5, epochsBack: 1, kind: 1, data: bytes(10) };
const pieces = [{ kind: 1, topic: bytes(3), offset: 0, total: 10, data: old.data }];
const burst = { isPrivate: false, sequence: 7, firstSequence: 5, earlierSerial: 1, pieces };
const keyOf = ({ schedule, sender }) => schedule.burstKey(sender);
const under = { key: keyOf(origin), counter: 9 };
/** Each one's pair key with the reader. */
const pairKeys = new Map([ada, eve].map((sender) => [sender, bytes(32)]));
const adasKeys = [bytes(32), pairKeys.get(ada)];

describe.each([
  {
    form: 'old',
    content: old,
    seal: ({ sign }) => sealOldMessage(origin, old, sign),
    open: (from, sealed) => openOldMessage(from, sealed, ada.verify),
  },
  {
    form: 'signed',
    content: burst,
    seal: ({ sign }) => bursts.sealSigned(under, burst, sign),
    open: (from, { message }) => bursts.openSigned(keyOf(from), message, ada.verify),
  },
  {
    form: 'tagged',
    content: burst,
    seal: (by) => bursts.sealTagged(under, burst, [pairKeys.get(by)]),
    open: (from, { message, tags }) => bursts.openTagged(keyOf(from), message, tags, adasKeys),
  },
  {
    form: 'private',
    content: burst,
    seal: (by) => bursts.sealPrivate(under, burst, pairKeys.get(by)),
    open: (from, { message }) => bursts.openPrivate(keyOf(from), message, adasKeys),
  },
])('a message of the form $form', ({ content, seal, open }) => {
  test('opens only for its own epoch and seat', () => {
    expect(open(origin, seal(ada))).toMatchObject(content);
    for (const other of OTHER_ORIGINS) expect(open(other, seal(ada))).toBeUndefined();
  });

  test("cannot be written by another member, who holds the epoch's secret", () => {
    expect(open(origin, seal(eve))).toBeUndefined();
  });
});

test.each([undefined, DETAILS])(
  'a card hides the length of its name, with details %o',
  (details) => {
    const lengths = ['', 'Ada', 'x'.repeat(240), 'x'.repeat(255)].map((name) => {
      const { card, records } = seatOf(ada.keys, name, details);
      expect([card.member.name, card.details]).toEqual([name, details]);
      return records.card.length;
    });
    expect(new Set(lengths).size).toBe(1);
  },
);

test.each(['Ada', 'x'.repeat(255)])("a relay cannot pass a card off as an old member's", (name) => {
  const { records } = seatOf(ada.keys, name, DETAILS);
  expect(openCard(invite.cardKey, records.card, new Uint8Array())).toBeUndefined();
});
