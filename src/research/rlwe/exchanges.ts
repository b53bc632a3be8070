// The unauthenticated exchanges. docs/research/rlwe.md gives their rounds and sources.
import { type Bytes, concat, wipe } from '../../base/bytes.js';
import { randomBytes } from '../../base/random.js';
import { hash } from '../../core/hash.js';
import { confirm } from '../../group/confirmation.js';
import { EPOCH_SECRET_BYTES, type GroupSetup, type Rounds } from '../../group/rounds.js';
import { type Channel, receivedAt } from './channel.js';
import { type Reconciled, type RlweSteps, SEED_BYTES } from './steps.js';

/** What one member brings to an exchange. */
export interface Run {
  readonly steps: RlweSteps;
  readonly setup: GroupSetup;
  readonly channel: Channel;
  /** Fresh, and wiped when the run ends. */
  readonly seed: Uint8Array;
}

/** Returns raw key bits, which may differ between members. */
export type Exchange = (run: Run) => Rounds<Reconciled>;

/** Who sits where in a ring of Apon's or Choi's exchange. */
export interface Seating {
  /** The roster position of each seat's holder. */
  readonly holders: readonly number[];
  /** The seat whose secret this member knows. If another member holds it, this one only listens. */
  readonly seat: number;
  readonly sharesGoTo: 'neighbours' | 'everyone';
}

/** The last turn of every exchange: one member reconciles first, and tells the others its hint. */
async function* shareHint(
  { steps, setup, channel }: Run,
  speaker: number,
  reconcile: (hint?: Uint8Array) => Reconciled,
): Rounds<Reconciled> {
  const own = setup.position === speaker ? reconcile() : undefined;
  try {
    const turn = { bytes: steps.hintBytes, payload: own?.hint, from: [speaker] };
    const heard = yield* channel.take({ ...turn, to: 'everyone' });
    return own ? { ...own, key: own.key.slice() } : reconcile(receivedAt(heard, 0).payload);
  } finally {
    wipe(own?.key);
  }
}

/** Apon's and Choi's exchanges, which differ only in their last sum. */
export async function* exchangeInRing(
  run: Run,
  isChoi: boolean,
  { holders, seat, sharesGoTo }: Seating,
): Rounds<Reconciled> {
  const { steps, setup, channel, seed } = run;
  const count = holders.length;
  const bytes = steps.polynomialBytes;
  const speaks = holders[seat] === setup.position;
  const neighbours = [seat + count - 1, seat + 1].flatMap((at) => holders[at % count] ?? []);

  const share = { bytes, payload: speaks ? steps.share(seed) : undefined };
  const isOpen = sharesGoTo === 'everyone';
  const shares = yield* channel.take(
    isOpen
      ? { ...share, to: 'everyone', from: holders }
      : { ...share, to: neighbours, from: neighbours },
  );
  const left = receivedAt(shares, isOpen ? seat + count - 1 : 0);
  const right = receivedAt(shares, isOpen ? seat + 1 : 1);

  const payload = speaks ? steps.difference(seed, left, right, seat === 0) : undefined;
  const all = yield* channel.take({ bytes, payload, to: 'everyone', from: holders });
  // By everyone and at once, or the hint's sender would complain alone and take the blame.
  steps.checkRange(all);
  const differences = Array.from({ length: isChoi ? count : count - 1 }, (_, step) =>
    receivedAt(all, seat + step),
  );
  return yield* shareHint(run, receivedAt(all, count - 1).sender, (hint) =>
    steps.reconcileSum(seed, { isChoi, left, differences }, hint),
  );
}

function seatEveryone({ size, position }: GroupSetup): Seating {
  const holders = Array.from({ length: size }, (_, at) => at);
  return { holders, seat: position, sharesGoTo: 'neighbours' };
}

export function apon(run: Run): Rounds<Reconciled> {
  return exchangeInRing(run, false, seatEveryone(run.setup));
}

export function choi(run: Run): Rounds<Reconciled> {
  return exchangeInRing(run, true, seatEveryone(run.setup));
}

/** Each polynomial travels round the ring, and every member multiplies it by its secret. */
export async function* ding(run: Run): Rounds<Reconciled> {
  const { steps, setup, channel, seed } = run;
  const { size, position } = setup;
  const route = {
    bytes: steps.polynomialBytes,
    to: [(position + 1) % size],
    from: [(position + size - 1) % size],
  };
  let received = receivedAt(yield* channel.take({ ...route, payload: steps.pass(seed, 0) }), 0);
  for (let round = 1; round < size - 1; round++) {
    const payload = steps.pass(seed, round, received);
    received = receivedAt(yield* channel.take({ ...route, payload }), 0);
  }
  return yield* shareHint(run, 0, (hint) => steps.reconcilePass(seed, received, hint));
}

/** Through the channel, so that every member signs its tag, and with it the nonces and the key. */
async function* shareTag(
  { setup, channel }: Omit<Run, 'seed'>,
  payload: Bytes,
  candidateSecret: Bytes,
): Rounds<Bytes> {
  const from = Array.from({ length: setup.size }, (_, at) => at);
  const turn = { bytes: payload.length, payload, from, candidateSecret };
  const tags = yield* channel.take({ ...turn, to: 'everyone' });
  return concat(...tags.map((tag) => tag.payload));
}

/** Runs an exchange to a confirmed epoch secret, so that a failed reconciliation is a fault. */
export async function* runExchange(exchange: Exchange, run: Omit<Run, 'seed'>): Rounds<Bytes> {
  const { setup, channel } = run;
  const seed = randomBytes(SEED_BYTES);
  const derive = (...inputs: Uint8Array[]): Bytes =>
    hash(
      'rlwe epoch secret',
      [channel.binding(), setup.inviteSecret, ...inputs],
      EPOCH_SECRET_BYTES,
    );
  let secret: Bytes | undefined;
  try {
    if (setup.size === 1) return derive(seed);
    yield* channel.open();
    const { key, hint } = yield* exchange({ ...run, seed });
    const candidate = (secret = derive(hint, key));
    wipe(key, seed);
    // Several wrong tags say nothing of who sent a bad polynomial, so nobody is blamed for them.
    yield* confirm(setup, candidate, { shareTag: (tag) => shareTag(run, tag, candidate) });
    return secret.slice();
  } finally {
    wipe(seed, secret);
  }
}
