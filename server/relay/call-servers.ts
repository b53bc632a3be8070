// Checks the options of createRelay that name servers for calls. No error quotes a value.
import { checkInteger, checkOptions, checkString } from '../../src/base/checks.js';
import { ConclaveError } from '../../src/base/errors.js';
import type { IceServer } from '../../src/wire/permit.js';
import type { LiveKitServerOptions, RelayOptions, TurnOptions } from './types.js';

export const DEFAULT_TURN_TTL_SECONDS = 3600;
export const TURN_TTL_RANGE_SECONDS = [10, 86_400] as const;
/** Every member is given a MAC under these secrets, and can test guesses against it. */
const MIN_TURN_SECRET_LENGTH = 16;
/** As LiveKit's server demands. */
const MIN_LIVEKIT_SECRET_LENGTH = 32;
const ICE_URL = /^(stuns?:[^\s/@?]+|turns?:[^\s/@?]+(\?transport=(udp|tcp))?)$/;

export interface CallServers {
  readonly iceServers: readonly IceServer[];
  readonly turn: Required<TurnOptions> | undefined;
  readonly livekit: LiveKitServerOptions | undefined;
}

function demand(isMet: boolean, message: string): void {
  if (!isMet) throw new ConclaveError('invalid-argument', message);
}

/** Space around a secret, such as the line end of its file, is no part of it. */
function resolveText(name: string, value: unknown, least: number): string {
  checkString(name, value);
  demand(value.trim().length >= least, `${name} must have ${least} or more characters`);
  return value.trim();
}

export function isIceServer(entry: unknown): entry is IceServer {
  const urls = [(entry as { urls?: unknown } | null)?.urls].flat();
  return urls.every((url) => typeof url === 'string' && /^(stun|turn)s?:\S+$/.test(url));
}

function resolveTurn(turn: TurnOptions): Required<TurnOptions> {
  checkOptions('turn', turn, ['urls', 'secret', 'ttlSeconds']);
  const { ttlSeconds = DEFAULT_TURN_TTL_SECONDS } = turn;
  const urls: unknown[] = [turn.urls].flat();
  const isIceUrl = (url: unknown): url is string => typeof url === 'string' && ICE_URL.test(url);
  demand(
    urls.every(isIceUrl) && urls.some((url) => url.startsWith('turn')),
    'The TURN URLs must be such as turn:turn.example:3478 or turns:turn.example:443?transport=tcp',
  );
  checkInteger('turn.ttlSeconds', ttlSeconds, ...TURN_TTL_RANGE_SECONDS);
  const secret = resolveText('The TURN secret', turn.secret, MIN_TURN_SECRET_LENGTH);
  return { urls: urls.filter(isIceUrl), secret, ttlSeconds };
}

function resolveLiveKit(livekit: LiveKitServerOptions): LiveKitServerOptions {
  checkOptions('livekit', livekit, ['url', 'apiKey', 'apiSecret']);
  const url = resolveText('The LiveKit URL', livekit.url, 1).replace(/^http/i, 'ws');
  demand(
    /^wss?:\/\/[^\s@?#]+$/i.test(url) && URL.canParse(url),
    'The LiveKit URL must be such as wss://livekit.example, with no password or query',
  );
  return {
    url,
    apiKey: resolveText('The LiveKit API key', livekit.apiKey, 1),
    apiSecret: resolveText('The LiveKit API secret', livekit.apiSecret, MIN_LIVEKIT_SECRET_LENGTH),
  };
}

export function resolveCallServers({ iceServers = [], turn, livekit }: RelayOptions): CallServers {
  const list: unknown = iceServers;
  demand(
    Array.isArray(list) && list.every(isIceServer),
    "iceServers must be a list such as [{ urls: 'stun:stun.example' }]",
  );
  return {
    iceServers,
    turn: turn === undefined ? undefined : resolveTurn(turn),
    livekit: livekit === undefined ? undefined : resolveLiveKit(livekit),
  };
}
