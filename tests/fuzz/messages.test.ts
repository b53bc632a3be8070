// Messages, bursts and streams. Every member has the epoch's keys, so the insides are altered too.
import { expect, test } from 'vitest';
import { concat, uint32 } from '../../src/base/bytes.js';
import { MalformedError, decode } from '../../src/base/codec.js';
import { open, seal } from '../../src/core/aead.js';
import { hash } from '../../src/core/hash.js';
import * as bursts from '../../src/messaging/bursts.js';
import { KeySchedule } from '../../src/messaging/key-schedule.js';
import { openOldMessage, sealOldMessage } from '../../src/messaging/old-messages.js';
import { Download } from '../../src/room/streams/download.js';
import { partLayout } from '../../src/room/streams/parts.js';
import { openBurst } from '../interop/bursts.js';
import { isRefusal } from '../interop/notation.js';
import * as second from '../interop/streams.js';
import { toJson } from '../interop/vectors/format.js';
import { ada, bytes } from '../messaging/sample-room.js';
import { fuzz, fuzzExactly } from './mutator.js';

const origin = { schedule: new KeySchedule(bytes(32)), sender: ada.card };

test('an altered old message does not open, even if it is sealed again', async () => {
  const message = { sequence: 7, firstSequence: 5, epochsBack: 1, kind: 1, data: bytes(10) };
  const sealed = sealOldMessage(origin, message, ada.sign);
  const key = origin.schedule.messageKey(ada.card);
  const take = (input) => openOldMessage(origin, input, ada.verify);
  await fuzzExactly(sealed, 150, take);
  await fuzzExactly(open(key, 7, sealed.subarray(8)), 150, (contents) => {
    const again = seal(key, 7, contents);
    return take(concat(uint32(7), uint32(again.length), again));
  });
});

const key = origin.schedule.burstKey(ada.card);
const under = { key, counter: 7 };
const pairKey = bytes(32);
const pieces = [
  { kind: 0, topic: bytes(3), offset: 0, total: 4, data: bytes(4) },
  { kind: 1, topic: bytes(0), offset: 0, total: 900, data: bytes(5) },
];
const burst = { isPrivate: false, sequence: 7, firstSequence: 5, earlierSerial: 1, pieces };
const tagged = bursts.sealTagged(under, burst, [pairKey]);
const enveloped = (sealingKey, contents) => concat(uint32(7), seal(sealingKey, 7, contents));

test.each([
  [
    'signed',
    bursts.sealSigned(under, burst, ada.sign),
    (it) => bursts.openSigned(key, it, ada.verify),
  ],
  ['tagged', tagged, (it) => bursts.openTagged(key, it, tagged.tags, [pairKey])],
])(
  'an altered %s burst does not open, even if it is sealed again',
  async (_, { message }, take) => {
    await fuzzExactly(message, 150, take);
    await fuzzExactly(open(key, 7, message.subarray(4)), 200, (contents) =>
      take(enveloped(key, contents)),
    );
  },
);

test('an altered tag or private burst does not open', async () => {
  await fuzzExactly(tagged.tags, 150, (tag) =>
    bursts.openTagged(key, tagged.message, tag, [pairKey]),
  );
  const { message } = bursts.sealPrivate(under, burst, pairKey);
  await fuzzExactly(message, 150, (input) => bursts.openPrivate(key, input, [pairKey]));
});

/** What the second implementation reads, or nothing if it refuses. */
function secondOpinion(read: () => unknown) {
  try {
    return toJson(read());
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

test('whatever a sender seals as a burst, both implementations read the same', async () => {
  const privateKey = hash('private key', [pairKey, key]);
  await fuzz({
    samples: [open(key, 7, tagged.message.subarray(4))],
    count: 600,
    read(contents) {
      const message = enveloped(privateKey, contents);
      const expected = secondOpinion(() =>
        openBurst({ form: 'private', message }, { burstKey: key, pairKeys: [pairKey] }),
      );
      const read = bursts.openPrivate(key, message, [pairKey]);
      expect(toJson(read)).toEqual(expected);
      return read;
    },
  });
});

test.each([true, false])(
  'a stream with an altered part is whole in both implementations, or in neither (sized: %s)',
  async (isSized) => {
    const parts = second.partsOf(1, bytes(30), { chunkBytes: 10, isSized }).map(second.writePart);
    for (const [place, sample] of parts.entries()) {
      await fuzz({
        samples: [sample],
        count: 60,
        errors: [MalformedError],
        async read(input) {
          const read = decode(partLayout, input);
          // Which stream a part is for, and whether it is a receipt, is decided before a download sees it.
          if (!(place === 0 ? ['start'] : ['chunk', 'end', 'abort']).includes(read.part))
            return undefined;
          const altered = parts.with(place, input);
          const [start, ...rest] = altered.map((it) => decode(partLayout, Uint8Array.from(it)));
          const download = new Download(
            ada.card.member,
            start,
            async () => {},
            () => {},
          );
          const model = new second.Download(second.readPart(altered[0]));
          rest.forEach((part, i) => {
            download.receive(part);
            model.take(second.readPart(altered[i + 1]));
          });
          if (model.state === 'open') download.fail('its sender left');
          const outcome = await new Response(download.stream).arrayBuffer().then(
            (it) => toJson(new Uint8Array(it)),
            ({ code }) => code,
          );
          expect(outcome).toBe(secondOpinion(() => model.data) ?? 'not-delivered');
          return outcome;
        },
      });
    }
  },
);
