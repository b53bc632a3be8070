import { wrongType } from '../../base/checks.js';
import { type Clock, systemClock } from '../../base/clock.js';
import { ConclaveError, type Member } from '../../base/errors.js';
import type { Room } from '../../room/types.js';
import { checkPlatform } from '../call.js';
import { checkOpenRoom } from '../follow-keys.js';
import type { StartCarrier } from './carrier.js';
import { startCarrier } from './choose-carrier.js';
import { checkIceServers } from './ice-servers.js';
import { readOptions } from './options.js';
import { rollOf } from './roll.js';
import type { GroupCall, JoinCallOptions } from './types.js';
import { Visit } from './visit.js';

const visits = /* @__PURE__ */ new WeakMap<Room, Visit>();

/** For tests, which bring their own time and carrier. */
export async function joinCallWith(
  room: Room,
  given: JoinCallOptions,
  clock: Clock,
  start: StartCarrier,
): Promise<GroupCall> {
  checkOpenRoom(room);
  const options = readOptions(given);
  checkPlatform();
  checkIceServers(options.iceServers);
  const { signal } = options;
  const aborted = (): ConclaveError =>
    new ConclaveError('aborted', 'Joining the call was cancelled', { cause: signal?.reason });
  if (signal?.aborted) throw aborted();
  if (visits.get(room)?.signal.aborted === false)
    throw new ConclaveError(
      'invalid-argument',
      'This member is already in the call. Hang up first',
    );
  const visit = new Visit(room, options, clock);
  visits.set(room, visit);
  const cancel = (): void => visit.fail(aborted());
  signal?.addEventListener('abort', cancel);
  const ended = new Promise<void>((resolve) => {
    visit.signal.addEventListener('abort', () => resolve());
  });
  const opening = start(visit).then((carrier) => visit.open(carrier));
  try {
    await Promise.race([opening, ended]);
    visit.checkOpen();
    return await opening;
  } catch (error) {
    visit.fail(undefined);
    throw error;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}

/** Joins the room's call, or starts it. The call ends when the room does. */
export function joinCall(room: Room, options: JoinCallOptions = {}): Promise<GroupCall> {
  return joinCallWith(room, options, systemClock, startCarrier);
}

/**
 * Tells `listener` who is in the room's call, soon and then at each change, whether or not this
 * member is. Returns a function that stops.
 */
export function watchCallers(
  room: Room,
  listener: (members: readonly Member[]) => void,
): () => void {
  checkOpenRoom(room);
  if (typeof listener !== 'function') throw wrongType('listener', 'a function', listener);
  const roll = rollOf(room, systemClock);
  let told: string | undefined;
  let isStopped = false;
  const tell = (): void => {
    const members = roll.callers.map(({ member }) => member);
    const ids = members.map(({ id }) => id).join();
    if (isStopped || ids === told) return;
    told = ids;
    listener(Object.freeze(members));
  };
  const stop = roll.events.on('change', () => queueMicrotask(tell));
  queueMicrotask(tell);
  return (): void => {
    isStopped = true;
    stop();
  };
}
