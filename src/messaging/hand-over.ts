// The keeper hands a ring's seed to each other seat, as a slice that their pair key seals.
import { type Bytes, equalBytes, uint32, wipe } from '../base/bytes.js';
import { u16 } from '../base/codec.js';
import { hash } from '../core/hash.js';
import { SLICE_BYTES } from '../wire/limits.js';

export const SEED_BYTES = 32;
const KEY_NUMBER_BYTES = 2;
const PAD_BYTES = SLICE_BYTES - KEY_NUMBER_BYTES;

export function handedSecret(
  context: Uint8Array,
  inviteSecret: Uint8Array,
  seed: Uint8Array,
): Bytes {
  return hash('handed secret', [context, inviteSecret, seed]);
}

/**
 * What a slice vouches for. The epoch id commits to the seed, so no pad serves two seeds, and a
 * slice that is altered gives a secret with another id. `ageMs` is the age of the keeper's oldest
 * sign of life from any seat.
 */
export function handOverBinding(context: Uint8Array, epochId: Uint8Array, ageMs: number): Bytes {
  return hash('hand-over', [context, epochId, uint32(ageMs)]);
}

/** The key's number, the padded seed, and the rest of the pad as a tag. */
export function writeSlice(
  slice: Uint8Array,
  pair: { key: Uint8Array; keyNumber: number },
  binding: Uint8Array,
  seed: Uint8Array,
): void {
  const pad = hash('slice', [pair.key, binding], PAD_BYTES);
  for (let i = 0; i < SEED_BYTES; i++) pad[i] = (pad[i] ?? 0) ^ (seed[i] ?? 0);
  slice.set(pad, u16.write(pair.keyNumber, slice, 0));
}

export function keyNumberOfSlice(slice: Uint8Array): number {
  return (slice[0] ?? 0) * 256 + (slice[1] ?? 0);
}

/** Returns a seed, which the caller must check against the epoch id. */
export function readSlice(
  slice: Uint8Array,
  pairKey: Uint8Array,
  binding: Uint8Array,
): Bytes | undefined {
  const pad = hash('slice', [pairKey, binding], PAD_BYTES);
  const sealed = slice.subarray(KEY_NUMBER_BYTES);
  const isVouchedFor = equalBytes(pad.subarray(SEED_BYTES), sealed.subarray(SEED_BYTES));
  const seed = isVouchedFor
    ? Uint8Array.from({ length: SEED_BYTES }, (_, i) => (pad[i] ?? 0) ^ (sealed[i] ?? 0))
    : undefined;
  wipe(pad);
  return seed;
}
