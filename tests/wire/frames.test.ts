import { describe, expect, test } from 'vitest';
import { decode, encode, MalformedError } from '../../src/base/codec.js';
import { WireVersionError } from '../../src/wire/frame-layout.js';
import { memberFrames, relayFrames } from '../../src/wire/frames.js';
import { oldMemberFrames, oldRelayFrames } from '../../src/wire/old-frames.js';
import { fuzz, isSame } from '../fuzz/mutator.js';
import { FRAMES, readFrame } from '../interop/frames.js';
import { fromJson, published, REFUSED } from '../interop/vectors/format.js';

describe.each([
  { version: 1, file: 'frames', layouts: { member: oldMemberFrames, relay: oldRelayFrames } },
  { version: 2, file: '2/frames', layouts: { member: memberFrames, relay: relayFrames } },
])('wire version $version', ({ version, file, layouts }) => {
  test.each(['member', 'relay'])(
    "a %s's damaged frame is rejected, or is the one encoding of what both implementations read",
    async (from) => {
      const layout = layouts[from];
      const vectors = published(file).filter(
        ({ input, output }) => input.from === from && output !== REFUSED,
      );
      expect(vectors.map(({ output }) => output.type)).toEqual(Object.keys(FRAMES[version][from]));
      const outcomes = { all: 0, read: 0 };
      await fuzz({
        samples: vectors.map(({ input }) => fromJson(input).frame),
        count: 2000,
        errors: [MalformedError],
        read(input) {
          outcomes.all++;
          const frame = decode(layout, input);
          expect(isSame(encode(layout, frame), input)).toBe(true);
          expect(isSame(encode(layout, readFrame(version, from, input)), input)).toBe(true);
          outcomes.read++;
          return frame;
        },
      });
      expect(Math.min(outcomes.all - outcomes.read, outcomes.read)).toBeGreaterThan(100);
    },
  );

  test('a frame with bytes left over, or of the other version, is rejected', () => {
    expect(decode(layouts.member, Uint8Array.of(version, 9))).toEqual({ type: 'ping' });
    expect(() => decode(layouts.member, Uint8Array.of(version, 9, 0))).toThrow('left over');
    expect(() => decode(layouts.member, Uint8Array.of(3 - version, 9))).toThrow(WireVersionError);
  });
});
