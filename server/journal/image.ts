// Reads a journal to its end, and keeps what still stands.
import { copyOf } from '../../src/base/bytes.js';
import { MalformedError } from '../../src/base/codec.js';
import type { Lane, ReadCounts } from '../../src/wire/frames.js';
import { EntryChain, type JournalRecord, type RecordOf } from './records.js';

export interface SeatImage {
  readonly join: Uint8Array;
  seatKey?: RecordOf<'seatKey'>;
  status?: RecordOf<'status'>;
  read: ReadCounts;
  /** How many letters each lane has had. */
  readonly posted: Record<Lane, number>;
  /** In order, each with its place in its lane. Those before `read` have been read. */
  readonly letters: (RecordOf<'mail'>['letters'][number] & { readonly place: number })[];
}

export function required<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new MalformedError(`${what} is missing`);
  return value;
}

export class RoomImage {
  readonly seats = new Map<number, SeatImage>();
  readonly closeCodes = new Map<number, number>();
  readonly endings: RecordOf<'ending'>[] = [];
  readonly stopgaps: RecordOf<'stopgap'>[] = [];
  readonly lineups = new Map<number, RecordOf<'lineup'>>();
  onProbation: readonly number[] = [];
  readonly #bodies: Uint8Array[] = [];
  readonly #copies: (Uint8Array | undefined)[] = [];
  #room: RecordOf<'room'> | undefined;

  /** Throws a MalformedError if the entries are not a journal of this room. */
  constructor(roomId: string, entries: readonly Uint8Array[]) {
    const chain = new EntryChain(roomId);
    for (const entry of entries) for (const record of chain.read(entry)) this.#apply(record);
  }

  get room(): RecordOf<'room'> {
    return required(this.#room, 'the room');
  }

  /** A copy, or one unread letter would keep its whole entry alive. All who ask share it. */
  body(number: number): Uint8Array {
    return (this.#copies[number] ??= copyOf(required(this.#bodies[number], 'a frame')));
  }

  #apply(record: JournalRecord): void {
    switch (record.type) {
      case 'body':
        this.#bodies.push(record.bytes);
        break;
      case 'seat': {
        const read = { control: 0, data: 0 };
        this.seats.set(record.seat, { join: record.join, read, posted: { ...read }, letters: [] });
        break;
      }
      case 'seatKey':
        this.#seatOf(record).seatKey = record;
        break;
      case 'status':
        this.#seatOf(record).status = record;
        break;
      case 'mail':
        this.#applyMail(record);
        break;
      case 'departure':
        this.seats.delete(record.seat);
        this.closeCodes.set(record.seat, record.closeCode);
        break;
      case 'ending':
        this.endings.push(record);
        break;
      case 'lineup':
        this.lineups.set(record.serial, record);
        break;
      case 'room':
        this.#room = record;
        this.stopgaps.length = 0;
        this.onProbation = [];
        break;
      case 'probation':
        this.onProbation = record.seats;
        break;
      case 'stopgap':
        this.stopgaps.push(record);
    }
  }

  #seatOf({ seat }: { seat: number }): SeatImage {
    return required(this.seats.get(seat), 'a seat');
  }

  #applyMail(record: RecordOf<'mail'>): void {
    const seat = this.#seatOf(record);
    const { posted } = seat;
    seat.read = record.read;
    posted.control = Math.max(posted.control, record.read.control);
    posted.data = Math.max(posted.data, record.read.data);
    for (const { lane, body, tail } of record.letters) {
      seat.letters.push({ lane, body, tail, place: posted[lane]++ });
    }
  }
}
