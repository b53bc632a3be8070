import type { Clock } from '../../src/base/clock.js';
import type { RandomBytes } from '../../src/base/random.js';
import type { CloseCode } from '../../src/wire/close-codes.js';
import type { Permit } from '../../src/wire/permit.js';

/** The way to one member. Neither method may call back into the hub before it returns. */
export interface Link {
  /** The frame may be shared with other links, so it must not be altered. */
  send(frame: Uint8Array): void;
  close(code: CloseCode, reason: string): void;
}

/** The way from one member. Both methods do nothing once the hub has closed the link. */
export interface Inlet {
  receive(frame: Uint8Array): void;
  /** The connection has ended, with the member's close code if it gave one. */
  end(code?: number): void;
}

export interface HubLimits {
  readonly maxFrameBytes: number;
  /** A member's two sealed public keys together. */
  readonly maxKeyBytes: number;
  readonly maxMembers: number;
  readonly maxRooms: number;
  readonly messagesPerSecond: number;
  readonly bytesPerSecond: number;
  readonly roundTimeoutMs: number;
  /** How long a newcomer may wait for the members' policies to answer. */
  readonly admitTimeoutMs: number;
  /** The same in a room whose invite has a waiting room. */
  readonly hostWaitMs: number;
  /** How long a seat outlives its connection, or its member's silence. */
  readonly awayTimeoutMs: number;
  /** What may wait for one member that does not read. */
  readonly maxBacklogBytes: number;
  /** With 2, members that speak only wire version 1 are refused. */
  readonly minWireVersion: number;
}

export const DEFAULT_HUB_LIMITS: HubLimits = {
  maxFrameBytes: 1024 * 1024 + 16_384,
  maxKeyBytes: 65_536,
  maxMembers: 1024,
  maxRooms: 10_000,
  messagesPerSecond: 500,
  bytesPerSecond: 4 * 1024 * 1024,
  roundTimeoutMs: 10_000,
  admitTimeoutMs: 120_000,
  hostWaitMs: 12 * 3_600_000,
  awayTimeoutMs: 120_000,
  maxBacklogBytes: 8 * 1024 * 1024,
  minWireVersion: 1,
};

export type AttemptOutcome = 'epoch' | 'departure' | 'objection' | 'failure' | 'late';

/** For metrics and logs. */
export interface HubObserver {
  attemptEnded?(roomId: string, outcome: AttemptOutcome, size: number, durationMs: number): void;
  messageForwarded?(bytes: number, recipients: number): void;
  seatResumed?(): void;
  roomClosed?(roomId: string): void;
}

/** Makes the permit of the seat with this card. Seats that may call each other share a `callId`. */
export type IssuePermit = (callId: string, card: Uint8Array) => Permit;

export interface HubEnvironment {
  readonly limits: HubLimits;
  readonly clock: Clock;
  readonly observer: HubObserver;
  readonly randomBytes: RandomBytes;
  readonly issuePermit?: IssuePermit | undefined;
}

/** A member broke a rule, and loses its connection with this code. */
export class Violation extends Error {
  readonly code: CloseCode;

  constructor(code: CloseCode, reason: string) {
    super(reason);
    this.code = code;
  }
}
