// Fills an empty room from its journal. Every seat is then away with its mailbox, and no attempt is
// running. What the journal leaves out is asked for or sent again: introductions, offers, challenges.
import { copyOf, NO_BYTES } from '../../src/base/bytes.js';
import { decode, MalformedError } from '../../src/base/codec.js';
import { entryOf, keepNewest } from '../../src/base/collections.js';
import { CLOSE, type CloseCode } from '../../src/wire/close-codes.js';
import { type RelayFrame, relayFrames } from '../../src/wire/frames.js';
import { MAX_MEMBERS } from '../../src/wire/limits.js';
import { decodeJoin } from '../cluster/join-record.js';
import { Lineup } from '../hub/lineup.js';
import { Occupant } from '../hub/occupant.js';
import { fromOldJoin } from '../hub/old-members.js';
import type { RelayRoom, RoomContents } from '../hub/relay-room.js';
import type { Table } from '../hub/table.js';
import { required, type RoomImage, type SeatImage } from './image.js';

/** A seat that was present counts as present for this long, which is a member's longest backoff. */
const RECONNECT_MS = 15_000;

const NOBODY = fromOldJoin({
  type: 'join',
  accessProof: NO_BYTES,
  token: NO_BYTES,
  maxMembers: 0,
  needsEveryKemKey: false,
  card: NO_BYTES,
  kemKey: NO_BYTES,
  signingKey: NO_BYTES,
});

function closeCodeOf(code: number): CloseCode {
  return required(
    Object.values(CLOSE).find((it) => it === code),
    'a close code',
  );
}

/** A newcomer whose ring was running may have finished it, and must not be left out of the next. */
function mayHaveEpoch({ table, known, qualms }: Occupant): boolean {
  if (!table || !known || qualms.size > 0) return false;
  return known.roster.some((it) => it.isKeyed && it.table === table);
}

class Restorer {
  readonly #room: RelayRoom;
  readonly #contents: RoomContents;
  readonly #image: RoomImage;
  readonly #clockOrigin: number;
  readonly #now: number;
  readonly #departed = new Map<number, Occupant>();
  readonly #lineups = new Map<number, Lineup>();
  readonly #frames = new Map<Uint8Array, RelayFrame>();

  constructor(room: RelayRoom, image: RoomImage, clockOrigin: number) {
    this.#room = room;
    this.#contents = room.contents;
    this.#image = image;
    this.#clockOrigin = clockOrigin;
    this.#now = this.#contents.environment.clock.now();
  }

