import { type JournalStore, UPKEEP_MS } from '../journal/journal.js';
import { type Lease, toBuffer } from './lease.js';

/**
 * Journals as Redis Streams, each of which outlives its relay's last word by `graceMs` at least.
 * Once the lease is lost every call succeeds and does nothing, since no more output can leave.
 */
export function journalStore(lease: Lease, graceMs: number): JournalStore {
  const lifetimeMs = UPKEEP_MS + graceMs;
  return {
    async append(roomId, index, entry): ReturnType<JournalStore['append']> {
      const args = [lifetimeMs, index, toBuffer(entry)];
      const answer = await lease.runOnJournal('appendToJournal', roomId, ...args);
      return answer === 'moved' || answer === 'refused' ? answer : 'added';
    },
    keep: async (roomId, length) =>
      (await lease.runOnJournal('keepJournal', roomId, lifetimeMs, length)) !== null,
    remove: (roomId) => lease.runOnJournal('removeJournal', roomId),
  };
}
