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
  /** 60 digits, for when a member might search for two rosters with equal short codes. */
  readonly longSafetyCode: string;
  /** In the same order for every member. */
  readonly members: readonly Member[];
  /** Those who made the key. The first of them handed it to any other members. */
  readonly ring: readonly Member[];
  /** Empty if this member was handed the key. */
  readonly rounds: readonly HandshakeRound[];
  /** Every member gets the same bytes, until ten seconds after the epoch ends. */
  exportKey(label: string, length: number): Bytes;
}

export type RoomStatus = 'secure' | 'rekeying' | 'reconnecting' | 'closed';

export interface RoomMessage {
  readonly from: Member;
  readonly data: string | Bytes;
  /** Whether it was sent to this member alone. */
  readonly isPrivate: boolean;
  readonly epoch: Epoch;
}

export interface RoomStream {
  readonly from: Member;
  readonly topic: string | undefined;
  readonly metadata: string | Bytes | undefined;
  /** In bytes, if the sender knew it. */
  readonly size: number | undefined;
  readonly isPrivate: boolean;
  /** It closes only after the last byte, and otherwise fails. Cancel it to decline the rest. */
  readonly stream: ReadableStream<Bytes>;
}

/** Bytes, in any of the forms that a room takes. */
export type Binary = Uint8Array | DataView | ArrayBuffer;

export interface SendOptions {
  /** A member's id. No other member can read the message, or receives it. */
  to?: string;
  /** Only listeners that subscribe to this topic are given the message. */
  topic?: string;
}

export interface StreamOptions extends SendOptions {
  /** Up to 4 KiB that receivers get ahead of the stream, such as a file's name. */
  metadata?: string | Binary;
  signal?: AbortSignal;
  /** `received` is how many bytes the slowest receiver has. */
  onProgress?: (progress: { received: number; size: number | undefined }) => void;
}

/** `lost` is for a member that was away for too long, and `dropped` for one that broke the relay's rules. */
export type LeaveReason = 'left' | 'lost' | 'removed' | 'banned' | 'refused' | 'dropped';

/** Messages were missed. Either field may be unknown, and after a lost seat or relay both are. */
export interface Gap {
  readonly from: Member | undefined;
  readonly missed: number | undefined;
}

export interface RoomEvents {
  epoch: Epoch;
  message: RoomMessage;
  stream: RoomStream;
  join: Member;
  leave: { readonly member: Member; readonly reason: LeaveReason };
  /** A member that is away keeps its seat, and reads what it missed when it is back. */
  presence: { readonly member: Member; readonly away: boolean };
  /** The new value of `room.rules`. */
  rules: string;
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
  /** The room's lock, bans and approvals as text to store, or nothing if it has had none. */
  readonly rules: string | undefined;
  /** Returns a function that unsubscribes. */
  on<Name extends keyof RoomEvents>(
    name: Name,
    listener: (event: RoomEvents[Name]) => void,
  ): () => void;
  /** Listens for the messages of one topic. Returns a function that unsubscribes. */
  subscribe(topic: string, listener: (message: RoomMessage) => void): () => void;
  /**
   * Resolves when the relay has the message, and rejects if that cannot be confirmed. A number in
   * place of the options is ignored, here and in `remove`, so that both can be given to `map`.
   */
  send(data: string | Binary, options?: SendOptions | number): Promise<void>;
  /** Sends any number of bytes, at the receivers' pace. Resolves once they have them all. */
  sendStream(
    source: Blob | ReadableStream<Binary> | Binary,
    options?: StreamOptions,
  ): Promise<void>;
  /** Resolves at the first epoch whose handshake began after this call. */
  rekey(): Promise<Epoch>;
  /** Ends a seat, and resolves at an epoch without it. A ban keeps its fingerprint out too. */
  remove(memberId: string, options?: { ban?: boolean } | number): Promise<Epoch>;
  lock(): Promise<void>;
  unlock(): Promise<void>;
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
  /** Asked once about each other seat, before any key is used with it. The signal aborts if it goes. */
  admit?: (member: Member, context: { readonly signal: AbortSignal }) => ReturnType<AdmitPolicy>;
  /** Called once if this member has to wait to be let in. */
  onWaiting?: () => void;
  /** Up to 4 KiB that the others see as `member.metadata`, such as a login's signed claim. */
  metadata?: string | Binary;
  /** An earlier `room.rules` of this room. */
  rules?: string | null | undefined;
  /** Gives the relay's authorisation hook a token. Asked again for each reconnection. */
  token?: (request: { roomId: string }) => string | Promise<string>;
  /** In Node, the `http.Agent` that makes each connection, such as one for a proxy. */
  agent?: object;
  /** In Node, HTTP headers for the request that opens each connection. */
  headers?: Readonly<Record<string, string>>;
  /** Cancels the join. It has no effect once `joinRoom` has resolved. */
  signal?: AbortSignal;
  /** No key is used for longer than this. Ten minutes by default; refreshed at half of it. */
  maxEpochAgeMs?: number;
}
