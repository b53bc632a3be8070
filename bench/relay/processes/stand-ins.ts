// Seats that do no cryptography once they sit, on the real relay. They fill large rooms, and they
// show the relay's CPU time in a ring without the cost of waking for answers that come one by one.
import { decode } from '../../../src/base/codec.js';
import { type MemberFrame, memberFrames } from '../../../src/wire/frames.js';
import { ATTEMPT, prepareStandIns, type StandIn } from '../../group/stand-ins.js';
import { serve, sharedNow } from '../remote.js';
import { Countdown } from './countdown.js';
import { slowSocket } from '../../harness/links.js';
import type { Place } from './members.js';

const NOTHING = new Uint8Array();
/** The shortest handshake, for while a contributory room fills. */
const SHORT_ANSWERS: MemberFrame[] = [
  { type: 'submit', serial: 0, round: 0, broadcast: NOTHING, directs: [] },
  { type: 'done', serial: 0, round: 0 },
];

/** Only those that have had a hand-over, or been in a ring. */
const seated: StandIn[] = [];
const countdown = new Countdown();
const joinTimes: number[] = [];
let prepared: ReturnType<typeof prepareStandIns> | undefined;
let answers = SHORT_ANSWERS;
let serial = 0;

/** With a `position`, it answers in rings, and addresses its payloads to that seat. */
async function join(
  { url, invite, roundTripMs = 0, maxEpochAgeMs }: Place,
  position?: number,
): Promise<void> {
  const seatOne = await (prepared ??= prepareStandIns(invite, maxEpochAgeMs));
  const startedAt = sharedNow();
  let [round, own] = [0, 0];
  let resolve!: () => void;
  const isIn = new Promise<void>((done) => (resolve = done));
  const standIn = await seatOne(slowSocket(url, roundTripMs), (frame) => {
    resolve();
    if (position === undefined) {
      countdown.tick();
      return;
    }
    if (frame[1] === ATTEMPT)
      [round, own] = [0, (serial = Buffer.from(frame.subarray(2, 6)).readUInt32BE())];
    const answer = answers[round++];
    const turn = { serial: own, round };
    if (answer?.type === 'submit') {
      standIn.send({
        ...answer,
        ...turn,
        directs: answer.directs.map((it) => ({ ...it, position })),
      });
    } else {
      standIn.send({ type: 'done', ...turn });
      countdown.tick();
    }
  });
  await isIn;
  joinTimes.push(sharedNow() - startedAt);
  seated.push(standIn);
}

const api = {
  async join(place: Place, count: number): Promise<void> {
    await Promise.all(Array.from({ length: count }, () => join(place)));
  },
  async joinRing(place: Place, count: number, firstPosition: number): Promise<void> {
    await Promise.all(Array.from({ length: count }, (_, i) => join(place, firstPosition + i)));
  },
  /** From now on each repeats a real member's answers, given in base64. */
  replay(recorded: string[]): void {
    answers = recorded.map((frame) => decode(memberFrames, Buffer.from(frame, 'base64')));
  },
  /** `lot` is from 0 to 1. */
  leaveOne: (lot: number): void => seated.splice(Math.floor(lot * seated.length), 1)[0]?.leave(),
  takeJoinTimes: (): number[] => joinTimes.splice(0),

  arm: (): void => countdown.arm(seated.length),
  trigger(): number {
    const startedAt = sharedNow();
    seated[0]?.send({ type: 'rekey', serial });
    return startedAt;
  },
  /** One leaves, and the countdown is for the others. */
  triggerDeparture(): number {
    const startedAt = sharedNow();
    seated.pop()?.leave();
    countdown.tick();
    return startedAt;
  },
  finishedAt: (): Promise<number> => countdown.finishedAt,
};

export type StandInsApi = typeof api;
serve(api);
