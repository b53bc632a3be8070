// Members that speak wire version 1. The hub thinks in version 2, and this translates.
import { NO_BYTES } from '../../src/base/bytes.js';
import { CLOSE, type CloseCode } from '../../src/wire/close-codes.js';
import type { MemberFrame, RelayFrame, Verdict } from '../../src/wire/frames.js';
import { Reader, u32 } from '../../src/base/codec.js';
import type { OldMemberFrame, OldRelayFrame } from '../../src/wire/old-frames.js';
import type { Lineup } from './lineup.js';
import type { Join, Occupant } from './occupant.js';
import type { PostOffice } from './post-office.js';
import { Violation } from './types.js';

export function fromOldJoin(frame: Extract<OldMemberFrame, { type: 'join' }>): Join {
  return {
    ...frame,
    seatHash: undefined,
    stay: NO_BYTES,
    read: { control: 0, data: 0 },
    maxAgeMs: Infinity,
    needsEveryone: true,
    vets: false,
    claimsHost: false,
    waitsForHost: false,
    nonce: NO_BYTES,
    company: [],
    details: NO_BYTES,
  };
}

type OldAnswer = Extract<OldMemberFrame, { type: 'submit' | 'done' | 'object' | 'complain' }>;

function fromOldAnswer(frame: OldAnswer, occupant: Occupant, post: PostOffice): MemberFrame {
  const owed = occupant.turnsOwed.shift();
  if (!owed) throw new Violation(CLOSE.malformed, `a ${frame.type} frame out of turn`);
  const { lineup, round } = owed;
  const turn = { serial: lineup.serial, round };
  // It will send under this epoch, whatever has become of the attempt.
  if (frame.type === 'done') post.open(lineup, [occupant]);
  if (frame.type !== 'object') return { ...frame, ...turn };
  const verdictsAt = (
    positions: readonly number[],
    verdict: Verdict,
  ): { seat: number; verdict: Verdict }[] =>
    positions.map((position) => {
      const seat = lineup.roster[position]?.seat;
      if (seat === undefined) throw new Violation(CLOSE.malformed, 'a position outside the roster');
      return { seat, verdict };
    });
  return {
    type: 'object',
    ...turn,
    verdicts: [...verdictsAt(frame.undecided, 'undecided'), ...verdictsAt(frame.refused, 'denied')],
  };
}

export function fromOldFrame(
  frame: OldMemberFrame,
  occupant: Occupant,
  post: PostOffice,
): MemberFrame {
  const sendingSerial = post.latestSerialOf(occupant);
  switch (frame.type) {
    case 'join':
      throw new Violation(CLOSE.malformed, 'a second join frame');
    case 'submit':
    case 'done':
    case 'complain':
    case 'object':
      return fromOldAnswer(frame, occupant, post);
    case 'decided': {
      const undecided = [...occupant.qualms].filter(
        (it) => occupant.viewOf(it).verdict === 'undecided',
      );
      return {
        type: 'verdict',
        verdicts: undecided.map(({ seat }) => ({ seat, verdict: 'admitted' })),
      };
    }
    case 'rekey':
      return { type: 'rekey', serial: u32.read(new Reader(frame.lastAttemptId)) };
    case 'send':
      if (sendingSerial === 0)
        throw new Violation(CLOSE.malformed, 'a message before the first epoch');
      return {
        ...frame,
        number: occupant.flow.accepted + 1,
        serial: sendingSerial,
        form: 'old',
        to: 0,
        tags: NO_BYTES,
      };
    case 'ping':
      return frame;
  }
}

/** An old `acknowledge` counts the frames since the last, which is what `accepted` must then hold. */
export function toOldFrame(
  frame: RelayFrame,
  lineup: Lineup | undefined,
): OldRelayFrame | undefined {
  switch (frame.type) {
    case 'welcome':
    case 'attempt':
    case 'bundle':
    case 'departed':
    case 'pong':
      return frame;
    case 'introduce':
      return { ...frame, type: 'signingKey' };
    case 'deliver':
      return lineup && frame.form === 'old' ? { ...frame, attemptId: lineup.attemptId } : undefined;
    case 'acknowledge':
      return { type: 'acknowledge', count: frame.accepted };
    default:
      return undefined;
  }
}

/** An old member would reconnect after a code that it does not know. */
export function toOldCloseCode(code: CloseCode): CloseCode {
  return code > CLOSE.expired ? CLOSE.refused : code;
}
