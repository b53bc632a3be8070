import { createHash } from 'node:crypto';

function choices(bytes: (length: number) => Uint8Array, fraction: () => number) {
  const below = (bound: number) => Math.floor(fraction() * bound);
  const pick = <T>(items: readonly T[]) => items[below(items.length)];
  return { bytes, fraction, below, pick };
}

/** A repeatable source of bytes and choices. */
export function seeded(seed: string | number) {
  let calls = 0;
  const bytes = (length: number) =>
    Uint8Array.from(
      createHash('shake128', { outputLength: length }).update(`${seed}/${calls++}`).digest(),
    );
  return choices(bytes, () => Buffer.from(bytes(4)).readUInt32BE() / 2 ** 32);
}

/** The same for many small draws, which it takes from one block at a time. */
export function quicklySeeded(seed: string | number) {
  const source = seeded(seed);
  let block = Buffer.alloc(0);
  let used = 0;
  const take = (length: number) => {
    if (used + length > block.length) [block, used] = [Buffer.from(source.bytes(length + 4096)), 0];
    return (used += length) - length;
  };
  const bytes = (length: number) => {
    const start = take(length);
    return new Uint8Array(block.subarray(start, start + length));
  };
  return choices(bytes, () => {
    const start = take(4);
    return block.readUInt32BE(start) / 2 ** 32;
  });
}
