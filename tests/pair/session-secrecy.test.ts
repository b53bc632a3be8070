import { describe, expect, test } from 'vitest';
import { mlKem512 } from '../../src/kem/index.js';
import { restrictToSingleUse } from '../../src/kem/single-use.js';
import { createSession } from '../../src/pair/index.js';
import { failure } from '../support/failure.js';
import { flipped } from '../support/hooks.js';
import {
  brokenKem,
  converse,
  createSides,
  hex,
  kindOf,
  optionsOf,
  refresh,
  watched,
} from './session-support/sides.js';
import { createThief, linkIn, reseal, unseal } from './session-support/thief.js';

const mlKem = await mlKem512();
const COUNT = 3;

/** A session of `length` keys in which only the ingredient at `sound` keeps its secret. */
async function record(sound: number, length: number, options = {}) {
  const { kem, seen } = watched(mlKem);
  const kems = Array.from({ length: COUNT }, (_, i) =>
    i === sound ? kem : brokenKem(`weak ${i}`),
  );
  const sides = await createSides({ kems, ...options });
  const [transcript, keys, states] = [[], [undefined], [undefined]];
  while (keys.length <= length) {
    transcript.push(...(await refresh(sides)).messages);
    keys.push(hex(sides[0].key.secret));
    states.push(sides.map((side) => side.export()));
  }
  const thiefWho = (crack) =>
    createThief(kems, (position, cipherText) =>
      position === sound ? crack(cipherText) : cipherText,
    );
  return {
    transcript,
    keys,
    states,
    seen,
    thief: await thiefWho(() => new Uint8Array(32)),
    breaker: await thiefWho((cipherText) => seen.secrets.get(hex(cipherText))),
    /** The numbers of the keys that a thief gets right. */
    won: (thief, link) =>
      thief
        .guesses(link, transcript)
        .filter(({ number, key }) => hex(key) === keys[number])
        .map(({ number }) => number),
  };
}

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, i) => from + i);

describe.each(range(0, COUNT))('with only ingredient %i sound', async (sound) => {
  const LENGTH = 2 + 2 * COUNT;
  const { transcript, keys, states, seen, thief, breaker, won } = await record(sound, LENGTH);

  test('every key depends on it', () => {
    expect(won(breaker, breaker.start())).toEqual(range(1, LENGTH + 1));
    expect(thief.guesses(thief.start(), transcript)).toHaveLength(1);
    expect(won(thief, thief.start())).toEqual([]);
  });

  test("a stolen state yields keys until that ingredient's turn, and none after", () => {
    let longest = 0;
    for (const stolenAt of range(1, COUNT + 1)) {
      const healedAt = range(stolenAt + 1, LENGTH).find((n) => (n - 2) % COUNT === sound);
      for (const state of states[stolenAt]) {
        expect(won(thief, linkIn(state))).toEqual(range(stolenAt + 1, healedAt));
        expect(won(breaker, linkIn(state))).toEqual(range(stolenAt + 1, LENGTH + 1));
      }
      longest = Math.max(longest, healedAt - stolenAt - 1);
    }
    expect(longest).toBe(COUNT - 1);
  });

  test('a stolen state opens no earlier key', () => {
    const stolenAt = 4;
    // Every 32 bytes in a row of either side's state.
    const held = new Set(
      states[stolenAt].flatMap((state) =>
        range(0, state.length - 31).map((at) => hex(state.subarray(at, at + 32))),
      ),
    );
    expect(range(1, LENGTH + 1).filter((n) => held.has(keys[n]))).toEqual([stolenAt]);
    expect([...seen.secrets.values()].filter((secret) => held.has(hex(secret)))).toEqual([]);
    // Each is tried as the chain key of each number, even by one who breaks every KEM.
    const opened = [...held].flatMap((piece) =>
      range(0, stolenAt + 1).flatMap((number) =>
        won(breaker, { number, chain: Buffer.from(piece, 'hex') }),
      ),
    );
    expect(opened).toEqual(range(stolenAt + 1, LENGTH + 1));
  });
});

test('in series, the keys stand on the channel key when every ingredient is broken', async () => {
  const channelKey = new Uint8Array(32).fill(5);
  const { transcript, breaker, won } = await record(0, 3, { channelKey });
  expect(won(breaker, breaker.start(channelKey))).toEqual([1, 2, 3]);
  expect(transcript.filter((message) => unseal(breaker.start().chain, message))).toEqual([]);
});

test('no saved state holds a secret key or its seed', async () => {
  const { kem, seen } = watched(mlKem);
  const saved = [];
  const sides = await createSides({
    kems: [kem, kem],
    save: (state) => void saved.push(hex(state)),
  });
  for (const from of [0, 1, 0]) await refresh(sides, from);
  expect(seen.secretKeys).toHaveLength(8);
  expect(saved.length).toBeGreaterThan(12);
  expect(seen.secretKeys.filter((key) => saved.join().includes(key))).toEqual([]);
});

