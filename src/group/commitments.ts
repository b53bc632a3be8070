// The two ways to commit to X, the XOR of a member's edge keys. Both openings start with X.
import { type Bytes, concat, copyOf, equalBytes, itemAt, uint32, wipe } from '../base/bytes.js';
import { randomBytes } from '../base/random.js';
import { findWrongPositionHashes, hash, positionHash } from '../core/hash.js';
import type { KemLike } from '../kem/types.js';
import { PAIR_KEY_BYTES } from '../exchange/exchange.js';
import type { GroupSetup } from './rounds.js';

const RANDOM_BYTES = 32;
const IV_BYTES = 12;

export interface Commitment {
  readonly name: string;
  readonly needsEveryPublicKey: boolean;
  /** How many random bytes follow X in an opening. */
  readonly randomBytes: number;
  commit(setup: GroupSetup, opening: Uint8Array): Bytes | Promise<Bytes>;
  /** The first position whose opening does not match its commitment, if any. */
  findWrong(
    setup: GroupSetup,
    commitments: Uint8Array,
    openings: Uint8Array,
  ): number | undefined | Promise<number | undefined>;
}

export function createOpening(commitment: Commitment, x: Uint8Array): Bytes {
  const random = randomBytes(commitment.randomBytes);
  const opening = concat(x, random);
  wipe(random);
  return opening;
}

export const hashCommitment: Commitment = {
  name: 'hash',
  needsEveryPublicKey: false,
  randomBytes: RANDOM_BYTES,
  commit: ({ context, position }, opening) => positionHash('commit', context, position, opening),
  findWrong: ({ context }, commitments, openings) =>
    findWrongPositionHashes('commit', context, commitments, openings)[0],
};

/** The paper's commitment: i and X encrypted to the member's own key, opened with the coins. */
export function kemCommitment(kem: KemLike): Commitment {
  async function commitAt(
    setup: GroupSetup,
    position: number,
    opening: Uint8Array,
  ): Promise<Bytes> {
    const publicKey = setup.publicKeyAt(position);
    const seed = opening.subarray(PAIR_KEY_BYTES, -IV_BYTES);
    const inputs = setup.hidesCommitments ? [seed, setup.inviteSecret] : [seed];
    const coins = hash('commit coins', inputs, kem.lengths.coins);
    const plaintext = concat(uint32(position), opening.subarray(0, PAIR_KEY_BYTES));
    const secrets: Uint8Array[] = [coins, plaintext];
    try {
      const { cipherText, sharedSecret } = await publicKey.encapsulate(coins);
      const key = hash('commit key', [sharedSecret]);
      secrets.push(sharedSecret, key);
      const iv = copyOf(opening.subarray(-IV_BYTES));
      const sealed = await crypto.subtle.encrypt(
        { name: 'AES-GCM', iv, additionalData: copyOf(setup.context) },
        await crypto.subtle.importKey('raw', key, 'AES-GCM', false, ['encrypt']),
        plaintext,
      );
      return concat(cipherText, new Uint8Array(sealed));
    } finally {
      wipe(...secrets);
    }
  }

  return {
    name: 'kem',
    needsEveryPublicKey: true,
    randomBytes: RANDOM_BYTES + IV_BYTES,
    commit: (setup, opening) => commitAt(setup, setup.position, opening),
    async findWrong(setup, commitments, openings): Promise<number | undefined> {
      const { size } = setup;
      for (let i = 0; i < size; i++) {
        const expected = await commitAt(setup, i, itemAt(openings, openings.length / size, i));
        if (!equalBytes(expected, itemAt(commitments, commitments.length / size, i))) return i;
      }
      return undefined;
    },
  };
}
