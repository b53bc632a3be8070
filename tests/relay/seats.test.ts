// The relay's rules for wire version 2, reached with clients that do no cryptography.
import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { encode } from '../../src/base/codec.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { memberFrames } from '../../src/wire/frames.js';
import { MAX_RULES_BYTES, SEND_WINDOW_FRAMES } from '../../src/wire/limits.js';
import { eventually, metric, recordingLogger, startRelay } from './support/members.js';
import { connect, refusal } from './support/raw-client.js';
import { knock, seatedPair, seatJoin, sendFrame, takeSeat } from './support/raw-seat.js';

const NOTHING = new Uint8Array();
const read = { control: 0, data: 0 };
const turn = { serial: 99, round: 1 };
const verdicts = [{ seat: 99, verdict: 'denied' }];

/** One of each type that is harmless out of turn. Those with a last field of any length come first. */
const OPEN_ENDED = [
  { type: 'hand', ...turn, epochId: new Uint8Array(32), ageMs: 0, slices: NOTHING },
  { type: 'publish', nonce: new Uint8Array(16), keyNumber: 0, challenge: NOTHING, record: NOTHING },
  { type: 'open', seat: 99, opening: NOTHING },
];
const REQUESTS = [
  ...OPEN_ENDED,
  { type: 'submit', ...turn, broadcast: NOTHING, directs: [] },
  { type: 'done', ...turn },
  { type: 'object', ...turn, verdicts },
  { type: 'complain', ...turn, suspects: [0] },
  { type: 'verdict', verdicts },
  { type: 'rekey', serial: 99 },
  { type: 'ping' },
  { type: 'pong', read },
  { type: 'received', read },
  { type: 'fetch', seats: [99] },
  { type: 'post', notice: NOTHING },
  { type: 'media', isOn: true },
  { type: 'ready', serial: 99 },
  { type: 'permit' },
];

async function aloneIn(relay) {
  const client = await takeSeat(relay.url);
  return Object.assign(client, { serial: await client.keyed(1) });
}

const metricBecomes = (relay, name: string, value: number) =>
  eventually(async () => expect(await metric(relay, name)).toBe(value));

