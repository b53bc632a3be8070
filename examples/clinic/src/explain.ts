import { ConclaveError } from 'pq-conclave';

/** A failure, in words for the person at the screen. */
export function explain(error: unknown): string {
  if (error instanceof ConclaveError) {
    if (error.reason === 'denied') return 'The doctor cannot see you now.';
    if (error.code === 'removed') return 'The doctor has ended your visit.';
    if (error.code === 'unknown-member') return 'That person has left, so nothing was sent.';
  }
  return error instanceof Error ? error.message : String(error);
}
