// A room's journal is a list of entries, each a list of records. The first entry describes the whole
// room, and each later one what has changed. A record replaces the last of its type for its seat.
import { crc32 } from 'node:zlib';
import { uint32 } from '../../src/base/bytes.js';
import {
  bytes,
  choice,
  decode,
  fixedBytes,
  flag,
  type Layout,
  list,
  MalformedError,
  Reader,
  shortBytes,
  struct,
  u16,
  u32,
  type ValueOf,
} from '../../src/base/codec.js';
import { frameLayout } from '../../src/wire/frame-layout.js';
import { ATTEMPT_ID_BYTES, BOARD_SIZE, MAX_MEMBERS, NONCE_BYTES } from '../../src/wire/limits.js';

const JOURNAL_VERSION = 1;
const CHECKSUM_BYTES = 4;

/** A list with a u32 count. */
function longList<T>(item: Layout<T>): Layout<readonly T[]> {
  return {
    size: (values) => values.reduce((total, value) => total + item.size(value), 4),
    write: (values, target, offset) =>
      values.reduce(
        (next, value) => item.write(value, target, next),
        u32.write(values.length, target, offset),
      ),
    read(reader): T[] {
      const values: T[] = [];
      for (let count = u32.read(reader); count > 0; count--) values.push(item.read(reader));
      return values;
    },
  };
}

/** Whole milliseconds since 1970, or 0 for never. */
const time: Layout<number> = {
  size: () => 6,
  write: (value, target, offset) =>
    u32.write(value % 2 ** 32, target, u16.write(Math.floor(value / 2 ** 32), target, offset)),
  read: (reader) => reader.integer(6),
};

const seat = u32;
const seats = list(seat, MAX_MEMBERS);
/** Counts the journal's `body` records from 0. */
const body = u32;
const verdict = choice([
  'admitted',
  'host',
  'undecided',
  'denied',
  'removed',
  'locked',
  'banned',
  'retired',
  'unproven',
  'asked',
]);

const recordLayout = frameLayout(JOURNAL_VERSION, {
  /** A frame or a notice, written once however many seats it is for. */
  body: [1, struct({ bytes: bytes() })],
  seat: [2, struct({ seat, join: bytes() })],
  seatKey: [
    3,
    struct({
      seat,
      nonce: fixedBytes(NONCE_BYTES),
      keyNumber: u16,
      challengedAt: time,
      challenge: shortBytes,
      record: bytes(),
    }),
  ],
  status: [
    4,
    struct({
      seat,
      accepted: u32,
      latestSerial: u32,
      knownSerial: u32,
      awaySince: time,
      isShownAway: flag,
      isKeyed: flag,
      hasStanding: flag,
      awaitsHost: flag,
      verdicts: list(struct({ seat, verdict, hasVeto: flag }), MAX_MEMBERS),
    }),
  ],
  /** Takes what the member has read from its mailbox, and then adds these letters. */
  mail: [
    5,
    struct({
      seat,
      read: struct({ control: u32, data: u32 }),
      letters: longList(struct({ lane: choice(['control', 'data']), body, tail: shortBytes })),
    }),
  ],
  departure: [6, struct({ seat, closeCode: u16 })],
  /** What the holder of an ended seat is told if it comes back. */
  ending: [7, struct({ seatHash: fixedBytes(32), closeCode: u16, reason: bytes() })],
  lineup: [
    8,
    struct({
      attemptId: fixedBytes(ATTEMPT_ID_BYTES),
      serial: u32,
      roster: seats,
      ring: seats,
      isStrict: flag,
    }),
  ],
  room: [
    9,
    struct({
      nextSeat: u32,
      serial: u32,
      openSerials: longList(u32),
      tables: list(
        struct({ seats, notices: list(body, BOARD_SIZE), isSettled: flag }),
        MAX_MEMBERS,
      ),
    }),
  ],
  /** Follows its `room`, and names tables by their places in that. */
  stopgap: [10, struct({ table: u16, senior: u16 })],
  /** Follows its `room`. */
  probation: [11, struct({ seats })],
} as const);

export const recordsLayout = longList(recordLayout);

export type JournalRecord = ValueOf<typeof recordLayout>;
export type RecordOf<Type extends JournalRecord['type']> = Extract<JournalRecord, { type: Type }>;

export function entrySize(records: readonly JournalRecord[]): number {
  return CHECKSUM_BYTES + recordsLayout.size(records);
}

/**
 * One journal's entries, in order. Each starts with a CRC-32 of the room id and all records so far,
 * which shows damage, a hole or another room's entry. Members need no more, as they trust no relay.
 */
export class EntryChain {
  length = 0;
  bytes = 0;
  #checksum: number;

  constructor(roomId: string) {
    this.#checksum = crc32(roomId);
  }

  write(records: readonly JournalRecord[], size = entrySize(records)): Uint8Array {
    const entry = new Uint8Array(size);
    recordsLayout.write(records, entry, CHECKSUM_BYTES);
    entry.set(uint32(this.#extend(entry)));
    return entry;
  }

  read(entry: Uint8Array): readonly JournalRecord[] {
    if (u32.read(new Reader(entry)) !== this.#extend(entry)) {
      throw new MalformedError('a checksum is wrong');
    }
    return decode(recordsLayout, entry.subarray(CHECKSUM_BYTES));
  }

  #extend(entry: Uint8Array): number {
    this.length++;
    this.bytes += entry.length;
    return (this.#checksum = crc32(entry.subarray(CHECKSUM_BYTES), this.#checksum));
  }
}
