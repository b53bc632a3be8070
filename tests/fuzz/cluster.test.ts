import { expect, test } from 'vitest';
import { decodeJoin, encodeJoin } from '../../server/cluster/join-record.js';
import { LEASE_ID_BYTES } from '../../server/cluster/lease.js';
import { batchLayout, PACKET, packetLayout, RECORD } from '../../server/cluster/packets.js';
import { Hub, readJoin } from '../../server/hub/hub.js';
import { DEFAULT_HUB_LIMITS } from '../../server/hub/types.js';
import { RoomImage } from '../../server/journal/image.js';
import { EntryChain, recordsLayout } from '../../server/journal/records.js';
import { restoreRoom } from '../../server/journal/restore.js';
import { decode, encode, MalformedError } from '../../src/base/codec.js';
import { memberFrames } from '../../src/wire/frames.js';
import { oldMemberFrames } from '../../src/wire/old-frames.js';
import { joinFrame } from '../relay/support/raw-client.js';
import { seatJoin } from '../relay/support/raw-seat.js';
import { VirtualClock } from '../support/virtual-clock.js';
import { fuzz, isSame } from './mutator.js';

const data = Uint8Array.of(1, 9);
const from = new Uint8Array(LEASE_ID_BYTES);
const record = { kind: RECORD.send, members: [1, 2, 3], code: 0, data };

test.each([
  [
    'packet',
    packetLayout,
    { kind: PACKET.piece, from, offset: 7, receivedOffset: 9, payload: data },
  ],
  ['batch', batchLayout, [record, { ...record, kind: RECORD.close, members: [4], code: 4000 }]],
])('a %s between relays is rejected, or has one encoding', async (_, layout, value) => {
  await fuzz({
    samples: [encode(layout, value)],
    count: 200,
    errors: [MalformedError],
    read(input) {
      const decoded = decode(layout, input);
      expect(isSame(encode(layout, decoded), input)).toBe(true);
      return decoded;
    },
  });
});

const joins = [encode(oldMemberFrames, joinFrame()), encode(memberFrames, seatJoin())].map(
  (bytes) => encodeJoin(readJoin(bytes)),
);

test('a join between relays is rejected, or can be passed on', async () => {
  await fuzz({
    samples: joins,
    count: 200,
    errors: [MalformedError],
    read(input) {
      const passedOn = encodeJoin(decodeJoin(input));
      expect(isSame(encodeJoin(decodeJoin(passedOn)), passedOn)).toBe(true);
      return passedOn;
    },
  });
});

test('a journal with a right checksum is rejected, or gives a room that runs out', async () => {
  const seats = [0, 1];
  const seatRecords = (seat) => [
    { type: 'seat', seat, join: encodeJoin(readJoin(encode(memberFrames, seatJoin()))) },
    {
      ...{ type: 'status', seat, accepted: 3, latestSerial: 1, knownSerial: 1, awaySince: 0 },
      ...{ isShownAway: false, isKeyed: true, hasStanding: false, awaitsHost: false },
      verdicts: [{ seat: 1 - seat, verdict: 'host', hasVeto: false }],
    },
    {
      ...{ type: 'mail', seat, read: { control: 2, data: 0 } },
      letters: [{ lane: 'control', body: 0, tail: new Uint8Array() }],
    },
  ];
  const tables = [{ seats, notices: [0], isSettled: false }];
  const sample = encode(recordsLayout, [
    { type: 'body', bytes: Uint8Array.of(2, 0x94) },
    ...seats.flatMap(seatRecords),
    { type: 'departure', seat: 2, closeCode: 1000 },
    { type: 'lineup', attemptId: from, serial: 1, roster: [0, 1, 2], ring: [0], isStrict: false },
    { type: 'room', nextSeat: 3, serial: 1, openSerials: [1], tables },
  ]);
  await fuzz({
    samples: [sample],
    count: 300,
    errors: [MalformedError],
    async read(input) {
      const image = new RoomImage('r', [new EntryChain('r').write(decode(recordsLayout, input))]);
      const clock = new VirtualClock();
      const limits = { ...DEFAULT_HUB_LIMITS, awayTimeoutMs: 300 };
      const hub = new Hub({ clock, limits, observer: {}, randomBytes: (n) => new Uint8Array(n) });
      restoreRoom(hub.openRoom('r'), image, 0);
      expect(await clock.runUntil(() => hub.roomCount === 0, 2000)).toBe(true);
      return image.room;
    },
  });
});
