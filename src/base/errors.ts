/** What went wrong. Codes are stable, and docs/api.md explains each. */
export type ErrorCode =
  | 'invalid-argument'
  | 'invalid-public-key'
  | 'invalid-secret-key'
  | 'invalid-invite'
  | 'invalid-identity'
  | 'invalid-fingerprint'
  | 'version-mismatch'
  | 'suite-mismatch'
  | 'unsupported-platform'
  | 'disposed'
  | 'key-used'
  | 'wrong-passphrase'
  | 'storage-failed'
  | 'listen-failed'
  | 'aborted'
  | 'connection-failed'
  | 'protocol-violation'
  | 'unauthorized'
  | 'limit-exceeded'
  | 'room-full'
  | 'refused'
  | 'removed'
  | 'evicted'
  | 'handshake-failed'
  | 'member-dropped'
  | 'admit-failed'
  | 'bad-message'
  | 'closed'
  | 'queue-full'
  | 'message-too-large'
  | 'not-delivered'
  | 'not-host'
  | 'unknown-member'
  | 'worker-failed'
  | 'unsupported-codec'
  | 'missing-key'
  | 'bad-frame'
  | 'wrong-sender'
  | 'no-route'
  | 'epoch-expired';

/** One seat in a room. An identity that joins twice has a new `id` each time. */
export interface Member {
  readonly id: string;
  /** Chosen by the member. Only the fingerprint says who it is. */
  readonly name: string;
  readonly fingerprint: string;
  /** What the member's app gave to `joinRoom`. Nobody has checked what it says. */
  readonly metadata?: string | Uint8Array;
}

/** Why a member was refused or removed. */
export type RefusalReason = 'denied' | 'timeout' | 'locked' | 'banned';

export class ConclaveError extends Error {
  override readonly name: string = 'ConclaveError';
  readonly code: ErrorCode;
  /** The members that the failure is about, if any. */
  readonly members: readonly Member[];
  /** Set on some errors with the code `refused` or `removed`. */
  declare readonly reason?: RefusalReason;

  constructor(
    code: ErrorCode,
    message: string,
    details: { members?: readonly Member[]; cause?: unknown; reason?: RefusalReason } = {},
  ) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.members = details.members ?? [];
    if (details.reason) Object.assign(this, { reason: details.reason });
  }
}

/** Quotes someone else's text so that it cannot move a terminal's cursor or forge a log line. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function describeMember(member: Member): string {
  return `${quote(member.name)} (${member.fingerprint.slice(0, 8)})`;
}

/** The app's own error surfaces as uncaught, away from the library's state. */
export function throwUncaught(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}
