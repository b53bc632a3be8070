import type { ConclaveError, Member } from '../../base/errors.js';
import type { CallOptions, TrackStats } from '../types.js';

/** What a caller can send. It has at most one track of each. */
export type Source = 'microphone' | 'camera' | 'screen';

/** A way into a LiveKit room. The token's identity must be the member's id. */
export interface SfuAccess {
  readonly url: string;
  readonly token: string;
}

export interface JoinCallOptions extends CallOptions {
  /** Its first audio track is the microphone, and its first video track the camera. */
  stream?: MediaStream;
  /** A function is asked again for each connection and ICE restart. By default, the relay's. */
  iceServers?:
    readonly RTCIceServer[] | (() => readonly RTCIceServer[] | Promise<readonly RTCIceServer[]>);
  /** `'relay'` sends all media through TURN, which hides this member's address from the others. */
  iceTransportPolicy?: RTCIceTransportPolicy;
  /**
   * Whether the call runs over LiveKit. By default it does if the relay gives tokens. A function
   * that gives your own is asked again for each connection.
   */
  sfu?: boolean | SfuAccess | (() => SfuAccess | Promise<SfuAccess>);
  /** How long media flows without the relay. 30 seconds by default. */
  rideOutMs?: number;
  /** Cancels the join. It has no effect once `joinCall` has resolved. */
  signal?: AbortSignal;
}

/**
 * `waiting` is for a place in a full call. While `reconnecting`, media still flows if it can.
 * While `paused`, nothing is sent, because no key is safe to send under.
 */
export type GroupCallState =
  'waiting' | 'connecting' | 'connected' | 'reconnecting' | 'paused' | 'closed';

export type CallerState = 'connecting' | 'connected' | 'reconnecting' | 'unreachable';

export interface Publication {
  readonly track: MediaStreamTrack;
  /** A caller's microphone and camera share one stream, and its screen has another. */
  readonly stream: MediaStream;
  readonly muted: boolean;
}

export type Publications = Readonly<Partial<Record<Source, Publication>>>;

/** Another member in the call. It never changes: each change makes a new one. */
export interface Caller {
  readonly member: Member;
  readonly state: CallerState;
  readonly sources: Publications;
}

export interface SourceStats extends Omit<TrackStats, 'member'> {
  /** The caller at the other end, or this member for what it sends to an SFU. */
  readonly member: Member;
  readonly source: Source;
  /** The browser's own statistics of the sender or receiver. */
  readonly report: RTCStatsReport | undefined;
}

interface SourceEvent {
  readonly member: Member;
  readonly source: Source;
}

export interface GroupCallEvents {
  join: { readonly member: Member };
  leave: { readonly member: Member };
  track: SourceEvent & Publication;
  trackEnded: SourceEvent & { readonly track: MediaStreamTrack };
  mute: SourceEvent & { readonly muted: boolean };
  /** Who is speaking, loudest first. This member may be among them. */
  speaking: readonly Member[];
  connection: { readonly member: Member; readonly state: CallerState };
  state: GroupCallState;
  /** `callers`, `published` or `state` has a new value. It follows the events that say how. */
  change: undefined;
  /** A failure that does not end the call. */
  warning: ConclaveError;
  /** Why the call ended, or nothing after `hangUp` or `room.leave`. */
  close: ConclaveError | undefined;
}

export interface GroupCall {
  /** The others, in the order in which they joined. The same array until one of them changes. */
  readonly callers: readonly Caller[];
  /** What this member sends. */
  readonly published: Publications;
  readonly state: GroupCallState;
  /** Sends a track, in place of any other of that source. A muted source stays muted. */
  publish(source: Source, track: MediaStreamTrack): Promise<void>;
  /** The track stays yours to stop. One that ends by itself is unpublished. */
  unpublish(source: Source): Promise<void>;
  /** Nothing of a muted source is sent. */
  setMuted(source: Source, muted: boolean): Promise<void>;
  /** Looks for new routes, with fresh ICE servers. Media flows meanwhile. */
  restartIce(): void;
  getStats(): Promise<SourceStats[]>;
  /** Returns a function that unsubscribes. */
  on<Name extends keyof GroupCallEvents>(
    name: Name,
    listener: (event: GroupCallEvents[Name]) => void,
  ): () => void;
  /** Leaves the call and wipes its keys. The room stays open, and your tracks are not stopped. */
  hangUp(): void;
}