describe('frames', () => {
  test('of each type, cut short or too long, end their seat and no other', async () => {
    const logger = recordingLogger();
    const relay = await startRelay({ logger });
    const { first, accessProof } = await seatedPair(relay.url);
    const frames = [
      ...REQUESTS,
      seatJoin(),
      sendFrame(1, 1, { message: NOTHING }),
      { type: 'leave' },
    ];
    const types = frames.map((frame) => encode(memberFrames, frame)[1]);
    expect(types.toSorted((a, b) => a - b)).toEqual(types.map((_, i) => i + 1));
    const malformed = frames.flatMap((frame) => {
      const bytes = encode(memberFrames, frame);
      const isOpenEnded = OPEN_ENDED.includes(frame) || frame.type === 'send';
      return [bytes.subarray(0, -1), ...(isOpenEnded ? [] : [Uint8Array.of(...bytes, 0)])];
    });
    const others = [
      Uint8Array.of(2, 0),
      Uint8Array.of(2, types.length + 1),
      Uint8Array.of(2, 17, 2),
    ];
    for (const bytes of [...malformed, ...others, encode(memberFrames, seatJoin())]) {
      const client = await knock(relay.url, { accessProof });
      client.alter = () => undefined;
      client.socket.send(bytes);
      expect(await client.code).toBe(CLOSE.malformed);
    }
    await first.keyed(2);
    expect(await metric(relay, 'members')).toBe(2);
    expect(logger.lines.filter(({ level }) => level === 'error')).toEqual([]);
  });

  test('of version 1 are refused after a join of version 2, and only a join may come first', async () => {
    const relay = await startRelay();
    const client = await takeSeat(relay.url);
    client.socket.send(Uint8Array.of(1, 9));
    expect(await client.code).toBe(CLOSE.versionMismatch);
    for (const frame of REQUESTS) {
      const { socket, code } = await connect(relay.url);
      socket.send(encode(memberFrames, frame));
      expect(await code).toBe(CLOSE.malformed);
    }
  });

  test.each(REQUESTS)(
    'a $type out of turn is harmless, and a flood of them is not',
    async (frame) => {
      const relay = await startRelay();
      const client = await aloneIn(relay);
      client.send(frame);
      await client.sync();
      expect(client.count('attempt')).toBe(1);
      for (let i = 0; i < (frame.type === 'post' ? 8000 : 500); i++) client.send(frame);
      expect(await client.code).toBe(CLOSE.rateLimited);
    },
  );

  test.each([
    ['done before any round', { type: 'done' }, CLOSE.malformed],
    ['a hand-over from one who is no keeper', { ...OPEN_ENDED[0], ...read }, CLOSE.malformed],
    [
      'a position outside the ring',
      { directs: [{ position: 2, payload: NOTHING }] },
      CLOSE.malformed,
    ],
    ['a complaint of such a position', { type: 'complain', suspects: [2] }, CLOSE.malformed],
    [
      'a broadcast that is too large',
      { broadcast: new Uint8Array(1_050_000) },
      CLOSE.frameTooLarge,
    ],
  ])('%s ends its seat in a ring', async (_name, change, code) => {
    const relay = await startRelay();
    const fields = { accessProof: randomBytes(32), needsEveryone: true };
    const first = await takeSeat(relay.url, fields);
    await first.keyed(1);
    const second = await knock(relay.url, fields);
    second.alter = (it) =>
      it.type === 'submit' ? { ...it, ...change, serial: it.serial, round: it.round } : it;
    expect(await second.code).toBe(code);
    await first.got('attempt', 3);
    await first.keyed(1);
  });

  test("a hand-over without a slice for each seat ends the keeper's seat", async () => {
    const { first, second, accessProof } = await seatedPair((await startRelay()).url);
    const third = await takeSeat(first.socket.url, { accessProof });
    await Promise.all([first, second, third].map((it) => it.keyed(3)));
    for (const it of [first, second]) {
      it.alter = (frame) => (frame.type === 'hand' ? { ...frame, slices: NOTHING } : frame);
    }
    third.send({ type: 'leave' });
    expect(await Promise.race([first.code, second.code])).toBe(CLOSE.malformed);
  });

  test('a member that is late in a ring is counted, and keeps its seat', async () => {
    const relay = await startRelay();
    const { first, second, serial } = await seatedPair(relay.url);
    second.alter = (frame) => (frame.type === 'submit' ? undefined : frame);
    // Only a prompt member is put in a ring, which on a busy machine may take another try.
    await eventually(async () => {
      if (first.state.epoch.serial === first.state.serial && second.count('attempt') < 9)
        first.send({ type: 'rekey', serial: first.state.serial });
      await new Promise((resolve) => setTimeout(resolve, 250));
      expect(await metric(relay, 'attempts_total{outcome="late"}')).toBeGreaterThan(0);
    });
    await eventually(() => expect(second.state.epoch.serial).toBeGreaterThan(serial));
    expect(await metric(relay, 'members')).toBe(2);
  });
});

