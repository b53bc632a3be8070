// The call's messages: JSON in the room's binary messages. The room proves who sent one, but any
// member may send anything, so every field is checked.
import { kindOf, type Source, SOURCES } from './sources.js';

const MAX_SIGNAL_BYTES = 48 * 1024;
const MAX_CANDIDATE_CHARACTERS = 512;
const MEDIA_SECTIONS = SOURCES.map((source) => `m=${kindOf(source)}`).join();

export interface Presence {
  /** When the member joined the call, or null while it is not in it. */
  readonly since: number | null;
  readonly sending: readonly Source[];
}

/** Between two seats. `attempt` names one connection, so that an older one's signals are ignored. */
export type LineSignal =
  | { readonly type: 'offer' | 'answer'; readonly attempt: number; readonly sdp: string }
  | { readonly type: 'candidate'; readonly attempt: number; readonly candidate: string }
  | { readonly type: 'redial' };

export type Signal =
  | ({ readonly type: 'presence' } & Presence)
  | { readonly type: 'roll-call' }
  | ({ readonly to: string } & LineSignal);

type Fields = Partial<Record<string, unknown>>;

function isCount(value: unknown): value is number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value >= 0;
}

/** Each further section would cost a decoder. */
function isDescription(sdp: unknown): sdp is string {
  return typeof sdp === 'string' && sdp.match(/^m=\S*/gm)?.join() === MEDIA_SECTIONS;
}

function presenceIn({ since, sending }: Fields): Signal | undefined {
  if (since === null) return { type: 'presence', since, sending: [] };
  if (!isCount(since) || !Array.isArray(sending)) return undefined;
  return { type: 'presence', since, sending: SOURCES.filter((source) => sending.includes(source)) };
}

function lineSignalIn({ type, to, attempt, sdp, candidate }: Fields): Signal | undefined {
  if (typeof to !== 'string') return undefined;
  if (type === 'redial') return { type, to };
  if (!isCount(attempt)) return undefined;
  if (type === 'offer' || type === 'answer') {
    return isDescription(sdp) ? { type, to, attempt, sdp } : undefined;
  }
  if (type !== 'candidate' || typeof candidate !== 'string') return undefined;
  return candidate.length > MAX_CANDIDATE_CHARACTERS ? undefined : { type, to, attempt, candidate };
}

function fieldsIn(bytes: Uint8Array): Fields {
  try {
    return (JSON.parse(new TextDecoder().decode(bytes)) as Fields | null) ?? {};
  } catch {
    return {};
  }
}

/** Gives nothing for bytes that are not a well-formed signal. */
export function decodeSignal(bytes: Uint8Array): Signal | undefined {
  if (bytes.length > MAX_SIGNAL_BYTES) return undefined;
  const fields = fieldsIn(bytes);
  if (fields.type === 'roll-call') return { type: 'roll-call' };
  return fields.type === 'presence' ? presenceIn(fields) : lineSignalIn(fields);
}

export function encodeSignal(signal: Signal): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(signal));
}
