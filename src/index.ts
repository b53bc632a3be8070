export { ConclaveError, type ErrorCode, type Member, type RefusalReason } from './base/errors.js';
export { provideWasm } from './core/provide.js';
export { allowList } from './room/allow-list.js';
export { joinRoom } from './room/join-room.js';
export type {
  AdmitPolicy,
  Epoch,
  Gap,
  HandshakeRound,
  JoinOptions,
  LeaveReason,
  Room,
  RoomEvents,
  RoomMessage,
  RoomStatus,
  RoomStream,
  SendOptions,
  StreamOptions,
  Transport,
  TransportConnection,
  TransportListener,
} from './room/types.js';
export { createIdentity, type Identity, importIdentity } from './identity/identity.js';
export { createInvite, inspectInvite, type InviteOptions, parseInvite } from './identity/invite.js';
