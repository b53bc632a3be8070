import { type Bytes, concatAll } from '../../base/bytes.js';
import { hash } from '../../core/hash.js';
import { memberIds } from '../../messaging/key-schedule.js';
import type { Peer } from './roster.js';

const SEATS_PER_BLOCK = 64;

interface Block {
  readonly peers: readonly Peer[];
  readonly digest: Bytes;
}

const blockOf = (peer: Peer | undefined): number =>
  peer ? Math.floor(peer.seat / SEATS_PER_BLOCK) : -1;

/** Hashes a roster in blocks of neighbouring seats, so that one change costs one block. */
export class RosterDigest {
  /** Those of the last roster, by their first peer. */
  #blocks = new Map<Peer | undefined, Block>();

  of(peers: readonly Peer[]): Bytes {
    const blocks = new Map<Peer | undefined, Block>();
    for (let start = 0, end = 0; start < peers.length; start = end) {
      while (blockOf(peers[end]) === blockOf(peers[start])) end++;
      let block = this.#blocks.get(peers[start]);
      if (
        block?.peers.length !== end - start ||
        !block.peers.every((peer, i) => peer === peers[start + i])
      ) {
        const run = peers.slice(start, end);
        block = {
          peers: run,
          digest: hash('roster block', [memberIds(run.map(({ card }) => card))]),
        };
      }
      blocks.set(peers[start], block);
    }
    this.#blocks = blocks;
    return hash('roster', [concatAll(Array.from(blocks.values(), ({ digest }) => digest))]);
  }
}
