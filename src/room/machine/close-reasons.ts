import {
  ConclaveError,
  describeMember,
  type ErrorCode,
  type Member,
  quote,
  type RefusalReason,
} from '../../base/errors.js';
import { MalformedError } from '../../base/codec.js';
import { WireVersionError } from '../../wire/frame-layout.js';
import { CLOSE } from '../../wire/close-codes.js';

const MAX_REASON_CHARACTERS = 200;

/**
 * When to connect again: never; only if this member has been in the room before, so that a first
 * join fails quickly; the same, but for a first join's first seconds too; or in either case. After
 * a penalty the backoff keeps growing.
 */
export type Retry = 'never' | 'if-joined' | 'briefly' | 'always' | 'after-penalty';

export interface Loss {
  readonly error: ConclaveError;
  readonly retry: Retry;
  /** Whether the seat has ended too, so that the member needs a new one. */
  readonly endsSeat?: boolean;
  /** Whether the relay closed the connection because of its wire version. */
  readonly isOtherVersion?: boolean;
}

/** A failure to connect that a relay's restart would explain. */
export class Outage extends ConclaveError {}

const REASONS: Partial<Record<number, readonly [ErrorCode, Retry, string, RefusalReason?]>> = {
  [CLOSE.frameTooLarge]: ['limit-exceeded', 'never', 'A frame was larger than the relay allows'],
  [CLOSE.malformed]: ['protocol-violation', 'never', 'The relay found a frame malformed'],
  [CLOSE.versionMismatch]: ['version-mismatch', 'never', 'The relay speaks another wire version'],
  [CLOSE.unauthorized]: ['unauthorized', 'never', 'The relay did not authorise this member'],
  [CLOSE.refused]: ['refused', 'never', 'This member was not admitted to the room', 'denied'],
  [CLOSE.waitedTooLong]: ['refused', 'never', 'This member waited too long', 'timeout'],
  [CLOSE.locked]: ['refused', 'never', 'The room is locked', 'locked'],
  [CLOSE.banned]: ['refused', 'never', 'This member is banned from the room', 'banned'],
  [CLOSE.expired]: ['connection-failed', 'always', "This member's seat has ended"],
  // Only a signed notice shows that a member was removed.
  [CLOSE.removed]: ['refused', 'never', 'The other members no longer admit this one', 'denied'],
  [CLOSE.faulty]: [
    'evicted',
    'after-penalty',
    'This member was blamed for repeated failed handshakes',
  ],
  [CLOSE.roomFull]: ['room-full', 'if-joined', 'The room is full'],
  [CLOSE.relayFull]: ['limit-exceeded', 'if-joined', 'The relay is full'],
  [CLOSE.tooManyConnections]: ['limit-exceeded', 'if-joined', 'This address has too many sockets'],
  [CLOSE.rateLimited]: ['limit-exceeded', 'after-penalty', 'This member sent faster than allowed'],
  [CLOSE.tooSlow]: ['limit-exceeded', 'after-penalty', 'This member read too slowly'],
  [CLOSE.late]: ['connection-failed', 'after-penalty', 'This member answered a round too late'],
};

const ENDS_SEAT: readonly number[] = [CLOSE.expired, CLOSE.faulty, CLOSE.late, CLOSE.rateLimited];

export function lossFromClose(code: number | undefined, reason: string | undefined): Loss {
  const [errorCode, retry, text, refusal] = REASONS[code ?? 0] ?? [
    'connection-failed',
    'always',
    `The connection to the relay ended${code === undefined ? '' : ` with code ${code}`}`,
  ];
  const detail = reason ? `: ${quote(reason.slice(0, MAX_REASON_CHARACTERS))}` : '';
  const error = new ConclaveError(errorCode, text + detail, { reason: refusal });
  return {
    error,
    retry,
    endsSeat: ENDS_SEAT.includes(code ?? 0),
    isOtherVersion: code === CLOSE.versionMismatch,
  };
}

export function lossFromError(error: unknown): Loss {
  if (error instanceof WireVersionError) {
    const text = `A frame from the relay is unreadable: ${error.message}`;
    return { error: new ConclaveError('version-mismatch', text), retry: 'never' };
  }
  if (error instanceof MalformedError) {
    return lossFromError(violation(`a frame is malformed, as ${error.message}`));
  }
  if (error instanceof Outage) return { error, retry: 'briefly' };
  if (error instanceof ConclaveError) {
    return { error, retry: 'if-joined', endsSeat: error.code === 'protocol-violation' };
  }
  const failure = new ConclaveError('connection-failed', 'The transport failed', { cause: error });
  return { error: failure, retry: 'if-joined' };
}

const MISBEHAVIOUR: Partial<Record<number, string>> = {
  [CLOSE.late]: 'answering a round too late',
  [CLOSE.faulty]: 'repeated failed handshakes',
  [CLOSE.malformed]: 'a malformed frame',
  [CLOSE.rateLimited]: 'sending too fast',
  [CLOSE.tooSlow]: 'reading too slowly',
};

/** A warning, if the relay says that it ended another member's seat for misbehaving. */
export function droppedMemberWarning(member: Member, closeCode: number): ConclaveError | undefined {
  const cause = MISBEHAVIOUR[closeCode];
  if (!cause) return undefined;
  const text = `The relay dropped ${describeMember(member)} for ${cause}`;
  return new ConclaveError('member-dropped', text, { members: [member] });
}

/** What unfinished work fails with when the room closed for no error. */
export function hasLeft(): ConclaveError {
  return new ConclaveError('closed', 'This member has left the room');
}

/** A relay that breaks the protocol loses its connection. */
export function violation(what: string): ConclaveError {
  return new ConclaveError('protocol-violation', `The relay broke the protocol: ${what}`);
}

/** Adds what only this member knows to the relay's reason for ending its seat. */
export function explainLoss(
  error: ConclaveError,
  seat: { readonly refused: readonly Member[]; readonly lastFailure: ConclaveError | undefined },
): ConclaveError {
  const { refused: members, lastFailure: cause } = seat;
  if (
    members.length > 0 &&
    (error.reason ?? 'denied') === 'denied' &&
    (error.code === 'refused' || error.code === 'evicted')
  ) {
    const names = members.slice(0, 3).map(describeMember).join(', ');
    const text = `This member cannot stay, because it does not admit ${names}`;
    return new ConclaveError('refused', text, { members, reason: 'denied' });
  }
  if (cause && error.code === 'evicted') {
    const text = `${error.message}. ${cause.message}`;
    return new ConclaveError('evicted', text, { members: cause.members, cause });
  }
  return error;
}

/** For a call that a member or relay of the first wire version cannot honour. */
export function needsNewWire(what: string, member?: Member): ConclaveError {
  const who = member ? describeMember(member) : 'the relay';
  const text = `${what} needs wire version 2, and ${who} speaks only version 1`;
  return new ConclaveError('version-mismatch', text, { members: member && [member] });
}