describe('an attack on a refresh', () => {
  /** Two sides at key 1, with the answer for key 2 in hand. */
  async function atAnswer() {
    const { kem, seen } = watched(restrictToSingleUse(mlKem));
    const sides = await createSides({ kems: [kem, brokenKem('weak')] });
    const first = await refresh(sides);
    const { message: answer, to } = await refresh(sides, 0, 'answer');
    const states = () => sides.map((side) => hex(side.export()));
    const { chain } = linkIn(sides[0].export());
    return { sides, seen, first: first.messages, answer, to, states, before: states(), chain };
  }

  async function expectKeyTwo(sides, to, answer) {
    const { keys } = await converse(sides, to, await sides[to].receive(answer));
    expect(keys[0]).toEqual([{ number: 2, secret: expect.any(Uint8Array) }]);
    expect(keys[1]).toEqual(keys[0]);
  }

  const zeroR = (header) => header.fill(0, 15, 47);

  test('that replays the first handshake changes no state', async () => {
    const { sides, first, answer, to, states, before } = await atAnswer();
    for (const [i, message] of first.entries()) {
      expect((await sides[1 - (i % 2)].receive(message)).key).toBeUndefined();
    }
    expect(states()).toEqual(before);
    await expectKeyTwo(sides, to, answer);
  });

  test.each([
    ['a zero r', (answer) => zeroR(answer.slice())],
    ['a forged ciphertext', (answer) => flipped(answer)],
  ])('with %s changes no state, and spends no key', async (_, forge) => {
    const { sides, seen, answer, to, states, before } = await atAnswer();
    await expect(sides[to].receive(forge(answer))).rejects.toEqual(
      failure('bad-message', 'forged'),
    );
    expect(states()).toEqual(before);
    expect(seen.uses.size).toBe(1);
    await expectKeyTwo(sides, to, answer);
  });

  test.each([
    ['a zero r', zeroR],
    ['a forged ciphertext', (_, body) => (body[100] ^= 1)],
  ])('with %s under the stolen chain key fails the MAC, once', async (_, change) => {
    const { sides, seen, answer, to, states, before, chain } = await atAnswer();
    const forged = reseal(chain, answer, change);
    await expect(sides[to].receive(forged)).rejects.toEqual(failure('bad-message', 'MAC'));
    await sides[to].receive(forged);
    expect(states()).toEqual(before);
    await expectKeyTwo(sides, to, answer);
    expect([...seen.uses.values()]).toEqual([1, 1, 1]);
  });

  test('that reflects a message changes no state', async () => {
    const { sides, answer, to, states, before } = await atAnswer();
    await expect(sides[1 - to].receive(answer)).rejects.toEqual(failure('bad-message', 'own'));
    expect(states()).toEqual(before);
  });
});

test("an earlier session's messages give a new one no key, and do not stop it", async () => {
  const { messages } = await refresh(await createSides());
  const sides = await createSides();
  const before = hex(sides[1].export());
  await sides[1].receive(messages[0]);
  expect(hex(sides[1].export())).toBe(before);

  let step = await sides[0].refresh();
  for (let to = 1; !sides[0].key; to = 1 - to) {
    for (const old of messages.slice(1)) {
      expect((await sides[to].receive(old).catch(() => ({}))).key).toBeUndefined();
    }
    step = await sides[to].receive(step.message);
  }
  expect(sides[0].key).toEqual(sides[1].key);
});

describe("earlier sessions' requests, replayed during a first handshake", async () => {
  const { kem, seen } = watched(restrictToSingleUse(brokenKem('once')));
  const options = { kems: [kem, kem] };
  const requests = [];
  while (requests.length < 8) {
    requests.push((await (await createSession(optionsOf(0, options))).refresh()).message);
  }

  async function finishAfter(replays) {
    const sides = await createSides(options);
    const { message: answer } = await refresh(sides, 0, 'answer');
    const { keygens } = seen;
    const offers = [];
    for (const request of replays) offers.push((await sides[1].receive(request)).message);
    expect(seen.keygens).toBe(keygens);
    const { messages, keys } = await converse(sides, 1, await sides[1].receive(answer));
    expect(keys).toEqual([[sides[1].key], [sides[0].key]]);
    expect(Math.max(...seen.uses.values())).toBe(1);
    return { offers: new Set(offers.map(hex)).size, kinds: messages.map(kindOf) };
  }

  test('do not disturb it, and each costs work only once', async () => {
    const seven = requests.slice(1);
    expect(await finishAfter([...seven, ...seven])).toEqual({
      offers: 7,
      kinds: ['held', 'ready', 'done'],
    });
  });

  test('make it start again once there are eight', async () => {
    expect((await finishAfter(requests)).kinds.slice(0, 2)).toEqual(['lost', 'request']);
  });
});

test('a changed first message that is sealed anew fails its signature', async () => {
  const kems = [mlKem, brokenKem('weak')];
  const sides = await createSides({ kems });
  const { chain } = (await createThief(kems, () => undefined)).start();
  const { message } = await sides[0].refresh();
  for (const change of [(header) => (header[20] ^= 1), (_, body) => (body[0] ^= 1)]) {
    await expect(sides[1].receive(reseal(chain, message, change))).rejects.toEqual(
      failure('handshake-failed', 'signature'),
    );
  }
});
