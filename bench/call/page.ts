// Callers in a page. Each has its own room, worker and connection to LiveKit.
import { createIdentity, joinRoom, type Room } from '../../src/index.js';
import { type GroupCall, joinCall } from '../../src/media/index.js';

export interface Place {
  readonly relay: string;
  readonly invite: string;
}

/** Milliseconds from `joinRoom`, and the round trip that the browser measured to LiveKit. */
export type JoinTimes = Record<
  'inRoom' | 'inCall' | 'connected' | 'firstFrame' | 'roundTrip',
  number
>;

export interface Tally {
  readonly decrypted: number;
  readonly failed: number;
  /** A receiver's first failure always raises one, however briefly the receiver lives. */
  readonly warnings: number;
}

interface Caller {
  readonly room: Room;
  readonly call: GroupCall;
}

const PICTURE = { width: 160, height: 120, frameRate: 10 };
const callers = new Map<string, Caller>();
/** The latest counts of each receiver, by its caller and media section. */
const counts = new Map<string, Omit<Tally, 'warnings'>>();
let warnings = 0;

function capture(): Promise<MediaStream> {
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  return navigator.mediaDevices.getUserMedia({ audio, video: PICTURE });
}

function entriesOf<Entry>(report: RTCStatsReport | undefined, type: RTCStatsType): Entry[] {
  const entries: Entry[] = [];
  report?.forEach((entry: RTCStats) => entry.type === type && entries.push(entry as Entry));
  return entries;
}

async function count({ room, call }: Caller): Promise<void> {
  for (const { direction, frames, dropped, report } of await call.getStats()) {
    const [stream] = entriesOf<RTCInboundRtpStreamStats>(report, 'inbound-rtp');
    if (direction === 'send' || !stream) continue;
    const failed = Object.values(dropped).reduce((sum, it) => sum + it, 0);
    counts.set(`${room.self.id} ${stream.mid ?? ''}`, { decrypted: frames, failed });
  }
}

export async function enter(place: Place, name: string, sends: boolean): Promise<void> {
  const room = await joinRoom({ ...place, name, identity: await createIdentity() });
  const call = await joinCall(room, sends ? { stream: await capture() } : {});
  call.on('warning', (warning) => (warnings += Number('track' in warning)));
  callers.set(name, { room, call });
  await new Promise<void>((resolve) => {
    call.on('state', (state) => state === 'connected' && resolve());
  });
}

export async function leave(name: string): Promise<void> {
  const caller = callers.get(name);
  if (!caller) return;
  callers.delete(name);
  await count(caller);
  await caller.room.leave();
  for (const { track } of Object.values(caller.call.published)) track.stop();
}

export async function tally(): Promise<Tally> {
  await Promise.all(Array.from(callers.values(), count));
  const total = (field: 'decrypted' | 'failed'): number =>
    [...counts.values()].reduce((sum, it) => sum + it[field], 0);
  return { decrypted: total('decrypted'), failed: total('failed'), warnings };
}

/** The page has its identity, its camera and its scripts before the clock starts. */
export async function timeJoin(place: Place): Promise<JoinTimes> {
  const [identity, stream] = await Promise.all([createIdentity(), capture()]);
  const start = performance.now();
  const elapsed = (): number => performance.now() - start;
  const room = await joinRoom({ ...place, name: 'Newcomer', identity });
  const inRoom = elapsed();
  const call = await joinCall(room, { stream });
  const inCall = elapsed();
  let connected = NaN;
  call.on('state', (state) => state === 'connected' && (connected = elapsed()));
  const firstFrame = await new Promise<number>((resolve) => {
    call.on('track', ({ track, source }) => {
      if (source !== 'camera') return;
      const video = Object.assign(document.createElement('video'), { autoplay: true, muted: true });
      document.body.appendChild(video).srcObject = new MediaStream([track]);
      video.requestVideoFrameCallback(() => resolve(elapsed()));
    });
  });
  const [pair] = (await call.getStats())
    .flatMap(({ report }) => entriesOf<RTCIceCandidatePairStats>(report, 'candidate-pair'))
    .filter(({ nominated }) => nominated);
  await room.leave();
  const roundTrip = 1000 * (pair?.currentRoundTripTime ?? NaN);
  return { inRoom, inCall, connected, firstFrame, roundTrip };
}
