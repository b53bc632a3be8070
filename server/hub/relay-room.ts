import { equalBytes } from '../../src/base/bytes.js';
import { Alarm } from '../../src/base/clock.js';
import { encode } from '../../src/base/codec.js';
import { keepNewest } from '../../src/base/collections.js';
import { CLOSE, type CloseCode } from '../../src/wire/close-codes.js';
import { type MemberFrame, relayFrames } from '../../src/wire/frames.js';
import { MAX_MEMBERS } from '../../src/wire/limits.js';
import { Dispatcher } from './dispatcher.js';
import { Disputes } from './disputes.js';
import { KeyDesk } from './key-desk.js';
import { Merging } from './merging.js';
import { type Join, Occupant } from './occupant.js';
import { toOldCloseCode } from './old-members.js';
import { PermitDesk } from './permit-desk.js';
import { PostOffice } from './post-office.js';
import { Posting } from './posting.js';
import { Presence } from './presence.js';
import { Probation } from './probation.js';
import { Reception } from './reception.js';
import { Seating } from './seating.js';
import type { Table, TableParts } from './table.js';
import { type HubEnvironment, type Link, Violation } from './types.js';
import { Vetting } from './vetting.js';

const MAX_SEAT = 2 ** 32 - 1;
/** The members who need every KEM key, times all those keys: what one attempt might have to send. */
const MAX_KEY_FAN_OUT_BYTES = 256 * 1024 * 1024;
const TICK_MS = 400;
/** A page that closes says so in its close code, but so does a proxy that restarts. */
const GOING_AWAY_MS = 1000;

function keyFanOut(seated: Iterable<Occupant>, newcomer: Join): number {
  let keyBytes = newcomer.kemKey.length;
  let takers = Number(newcomer.needsEveryKemKey);
  for (const { join } of seated) {
    keyBytes += join.kemKey.length;
    takers += Number(join.needsEveryKemKey);
  }
  return keyBytes * takers;
}

/** A room's parts, as its journal reads them and fills them again. */
export interface RoomContents {
  readonly environment: HubEnvironment;
  readonly occupants: ReadonlyMap<number, Occupant>;
  readonly ended: Map<string, readonly [CloseCode, string]>;
  readonly seating: Seating;
  readonly probation: Probation;
  readonly keys: KeyDesk;
  readonly nextSeat: number;
  readonly serial: number;
}

/** One room's seats, from their first connection to their end. After each change it lets its parts proceed. */
export class RelayRoom {
  readonly post: PostOffice;
  readonly #environment: HubEnvironment;
  readonly #onEmpty: () => void;
  readonly #keys: KeyDesk;
  readonly #vetting: Vetting;
  readonly #probation: Probation;
  readonly #seating: Seating;
  readonly #reception: Reception;
  readonly #merging: Merging;
  readonly #disputes: Disputes;
  readonly #posting: Posting;
  readonly #presence: Presence;
  readonly #permits: PermitDesk;
  readonly #dispatcher: Dispatcher;
  readonly #ticker: Alarm;
  /** Lets the changes of one turn of the event loop be weighed together. */
  readonly #soon: Alarm;
  readonly #occupants = new Map<number, Occupant>();
  readonly #byHash = new Map<string, Occupant>();
  /** Why recent seats ended, for their members to hear when they come back. */
  readonly #ended = new Map<string, readonly [CloseCode, string]>();
  readonly #goingAway = new Set<Occupant>();
  #nextSeat = 0;
  #serial = 0;

