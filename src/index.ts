export { ConclaveError, type ErrorCode, type Member } from './base/errors.js';
export { provideWasm } from './core/provide.js';
export { allowList } from './room/admission.js';
export { joinRoom } from './room/join-room.js';
export type {
  AdmitPolicy,
  Epoch,
  Gap,
  HandshakeRound,
  JoinOptions,
  Room,
  RoomEvents,
  RoomMessage,
  RoomStatus,
  Transport,
  TransportConnection,
  TransportListener,
} from './room/types.js';
export { createIdentity, type Identity, importIdentity } from './identity/identity.js';
export { createInvite, type InviteOptions, parseInvite } from './identity/invite.js';
