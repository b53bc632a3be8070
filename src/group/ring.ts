// The ring protocol of Escribano Pablos, Marriaga and Pérez del Pozo. docs/protocol.md gives the
// rounds and says where they depart from the paper.
import { type Bytes, equalBytes, itemAt, wipe } from '../base/bytes.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { PAIR_KEY_BYTES, type PairExchange } from '../exchange/exchange.js';
import { type Commitment, createOpening } from './commitments.js';
import { confirm } from './confirmation.js';
import { diagnoseRing } from './ring-diagnosis.js';
import { agreeOnEdgeKeys, type Keep } from './ring-edges.js';
import {
  broadcastRound,
  EPOCH_SECRET_BYTES,
  GroupFault,
  type GroupSetup,
  type Rounds,
} from './rounds.js';

/** Every member's left key, by walking right from this member: K(i+1) = K(i) XOR X(i). */
function recoverEdgeKeys(setup: GroupSetup, leftKey: Uint8Array, openings: Uint8Array): Bytes {
  const { size, position } = setup;
  const openingBytes = openings.length / size;
  const keys = new Uint8Array(size * PAIR_KEY_BYTES);
  keys.set(leftKey, position * PAIR_KEY_BYTES);
  const keyWords = new DataView(keys.buffer);
  const openingWords = new DataView(openings.buffer, openings.byteOffset, openings.length);
  // The last step overwrites this member's own left key, and changes it unless the X cancel out.
  for (let step = 0; step < size; step++) {
    const member = (position + step) % size;
    const from = member * PAIR_KEY_BYTES;
    const to = ((member + 1) % size) * PAIR_KEY_BYTES;
    const x = member * openingBytes;
    for (let i = 0; i < PAIR_KEY_BYTES; i += 4) {
      keyWords.setInt32(to + i, keyWords.getInt32(from + i) ^ openingWords.getInt32(x + i));
    }
  }
  return keys;
}

/** Where a whole arc of the ring holds another key, the cheat sits at the arc's edge. */
function edgeBefore({ size, position }: GroupSetup, arc: readonly number[]): number[] {
  const [lowest = position] = arc;
  const next = arc.find((other) => other > position) ?? lowest;
  return [(next + size - 1) % size, next];
}

export async function* runRing(
  exchange: PairExchange,
  commitment: Commitment,
  setup: GroupSetup,
): Rounds<Bytes> {
  const secrets: Bytes[] = [];
  const keep: Keep = (secret) => {
    secrets.push(secret);
    return secret;
  };
  const deriveSecret = (edgeKeys: Uint8Array): Bytes =>
    hash('epoch secret', [setup.context, setup.inviteSecret, edgeKeys], EPOCH_SECRET_BYTES);

  try {
    if (setup.size === 1) return deriveSecret(keep(randomBytes(PAIR_KEY_BYTES)));

    const { leftKey, rightKey } = yield* agreeOnEdgeKeys(exchange, setup, keep);
    const x = keep(leftKey.map((byte, i) => byte ^ (rightKey[i] ?? 0)));
    const opening = keep(createOpening(commitment, x));
    const commitments = yield* broadcastRound(setup, await commitment.commit(setup, opening));
    const openings = yield* broadcastRound(setup, opening);

    const wrong = await commitment.findWrong(setup, commitments, openings);
    if (wrong !== undefined) throw new GroupFault('an opening breaks its commitment', [wrong]);
    const edgeKeys = keep(recoverEdgeKeys(setup, leftKey, openings));
    if (!equalBytes(itemAt(edgeKeys, PAIR_KEY_BYTES, setup.position), leftKey)) {
      throw yield* diagnoseRing(setup, { leftKey, rightKey }, edgeKeys);
    }

    const secret = keep(deriveSecret(edgeKeys));
    yield* confirm(setup, secret, {
      shareTag: (tag) => broadcastRound(setup, tag, secret),
      blameAmong: (positions) => edgeBefore(setup, positions),
    });
    return secret.slice();
  } finally {
    wipe(...secrets);
  }
}
