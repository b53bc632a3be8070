// A caller in Node, which has no WebRTC. It is a real member: it takes part in every change of key,
// tells the relay when it holds one, and is on the call's roll. It sends and receives no media.
import { systemClock } from '../../src/base/clock.js';
import { createIdentity, joinRoom } from '../../src/index.js';
import { checkOpenRoom, followKeys } from '../../src/media/follow-keys.js';
import { rollOf } from '../../src/media/group-call/roll.js';
import type { Place } from './page.js';

const nothing = (): void => undefined;

/** Resolves to a function that leaves. */
export async function enterWithoutMedia(place: Place): Promise<() => Promise<void>> {
  const room = await joinRoom({ ...place, name: 'Stand-in', identity: await createIdentity() });
  checkOpenRoom(room);
  followKeys(room, {
    prepare: () => Promise.resolve(),
    ...{ abandon: nothing, begin: nothing, send: nothing, pause: nothing, close: nothing },
  });
  const presence = { visit: 1, since: Date.now(), isSettled: true, sources: {} };
  rollOf(room, systemClock).setOwn({ ...presence, carrier: 'livekit' });
  return () => room.leave();
}
