import type { Bytes } from '../base/bytes.js';
import type { EphemeralKem } from '../kem/single-use.js';
import type { Awaitable } from '../kem/types.js';
import type { Identity } from '../identity/identity.js';

export interface SessionOptions {
  identity: Identity;
  /** The fingerprint of the other side, known beforehand. */
  peer: string;
  /** Two peers, the default, take turns to generate keys. A client generates all for its server. */
  role?: 'peer' | 'client' | 'server';
  /** 2 to 32 KEMs, in the same order on both sides. By default, X-Wing and ML-KEM-1024. */
  kems?: readonly EphemeralKem[];
  /** The same on both sides. It tells apart sessions that two identities begin at the same time. */
  context?: Uint8Array;
  /** Series combination: a secret of an existing channel, on which every key will depend. */
  channelKey?: Uint8Array;
  /** Gets each new state. No call resolves, and no later one starts, until it is done. */
  save?: (state: Bytes) => Awaitable<void>;
}

export interface SessionKey {
  /** Counts up from 1. Both sides have the same secret under each number. */
  readonly number: number;
  /** 32 bytes, in a copy that is the caller's to wipe. */
  readonly secret: Bytes;
}

/** What one call gives: a message to send, a new key, both or neither. */
export interface SessionStep {
  readonly message?: Bytes;
  readonly key?: SessionKey;
}

/** One side of a session. Calls may overlap, and run in the order in which they were made. */
export interface Session {
  /** The newest key that a call has given, or that the resumed state held. */
  readonly key: SessionKey | undefined;
  /** Whether a handshake is unfinished on this side. While it is, call `retry` now and then. */
  readonly pending: boolean;
  /** Begins the handshake for the next key, or joins the one that is under way. */
  refresh(): Promise<SessionStep>;
  /** Takes a message of the peer. One that is rejected does not harm the session. */
  receive(message: Uint8Array): Promise<SessionStep>;
  /** Gives the message to send in case the last was lost, or none if nothing is pending. */
  retry(): Promise<SessionStep>;
  /** The state for `resumeSession`. It is as secret as the key. */
  export(): Bytes;
  /** Wipes this side's secrets. */
  dispose(): void;
}
