import { expect, test } from 'vitest';
import { loadCore } from '../../src/core/load.js';
import { openPrivate, sealPrivate } from '../../src/messaging/bursts.js';
import { KIND } from '../../src/messaging/kinds.js';
import { borrow, giveBack } from '../../src/messaging/spares.js';
import { seeded } from '../support/seeded.js';

const isZero = (buffer) => new Uint8Array(buffer).every((byte) => byte === 0);

test('a buffer is wiped when it is given back, and is lent to one borrower at a time', () => {
  const first = borrow(50_000).fill(7);
  giveBack(first);
  giveBack(first);
  expect(isZero(first.buffer)).toBe(true);
  const [second, third] = [borrow(40_000), borrow(40_000)];
  expect(second).toHaveLength(40_000);
  expect([second.buffer === first.buffer, third.buffer === first.buffer]).toEqual([true, false]);
});

test('bytes that were not borrowed are left alone', () => {
  const own = new Uint8Array(50_000).fill(7);
  giveBack(own);
  expect(own.includes(0)).toBe(false);
  expect(borrow(50_000).buffer === own.buffer).toBe(false);
});

test('at most 2 MiB are kept', () => {
  const lend = () => Array.from({ length: 10 }, () => borrow(2 ** 19));
  const first = lend();
  first.forEach(giveBack);
  const reused = lend().filter(({ buffer }) => first.some((it) => it.buffer === buffer));
  expect(reused.length).toBe(4);
});

test('the pieces of a large burst outlast the opening of the next', async () => {
  await loadCore();
  const { bytes } = seeded('spares');
  const [key, pairKey] = [bytes(32), bytes(32)];
  const bursts = [0, 1, 2].map((sequence) => ({
    isPrivate: true,
    sequence,
    firstSequence: 0,
    earlierSerial: 0,
    pieces: [KIND.stream, KIND.bytes].map((kind) => ({
      kind,
      topic: bytes(5),
      offset: 0,
      total: 17_000,
      data: bytes(17_000),
    })),
  }));
  const opened = bursts.map((burst, counter) => {
    const { message } = sealPrivate({ key, counter }, burst, pairKey);
    const sent = message.slice();
    giveBack(message);
    return openPrivate(key, sent, [pairKey]);
  });
  expect(opened).toEqual(bursts);
});
