import { expect, test } from 'vitest';
import { Sender } from 'ws';
import { Unmasker } from '../../server/relay/unmasker.js';
import { seeded } from '../support/seeded.js';

const { bytes } = seeded('unmasker');
const LENGTHS = [0, 1, 3, 63, 64, 65, 125, 126, 127, 0, 1001, 65_535, 65_536, 70_003, 2];

/** Without a key, the frame is not masked. */
function frameOf(payload, key) {
  const generateMask = (mask) => mask.set(key);
  const options = { fin: true, opcode: 2, mask: !!key, readOnly: true, generateMask };
  return Buffer.concat(Sender.frame(Buffer.from(payload), options));
}

test.each([1, 2, 3, 5, 13, 67, 4099, Infinity])(
  'leaves each frame with a key of zeros, in chunks of %d bytes',
  (step) => {
    const payloads = LENGTHS.map((length) => bytes(length));
    const isMasked = (i) => i % 7 !== 5;
    const stream = Buffer.concat(payloads.map((it, i) => frameOf(it, isMasked(i) && bytes(4))));
    const expected = Buffer.concat(
      payloads.map((it, i) => frameOf(it, isMasked(i) && [0, 0, 0, 0])),
    );
    const { unmask } = new Unmasker();
    for (let at = 0; at < stream.length; at += step) unmask(stream.subarray(at, at + step));
    expect(stream.equals(expected)).toBe(true);
  },
);

test('passes over a frame that claims more bytes than can be counted', () => {
  const stream = Buffer.from([0x82, 0xff, ...Array(8).fill(0xff), 1, 1, 1, 1, 7, 7]);
  new Unmasker().unmask(stream);
  expect([...stream.subarray(10)]).toEqual([0, 0, 0, 0, 6, 6]);
});
