// Every frame of wire version 2 between a member and the relay. docs/protocol.md explains each.
import {
  bytes,
  choice,
  fixedBytes,
  flag,
  list,
  rest,
  shortBytes,
  struct,
  u16,
  u32,
  u8,
  type ValueOf,
} from '../base/codec.js';
import { frameLayout } from './frame-layout.js';
import {
  ACCESS_PROOF_BYTES,
  ATTEMPT_ID_BYTES,
  BOARD_SIZE,
  COMPANY_TOKEN_BYTES,
  EPOCH_ID_BYTES,
  MAX_CARD_BYTES,
  MAX_COMPANY_TOKENS,
  MAX_DETAILS_BYTES,
  MAX_DIRECTS_PER_ROUND,
  MAX_FETCHES,
  MAX_MEMBERS,
  MAX_RULES_BYTES,
  MAX_TOKEN_BYTES,
  NONCE_BYTES,
  RESUME_SECRET_BYTES,
  SLICE_BYTES,
  STAY_ID_BYTES,
  WIRE_VERSION,
} from './limits.js';

/** The relay's number for one seat in one room. */
const seat = u32;
const seats = list(seat, MAX_MEMBERS);
/** Counts a room's attempts from 1. It is also the first four bytes of the attempt's id. */
const serial = u32;
/** An index into the running attempt's ring. */
const position = u16;
const direct = struct({ position, payload: bytes() });
const nothing = struct({});
const nonce = fixedBytes(NONCE_BYTES);
/** Counts a seat's keys, modulo 2^16. */
const keyNumber = u16;
const card = { card: bytes(MAX_CARD_BYTES), details: bytes(MAX_DETAILS_BYTES) };
const cards = list(struct({ seat, ...card }), MAX_MEMBERS);
/** How many frames of each lane a member has read during its stay. */
const read = struct({ control: u32, data: u32 });
/** Which round of which attempt an answer is for. */
const turn = { serial, round: u8 };

const verdict = choice([
  'admitted',
  'host',
  'undecided',
  'denied',
  'removed',
  'locked',
  'banned',
  'retired',
  'unproven',
]);
const verdicts = list(struct({ seat, verdict }), 2 * MAX_MEMBERS);
/** How a message is sealed. `old` is version 1's way, and an `opening` opens a pair key. */
const form = choice(['old', 'signed', 'tagged', 'private', 'opening']);
const purpose = choice(['handOver', 'messages', 'hostProof']);

export const memberFrames = frameLayout(WIRE_VERSION, {
  join: [
    1,
    struct({
      accessProof: fixedBytes(ACCESS_PROOF_BYTES),
      token: bytes(MAX_TOKEN_BYTES),
      resumeSecret: fixedBytes(RESUME_SECRET_BYTES),
      stay: fixedBytes(STAY_ID_BYTES),
      read,
      maxMembers: u16,
      maxAgeMs: u32,
      needsEveryKemKey: flag,
      needsEveryone: flag,
      vets: flag,
      claimsHost: flag,
      waitsForHost: flag,
      nonce,
      company: list(fixedBytes(COMPANY_TOKEN_BYTES), MAX_COMPANY_TOKENS),
      ...card,
      kemKey: bytes(),
      signingKey: bytes(),
    }),
  ],
  // A ring member answers its `attempt` and each `bundle` with exactly one of the next five.
  submit: [
    2,
    struct({ ...turn, broadcast: bytes(), directs: list(direct, MAX_DIRECTS_PER_ROUND) }),
  ],
  done: [3, struct(turn)],
  object: [4, struct({ ...turn, verdicts })],
  complain: [5, struct({ ...turn, suspects: list(position, 2) })],
  hand: [10, struct({ ...turn, epochId: fixedBytes(EPOCH_ID_BYTES), ageMs: u32, slices: rest })],
  verdict: [6, struct({ verdicts })],
  rekey: [7, struct({ serial })],
  send: [8, struct({ number: u32, serial, form, to: seat, tags: bytes(), message: rest })],
  ping: [9, nothing],
  pong: [11, struct({ read })],
  received: [12, struct({ read })],
  publish: [13, struct({ nonce, keyNumber, challenge: shortBytes, record: rest })],
  open: [14, struct({ seat, opening: rest })],
  fetch: [15, struct({ seats: list(seat, MAX_FETCHES) })],
  post: [16, struct({ notice: bytes(MAX_RULES_BYTES) })],
  media: [17, struct({ isOn: flag })],
  ready: [18, struct({ serial })],
  leave: [19, nothing],
  permit: [20, nothing],
} as const);

