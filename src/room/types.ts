import type { Bytes } from '../base/bytes.js';
import type { ConclaveError, Member } from '../base/errors.js';
import type { Suite } from '../group/suite.js';
import type { Identity } from '../identity/identity.js';

/** One round of a handshake, as this member saw it. Bytes count the payloads alone. */
export interface HandshakeRound {
  readonly durationMs: number;
  readonly bytesSent: number;
  readonly bytesReceived: number;
}

/** One key, shared by one roster. */
export interface Epoch {
  /** The same for every member. */
  readonly id: string;
  /** Counts this member's own epochs, from 1. */
  readonly number: number;
  /** 30 digits. Equal codes mean an equal roster and key. */
  readonly safetyCode: string;
  /** In ring order. */
  readonly members: readonly Member[];
  readonly rounds: readonly HandshakeRound[];
  /** Every member gets the same bytes, until ten seconds after the epoch ends. */
  exportKey(label: string, length: number): Bytes;
}

export type RoomStatus = 'secure' | 'rekeying' | 'reconnecting' | 'closed';

export interface RoomMessage {
  readonly from: Member;
  readonly data: string | Bytes;
  readonly epoch: Epoch;
}

/** Messages were missed. Either field may be unknown, and after a reconnection both are. */
export interface Gap {
  readonly from: Member | undefined;
  readonly missed: number | undefined;
}

export interface RoomEvents {
  epoch: Epoch;
  message: RoomMessage;
  status: RoomStatus;
  gap: Gap;
  /** A failure that the room recovers from by itself. */
  warning: ConclaveError;
  /** Why the room ended, or nothing after `leave`. */
  close: ConclaveError | undefined;
}

export interface Room {
  /** The latest epoch. */
  readonly epoch: Epoch;
  readonly self: Member;
  readonly status: RoomStatus;
  /** Whether the room admits only the fingerprints that were present when it was locked. */
  readonly locked: boolean;
  /** Returns a function that unsubscribes. */
  on<Name extends keyof RoomEvents>(
    name: Name,
    listener: (event: RoomEvents[Name]) => void,
  ): () => void;
  /** Resolves when the relay has the message, and rejects if that cannot be confirmed. */
  send(data: string | Uint8Array): Promise<void>;
  /** Resolves at the first epoch whose handshake began after this call. */
  rekey(): Promise<Epoch>;
  /** Ends a seat, and resolves at an epoch without it. */
  remove(memberId: string): Promise<Epoch>;
  lock(): Promise<void>;
  /** Closes the connection and wipes the keys. */
  leave(): Promise<void>;
}

export interface TransportListener {
  /** One whole frame from the relay. The room keeps the array, so do not reuse it. */
  message(frame: Uint8Array): void;
  /** The connection has ended, with the relay's close code and reason if it gave them. */
  close(code?: number, reason?: string): void;
  /** Aborts when the room no longer wants this connection. */
  readonly signal: AbortSignal;
}

export interface TransportConnection {
  send(frame: Bytes): void;
  close(): void;
}

/** Carries binary frames to a relay, whole and in order. Called again for each reconnection. */
export interface Transport {
  connect(listener: TransportListener): TransportConnection | Promise<TransportConnection>;
}

/** Only `true` admits. */
export type AdmitPolicy = (member: Member) => boolean | Promise<boolean>;

export interface JoinOptions {
  /** A WebSocket URL, or a transport of your own. */
  relay: string | URL | Transport;
  /** From `createInvite`, alone or within a link. */
  invite: string;
  identity: Identity;
  name: string;
  /** Needed when the invite was made for a suite other than the default. */
  suite?: Suite;
  /** Asked once about each other seat, before any key is agreed with it. */
  admit?: AdmitPolicy;
  /** Gives the relay's authorisation hook a token. Asked again for each reconnection. */
  token?: (request: { roomId: string }) => string | Promise<string>;
  /** Cancels the join. It has no effect once `joinRoom` has resolved. */
  signal?: AbortSignal;
  /** No key is used for longer than this. Ten minutes by default; refreshed at half of it. */
  maxEpochAgeMs?: number;
}
