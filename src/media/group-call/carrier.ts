// What carries a call's media: a mesh, or an SFU. Who is calling, mutes, the life of keys and the
// app's events are not its concern.
import type { Clock } from '../../base/clock.js';
import type { ConclaveError, Member } from '../../base/errors.js';
import type { Followable } from '../follow-keys.js';
import type { CallKeys } from './call-keys.js';
import type { Roll } from './roll.js';
import type { CallerState, JoinCallOptions, Source, SourceStats } from './types.js';

/** When a carrier calls a caller unreachable: within ten seconds, with some to spare for late timers. */
export const UNREACHABLE_MS = 9000;

/** Another caller that uses the same kind of carrier. */
export interface Peer {
  readonly member: Member;
  /** It changes when the member hangs up and joins again. */
  readonly visit: number;
}

/** A carrier may call these at any time, also before it has started, and may repeat itself. */
export interface CarrierHost {
  readonly room: Followable;
  readonly clock: Clock;
  /** It also carries a mesh's signals. */
  readonly roll: Roll;
  /** Already checked. */
  readonly options: JoinCallOptions & { readonly rideOutMs: number };
  /** Aborts when the join is cancelled or the call ends. */
  readonly signal: AbortSignal;
  /** The app's, or else the relay's. It never rejects: a failure is a warning, and gives the last. */
  iceServers(): Promise<RTCIceServer[]>;
  /** Keeps these in step with the room until the call ends, and then wipes them. */
  follow<Keys>(keys: CallKeys<Keys>): void;
  /** The app gets the track once its member is a caller and says that it publishes the source. */
  setTrack(memberId: string, source: Source, track: MediaStreamTrack | undefined): void;
  /** A caller is `connecting` until this is called. */
  setCallerState(memberId: string, state: CallerState): void;
  /** Of the carrier's own link to its server. It is `connected` until this is called. */
  setState(state: 'connecting' | 'connected' | 'reconnecting'): void;
  /** Whether no key is safe to send under. */
  setPaused(isPaused: boolean): void;
  warn(warning: ConclaveError): void;
  /** Ends the call. */
  fail(reason: ConclaveError | undefined): void;
}

export interface Carrier {
  readonly kind: 'mesh' | 'livekit';
  /** Called at each change. Empty while this member waits for a place. */
  setPeers(peers: readonly Peer[]): void;
  /** Publishes, replaces, mutes or removes. Calls never overlap. The track is not its to stop. */
  send(source: Source, track: MediaStreamTrack | undefined, isMuted: boolean): Promise<void>;
  restartIce(): void;
  /** How loud each member is now, from 0 to 1, by id. Asked a few times a second. */
  measureLevels(): Promise<ReadonlyMap<string, number>>;
  getStats(): Promise<SourceStats[]>;
  close(): void;
}

export type StartCarrier = (host: CarrierHost) => Promise<Carrier>;
