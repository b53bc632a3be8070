// Describes a room by comparing it with what was last written, so the hub need report nothing.
import { NO_BYTES } from '../../src/base/bytes.js';
import { entryOf } from '../../src/base/collections.js';
import type { Lane } from '../../src/wire/frames.js';
import { encodeJoin } from '../cluster/join-record.js';
import type { Lineup } from '../hub/lineup.js';
import type { Letter } from '../hub/mailbox.js';
import type { Occupant, SeatKey } from '../hub/occupant.js';
import type { RelayRoom, RoomContents } from '../hub/relay-room.js';
import type { JournalRecord, RecordOf } from './records.js';

const LANES = ['control', 'data'] as const;

/** What the journal holds of one seat. */
interface Written {
  seatKey?: SeatKey | undefined;
  status?: RecordOf<'status'>;
  read: Record<Lane, number>;
  /** How many letters each lane has had. */
  posted: Record<Lane, number>;
}

function isSameStatus(a: RecordOf<'status'>, b: RecordOf<'status'> | undefined): boolean {
  return (
    a.accepted === b?.accepted &&
    a.latestSerial === b.latestSerial &&
    a.knownSerial === b.knownSerial &&
    a.awaySince === b.awaySince &&
    a.isShownAway === b.isShownAway &&
    a.isKeyed === b.isKeyed &&
    a.hasStanding === b.hasStanding &&
    a.awaitsHost === b.awaitsHost &&
    a.verdicts.length === b.verdicts.length &&
    a.verdicts.every(({ seat, verdict, hasVeto }, i) => {
      const other = b.verdicts[i];
      return seat === other?.seat && verdict === other.verdict && hasVeto === other.hasVeto;
    })
  );
}

function numbersOf(occupants: readonly Occupant[]): number[] {
  return occupants.map(({ seat }) => seat);
}

/** Its first records describe the whole room. Old members are left out, as their seats cannot resume. */
export class Recorder {
  readonly #roomId: string;
  readonly #room: RelayRoom;
  readonly #clockOrigin: number;
  readonly #seats = new Map<Occupant, Written>();
  readonly #lineups = new WeakSet<Lineup>();
  readonly #bodies = new WeakMap<Uint8Array, number>();
  #bodyCount = 0;
  #outline: readonly unknown[] | undefined;
  #records: JournalRecord[] = [];

  /** `clockOrigin` is the date at which the room's clock stood at 0. */
  constructor(roomId: string, room: RelayRoom, clockOrigin: number) {
    this.#roomId = roomId;
    this.#room = room;
    this.#clockOrigin = clockOrigin;
  }

