// The ring's first rounds: each member initiates an exchange with its right neighbour and answers
// its left one, at one message a round.
import { type Bytes, concat, NO_BYTES, uint32 } from '../base/bytes.js';
import { ConclaveError, type ErrorCode } from '../base/errors.js';
import {
  abandon,
  type Conversation,
  type PairExchange,
  type PairSetup,
} from '../exchange/exchange.js';
import { directRound, GroupFault, type GroupSetup, type Rounds } from './rounds.js';

/** Registers a secret to be wiped when the run ends, however it ends. */
export type Keep = (secret: Bytes) => Bytes;

/** How an exchange refuses its peer. Any other error is this member's own. */
const NEIGHBOUR_FAULTS: Partial<Record<ErrorCode, string>> = {
  'invalid-public-key': 'a key on a ring edge is malformed',
  'handshake-failed': 'a message on a ring edge fails its checks',
};

/** This member's end of one edge. */
interface Side {
  readonly neighbour: number;
  readonly start: (firstMessage: Uint8Array) => Conversation;
  conversation?: Conversation;
  key?: Bytes;
}

/** Returns the side's next message, if it has one. */
async function advance(side: Side, received: Uint8Array, keep: Keep): Promise<Bytes> {
  try {
    const step = await (side.conversation ??= side.start(received)).next(received);
    if (!step.done) return step.value;
    side.key = keep(step.value.key);
    return step.value.message ?? NO_BYTES;
  } catch (error) {
    const fault = error instanceof ConclaveError && NEIGHBOUR_FAULTS[error.code];
    throw fault ? new GroupFault(fault, [side.neighbour]) : error;
  }
}

export async function* agreeOnEdgeKeys(
  exchange: PairExchange,
  setup: GroupSetup,
  keep: Keep,
): Rounds<{ leftKey: Bytes; rightKey: Bytes }> {
  const { size, position, context, own, inviteSecret } = setup;
  const [before, after] = [(position + size - 1) % size, (position + 1) % size];
  const edge = (initiator: number, responder: number, peer: number): PairSetup => ({
    own,
    peer: setup.publicKeyAt(peer),
    binding: concat(context, uint32(initiator), uint32(responder)),
    maskSecret: inviteSecret,
  });
  const [leftEdge, rightEdge] = [edge(before, position, before), edge(position, after, after)];
  const left: Side = { neighbour: before, start: (first) => exchange.respond(leftEdge, first) };
  const right: Side = { neighbour: after, start: () => exchange.initiate(rightEdge) };

  try {
    let message = await advance(right, NO_BYTES, keep);
    for (const pass of exchange.messageLengths.keys()) {
      const [speaking, listening] = pass % 2 === 0 ? [right, left] : [left, right];
      const received = yield* directRound(speaking.neighbour, message, listening.neighbour);
      message = await advance(listening, received, keep);
    }
    if (!left.key || !right.key) throw new Error(`${exchange.name} ended without a key`);
    return { leftKey: left.key, rightKey: right.key };
  } finally {
    abandon(left.conversation);
    abandon(right.conversation);
  }
}
