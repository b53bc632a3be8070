// The tables of frames in docs/protocol/frames.md and docs/protocol/version-1.md.
import { type Bytes, bytes, check, join, list, Reader, short, u16, u32, u8 } from './notation.js';

type Side = 'member' | 'relay';
interface Field {
  write(value): Bytes;
  read(reader: Reader);
}

const U16: Field = { write: u16, read: (reader) => reader.u16() };
const U32: Field = { write: u32, read: (reader) => reader.u32() };
const FLAG: Field = { write: (value) => u8(Number(value)), read: (reader) => reader.flag() };
const fixed = (length: number): Field => ({ write: join, read: (reader) => reader.take(length) });

function atMost<T extends { length: number }>(most: number, value: T): T {
  check(value.length <= most, `there are at most ${most}`);
  return value;
}

const sized = (most = Infinity): Field => ({
  write: bytes,
  read: (reader) => atMost(most, reader.bytes()),
});
const listOf = (item: Field, most = Infinity): Field => ({
  write: (items) => list(items.map((value) => item.write(value))),
  read: (reader) =>
    atMost(
      most,
      reader.list(() => item.read(reader)),
    ),
});
const record = (fields: Record<string, Field>): Field => ({
  write: (value) => join(...Object.keys(fields).map((name) => fields[name]!.write(value[name]))),
  read: (reader) =>
    Object.fromEntries(Object.keys(fields).map((name) => [name, fields[name]!.read(reader)])),
});

const [seat, position, attemptId] = [U32, U16, fixed(16)];
const direct = record({ position, payload: sized() });

/** Each side's types count up from its first. */
const FIRST_TYPE = { member: 1, relay: 0x81 };
type Tables = Record<Side, Record<string, Record<string, Field>>>;

const OLD_FRAMES: Tables = {
  member: {
    join: {
      accessProof: fixed(32),
      token: sized(8192),
      maxMembers: U16,
      needsEveryKemKey: FLAG,
      card: sized(512),
      kemKey: sized(),
      signingKey: sized(),
    },
    submit: { broadcast: sized(), directs: listOf(direct, 4) },
    done: {},
    object: { refused: listOf(position), undecided: listOf(position) },
    complain: { suspects: listOf(position, 2) },
    decided: {},
    rekey: { lastAttemptId: attemptId },
    send: { message: sized() },
    ping: {},
  },
  relay: {
    welcome: { maxFrameBytes: U32 },
    attempt: {
      attemptId,
      removed: listOf(record({ seat, closeCode: U16 })),
      added: listOf(record({ seat, card: sized(512) })),
      order: listOf(seat),
      kemKeys: listOf(record({ seat, kemKey: sized() })),
    },
    bundle: { broadcasts: sized(), directs: listOf(direct) },
    departed: { seat },
    signingKey: { seat, signingKey: sized() },
    deliver: { attemptId, seat, message: sized() },
    acknowledge: { count: U16 },
    pong: {},
  },
};

const U8: Field = { write: u8, read: (reader) => reader.u8() };
const SHORT: Field = { write: short, read: (reader) => reader.short() };
const REST: Field = { write: join, read: (reader) => reader.rest() };
const oneOf = (words: string): Field => ({
  write: (name) => u8(words.split(' ').indexOf(name)),
  read: (reader) => reader.choice(words.split(' ')),
});

const [serial, keyNumber, nonce, stay] = [U32, U16, fixed(16), fixed(8)];
const turn = { serial, round: U8 };
const read = record({ control: U32, data: U32 });
const sealedCard = { card: sized(512), details: sized(5120) };
const cards = listOf(record({ seat, ...sealedCard }), 4096);
const verdict = oneOf('admitted host undecided denied removed locked banned retired unproven');
const verdicts = listOf(record({ seat, verdict }), 8192);
const form = oneOf('old signed tagged private opening');
const purpose = oneOf('handOver messages hostProof');

const NEW_FRAMES: Tables = {
  member: {
    join: {
      accessProof: fixed(32),
      token: sized(8192),
      resumeSecret: fixed(32),
      stay,
      read,
      maxMembers: U16,
      maxAgeMs: U32,
      needsEveryKemKey: FLAG,
      needsEveryone: FLAG,
      vets: FLAG,
      claimsHost: FLAG,
      waitsForHost: FLAG,
      nonce,
      company: listOf(fixed(8), 16),
      ...sealedCard,
      kemKey: sized(),
      signingKey: sized(),
    },
    submit: { ...turn, broadcast: sized(), directs: listOf(direct, 4) },
    done: turn,
    object: { ...turn, verdicts },
    complain: { ...turn, suspects: listOf(position, 2) },
    verdict: { verdicts },
    rekey: { serial },
    send: { number: U32, serial, form, to: seat, tags: sized(), message: REST },
    ping: {},
    hand: { ...turn, epochId: fixed(32), ageMs: U32, slices: REST },
    pong: { read },
    received: { read },
    publish: { nonce, keyNumber, challenge: SHORT, record: REST },
    open: { seat, opening: REST },
    fetch: { seats: listOf(seat, 8) },
    post: { notice: sized(512 * 1024) },
    media: { isOn: FLAG },
    ready: { serial },
    leave: {},
    permit: {},
  },
  relay: {
    welcome: { maxFrameBytes: U32, awayMs: U32, seat, stay, accepted: U32, controlEnd: U32 },
    attempt: {
      attemptId,
      removed: listOf(record({ seat, closeCode: U16 }), 4096),
      added: cards,
      order: listOf(seat, 4096),
      ring: listOf(seat, 4096),
      kemKeys: listOf(record({ seat, kemKey: sized() }), 4096),
      handOver: REST,
    },
    bundle: { broadcasts: sized(), directs: listOf(direct, 4096) },
    departed: { seat, closeCode: U16 },
    introduce: { seat, ...sealedCard, signingKey: sized() },
    deliver: { serial, seat, form, message: sized(), tag: REST },
    acknowledge: { accepted: U32 },
    pong: {},
    ping: {},
    again: { accepted: U32, closedSerial: serial },
    handOver: { serial, handOver: REST },
    challenge: { challenge: SHORT },
    seatKey: { seat, purpose, keyNumber, challenge: SHORT, record: REST },
    opening: { seat, purpose, opening: REST },
    ask: { cards },
    presence: { seats: listOf(seat, 4096), isAway: FLAG },
    board: { notices: listOf(sized(512 * 1024), 8) },
    passed: { serial },
    switch: { serial },
    waiting: {},
    permit: { json: REST },
    missed: {},
  },
};

export const FRAMES = { 1: OLD_FRAMES, 2: NEW_FRAMES };

export function writeFrame(version: 1 | 2, from: Side, frame: { type: string }): Bytes {
  const table = FRAMES[version][from];
  const type = FIRST_TYPE[from] + Object.keys(table).indexOf(frame.type);
  return join(u8(version), u8(type), record(table[frame.type]!).write(frame));
}

export function readFrame(version: 1 | 2, from: Side, frame: Bytes) {
  const table = FRAMES[version][from];
  const reader = new Reader(frame);
  check(reader.u8() === version, `the wire version is ${version}`);
  const type = Object.keys(table)[reader.u8() - FIRST_TYPE[from]];
  check(type !== undefined, 'the type is known');
  const fields = record(table[type]!).read(reader);
  reader.end();
  return { type, ...fields };
}