  /** What has changed since the last call. The hub must not be in the middle of a step. */
  take(): JournalRecord[] {
    const { contents } = this.#room;
    if (!this.#outline) for (const hash of contents.ended.keys()) this.#addEnding(contents, hash);
    for (const occupant of this.#seats.keys()) {
      if (!occupant.hasLeft) continue;
      this.#seats.delete(occupant);
      this.#addDeparture(occupant);
      this.#addEnding(contents, occupant.join.seatHash ?? '');
    }
    for (const occupant of contents.occupants.values()) {
      const written = this.#seats.get(occupant) ?? this.#addSeat(occupant);
      if (occupant.isOld) continue;
      this.#addSeatKey(occupant, written);
      this.#addStatus(occupant, written, contents);
      this.#addMail(occupant, written);
    }
    this.#addRoom(contents);
    const records = this.#records;
    this.#records = [];
    return records;
  }

  #dateOf(time: number | undefined): number {
    return time === undefined ? 0 : Math.round(this.#clockOrigin + time);
  }

  #numberOf(bytes: Uint8Array): number {
    return entryOf(this.#bodies, bytes, () => {
      this.#records.push({ type: 'body', bytes });
      return this.#bodyCount++;
    });
  }

  #serialOf(lineup: Lineup): number {
    const { attemptId, serial, roster, ring, isStrict } = lineup;
    if (this.#lineups.has(lineup)) return serial;
    this.#lineups.add(lineup);
    for (const occupant of roster) if (occupant.hasLeft) this.#addDeparture(occupant);
    const parts = { roster: numbersOf(roster), ring: ring === roster ? [] : numbersOf(ring) };
    this.#records.push({ type: 'lineup', attemptId, serial, isStrict, ...parts });
    return serial;
  }

  #addDeparture({ seat, closeCode }: Occupant): void {
    this.#records.push({ type: 'departure', seat, closeCode });
  }

  #addEnding({ ended }: RoomContents, hash: string): void {
    const ending = ended.get(hash);
    if (!ending) return;
    const [closeCode, reason] = ending;
    const seatHash = Buffer.from(hash, 'hex');
    this.#records.push({ type: 'ending', seatHash, closeCode, reason: Buffer.from(reason) });
  }

  #addSeat(occupant: Occupant): Written {
    const { seat, stay, nonce } = occupant;
    const written = { read: { control: 0, data: 0 }, posted: { control: 0, data: 0 } };
    this.#seats.set(occupant, written);
    if (occupant.isOld) return written;
    const company = occupant.company.map((token) => Buffer.from(token, 'hex'));
    const join = { ...occupant.join, stay, nonce, company, token: NO_BYTES, read: written.read };
    this.#records.push({ type: 'seat', seat, join: encodeJoin({ roomId: this.#roomId, join }) });
    return written;
  }

  #addSeatKey({ seat, seatKey, nonce }: Occupant, written: Written): void {
    if (!seatKey || seatKey === written.seatKey) return;
    written.seatKey = seatKey;
    const challengedAt = this.#dateOf(seatKey.challengedAt);
    this.#records.push({ ...seatKey, type: 'seatKey', seat, nonce, challengedAt });
  }

  #addStatus(occupant: Occupant, written: Written, { seating }: RoomContents): void {
    const { hasStanding, awaitsHost } = seating.claimOf(occupant);
    const verdicts: RecordOf<'status'>['verdicts'][number][] = [];
    for (const other of occupant.marked) {
      const { verdict = 'asked', hasVeto = false } = occupant.viewOf(other);
      verdicts.push({ seat: other.seat, verdict, hasVeto });
    }
    const status: RecordOf<'status'> = {
      type: 'status',
      seat: occupant.seat,
      accepted: occupant.flow.accepted,
      latestSerial: this.#room.post.latestSerialOf(occupant),
      knownSerial: occupant.known ? this.#serialOf(occupant.known) : 0,
      awaySince: this.#dateOf(occupant.awaySince),
      isShownAway: occupant.isShownAway,
      isKeyed: occupant.isKeyed,
      hasStanding,
      awaitsHost,
      verdicts,
    };
    if (!isSameStatus(status, written.status)) this.#records.push((written.status = status));
  }

  #addMail({ seat, mailbox: { lanes } }: Occupant, written: Written): void {
    const isWritten = (lane: Lane): boolean =>
      lanes[lane].read === written.read[lane] &&
      lanes[lane].read + lanes[lane].letters.length === written.posted[lane];
    if (LANES.every(isWritten)) return;
    const fresh: { lane: Lane; letter: Letter }[] = [];
    for (const lane of LANES) {
      const { read, letters } = lanes[lane];
      for (const letter of letters.slice(Math.max(0, written.posted[lane] - read))) {
        fresh.push({ lane, letter });
      }
      written.posted[lane] = read + letters.length;
    }
    const read = (written.read = { control: lanes.control.read, data: lanes.data.read });
    const letters = fresh
      .sort((a, b) => a.letter.stamp - b.letter.stamp)
      .map(({ lane, letter: { body, tail = NO_BYTES } }) => ({
        lane,
        body: this.#numberOf(body),
        tail,
      }));
    this.#records.push({ type: 'mail', seat, read, letters });
  }

  #addRoom({ nextSeat, serial, seating, probation }: RoomContents): void {
    const openSerials = this.#room.post.openLineups.map((lineup) => this.#serialOf(lineup));
    // A table never alters these lists, but replaces them.
    const lists = seating.tables.flatMap((it) => [it.seats, it.board.notices, it.isSettled]);
    const juniors = probation.seats;
    const outline = [nextSeat, serial, ...openSerials, ...lists, ...juniors];
    const before = this.#outline;
    if (before?.length === outline.length && outline.every((it, i) => it === before[i])) return;
    this.#outline = outline;
    const tables = seating.tables.map(({ seats, board, isSettled }) => ({
      seats: numbersOf(seats.filter(({ isOld }) => !isOld)),
      notices: board.notices.map((notice) => this.#numberOf(notice)),
      isSettled: isSettled && !seats.some(({ isOld }) => isOld),
    }));
    this.#records.push({ type: 'room', nextSeat, serial, openSerials, tables });
    if (juniors.length > 0) this.#records.push({ type: 'probation', seats: numbersOf(juniors) });
    seating.tables.forEach((it, table) => {
      const senior = seating.seniorOf(it);
      if (senior)
        this.#records.push({ type: 'stopgap', table, senior: seating.tables.indexOf(senior) });
    });
  }
}
