import { expect, test } from 'vitest';
import { resolveSuite } from '../../src/group/suite.js';
import { createIdentity } from '../../src/index.js';
import { openCard, sealRecords } from '../../src/identity/cards.js';
import { checkIdentity } from '../../src/identity/identity.js';
import { KeySchedule } from '../../src/messaging/key-schedule.js';
import { openMessage, sealMessage } from '../../src/messaging/old-messages.js';
import { seeded } from '../support/seeded.js';

const { signature } = await resolveSuite(undefined);
const { bytes } = seeded('messages');
const cardKey = bytes(32);
const [ada, eve] = [checkIdentity(await createIdentity()), checkIdentity(await createIdentity())];
const adasCard = () => openCard(cardKey, sealRecords(cardKey, ada, 'Ada').card);
const channel = { schedule: new KeySchedule(bytes(32)), sender: adasCard(), signature };
const message = { sequence: 7, firstSequence: 5, epochsBack: 1, kind: 1, data: bytes(10) };
const open = (sealed, changes = {}) =>
  openMessage({ ...channel, ...changes }, sealed, ada.signing.publicKey);

test('a message opens only for its own epoch and seat', () => {
  const sealed = sealMessage(channel, message, ada.signing.secretKey);
  expect(open(sealed)).toMatchObject(message);
  expect(open(sealed, { schedule: new KeySchedule(bytes(32)) })).toBeUndefined();
  expect(open(sealed, { sender: adasCard() })).toBeUndefined();
});

test("a member who holds the epoch's secret cannot write as another", () => {
  expect(open(sealMessage(channel, message, eve.signing.secretKey))).toBeUndefined();
});

test('a card hides the length of its name', () => {
  const lengths = ['', 'Ada', 'x'.repeat(255)].map((name) => {
    const { card } = sealRecords(cardKey, ada, name);
    expect(openCard(cardKey, card).member.name).toBe(name);
    return card.length;
  });
  expect(new Set(lengths).size).toBe(1);
});
