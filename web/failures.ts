// The library's messages are for developers. These are for the people in a room.
import { ConclaveError, type ErrorCode } from 'pq-conclave';

const REASONS: Partial<Record<ErrorCode, string>> = {
  'not-delivered': 'The connection was down for too long.',
  'connection-failed': 'The connection is down.',
  'queue-full': 'Too much is waiting to be sent.',
  'message-too-large': 'It is too long. Send it as a file.',
  'unknown-member': 'That person is no longer here.',
  'invalid-argument': 'It holds characters that cannot be sent.',
  'version-mismatch': 'Someone here, or the relay, runs an older version that cannot do this.',
  'limit-exceeded': 'The relay is too busy.',
  'not-host': 'Only the host can do this.',
  'unsupported-codec': 'This browser has no video format that can be encrypted.',
  'unsupported-platform': 'This browser lacks something that it needs.',
  'worker-failed': 'A part of the page did not load. Check your connection, and try again.',
  closed: 'You have left the room.',
};

export function codeOf(error: unknown): ErrorCode | undefined {
  return error instanceof ConclaveError ? error.code : undefined;
}

export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : 'Something went wrong').replace(/\.?$/, '.');
}

export function reasonOf(error: unknown): string {
  const code = codeOf(error);
  return code ? (REASONS[code] ?? `The error was “${code}”.`) : messageOf(error);
}

/** For the `catch` of an `import()` or a `fetch`, which reject with a TypeError. */
export function failToLoad(cause: unknown): never {
  throw new ConclaveError('connection-failed', 'A part of the page did not load', { cause });
}

export function isLoadFailure(error: unknown): boolean {
  return codeOf(error) === 'connection-failed' && (error as Error).cause instanceof TypeError;
}
