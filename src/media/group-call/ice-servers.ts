import { wrongType } from '../../base/checks.js';
import type { Clock } from '../../base/clock.js';
import { ConclaveError } from '../../base/errors.js';
import type { JoinCallOptions } from './types.js';

/** Short enough that a connection can still be tried before it is called unreachable. */
const PATIENCE_MS = 5000;

/** The browser judges a list, and contacts none of its servers for that. */
export function checkIceServers(source: JoinCallOptions['iceServers']): void {
  if (typeof source === 'function' || !source?.length) return;
  try {
    new RTCPeerConnection({ iceServers: [...source] }).close();
  } catch (cause) {
    const text =
      'Each of iceServers needs urls that begin with stun: or turn:, and for TURN a username and a credential';
    throw new ConclaveError('invalid-argument', text, { cause });
  }
}

/** Returns a function that never rejects: when the source fails, it warns and gives the last good list. */
export function askingFor(
  source: NonNullable<JoinCallOptions['iceServers']>,
  clock: Clock,
  warn: (warning: ConclaveError) => void,
): () => Promise<RTCIceServer[]> {
  let latest: RTCIceServer[] = [];
  let asking: Promise<RTCIceServer[]> | undefined;

  async function fetchList(): Promise<void> {
    const list: unknown = await (typeof source === 'function' ? source() : source);
    if (!Array.isArray(list)) throw wrongType('iceServers', 'an array', list);
    latest = [...(list as RTCIceServer[])];
  }

  async function ask(): Promise<RTCIceServer[]> {
    let cancel!: () => void;
    const late = new Promise((_, reject) => {
      cancel = clock.after(PATIENCE_MS, () => reject(new Error('No answer came in time')));
    });
    try {
      await Promise.race([fetchList(), late]);
    } catch (cause) {
      warn(new ConclaveError('connection-failed', 'The ICE servers could not be had', { cause }));
    }
    cancel();
    asking = undefined;
    return latest;
  }

  // Connections that start together share one answer.
  return () => (asking ??= ask());
}
