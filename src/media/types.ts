import type { ConclaveError, Member } from '../base/errors.js';

export interface CallOptions {
  /**
   * Where you serve `pq-conclave/media/worker`: a string, a URL or a TrustedScriptURL. By default
   * the worker runs from a `blob:` URL.
   */
  workerUrl?: string | URL | object;
}

export interface PeerOptions {
  /** The one member whose media this connection may play, as in a mesh. */
  from?: Member;
}

/** Why a frame was dropped. Each is also an error code. */
export type DropReason =
  'missing-key' | 'bad-frame' | 'wrong-sender' | 'unsupported-codec' | 'limit-exceeded';

export interface TrackStats {
  readonly direction: 'send' | 'receive';
  /** A sender may have none. */
  readonly track: MediaStreamTrack | null;
  /** Whose media it is. Unknown for an incoming track until it is expected or has been heard. */
  readonly member: Member | undefined;
  /** Frames encrypted or decrypted. */
  readonly frames: number;
  readonly dropped: Readonly<Record<DropReason, number>>;
  /** Frames dropped as replays. Some are normal: browsers resend packets to probe bandwidth. */
  readonly repeats: number;
  readonly keyFrameRequests: number;
}

export interface CallEvents {
  /** An incoming track has begun to carry this member's media. */
  sender: { readonly track: MediaStreamTrack; readonly member: Member };
  /** Frames are being dropped. Repeats at most every five seconds for a track and a code. */
  warning: ConclaveError & { readonly track: MediaStreamTrack | null };
  /** Why the call ended, or nothing after `call.close` or `room.leave`. */
  close: ConclaveError | undefined;
}

export interface Call {
  /** A connection whose audio and video are encrypted, in both directions and without exception. */
  createPeerConnection(configuration?: RTCConfiguration, options?: PeerOptions): RTCPeerConnection;
  /**
   * Plays only this member's media on an incoming track. Otherwise a track stays with the first
   * member heard on it, until its next `track` event. Members are compared by fingerprint.
   */
  expectSender(track: MediaStreamTrack, member: Member): void;
  /** One entry for each sender and receiver of each open connection. */
  getStats(): Promise<TrackStats[]>;
  /** Returns a function that unsubscribes. */
  on<Name extends keyof CallEvents>(
    name: Name,
    listener: (event: CallEvents[Name]) => void,
  ): () => void;
  /** Closes the call's connections and wipes its keys. The room stays open. */
  close(): void;
}
