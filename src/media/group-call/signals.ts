// A call's messages: JSON on a topic of their own. The room proves who sent one, but any member may
// send anything, so every field is checked.
import type { Carrier } from './carrier.js';
import { kindOf, SOURCES } from './sources.js';
import type { Source } from './types.js';

export const TOPIC = 'pq-conclave/call/1';

const MAX_SIGNAL_CHARACTERS = 48 * 1024;
const MAX_CANDIDATE_CHARACTERS = 512;
const SECTIONS = [...SOURCES.map((source) => `m=${kindOf(source)}`), 'm=application'].join();

/** What a caller says of itself. */
export interface Presence {
  /** Names one stay in the call. */
  readonly visit: number;
  readonly carrier: Carrier['kind'];
  /** Its place in line, as a time. */
  readonly since: number;
  /** Until it has heard who was there before it, it is last in line whatever its clock says. */
  readonly isSettled: boolean;
  readonly sources: Readonly<Partial<Record<Source, 'on' | 'muted'>>>;
}

/** `attempt` names a connection, and `round` one offer on it, so that stale signals are ignored. */
export type LineSignal =
  | {
      readonly type: 'offer' | 'answer';
      readonly attempt: number;
      readonly round: number;
      readonly sdp: string;
    }
  | { readonly type: 'candidate'; readonly attempt: number; readonly candidate: string }
  /** Asks the side that offers for an ICE restart, or for a new connection. */
  | { readonly type: 'restart' | 'redial' };

export type Signal =
  /** No presence means that the sender is not in the call. `asks` is for the receiver's. */
  | { readonly type: 'presence'; readonly presence: Presence | undefined; readonly asks: boolean }
  /** `visit` is the receiver's. */
  | (LineSignal & { readonly visit: number });

type Fields = Partial<Record<string, unknown>>;

const fieldsOf = (value: unknown): Fields => Object(value) as Fields;

function isCount(value: unknown): value is number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value >= 0;
}

/** Each further section would cost a decoder. */
function isDescription(sdp: unknown): sdp is string {
  return typeof sdp === 'string' && sdp.match(/^m=\S*/gm)?.join() === SECTIONS;
}

function presenceIn({ visit, carrier, since, isSettled, sources }: Fields): Presence | undefined {
  if (!isCount(visit) || !isCount(since) || typeof isSettled !== 'boolean') return undefined;
  if (carrier !== 'mesh' && carrier !== 'livekit') return undefined;
  const known: Partial<Record<Source, 'on' | 'muted'>> = {};
  for (const source of SOURCES) {
    const state = fieldsOf(sources)[source];
    if (state === 'on' || state === 'muted') known[source] = state;
  }
  return { visit, carrier, since, isSettled, sources: known };
}

function lineSignalIn({ type, visit, attempt, round, sdp, candidate }: Fields): Signal | undefined {
  if (!isCount(visit)) return undefined;
  if (type === 'restart' || type === 'redial') return { type, visit };
  if (!isCount(attempt)) return undefined;
  if (type === 'offer' || type === 'answer') {
    return isCount(round) && isDescription(sdp) ? { type, visit, attempt, round, sdp } : undefined;
  }
  if (type !== 'candidate' || typeof candidate !== 'string') return undefined;
  return candidate.length > MAX_CANDIDATE_CHARACTERS
    ? undefined
    : { type, visit, attempt, candidate };
}

/** Gives nothing for what is not a well-formed signal. */
export function decodeSignal(data: unknown): Signal | undefined {
  if (typeof data !== 'string' || data.length > MAX_SIGNAL_CHARACTERS) return undefined;
  let fields: Fields;
  try {
    fields = fieldsOf(JSON.parse(data));
  } catch {
    return undefined;
  }
  if (fields.type !== 'presence') return lineSignalIn(fields);
  const presence = presenceIn(fieldsOf(fields.presence));
  if (!presence && fields.presence !== undefined) return undefined;
  return { type: 'presence', presence, asks: fields.asks === true };
}
