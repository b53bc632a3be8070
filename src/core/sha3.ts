import type { Bytes } from '../base/bytes.js';
import type { Core } from './module.js';

export interface SpongeKind {
  readonly rate: number;
  readonly suffix: number;
}

export const SHA3_256: SpongeKind = { rate: 136, suffix: 0x06 };
export const SHAKE256: SpongeKind = { rate: 136, suffix: 0x1f };
export const DIGEST_BYTES = 32;

const STACK_BYTES = 4096;
// Inputs and outputs of any length pass through a window of at most this size.
const WINDOW_BYTES = 16_384;
// With items of 64 bytes, this many fit the core's scratch space.
const ITEMS_PER_CHECK = 1024;

/**
 * Leaves a sponge in the module that has taken all of `parts`, and a window for its output. The
 * caller squeezes and releases.
 */
export function absorb(
  core: Core,
  kind: SpongeKind,
  parts: readonly Uint8Array[],
  outputLength: number,
): { state: number; window: number; windowBytes: number } {
  const { exports, heap } = core;
  const inputLength = parts.reduce((total, part) => total + part.length, 0);
  const windowBytes = Math.min(WINDOW_BYTES, Math.max(inputLength, outputLength));
  const state = core.reserve(exports.hash_state_length());
  const window = core.reserve(windowBytes);
  exports.hash_init(state, kind.rate);

  let filled = 0;
  for (let part of parts) {
    while (part.length > windowBytes - filled) {
      heap.set(part.subarray(0, windowBytes - filled), window + filled);
      exports.hash_absorb(state, window, windowBytes);
      part = part.subarray(windowBytes - filled);
      filled = 0;
    }
    heap.set(part, window + filled);
    filled += part.length;
  }
  exports.hash_absorb(state, window, filled);
  exports.hash_finish(state, kind.suffix);
  return { state, window, windowBytes };
}

/** Hashes the concatenation of `parts`. */
export function sponge(
  core: Core,
  kind: SpongeKind,
  parts: readonly Uint8Array[],
  outputLength: number,
): Bytes {
  const { exports, heap } = core;
  try {
    const { state, window, windowBytes } = absorb(core, kind, parts, outputLength);
    if (outputLength <= windowBytes) {
      exports.hash_squeeze(state, window, outputLength);
      return core.take(window, outputLength);
    }
    const output = new Uint8Array(outputLength);
    for (let done = 0; done < outputLength; done += windowBytes) {
      const length = Math.min(windowBytes, outputLength - done);
      exports.hash_squeeze(state, window, length);
      output.set(heap.subarray(window, window + length), done);
    }
    return output;
  } finally {
    core.release(STACK_BYTES);
  }
}

/**
 * Lists each i for which digest i of `claimed` is not SHA3-256(prefix ‖ uint32(i) ‖ item i).
 * `items` holds as many items as `claimed` holds digests, and may be empty.
 */
export function findWrongDigests(
  core: Core,
  claimed: Uint8Array,
  prefix: Uint8Array,
  items: Uint8Array,
): number[] {
  const total = claimed.length / DIGEST_BYTES;
  const itemLength = items.length / total;
  if (prefix.length + 4 + itemLength >= SHA3_256.rate) {
    throw new RangeError('Each input of a roster check must fit one block');
  }
  const wrong: number[] = [];
  for (let first = 0; first < total; first += ITEMS_PER_CHECK) {
    const end = Math.min(total, first + ITEMS_PER_CHECK);
    try {
      const flags = core.reserve(end - first);
      core.exports.hash_check_indexed(
        flags,
        core.place(claimed.subarray(first * DIGEST_BYTES, end * DIGEST_BYTES)),
        core.place(prefix),
        prefix.length,
        core.place(items.subarray(first * itemLength, end * itemLength)),
        itemLength,
        first,
        end - first,
      );
      for (let i = first; i < end; i++) if (core.heap[flags + i - first] !== 0) wrong.push(i);
    } finally {
      core.release(STACK_BYTES);
    }
  }
  return wrong;
}
