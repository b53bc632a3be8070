import { ConclaveError } from '../base/errors.js';
import { LANES_TAKEN } from '../room/key-followers.js';
import type { EpochKeys } from '../room/machine/effects.js';
import type { Epoch, Room } from '../room/types.js';
import { checkOpenRoom, type Followable, followKeys } from './follow-keys.js';
import type { EpochSecret, Route } from './messages.js';
import type { WorkerLink } from './worker-link.js';

const EXPORT_LABEL = 'pq-conclave/1/media/sframe';
const BASE_KEY_BYTES = 64;
const MAX_LANES = 255;

export function secretOf(epoch: EpochKeys): EpochSecret {
  const { id, members } = epoch;
  return { id, members, secret: epoch.exportKey(EXPORT_LABEL, BASE_KEY_BYTES) };
}

/** The key ids that one worker alone may send under. */
export type LaneId = Pick<Route, 'position' | 'lane'>;

/**
 * This member's next lane of an epoch, or the error that a call ends with when none is left. Each
 * worker gets its own, so that calls which share a seat never share a key.
 */
export function takeLane(room: Followable, epoch: Epoch): LaneId | ConclaveError | undefined {
  const position = epoch.members.findIndex(({ id }) => id === room.self.id);
  // Without a place of its own, this member could use another's key ids.
  if (position < 0) return undefined;
  const lanesTaken = room[LANES_TAKEN];
  const lane = (lanesTaken.get(epoch) ?? 0) + 1;
  if (lane > MAX_LANES) {
    const text = `A member may start or resume ${MAX_LANES} calls in one epoch. Rekey, and try again`;
    return new ConclaveError('limit-exceeded', text);
  }
  lanesTaken.set(epoch, lane);
  return { position, lane };
}

/** Keeps a worker's keys in step with a room. Returns a function that stops. */
export function feedKeys(
  room: Room,
  link: Pick<WorkerLink, 'post' | 'ask'>,
  end: (reason: ConclaveError | undefined) => void,
): () => void {
  checkOpenRoom(room);
  return followKeys(room, {
    async prepare(candidate): Promise<void> {
      link.post({ type: 'prepare', epoch: secretOf(candidate) });
      await link.ask('sync');
    },
    abandon: () => link.post({ type: 'abandon' }),
    begin: (epoch) => link.post({ type: 'begin', epoch: secretOf(epoch) }),
    send(epoch, validForMs): void {
      const lane = takeLane(room, epoch);
      if (lane instanceof ConclaveError) {
        link.post({ type: 'pause' });
        end(lane);
        return;
      }
      link.post(lane ? { type: 'send', id: epoch.id, ...lane, validForMs } : { type: 'pause' });
    },
    lease: (validForMs) => link.post({ type: 'lease', validForMs }),
    pause: () => link.post({ type: 'pause' }),
    close: end,
  });
}