describe('counts and rations', () => {
  test.each([
    ['a message out of order', (serial) => sendFrame(2, serial)],
    [
      'a tag too many',
      (serial) => sendFrame(1, serial, { form: 'tagged', tags: new Uint8Array(16) }),
    ],
    ['a tag on a signed message', (serial) => sendFrame(1, serial, { tags: new Uint8Array(16) })],
    [
      'more control frames than were sent',
      () => ({ type: 'received', read: { ...read, control: 99 } }),
    ],
    ['more data than was sent', () => ({ type: 'pong', read: { ...read, data: 1 } })],
  ])('%s is malformed', async (_name, frameFor) => {
    const client = await aloneIn(await startRelay());
    client.send(frameFor(client.serial));
    expect(await client.code).toBe(CLOSE.malformed);
  });

  test('so is a count that goes back', async () => {
    const client = await aloneIn(await startRelay());
    client.send({ type: 'received', read: client.state.read });
    client.send({ type: 'received', read });
    expect(await client.code).toBe(CLOSE.malformed);
  });

  test('a message under an epoch that is not open is asked for again, with those behind it', async () => {
    const { first, second, serial } = await seatedPair((await startRelay()).url);
    first.send(sendFrame(1, serial + 5));
    first.send(sendFrame(2, serial));
    expect(await first.got('again')).toMatchObject({ accepted: 0, closedSerial: serial + 5 });
    first.send(sendFrame(1, serial));
    expect((await first.got('acknowledge')).accepted).toBe(1);
    await second.sync();
    expect(second.count('deliver')).toBe(1);
  });

  test.each([
    ['frames', { messagesPerSecond: 1 }, 1 + SEND_WINDOW_FRAMES, 1],
    ['bytes', { bytesPerSecond: 1024 }, 2, 600_000],
  ])('a sender may fill its window of %s, and no more', async (_unit, limits, count, length) => {
    const client = await aloneIn(await startRelay({ limits }));
    const message = new Uint8Array(length);
    const send = (number) => client.send(sendFrame(number, client.serial, { message }));
    for (let number = 1; number <= count; number++) send(number);
    await client.sync();
    for (let number = 1; number <= 2 * SEND_WINDOW_FRAMES; number++) send(count + number);
    expect(await client.code).toBe(CLOSE.rateLimited);
  });

  test('notices are rationed by their bytes', async () => {
    const client = await aloneIn(await startRelay());
    const post = () => client.send({ type: 'post', notice: randomBytes(MAX_RULES_BYTES) });
    post();
    await client.got('board');
    client.socket.pause();
    for (let i = 0; i < 50; i++) post();
    client.socket.resume();
    expect(await client.closed).toEqual({
      code: CLOSE.rateLimited,
      reason: 'too many notices or keys',
    });
  });

  test('so are the seat keys that a member fetches', async () => {
    const relay = await startRelay({ limits: { maxBacklogBytes: 2 ** 26 } });
    const first = await aloneIn(relay);
    const second = await knock(relay.url, { accessProof: first.join.accessProof });
    second.alter = (it) => (it.type === 'publish' ? { ...it, record: new Uint8Array(8000) } : it);
    await first.keyed(2);
    for (let i = 0; i < 400; i++) first.send({ type: 'fetch', seats: Array(8).fill(1) });
    expect((await first.closed).reason).toBe('too many notices or keys');
  });
});

