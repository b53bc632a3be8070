export { createCall } from './call.js';
export { joinCall, watchCallers } from './group-call/join-call.js';
export { createLiveKitKeyProvider, type LiveKitGuard, type LiveKitOptions } from './livekit.js';
export type {
  Call,
  CallEvents,
  CallOptions,
  DropReason,
  PeerOptions,
  TrackStats,
} from './types.js';
export type {
  Caller,
  CallerState,
  GroupCall,
  GroupCallEvents,
  GroupCallState,
  JoinCallOptions,
  Publication,
  Publications,
  SfuAccess,
  Source,
  SourceStats,
} from './group-call/types.js';
