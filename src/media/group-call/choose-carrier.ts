import { checkString, wrongType } from '../../base/checks.js';
import { ConclaveError } from '../../base/errors.js';
import type { Room } from '../../room/types.js';
import { startMesh } from '../mesh/start.js';
import { permitOf } from '../permit.js';
import type { AskForAccess } from '../sfu/sfu.js';
import type { StartCarrier } from './carrier.js';
import type { SfuAccess } from './types.js';

/** What a call uses when the app names no ICE servers. */
export async function relayIceServers(room: Room): Promise<RTCIceServer[]> {
  return [...(await permitOf(room)).iceServers];
}

function checkedAccess(value: unknown): SfuAccess {
  if (typeof value !== 'object' || value === null)
    throw wrongType('sfu', 'a boolean, { url, token }, or a function that gives these', value);
  const { url, token } = value as Partial<Record<keyof SfuAccess, unknown>>;
  checkString('sfu.url', url);
  checkString('sfu.token', token);
  return { url, token };
}

async function relayAccess(room: Room, isFresh: boolean): ReturnType<AskForAccess> {
  const { livekit } = await permitOf(room, isFresh ? 0 : Infinity);
  if (livekit) return livekit;
  const text = 'The relay gives no LiveKit tokens. Start it with --livekit-url, or pass your own';
  throw new ConclaveError('invalid-argument', text);
}

export const startCarrier: StartCarrier = async (host) => {
  const { room, options } = host;
  const { sfu = (await permitOf(room)).livekit !== undefined } = options;
  if (sfu === false) return startMesh(host);
  const ask: AskForAccess = async (isFresh) =>
    sfu === true
      ? relayAccess(room, isFresh)
      : checkedAccess(typeof sfu === 'function' ? await sfu() : sfu);
  // A mistake fails the join. The app's function is only ever asked for a connection.
  if (typeof sfu !== 'function') await ask(false);
  const { startSfu } = await import('../sfu/sfu.js');
  return startSfu(host, ask);
};
