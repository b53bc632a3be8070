// Finds out why a ring did not close. Members publish digests of their edge keys and never the
// keys: a relay can make one member's check fail while the others' pass, and that member's keys
// would then give away the others' epoch.
import { type Bytes, concat, equalBytes, itemAt } from '../base/bytes.js';
import { hash } from '../core/hash.js';
import { PAIR_KEY_BYTES } from '../exchange/exchange.js';
import { broadcastRound, GroupFault, type GroupSetup, type Inbox, type Outbox } from './rounds.js';

const DIGEST_BYTES = 16;

/** `recovered` holds every member's left key, as worked out from this member's right key. */
export function* diagnoseRing(
  setup: GroupSetup,
  { leftKey, rightKey }: { leftKey: Uint8Array; rightKey: Uint8Array },
  recovered: Uint8Array,
): Generator<Outbox, GroupFault, Inbox> {
  const { size, position, context } = setup;
  const digestOf = (key: Uint8Array): Bytes => hash('edge digest', [context, key], DIGEST_BYTES);
  const recoveredRightOf = (member: number): Bytes =>
    digestOf(itemAt(recovered, PAIR_KEY_BYTES, (member + 1) % size));

  const own = concat(digestOf(leftKey), digestOf(rightKey));
  const digests = yield* broadcastRound(setup, own);
  const leftOf = (member: number): Uint8Array => itemAt(digests, DIGEST_BYTES, 2 * member);
  const rightOf = (member: number): Uint8Array => itemAt(digests, DIGEST_BYTES, 2 * member + 1);

  for (let member = 0; member < size; member++) {
    const neighbour = (member + 1) % size;
    if (!equalBytes(rightOf(member), leftOf(neighbour))) {
      return new GroupFault('two neighbours hold different edge keys', [member, neighbour]);
    }
  }
  for (let step = 1; step < size; step++) {
    const member = (position + step) % size;
    if (!equalBytes(rightOf(member), recoveredRightOf(member))) {
      return new GroupFault('an opening does not match the edge keys', [member]);
    }
  }
  return new GroupFault('the ring does not close', []);
}
