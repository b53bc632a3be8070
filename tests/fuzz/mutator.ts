// The one mutator of the property tests, and the loop that feeds a parser with it.
import { expect } from 'vitest';
import { concat } from '../../src/base/bytes.js';
import { seeded } from '../support/seeded.js';
import { trials } from './trials.js';

const EDGES = [[0], [1], [2], [3], [0x7f], [0x80], [0xff], [0, 0, 1], [0, 0, 3], [0, 0, 0, 0]];
EDGES.push([0xff, 0xff, 0xff, 0xff], [0x7f, 0xff, 0xff, 0xff]);

/** A hash for each choice would cost more than most parsers do. */
function choices(seed: string) {
  const { bytes } = seeded(seed);
  let pool = [];
  const fraction = () => {
    if (pool.length === 0) pool = Array.from(new Uint32Array(bytes(4096).buffer));
    return pool.pop() / 2 ** 32;
  };
  const below = (bound: number) => Math.floor(fraction() * bound);
  return { fraction, below, pick: (items) => items[below(items.length)] };
}

/** `words` mean something to the parser, and are put in whole. */
function mutator(seed: string, words: readonly string[] = []) {
  const random = choices(seed);
  const tokens = [...EDGES, ...words].map((token) => Uint8Array.from(Buffer.from(token)));
  const splice = (bytes, at, removed, added = new Uint8Array()) =>
    concat(bytes.subarray(0, at), added, bytes.subarray(at + removed));
  const few = () => 1 + random.below(8);
  const edits = [
    (bytes, at) => splice(bytes, at, 1, Uint8Array.of(bytes[at] ^ (1 << random.below(8)))),
    (bytes, at) => splice(bytes, at, 1, Uint8Array.of(bytes[at] + random.pick([-1, 1]))),
    (bytes, at) => splice(bytes, at, 1, Uint8Array.of(random.below(256))),
    (bytes, at, token) => splice(bytes, at, token.length, token),
    (bytes, at, token) => splice(bytes, at, 0, token),
    (bytes, at) => splice(bytes, at, few()),
    (bytes, at) => bytes.slice(0, at),
    (bytes, at, _, other) =>
      splice(bytes, at, Infinity, other.subarray(random.below(other.length))),
    // Long runs show quadratic time and deep stacks.
    (bytes, at, token) => {
      const piece = random.pick([token, bytes.subarray(at, at + few())]);
      const length = piece.length * Math.ceil(2 ** (18 * random.fraction() ** 16));
      return splice(bytes, at, 0, Buffer.alloc(length, piece));
    },
  ];
  /** One of the samples, after one, two or four edits. Most of these fall near an end, as headers do. */
  return (samples: readonly Uint8Array[]) => {
    let bytes = random.pick(samples);
    for (let left = random.pick([1, 1, 1, 2, 4]); left > 0; left--) {
      const near = random.below(Math.min(bytes.length + 1, 64));
      const at = random.pick([near, near, bytes.length - near, random.below(bytes.length)]);
      bytes = random.pick(edits)(bytes, at, random.pick(tokens), random.pick(samples));
    }
    return bytes;
  };
}

export const isSame = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;

interface Parser {
  readonly samples: readonly (Uint8Array | string)[];
  readonly words?: readonly string[];
  readonly count: number;
  /** The documented failures: codes of ConclaveErrors, or classes. */
  readonly errors?: readonly unknown[];
  /** Asserts what must hold of a value. It refuses by one of `errors`, or by giving `undefined`. */
  read(input: Uint8Array): unknown;
}

/** Requires a value or a documented failure for each input, which must be left as it was. */
export async function fuzz({ samples, words, count, errors = [], read }: Parser) {
  const valid = samples.map((sample) => Uint8Array.from(Buffer.from(sample)));
  const mutate = mutator(expect.getState().currentTestName, words);
  const isDocumented = (error) =>
    errors.some((known) =>
      typeof known === 'string'
        ? error.name === 'ConclaveError' && error.code === known
        : error instanceof known,
    );
  for (const sample of valid) expect(await read(sample.slice())).toBeDefined();
  for (const trial of trials(count)) {
    const original = mutate(valid);
    const input = original.slice();
    try {
      await read(input);
    } catch (cause) {
      const start = Buffer.from(original.subarray(0, 200)).toString('hex');
      const text = `Trial ${trial} failed, on ${original.length} bytes that start ${start}`;
      if (!isDocumented(cause)) throw new Error(text, { cause });
    }
    if (!isSame(input, original)) throw new Error(`Trial ${trial} altered its input`);
  }
}

/** Nothing but the sample itself may be taken. */
export function fuzzExactly(sample: Uint8Array, count: number, take: Parser['read']) {
  return fuzz({
    samples: [sample],
    count,
    read(input) {
      const value = take(input);
      expect(value !== undefined).toBe(isSame(input, sample));
      return value;
    },
  });
}
