// What the page and the worker tell each other.
import type { Bytes } from '../base/bytes.js';
import type { Member } from '../base/errors.js';
import type { Codec } from './codecs/names.js';
import type { DropReason, TrackStats } from './types.js';

/** Raise it with any change here or to the frame format: a hosted worker may be a stale copy. */
export const WORKER_VERSION = 3;

export interface EpochSecret {
  readonly id: string;
  readonly members: readonly Member[];
  /** Whoever receives this wipes it. */
  readonly secret: Bytes;
}

/** The options of an RTCRtpScriptTransform. */
export interface TrackOptions {
  readonly trackId: number;
  readonly direction: TrackStats['direction'];
  readonly from: Member | undefined;
  /** Whether its keys are those of `keep` and `route`, and not of `begin` and `send`. */
  readonly isRouted?: boolean;
}

/** What a member is sent under. */
export interface Route {
  readonly id: string;
  readonly position: number;
  readonly lane: number;
  readonly validForMs: number;
}

/** Most preferred first. */
export type PayloadTypes = ReadonlyMap<number, Codec>;

export type Command =
  | { readonly type: 'prepare' | 'begin' | 'keep'; readonly epoch: EpochSecret }
  | ({ readonly type: 'send' } & Route)
  | {
      readonly type: 'route';
      readonly memberId: string | undefined;
      readonly route: Route | undefined;
    }
  /** How an SFU ends the blank frames that it makes itself. Dropping them is no loss. */
  | { readonly type: 'filler'; readonly trailer: Uint8Array }
  | { readonly type: 'wipe'; readonly id: string }
  | { readonly type: 'lease'; readonly validForMs: number }
  | { readonly type: 'abandon' | 'pause' }
  /** Nobody plays the track until the next `expect`, and anyone's frames may come before that. */
  | { readonly type: 'vacate'; readonly trackId: number }
  | { readonly type: 'expect'; readonly trackId: number; readonly member: Member }
  | { readonly type: 'negotiated'; readonly trackId: number; readonly payloadTypes: PayloadTypes }
  | { readonly type: 'reassign' | 'forget'; readonly trackId: number }
  /** Each is answered in turn, once every earlier command has taken effect. */
  | { readonly type: 'sync' | 'count' };

export type TrackCounts = Omit<TrackStats, 'direction' | 'track'> & { readonly trackId: number };

export interface Drop {
  readonly type: 'drop';
  readonly trackId: number;
  readonly reason: DropReason;
  readonly detail: string;
  /** The track's member, if known, and after it any other whose frame it was. */
  readonly members: readonly Member[];
}

export type Report =
  | { readonly type: 'ready'; readonly version: number }
  | { readonly type: 'attached'; readonly trackId: number }
  | { readonly type: 'answer'; readonly counts: readonly TrackCounts[] }
  | { readonly type: 'sender'; readonly trackId: number; readonly member: Member }
  | Drop;
