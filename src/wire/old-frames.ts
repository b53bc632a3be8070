// Wire version 1, which never changes. Each side translates these frames at its edge.
import { bytes, fixedBytes, flag, list, struct, u16, u32, type ValueOf } from '../base/codec.js';
import { frameLayout } from './frame-layout.js';
import {
  ACCESS_PROOF_BYTES,
  ATTEMPT_ID_BYTES,
  MAX_CARD_BYTES,
  MAX_DIRECTS_PER_ROUND,
  MAX_MEMBERS,
  MAX_TOKEN_BYTES,
} from './limits.js';

const attemptId = fixedBytes(ATTEMPT_ID_BYTES);
/** The relay's number for one connection in one room. */
const seat = u32;
/** An index into the running attempt's roster. */
const position = u16;
const direct = struct({ position, payload: bytes() });
const nothing = struct({});

export const oldMemberFrames = frameLayout(1, {
  join: [
    1,
    struct({
      accessProof: fixedBytes(ACCESS_PROOF_BYTES),
      token: bytes(MAX_TOKEN_BYTES),
      maxMembers: u16,
      needsEveryKemKey: flag,
      card: bytes(MAX_CARD_BYTES),
      kemKey: bytes(),
      signingKey: bytes(),
    }),
  ],
  // A member answers each `attempt` and each `bundle` with exactly one of the next four.
  submit: [2, struct({ broadcast: bytes(), directs: list(direct, MAX_DIRECTS_PER_ROUND) })],
  done: [3, nothing],
  object: [
    4,
    struct({ refused: list(position, MAX_MEMBERS), undecided: list(position, MAX_MEMBERS) }),
  ],
  complain: [5, struct({ suspects: list(position, 2) })],
  decided: [6, nothing],
  rekey: [7, struct({ lastAttemptId: attemptId })],
  send: [8, struct({ message: bytes() })],
  ping: [9, nothing],
} as const);

export const oldRelayFrames = frameLayout(1, {
  welcome: [0x81, struct({ maxFrameBytes: u32 })],
  attempt: [
    0x82,
    struct({
      attemptId,
      removed: list(struct({ seat, closeCode: u16 }), MAX_MEMBERS),
      added: list(struct({ seat, card: bytes(MAX_CARD_BYTES) }), MAX_MEMBERS),
      order: list(seat, MAX_MEMBERS),
      kemKeys: list(struct({ seat, kemKey: bytes() }), MAX_MEMBERS),
    }),
  ],
  bundle: [0x83, struct({ broadcasts: bytes(), directs: list(direct, MAX_MEMBERS) })],
  departed: [0x84, struct({ seat })],
  signingKey: [0x85, struct({ seat, signingKey: bytes() })],
  deliver: [0x86, struct({ attemptId, seat, message: bytes() })],
  acknowledge: [0x87, struct({ count: u16 })],
  pong: [0x88, nothing],
} as const);

export type OldMemberFrame = ValueOf<typeof oldMemberFrames>;
export type OldRelayFrame = ValueOf<typeof oldRelayFrames>;
