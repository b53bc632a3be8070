import type { Room } from '../../room/types.js';
import { startMesh } from '../mesh/start.js';
import { permitOf } from '../permit.js';
import type { StartCarrier } from './carrier.js';

export const startCarrier: StartCarrier = (host) => startMesh(host);

/** What a call uses when the app names no ICE servers. */
export async function relayIceServers(room: Room): Promise<RTCIceServer[]> {
  return [...(await permitOf(room)).iceServers];
}
