import { wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import type { Events, OBSERVE } from '../room/events.js';
import { FOLLOW_KEYS, type KeyFollower, type LANES_TAKEN } from '../room/key-followers.js';
import type { Epoch, Room } from '../room/types.js';

export type Followable = Room & {
  readonly [FOLLOW_KEYS]: (follower: KeyFollower) => () => void;
  readonly [LANES_TAKEN]: WeakMap<Epoch, number>;
  readonly [OBSERVE]: Events['observe'];
};

export function checkOpenRoom(room: Room): asserts room is Followable {
  if (!(FOLLOW_KEYS in Object(room)))
    throw wrongType('room', 'the result of `await joinRoom()`', room);
  if (room.status === 'closed') throw new ConclaveError('closed', 'The room is closed');
}

/** Tells `follower` the present state at once. Returns a function that stops following. */
export function followKeys(room: Room, follower: KeyFollower): () => void {
  checkOpenRoom(room);
  return room[FOLLOW_KEYS](follower);
}
