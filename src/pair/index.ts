export type { SignatureName } from '../sign/schemes.js';
export type { SignatureLike } from '../sign/types.js';
export { fsxy, type FsxyOptions } from '../exchange/fsxy.js';
export type { Party, PartyStep } from '../exchange/party.js';
export { peikert, type PeikertOptions } from '../exchange/peikert.js';
export type { Exchange, PartyOptions } from '../exchange/two-party.js';
export { combineWithChannel } from './channel.js';
export { createSession, resumeSession } from './session.js';
export type { Session, SessionKey, SessionOptions, SessionStep } from './types.js';