describe('a seat whose socket is lost', () => {
  async function cutPair(limits = {}) {
    const relay = await startRelay({ limits });
    const pair = await seatedPair(relay.url);
    pair.second.send(sendFrame(1, pair.serial));
    await pair.second.got('acknowledge');
    pair.second.socket.terminate();
    await metricBecomes(relay, 'connections', 1);
    return { relay, ...pair };
  }

  test('is away, and resumes with what it missed and no new epoch', async () => {
    const { relay, first, second, serial } = await cutPair();
    expect(await first.got('presence')).toMatchObject({ seats: [1], isAway: true });
    expect(await metric(relay, 'away_members')).toBe(1);
    first.send(sendFrame(1, serial));
    await first.got('acknowledge');
    const { stay } = second.state;
    const back = await second.resume();
    expect(await back.got('welcome')).toMatchObject({ seat: 1, stay, accepted: 1 });
    expect(await first.got('presence', 2)).toMatchObject({ isAway: false });
    expect([await back.keyed(), back.count('deliver')]).toEqual([serial, 1]);
    expect([await metric(relay, 'away_members'), await metric(relay, 'resumes_total')]).toEqual([
      0, 1,
    ]);
  });

  test('is not given to one with the wrong secret, or the right one in another room', async () => {
    const { relay, second } = await cutPair();
    const { join, state } = second;
    for (const change of [{ resumeSecret: randomBytes(32) }, { accessProof: randomBytes(32) }]) {
      const stranger = await knock(relay.url, { ...join, ...state, ...change });
      const { stay, accepted } = await stranger.got('welcome');
      expect(stay).not.toEqual(state.stay);
      expect(accepted).toBe(0);
    }
    expect([await metric(relay, 'members'), await metric(relay, 'resumes_total')]).toEqual([4, 0]);
  });

  test('has one connection, the latest, and none once it has ended', async () => {
    const { second } = await cutPair();
    const earlier = await second.resume();
    await earlier.sync();
    const later = await earlier.resume();
    expect(await earlier.code).toBe(CLOSE.restarting);
    later.send({ type: 'leave' });
    expect(await later.code).toBe(CLOSE.normal);
    expect(await (await later.resume()).code).toBe(CLOSE.expired);
  });

  test('cannot be resumed with a count of frames that were never sent', async () => {
    const { second } = await cutPair();
    const liar = await second.resume({ read: { ...second.state.read, data: 7 } });
    expect(await liar.code).toBe(CLOSE.malformed);
  });

  test('cannot be resumed faster than its ration of requests', async () => {
    const { second } = await cutPair();
    const tries = await Promise.all(
      Array.from({ length: 100 }, () => second.resume({ stay: new Uint8Array(8) })),
    );
    await Promise.any(tries.map(async ({ code }) => expect(await code).toBe(CLOSE.rateLimited)));
  });

  test('ends after awayTimeoutMs', async () => {
    const { relay, first, second } = await cutPair({ awayTimeoutMs: 50 });
    await first.keyed(1);
    expect((await first.got('attempt')).removed).toEqual([{ seat: 1, closeCode: CLOSE.expired }]);
    expect(await (await second.resume()).code).toBe(CLOSE.expired);
    expect(await metric(relay, 'members')).toBe(1);
  });

  test('ends once maxBacklogBytes wait for it, and holds no sender back', async () => {
    const { relay, first, second, serial } = await cutPair({ maxBacklogBytes: 65_536 });
    const message = new Uint8Array(50_000);
    first.send(sendFrame(1, serial, { message }));
    await first.got('presence');
    expect([first.count('acknowledge'), await metric(relay, 'members')]).toEqual([1, 2]);
    first.send(sendFrame(2, serial, { message }));
    await first.keyed(1);
    expect(await (await second.resume()).code).toBe(CLOSE.expired);
  });

  test('ends soon if its page has closed', async () => {
    const { first, second } = await seatedPair((await startRelay()).url);
    second.socket.close(CLOSE.goingAway);
    await first.keyed(1);
    expect((await first.got('attempt')).removed).toEqual([{ seat: 1, closeCode: CLOSE.normal }]);
  });
});

describe('options', () => {
  test('minWireVersion 2 refuses a join of version 1 alone', async () => {
    const relay = await startRelay({ limits: { minWireVersion: 2 } });
    expect(await refusal(relay.url)).toBe(CLOSE.versionMismatch);
    await aloneIn(relay);
  });

  test.each([
    ['hostWaitMs', true],
    ['admitTimeoutMs', false],
  ])('%s ends the wait of its own kind of newcomer', async (name, waitsForHost) => {
    const relay = await startRelay({ limits: { [name]: 50 } });
    const accessProof = randomBytes(32);
    // It is asked about each newcomer, and never says.
    await (await takeSeat(relay.url, { accessProof, vets: true })).keyed(1);
    const other = await knock(relay.url, { accessProof, waitsForHost: !waitsForHost });
    const guest = await knock(relay.url, { accessProof, waitsForHost });
    expect(await guest.code).toBe(CLOSE.waitedTooLong);
    await other.got('waiting');
  });
});