export const relayFrames = frameLayout(WIRE_VERSION, {
  welcome: [
    0x81,
    struct({
      maxFrameBytes: u32,
      awayMs: u32,
      seat,
      stay: fixedBytes(STAY_ID_BYTES),
      accepted: u32,
      controlEnd: u32,
    }),
  ],
  attempt: [
    0x82,
    struct({
      attemptId: fixedBytes(ATTEMPT_ID_BYTES),
      removed: list(struct({ seat, closeCode: u16 }), MAX_MEMBERS),
      added: cards,
      order: seats,
      /** Empty if the ring is the whole roster. */
      ring: seats,
      kemKeys: list(struct({ seat, kemKey: bytes() }), MAX_MEMBERS),
      /** For a seat outside the ring. Otherwise empty. */
      handOver: rest,
    }),
  ],
  bundle: [0x83, struct({ broadcasts: bytes(), directs: list(direct, MAX_MEMBERS) })],
  departed: [0x84, struct({ seat, closeCode: u16 })],
  introduce: [0x85, struct({ seat, ...card, signingKey: bytes() })],
  deliver: [0x86, struct({ serial, seat, form, message: bytes(), tag: rest })],
  acknowledge: [0x87, struct({ accepted: u32 })],
  pong: [0x88, nothing],
  ping: [0x89, nothing],
  again: [0x8a, struct({ accepted: u32, closedSerial: serial })],
  handOver: [0x8b, struct({ serial, handOver: rest })],
  challenge: [0x8c, struct({ challenge: shortBytes })],
  seatKey: [0x8d, struct({ seat, purpose, keyNumber, challenge: shortBytes, record: rest })],
  opening: [0x8e, struct({ seat, purpose, opening: rest })],
  ask: [0x8f, struct({ cards })],
  presence: [0x90, struct({ seats, isAway: flag })],
  board: [0x91, struct({ notices: list(bytes(MAX_RULES_BYTES), BOARD_SIZE) })],
  passed: [0x92, struct({ serial })],
  switch: [0x93, struct({ serial })],
  waiting: [0x94, nothing],
  permit: [0x95, struct({ json: rest })],
  missed: [0x96, nothing],
} as const);

/** The keeper's word to one seat. All but the slice is the same for every seat. */
export const handOverLayout = struct({
  epochId: fixedBytes(EPOCH_ID_BYTES),
  ageMs: u32,
  slice: fixedBytes(SLICE_BYTES),
});

/** The relay reads which seat key an opening is for, and nothing more of it. */
export const openingLayout = struct({ keyNumber, sealed: rest });

export type MemberFrame = ValueOf<typeof memberFrames>;
export type RelayFrame = ValueOf<typeof relayFrames>;
export type FromMember<Type extends MemberFrame['type']> = Extract<MemberFrame, { type: Type }>;
export type FromRelay<Type extends RelayFrame['type']> = Extract<RelayFrame, { type: Type }>;

export type Answer = FromMember<'submit' | 'done' | 'object' | 'complain' | 'hand'>;
export type Verdict = ValueOf<typeof verdict>;
export type Form = ValueOf<typeof form>;
export type Purpose = ValueOf<typeof purpose>;
export type ReadCounts = ValueOf<typeof read>;
export type Lane = keyof ReadCounts;

export function admits(verdict: string | undefined): boolean {
  return verdict === 'admitted' || verdict === 'host';
}

/** The lane in which a frame is counted and sent again. Those in none belong to one connection. */
export function laneOf({ type }: Pick<RelayFrame, 'type'>): Lane | undefined {
  switch (type) {
    case 'deliver':
    case 'passed':
      return 'data';
    case 'welcome':
    case 'acknowledge':
    case 'again':
    case 'ping':
    case 'pong':
    case 'permit':
      return undefined;
    default:
      return 'control';
  }
}
