import { copyOf, NO_BYTES } from '../../src/base/bytes.js';
import { encode } from '../../src/base/codec.js';
import { entryOf } from '../../src/base/collections.js';
import {
  admits,
  type FromMember,
  laneOf,
  type RelayFrame,
  relayFrames,
  type Verdict,
} from '../../src/wire/frames.js';
import { oldRelayFrames } from '../../src/wire/old-frames.js';
import { STAY_ID_BYTES } from '../../src/wire/limits.js';
import { FlowControl } from './flow-control.js';
import type { Lineup } from './lineup.js';
import { Mailbox } from './mailbox.js';
import { toOldFrame } from './old-members.js';
import { Pulse } from './pulse.js';
import type { Table } from './table.js';
import type { HubEnvironment, Link } from './types.js';

/** A member that has not answered a ping by now is not waited for. */
const UNRESPONSIVE_MS = 1000;

/** A `join` of either wire version, with the resume secret replaced by its hash. */
export type Join = Omit<FromMember<'join'>, 'type' | 'accessProof' | 'resumeSecret'> & {
  /** In hexadecimal. An old member, which speaks wire version 1, has none. */
  readonly seatHash: string | undefined;
};

/** A seat's latest key, sealed and signed, and the challenge that it answers. */
export interface SeatKey extends Pick<FromMember<'publish'>, 'keyNumber' | 'challenge' | 'record'> {
  readonly challengedAt: number;
  /** Those whose nonces are in the challenge. */
  provenTo: WeakSet<Occupant>;
}

/** What one seat has been told of another, and has said of it. */
export interface View {
  isIntroduced?: boolean;
  verdict?: Verdict | 'asked' | undefined;
  /** The other was seated without this one's answer, which therefore still counts. */
  hasVeto?: boolean;
  offered?: SeatKey | undefined;
  /** How many of the seat keys that it was offered it has yet to answer for. */
  openingsOwed?: number;
  /** Further answers that may come, to offers that it may already have answered. */
  openingsAllowed?: number;
}

/** A frame for several seats, encoded at most once for each wire version. */
export class Parcel {
  readonly frame: RelayFrame;
  readonly #lineup: Lineup | undefined;
  #bytes: Uint8Array | undefined;
  #oldBytes: Uint8Array | undefined;

  /** `lineup` is the attempt that a `deliver` names. */
  constructor(frame: RelayFrame, lineup?: Lineup) {
    this.frame = frame;
    this.#lineup = lineup;
  }

