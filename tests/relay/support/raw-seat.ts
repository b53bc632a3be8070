// A WebSocket that speaks wire version 2 with no cryptography, and gives the shortest valid answers.
import { randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import { laneOf, memberFrames, relayFrames } from '../../../src/wire/frames.js';
import { SLICE_BYTES } from '../../../src/wire/limits.js';
import { eventually } from './members.js';
import { joinFrame, openSocket } from './raw-client.js';

const NOTHING = new Uint8Array();

export const seatJoin = (fields = {}) =>
  joinFrame({
    resumeSecret: randomBytes(32),
    stay: new Uint8Array(8),
    read: { control: 0, data: 0 },
    maxAgeMs: 3_600_000,
    needsEveryone: false,
    vets: false,
    claimsHost: false,
    waitsForHost: false,
    nonce: randomBytes(16),
    company: [],
    details: NOTHING,
    ...fields,
  });

export const sendFrame = (number: number, serial: number, fields = {}) => ({
  type: 'send',
  number,
  serial,
  form: 'signed',
  to: 0,
  tags: NOTHING,
  message: Uint8Array.of(number),
  ...fields,
});

function* answersTo(frame, state) {
  const { type } = frame;
  if (type === 'ping') yield { type: 'pong', read: state.read };
  if (type === 'challenge') {
    yield { ...frame, type: 'publish', nonce: randomBytes(16), keyNumber: 0, record: NOTHING };
  }
  if (type === 'seatKey' && frame.purpose === 'handOver') {
    yield { type: 'open', seat: frame.seat, opening: NOTHING };
  }
  if (type === 'attempt') {
    state.serial = Buffer.from(frame.attemptId).readUInt32BE();
    state.size += frame.added.length - frame.removed.length;
    state.ring = frame.ring;
  }
  const { serial, size, ring } = state;
  const round = type === 'attempt' ? 1 : 2;
  if (type === 'handOver' || (type === 'attempt' && frame.handOver.length > 0)) {
    state.epoch = { serial, size };
  } else if (type === 'attempt' && (ring.length || size) > 1) {
    yield { type: 'submit', serial, round, broadcast: NOTHING, directs: [] };
  } else if (type === 'attempt' || type === 'bundle') {
    const isKeeper = ring[0] === state.seat;
    if (isKeeper || ring.length === 0) state.epoch = { serial, size };
    const slices = new Uint8Array(SLICE_BYTES * (size - 1));
    const epochId = randomBytes(32);
    yield { type: isKeeper ? 'hand' : 'done', serial, round, epochId, ageMs: 0, slices };
  }
}

/** Sends a join, and waits for nothing. `state` is that of the seat's last connection, if any. */
export async function knock(url: string, fields = {}, state = undefined) {
  const join = seatJoin(fields);
  state ??= { read: { control: 0, data: 0 }, size: 0 };
  const answer = (frame) => {
    if (frame.type === 'welcome') Object.assign(state, { seat: frame.seat, stay: frame.stay });
    if (laneOf(frame)) state.read[laneOf(frame)]++;
    for (const reply of answersTo(frame, state)) {
      const sent = client.alter(reply);
      if (sent) client.send(sent);
    }
  };
  const client = {
    ...(await openSocket(url, {}, { up: memberFrames, down: relayFrames, answer })),
    join,
    state,
    /** Returns the frame to send in place of an answer, if any. */
    alter: (frame) => frame,
    /** Waits for a frame, and returns the latest of its type. */
    got: (type: string, count = 1) =>
      eventually(() => {
        expect(client.count(type)).toBeGreaterThanOrEqual(count);
        return client.frames.findLast((frame) => frame.type === type);
      }),
    /** Waits until the relay has dealt with all that was sent. */
    async sync() {
      client.send({ type: 'ping' });
      await client.got('pong', client.count('pong') + 1);
    },
    /** Waits for an epoch of this size, and returns its serial. */
    async keyed(size = undefined) {
      await eventually(() => expect(state.epoch.size).toBe(size ?? state.size));
      await client.sync();
      return state.epoch.serial;
    },
    resume: (changes = {}, at = url) =>
      knock(at, { ...join, stay: state.stay, read: { ...state.read }, ...changes }, state),
  };
  client.send(join);
  return client;
}

export async function takeSeat(url: string, fields = {}) {
  const client = await knock(url, fields);
  await client.got('welcome');
  return client;
}

/** Two seats of one room, and the serial of an epoch that they share. */
export async function seatedPair(url: string, otherUrl = url) {
  const accessProof = randomBytes(32);
  const first = await takeSeat(url, { accessProof });
  await first.keyed(1);
  const second = await takeSeat(otherUrl, { accessProof });
  const [serial] = await Promise.all([first.keyed(2), second.keyed(2)]);
  return { first, second, serial, accessProof };
}
