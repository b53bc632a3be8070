import { type Bytes, itemAt, NO_BYTES, wipe } from '../../base/bytes.js';
import { writeSlice } from '../../messaging/hand-over.js';
import type { FromMember, FromRelay } from '../../wire/frames.js';
import { SLICE_BYTES } from '../../wire/limits.js';
import type { Context, Task } from './effects.js';
import type { Attempt, Epochs } from './epochs.js';
import type { Peer } from './roster.js';
import type { OpenedKey, SeatKeys } from './seat-keys.js';

/** What a member needs to hand a seed to the others: a pair key for each, and a recent sign of life. */
export class Keeper {
  readonly #context: Context;
  readonly #seatKeys: SeatKeys;
  readonly #epochs: Epochs;
  readonly #pairKeys = new Map<Peer, Omit<OpenedKey, 'opening'>>();

  constructor(context: Context, seatKeys: SeatKeys, epochs: Epochs) {
    this.#context = context;
    this.#seatKeys = seatKeys;
    this.#epochs = epochs;
  }

  *open(peer: Peer | undefined, frame: FromRelay<'seatKey'>): Task<FromMember<'open'>> {
    const opened = peer && (yield* this.#seatKeys.open(peer, frame));
    if (!peer || !opened) return { type: 'open', seat: frame.seat, opening: NO_BYTES };
    const { opening, ...pair } = opened;
    const before = this.#pairKeys.get(peer);
    wipe(before?.key);
    this.#pairKeys.set(peer, {
      ...pair,
      aliveAfter: Math.max(pair.aliveAfter, before?.aliveAfter ?? -Infinity),
    });
    return { type: 'open', seat: frame.seat, opening };
  }

  /** The time after which every seat was alive, and the seats that this member cannot hand to. */
  survey({ peers, ring, self, begunAt }: Attempt): { aliveAfter: number; unproven: Peer[] } {
    const oldest = this.#context.now - this.#seatKeys.maxAgeMs;
    const inRing = new Set(ring);
    const unproven: Peer[] = [];
    let aliveAfter = begunAt;
    for (const peer of peers) {
      if (peer === self) continue;
      const pair = this.#pairKeys.get(peer);
      const sign = inRing.has(peer)
        ? begunAt
        : Math.max(pair?.aliveAfter ?? -Infinity, this.#epochs.aliveAfter(peer));
      if (!pair || sign < oldest) unproven.push(peer);
      else aliveAfter = Math.min(aliveAfter, sign);
    }
    return { aliveAfter, unproven };
  }

  /** For an attempt whose survey has just found no seat unproven. */
  slices({ peers, self }: Attempt, binding: Uint8Array, seed: Uint8Array): Bytes {
    const slices = new Uint8Array(SLICE_BYTES * (peers.length - 1));
    let index = 0;
    for (const peer of peers) {
      const pair = peer !== self && this.#pairKeys.get(peer);
      if (pair) writeSlice(itemAt(slices, SLICE_BYTES, index++), pair, binding, seed);
    }
    return slices;
  }

  /** A pair key must not outlive the seat key that it was opened with. */
  prune(isNeeded: (peer: Peer) => boolean): void {
    const oldest = this.#context.now - this.#seatKeys.maxAgeMs;
    for (const [peer, { key, openedAt }] of this.#pairKeys) {
      if (openedAt >= oldest && isNeeded(peer)) continue;
      wipe(key);
      this.#pairKeys.delete(peer);
    }
  }
}