  get bytes(): Uint8Array {
    return (this.#bytes ??= encode(relayFrames, this.frame));
  }

  /** Empty if version 1 has no such frame. */
  get oldBytes(): Uint8Array {
    if (this.#oldBytes) return this.#oldBytes;
    const old = toOldFrame(this.frame, this.#lineup);
    return (this.#oldBytes = old ? encode(oldRelayFrames, old) : NO_BYTES);
  }
}

/** What the relay knows of one seat: sealed records that it cannot open, and where the seat stands. */
export class Occupant {
  readonly seat: number;
  readonly stay: Uint8Array;
  readonly join: Omit<Join, 'token' | 'stay' | 'read' | 'company' | 'nonce'>;
  /** Tokens of the epochs that it had before this relay knew it, in hexadecimal. */
  readonly company: readonly string[];
  /** Whether it speaks only wire version 1. */
  readonly isOld: boolean;
  readonly flow: FlowControl;
  readonly pulse: Pulse;
  readonly mailbox: Mailbox;
  readonly views = new Map<Occupant, View>();
  /** Those that it refuses, or has yet to admit. */
  readonly qualms = new Set<Occupant>();
  /** Those of whom it has said, or may yet say, anything but that they are admitted. */
  readonly marked = new Set<Occupant>();

  link: Link | undefined;
  /** Since when it has had no connection, or been silent. After a move between relays, from when. */
  awaySince: number | undefined;
  /** Whether its table has been told so. */
  isShownAway = false;
  /** Set once the seat has ended, with the code that says why. */
  closeCode = 0;
  leftAt = Infinity;

  /** Where it sits. Without a table it waits. */
  table: Table | undefined;
  /** Whether it has had an epoch at that table, which shows that its keys are its own. */
  isKeyed = false;
  strikes = 0;
  /** The attempt whose roster it was last told, and the neighbours whose KEM keys came with that. */
  known: Lineup | undefined;
  knownNeighbours: readonly Occupant[] = [];
  /** For an old member, the rounds that it has yet to answer, in order. Its answers do not name them. */
  readonly turnsOwed: { readonly lineup: Lineup; readonly round: number }[] = [];
  /** When it was last in a ring, as a serial. */
  contributedIn = 0;
  /** Its wish for a fresh epoch, and whether a ring has passed that over. */
  wish: 'ring' | 'missed' | undefined;
  hasMedia = false;

  /** Goes into other seats' challenges while it is a keeper, or may become one. */
  nonce: Uint8Array;
  seatKey: SeatKey | undefined;

  constructor(environment: HubEnvironment, seat: number, join: Join, stay?: Uint8Array) {
    this.seat = seat;
    this.stay = stay ?? environment.randomBytes(STAY_ID_BYTES);
    this.join = {
      seatHash: join.seatHash,
      maxMembers: join.maxMembers,
      maxAgeMs: join.maxAgeMs,
      needsEveryKemKey: join.needsEveryKemKey,
      needsEveryone: join.needsEveryone,
      vets: join.vets,
      claimsHost: join.claimsHost,
      waitsForHost: join.waitsForHost,
      // Copies, so that the socket's larger buffer can be freed.
      card: copyOf(join.card),
      details: copyOf(join.details),
      kemKey: copyOf(join.kemKey),
      signingKey: copyOf(join.signingKey),
    };
    this.isOld = join.seatHash === undefined;
    this.company = join.company.map((token) => Buffer.from(token).toString('hex'));
    this.nonce = join.nonce;
    this.flow = new FlowControl(environment);
    this.pulse = new Pulse(environment.clock);
    this.mailbox = new Mailbox(environment.clock);
  }

  get hasLeft(): boolean {
    return this.closeCode !== 0;
  }

  get isResponsive(): boolean {
    return this.awaySince === undefined && !this.pulse.hasBeenSilentFor(UNRESPONSIVE_MS);
  }

  /** A seat whose room has just moved to this relay has its say while it reconnects. */
  countsAsPresentAt(now: number): boolean {
    return now < (this.awaySince ?? Infinity);
  }

  /** Whether a ring can count on it. */
  get isPrompt(): boolean {
    return (
      this.isResponsive && this.pulse.isQuick && this.mailbox.isClear && !this.hasQualmsAtTable
    );
  }

  get hasQualmsAtTable(): boolean {
    for (const other of this.qualms) if (other.table === this.table) return true;
    return false;
  }

  get card(): { seat: number; card: Uint8Array; details: Uint8Array } {
    return { seat: this.seat, card: this.join.card, details: this.join.details };
  }

  viewOf(other: Occupant): View {
    return entryOf(this.views, other, () => ({}));
  }

  judge(other: Occupant, verdict: View['verdict']): void {
    this.viewOf(other).verdict = verdict;
    if (verdict === undefined || verdict === 'asked' || admits(verdict)) this.qualms.delete(other);
    else this.qualms.add(other);
    if (verdict === undefined || verdict === 'admitted') this.marked.delete(other);
    else this.marked.add(other);
  }

  /** Returns the frame's length. */
  send(frame: RelayFrame): number {
    return this.deliver(new Parcel(frame));
  }

  /** `tail` completes the parcel's last field for this seat. Returns the frame's length. */
  deliver(parcel: Parcel, tail?: Uint8Array): number {
    if (this.hasLeft) return 0;
    if (parcel.frame.type === 'ping' || laneOf(parcel.frame)) this.flow.expectReplies();
    const bytes = this.isOld ? parcel.oldBytes : parcel.bytes;
    const lane = this.isOld ? undefined : laneOf(parcel.frame);
    if (lane) this.mailbox.post(lane, bytes, tail);
    else if (bytes.length > 0) this.link?.send(bytes);
    return bytes.length;
  }

  /** Sends the other's card and signing key, unless it has them. */
  introduce(other: Occupant): void {
    const view = this.viewOf(other);
    if (view.isIntroduced) return;
    view.isIntroduced = true;
    this.send({ type: 'introduce', ...other.card, signingKey: other.join.signingKey });
  }

  expectAnswer(lineup: Lineup, round: number): void {
    if (this.isOld) this.turnsOwed.push({ lineup, round });
  }

  ping(): void {
    if (this.isOld || !this.link || this.pulse.awaitsPong) return;
    this.pulse.notePing();
    this.send({ type: 'ping' });
  }

  noteRoundTrip(ms: number): void {
    this.pulse.noteRoundTrip(ms);
    this.mailbox.window.noteRoundTrip(ms);
  }

  noteLate(): void {
    this.pulse.noteLate();
    this.ping();
  }

  /** Drops its references to others, or a chain of the departed would keep each other alive. */
  vacate(closeCode: number, now: number): void {
    this.closeCode = closeCode;
    this.leftAt = now;
    this.link = this.known = this.seatKey = undefined;
    this.knownNeighbours = [];
    this.turnsOwed.length = 0;
    this.mailbox.clear();
    this.views.clear();
    this.qualms.clear();
    this.marked.clear();
  }
}