  run(): void {
    const { ended, seating, probation, keys } = this.#contents;
    const { room: outline, endings, seats } = this.#image;
    for (const { seatHash, closeCode, reason } of endings) {
      const text = Buffer.from(reason).toString();
      ended.set(Buffer.from(seatHash).toString('hex'), [closeCodeOf(closeCode), text]);
    }
    keepNewest(ended, MAX_MEMBERS);
    const occupants = new Map(Array.from(seats, ([seat, it]) => [this.#create(seat, it), it]));
    this.#room.adopt(occupants.keys(), outline);
    const seated = (seat: number): Occupant =>
      required(this.#contents.occupants.get(seat), 'a seat');
    for (const { seats: numbers, notices, isSettled } of outline.tables) {
      seating.part(numbers.map(seated));
      const table = seating.tables.at(-1);
      table?.board.post(
        notices.map((it) => this.#image.body(it)),
        [],
      );
      table?.carryOn(isSettled);
    }
    const tableAt = (place: number): Table => required(seating.tables[place], 'a table');
    for (const { table, senior } of this.#image.stopgaps)
      seating.restoreStopgap(tableAt(table), tableAt(senior));
    probation.restore(this.#image.onProbation.map(seated));
    for (const serial of outline.openSerials) this.#room.post.open(this.#lineupOf(serial), []);
    for (const [occupant, image] of occupants) {
      this.#fillMailbox(occupant, image);
      this.#setStatus(occupant, image);
      if (!occupant.seatKey) keys.challenge(occupant, []);
    }
    for (const occupant of [...occupants.keys()].filter(mayHaveEpoch)) occupant.isKeyed = true;
  }

  #create(seat: number, { join: encoded, seatKey }: SeatImage): Occupant {
    const { join } = decodeJoin(encoded);
    if (join.seatHash === undefined || seat >= this.#image.room.nextSeat) {
      throw new MalformedError('a seat cannot be resumed');
    }
    const occupant = new Occupant(this.#contents.environment, seat, join, join.stay);
    if (!seatKey) return occupant;
    occupant.nonce = seatKey.nonce;
    occupant.seatKey = {
      keyNumber: seatKey.keyNumber,
      challenge: copyOf(seatKey.challenge),
      record: copyOf(seatKey.record),
      challengedAt: Math.min(this.#now, seatKey.challengedAt - this.#clockOrigin),
      provenTo: new WeakSet(),
    };
    return occupant;
  }

  /** A roster may name seats that have ended, and old members, whose seats end now. */
  #occupantAt(seat: number): Occupant {
    const { occupants, environment } = this.#contents;
    const create = (): Occupant => {
      const occupant = new Occupant(environment, seat, NOBODY);
      occupant.vacate(closeCodeOf(this.#image.closeCodes.get(seat) ?? CLOSE.normal), this.#now);
      return occupant;
    };
    return occupants.get(seat) ?? entryOf(this.#departed, seat, create);
  }

  #lineupOf(serial: number): Lineup {
    return entryOf(this.#lineups, serial, () => {
      const record = required(this.#image.lineups.get(serial), 'an attempt');
      const roster = record.roster.map((seat) => this.#occupantAt(seat));
      const ring = record.ring.map((seat) => this.#occupantAt(seat));
      if (roster.length === 0) throw new MalformedError('a roster is empty');
      const parts = { roster, ring: ring.length > 0 ? ring : roster, isStrict: record.isStrict };
      return new Lineup(record.attemptId, serial, parts);
    });
  }

  #fillMailbox(occupant: Occupant, { read, letters }: SeatImage): void {
    const { mailbox, flow } = occupant;
    mailbox.lanes.control.read = read.control;
    mailbox.lanes.data.read = read.data;
    for (const { lane, place, body: number, tail } of letters) {
      if (place < read[lane]) continue;
      const body = this.#image.body(number);
      mailbox.post(lane, body, tail.length > 0 ? copyOf(tail) : undefined);
      flow.expectReplies();
      // A keeper uses its last opening, so that must get through however many offers it answers.
      const frame = entryOf(this.#frames, body, () => decode(relayFrames, body));
      const isOffer = frame.type === 'seatKey' && frame.purpose === 'handOver';
      const owner = isOffer && this.#contents.occupants.get(frame.seat);
      const view = owner && occupant.viewOf(owner);
      if (view) view.openingsAllowed = (view.openingsAllowed ?? 0) + 1;
    }
  }

  #setStatus(occupant: Occupant, image: SeatImage): void {
    const { seating, environment } = this.#contents;
    const status = required(image.status, "a seat's status");
    const { accepted, knownSerial, latestSerial, awaySince } = status;
    const awayFrom = this.#now + Math.min(RECONNECT_MS, environment.limits.awayTimeoutMs);
    occupant.awaySince = Math.min(awayFrom, awaySince ? awaySince - this.#clockOrigin : Infinity);
    occupant.isShownAway = status.isShownAway;
    occupant.isKeyed = status.isKeyed;
    occupant.flow.accepted = occupant.flow.acknowledged = accepted;
    occupant.flow.expectReplies();
    seating.restoreClaim(occupant, status);
    if (knownSerial > 0) occupant.known = this.#lineupOf(knownSerial);
    if (latestSerial > 0) this.#room.post.open(this.#lineupOf(latestSerial), [occupant]);
    for (const { seat, verdict, hasVeto } of status.verdicts) {
      const other = this.#occupantAt(seat);
      if (!other.hasLeft) {
        occupant.judge(other, verdict);
        occupant.viewOf(other).hasVeto = hasVeto;
      } else if (!occupant.known?.holds(other)) {
        occupant.send({ type: 'departed', seat, closeCode: other.closeCode });
      }
    }
  }
}

/** `clockOrigin` is the date at which the room's clock stood at 0. After a throw, close the room. */
export function restoreRoom(room: RelayRoom, image: RoomImage, clockOrigin: number): void {
  new Restorer(room, image, clockOrigin).run();
}
