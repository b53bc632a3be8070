// Real members, for the parts that hold rooms of a steady size.
import { createIdentity, joinRoom, type Room, type Transport } from '../../../src/index.js';
import { ATTEMPT, BUNDLE, DAY_MS } from '../../group/stand-ins.js';
import { serve, sharedNow } from '../remote.js';
import { Countdown } from './countdown.js';
import { BreakableLink, slowSocket } from '../../harness/links.js';

export interface Place {
  readonly url: string;
  readonly invite: string;
  readonly roundTripMs?: number;
  /** By default no timed refresh falls within a measurement. */
  readonly maxEpochAgeMs?: number;
}

/** One member's frames of a ring since `arm`. */
export interface Recording {
  /** In base64. */
  readonly sent: string[];
  readonly receivedSizes: number[];
}

/** How the members fared, summed over all of them, from each one's first key. */
export class Spell {
  seatedMs = 0;
  secureMs = 0;
  longestWaitMs = 0;
  readonly joinTimes: number[] = [];
}

interface Seat {
  readonly cancel: AbortController;
  readonly link: BreakableLink;
  isAway?: boolean;
  room?: Room;
  /** The room's status when it was last noted, and when that was. */
  noted?: { readonly isSecure: boolean; readonly at: number; readonly secureAt: number };
}

/** The second byte of `submit` and `done`. */
const ANSWERS = [2, 3];

const seats: Seat[] = [];
const countdown = new Countdown();
let recording: Recording | undefined;
let spell = new Spell();
let messages = 0;

function recorded(transport: Transport): Transport {
  return {
    async connect(listener) {
      const connection = await transport.connect({
        ...listener,
        message(frame) {
          if (frame[1] === ATTEMPT || frame[1] === BUNDLE)
            recording?.receivedSizes.push(frame.length);
          listener.message(frame);
        },
      });
      return {
        send(frame): void {
          if (ANSWERS.includes(frame[1] ?? 0))
            recording?.sent.push(Buffer.from(frame).toString('base64'));
          connection.send(frame);
        },
        close: () => connection.close(),
      };
    },
  };
}

function noteStatus(seat: Seat): void {
  if (!seat.room || seat.cancel.signal.aborted) return;
  const now = sharedNow();
  const { isSecure = true, at = now, secureAt = now } = seat.noted ?? {};
  spell.seatedMs += now - at;
  if (isSecure) spell.secureMs += now - at;
  else spell.longestWaitMs = Math.max(spell.longestWaitMs, now - secureAt);
  seat.noted = {
    isSecure: seat.room.status === 'secure',
    at: now,
    secureAt: isSecure ? now : secureAt,
  };
}

async function join({
  url,
  invite,
  roundTripMs = 0,
  maxEpochAgeMs = DAY_MS,
}: Place): Promise<void> {
  const socket = slowSocket(url, roundTripMs);
  const link = new BreakableLink(seats.length === 0 ? recorded(socket) : socket);
  const seat: Seat = { cancel: new AbortController(), link };
  const { signal } = seat.cancel;
  seats.push(seat);
  const identity = await createIdentity();
  const startedAt = sharedNow();
  const room = await joinRoom({
    relay: link,
    invite,
    identity,
    name: 'A member',
    signal,
    maxEpochAgeMs,
  });
  spell.joinTimes.push(sharedNow() - startedAt);
  seat.room = room;
  noteStatus(seat);
  room.on('epoch', () => countdown.tick());
  room.on('message', () => messages++);
  room.on('status', () => noteStatus(seat));
  if (signal.aborted) await room.leave();
}

const present = (): Seat[] => seats.filter(({ isAway }) => !isAway);

const api = {
  /** One member for each entry. It is no failure if one is replaced while it joins. */
  async join(places: Place[]): Promise<void> {
    const joinOne = (place: Place): Promise<void> =>
      join(place).catch((error: unknown) => {
        if ((error as { code?: unknown }).code !== 'aborted') throw error;
      });
    await Promise.all(places.map(joinOne));
  },
  /** The distinct epochs in use, with null for a member that is not secure in a room of this size. */
  epochIds: (size: number): (string | null)[] => [
    ...new Set(
      present().map(({ room }) =>
        room?.status === 'secure' && room.epoch.members.length === size ? room.epoch.id : null,
      ),
    ),
  ],

  arm(): void {
    recording = { sent: [], receivedSizes: [] };
    countdown.arm(seats.length);
  },
  trigger(): number {
    const startedAt = sharedNow();
    void seats[0]?.room?.rekey();
    return startedAt;
  },
  finishedAt: (): Promise<number> => countdown.finishedAt,
  recording: (): Recording => recording ?? { sent: [], receivedSizes: [] },

  /** Takes down the link of every `nth` member. */
  cut(nth: number): void {
    for (const seat of seats.filter((_, index) => index % nth === nth - 1))
      seat.link.setDown((seat.isAway = true));
  },
  async sendFromEach(text: string): Promise<void> {
    for (const { room } of present()) await room?.send(text);
  },
  messagesReceived: (): number => messages,

  /** `lot` is from 0 to 1. The member leaves even if it is still joining. */
  leaveOne(lot: number): void {
    for (const leaver of seats.splice(Math.floor(lot * seats.length), 1)) {
      noteStatus(leaver);
      leaver.cancel.abort();
      void leaver.room?.leave();
    }
  },
  /** Gives the spell since the last call, and begins another. */
  takeSpell(): Spell {
    seats.forEach(noteStatus);
    const ended = spell;
    spell = new Spell();
    return ended;
  },
};

export type MembersApi = typeof api;
serve(api);
