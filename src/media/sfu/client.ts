import type * as LiveKit from 'livekit-client';
import { ConclaveError } from '../../base/errors.js';
import type { Source } from '../group-call/types.js';

export type Client = Pick<typeof LiveKit, 'Room' | 'RoomEvent' | 'Track' | 'VideoQuality'>;

export function liveKitSource({ Track }: Client, source: Source): LiveKit.Track.Source {
  const { Microphone, Camera, ScreenShare } = Track.Source;
  return { microphone: Microphone, camera: Camera, screen: ScreenShare }[source];
}

/** Bundlers let a missing package pass only if it is imported directly within a `try`. */
export async function loadClient(): Promise<Client> {
  let cause: unknown;
  try {
    const client = await import('livekit-client');
    // Vite puts an empty module in the place of an optional peer that is not installed.
    if ('Room' in client) return client;
  } catch (error) {
    cause = error;
  }
  const text =
    'This call runs over LiveKit, but the package livekit-client did not load. Install it, or pass sfu: false';
  throw new ConclaveError('unsupported-platform', text, { cause });
}