  constructor(roomId: string, environment: HubEnvironment, onEmpty: () => void) {
    this.#environment = environment;
    this.#onEmpty = onEmpty;
    this.post = new PostOffice(environment);
    this.#keys = new KeyDesk(environment);
    this.#vetting = new Vetting(this.#keys, environment.clock);
    const parts: TableParts = {
      roomId,
      environment,
      keys: this.#keys,
      post: this.post,
      nextSerial: () => ++this.#serial,
      evict: (occupant, code, reason) => this.evict(occupant, code, reason),
      objected: (table, round) => {
        this.#disputes.noteObjections(table, round);
        this.#proceedSoon();
      },
      wake: () => this.#proceed(),
    };
    this.#probation = new Probation(this.#vetting, this.post);
    this.#seating = new Seating(parts, this.#vetting, this.#probation);
    this.#reception = new Reception(parts, this.#seating, this.#vetting);
    this.#merging = new Merging(parts, this.#seating, this.#reception, this.#vetting);
    this.#disputes = new Disputes(parts, this.#seating, this.#probation);
    this.#posting = new Posting(this.post, this.#probation, this.#occupants);
    this.#presence = new Presence(environment, this.post);
    this.#permits = new PermitDesk(roomId, environment);
    this.#dispatcher = new Dispatcher({
      ...parts,
      occupants: this.#occupants,
      vetting: this.#vetting,
      posting: this.#posting,
      permits: this.#permits,
      wakeSoon: () => this.#proceedSoon(),
    });
    this.#ticker = new Alarm(environment.clock);
    this.#soon = new Alarm(environment.clock);
  }

  get size(): number {
    return this.#occupants.size;
  }

  get awayCount(): number {
    return [...this.#occupants.values()].filter((it) => it.awaySince !== undefined).length;
  }

  get contents(): RoomContents {
    return {
      environment: this.#environment,
      occupants: this.#occupants,
      ended: this.#ended,
      seating: this.#seating,
      probation: this.#probation,
      keys: this.#keys,
      nextSeat: this.#nextSeat,
      serial: this.#serial,
    };
  }

  /** Takes over the seats of a room that another relay ran. */
  adopt(occupants: Iterable<Occupant>, counts: Pick<RoomContents, 'nextSeat' | 'serial'>): void {
    this.#nextSeat = counts.nextSeat;
    this.#serial = counts.serial;
    for (const occupant of occupants) {
      this.#enrol(occupant, true);
      if (occupant.join.claimsHost && occupant.seatKey) this.#vetting.claimants.add(occupant);
    }
    this.#proceedSoon();
  }

  /** Seats a member or gives it its seat back, or throws a Violation. */
  connect(link: Link, join: Join): Occupant {
    const ending = this.#ended.get(join.seatHash ?? '');
    if (ending) {
      this.#showRules(link, this.#seating.main);
      throw new Violation(...ending);
    }
    const resumed = this.#byHash.get(join.seatHash ?? '');
    const occupant = resumed ?? this.#add(join);
    const { seat, stay, flow, mailbox } = occupant;
    const { maxFrameBytes, awayTimeoutMs: awayMs } = this.#environment.limits;
    flow.countRequest();
    occupant.link?.close(CLOSE.restarting, 'the seat was resumed on another connection');
    this.#presence.lose(occupant);
    // A member that never saw its first welcome counts from an earlier stay.
    if (equalBytes(join.stay, stay)) mailbox.confirm(join.read);
    this.#presence.hear(occupant);
    this.#goingAway.delete(occupant);
    occupant.link = link;
    flow.isRefusing = false;
    occupant.send({
      type: 'welcome',
      maxFrameBytes,
      awayMs,
      seat,
      stay,
      accepted: flow.accepted,
      controlEnd: mailbox.controlEnd,
    });
    mailbox.connect(link);
    if (resumed) {
      occupant.send({ type: 'acknowledge', accepted: flow.acknowledged });
      this.#keys.resume(occupant);
      this.#vetting.resume(occupant);
      // It sends its last answer again, and the pong shows that this has come.
      if (occupant.table && !occupant.isKeyed) occupant.ping();
      this.#environment.observer.seatResumed?.();
    } else {
      this.#keys.challenge(occupant, this.#seating.main?.witnesses ?? []);
    }
    this.#proceedSoon();
    return occupant;
  }

  /** Throws a Violation if the frame breaks a rule. */
  receive(occupant: Occupant, frame: MemberFrame): void {
    if (this.#presence.hear(occupant)) this.#proceedSoon();
    this.#dispatcher.dispatch(occupant, frame);
  }

  /** The connection has ended. Only an old member's seat ends with it. */
  disconnect(occupant: Occupant, code: number | undefined): void {
    this.#presence.lose(occupant);
    if (occupant.isOld) {
      this.evict(occupant, CLOSE.normal, 'the member has left');
      return;
    }
    if (code === CLOSE.goingAway) this.#goingAway.add(occupant);
    this.#proceedSoon();
  }

  evict(occupant: Occupant, code: CloseCode, reason: string): void {
    if (occupant.hasLeft) return;
    const { link, table, seat, join, isOld } = occupant;
    if (link && !isOld && code >= CLOSE.refused) this.#showRules(link, table ?? this.#seating.main);
    link?.close(isOld ? toOldCloseCode(code) : code, reason);
    this.#occupants.delete(seat);
    this.#goingAway.delete(occupant);
    if (join.seatHash) {
      this.#byHash.delete(join.seatHash);
      const isFinal = code >= CLOSE.refused;
      keepNewest(
        this.#ended.set(
          join.seatHash,
          isFinal ? [code, reason] : [CLOSE.expired, 'the seat has ended'],
        ),
        MAX_MEMBERS,
      );
    }
    this.#seating.depart(occupant);
    this.#vetting.claimants.delete(occupant);
    this.#permits.forget(occupant);
    occupant.vacate(code, this.#environment.clock.now());
    for (const other of this.#occupants.values()) {
      if (!other.views.delete(occupant)) continue;
      other.qualms.delete(occupant);
      other.marked.delete(occupant);
      // Those with the seat in their roster hear of it from their table.
      if (!other.isOld && !other.known?.holds(occupant)) {
        other.send({ type: 'departed', seat, closeCode: code });
      }
    }
    this.#proceedSoon();
  }

  close(code: CloseCode, reason: string): void {
    for (const occupant of this.#occupants.values()) {
      occupant.link?.close(code, reason);
      occupant.vacate(code, this.#environment.clock.now());
    }
    this.#occupants.clear();
    this.#proceed();
  }

  #add(join: Join): Occupant {
    const { limits } = this.#environment;
    const capacity = Math.min(limits.maxMembers, Math.max(1, join.maxMembers));
    const knock = this.size >= capacity && join.claimsHost && this.#seating.newestKnock;
    if (knock) this.evict(knock, CLOSE.roomFull, 'the host needs this seat');
    if (this.size >= capacity || this.#nextSeat > MAX_SEAT) {
      throw new Violation(CLOSE.roomFull, `a room holds at most ${capacity} members`);
    }
    if (keyFanOut(this.#occupants.values(), join) > MAX_KEY_FAN_OUT_BYTES) {
      throw new Violation(CLOSE.roomFull, 'too many members who each need every public key');
    }
    return this.#enrol(
      new Occupant(this.#environment, this.#nextSeat++, join),
      join.stay.some(Boolean),
    );
  }

  #enrol(occupant: Occupant, hadStay: boolean): Occupant {
    this.#occupants.set(occupant.seat, occupant);
    if (occupant.join.seatHash) this.#byHash.set(occupant.join.seatHash, occupant);
    this.#seating.arrive(occupant, hadStay);
    return occupant;
  }

  /** So that a member whose seat has ended can see for itself whether it was removed or banned. */
  #showRules(link: Link, table: Table | undefined): void {
    const notices = table?.board.notices ?? [];
    if (notices.length > 0) link.send(encode(relayFrames, { type: 'board', notices }));
  }

  #proceedSoon(): void {
    if (!this.#soon.isSet) this.#soon.set(0, () => this.#proceed());
  }

  /** Does whatever the present state calls for. */
  #proceed(): void {
    this.#soon.clear();
    if (this.size > 0) {
      for (const table of this.#seating.tables) this.#disputes.settle(table);
      this.#regroup();
      for (const table of this.#seating.tables) table.proceed();
      this.#posting.proceed();
      this.#permits.serve(this.#seating);
      if (!this.#ticker.isSet) this.#ticker.set(TICK_MS, () => this.#tick());
    }
    if (this.size > 0) return;
    for (const part of [this.post, ...this.#seating.tables]) part.stop();
    this.#ticker.clear();
    this.#soon.clear();
    this.#onEmpty();
  }

  #regroup(): void {
    this.#seating.dropEmptyTables();
    this.#reception.proceed();
    this.#merging.proceed();
    this.#probation.proceed();
    this.#seating.dropEmptyTables();
    this.#vetting.sendQuestions();
  }

  #tick(): void {
    const now = this.#environment.clock.now();
    for (const occupant of this.#goingAway) {
      if (now - (occupant.awaySince ?? now) >= GOING_AWAY_MS)
        this.evict(occupant, CLOSE.normal, 'its page has closed');
    }
    for (const occupant of this.#occupants.values()) {
      const reason = occupant.isOld ? undefined : this.#presence.check(occupant);
      if (reason) this.evict(occupant, CLOSE.expired, reason);
    }
    this.#presence.announce(this.#occupants);
    for (const occupant of this.#seating.tables.flatMap((table) => this.#keys.renew(table)))
      this.evict(occupant, CLOSE.expired, 'its seat key is too old for the maximum epoch age');
    this.post.sweep(this.#occupants.values());
    this.#proceed();
  }
}
