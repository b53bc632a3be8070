// Times whole exchanges with a clock around each step, since ephemeral state serves only once.
// Long-term keys are held ready, as they are in a room.
import { NO_BYTES } from '../../src/base/bytes.js';
import { randomBytes } from '../../src/base/random.js';
import { generateMember } from '../../src/group/simulate.js';
import { generateKeys } from '../../src/kem/held-keys.js';
import type { Conversation, PairExchange, PairSetup } from '../../src/exchange/exchange.js';
import { requireSameBytes } from '../harness/agreement.js';
import { casesOfLaps } from '../harness/laps.js';
import { loopOver, sum } from '../harness/measure.js';
import type { Case, Contender, Traffic } from '../harness/types.js';

// Rejection sampling makes single runs uneven. The median of shorter batches would fall below the mean.
const BATCH = { leastRuns: 8, leastMs: 16 };
/** The paper's words for the initiator and the responder, who take turns in this order. */
export const parties = ['sender', 'receiver'] as const;
const TOTAL = 'total';

type Setups = readonly [initiator: PairSetup, responder: PairSetup];

/** Runs one exchange, and gives the milliseconds of each step. */
async function timeSteps(exchange: PairExchange, setups: Setups): Promise<number[]> {
  const conversations: Conversation[] = [exchange.initiate(setups[0])];
  const [times, keys] = [new Array<number>(), new Array<Uint8Array>()];
  for (let message: Uint8Array = NO_BYTES; keys.length < 2;) {
    const start = performance.now();
    const party = (conversations[times.length % 2] ??= exchange.respond(setups[1], message));
    const step = await party.next(message);
    times.push(performance.now() - start);
    if (step.done) keys.push(step.value.key);
    message = step.done ? (step.value.message ?? NO_BYTES) : step.value;
  }
  requireSameBytes(`${exchange.name} exchanging`, keys[0] ?? NO_BYTES, keys[1] ?? NO_BYTES);
  return times;
}

/** Each operation, and the steps that it adds up. A party with one step has no row for it. */
function operationsOf({ messageLengths }: PairExchange): [name: string, steps: number[]][] {
  const all = [...messageLengths.keys(), messageLengths.length];
  const rows = parties.flatMap((party, side): [string, number[]][] => {
    const own = all.filter((step) => step % 2 === side);
    const each = own.map((step, at): [string, number[]] => [`${party}, step ${at + 1}`, [step]]);
    return [[party, own], ...(own.length > 1 ? each : [])];
  });
  return [...rows, [TOTAL, all]];
}

/** The initiator's. */
function trafficOf({ messageLengths }: PairExchange): Traffic {
  const sentBy = (side: number): number =>
    sum(messageLengths.filter((_, index) => index % 2 === side));
  return { sent: sentBy(0), received: sentBy(1) };
}

/** The mean milliseconds of each step. */
async function timeBatch(exchange: PairExchange, setups: Setups): Promise<number[]> {
  const totals: number[] = [];
  const end = performance.now() + BATCH.leastMs;
  let runs = 0;
  for (; runs < BATCH.leastRuns || performance.now() < end; runs++) {
    const times = await timeSteps(exchange, setups);
    for (const [step, time] of times.entries()) totals[step] = (totals[step] ?? 0) + time;
  }
  return totals.map((total) => total / runs);
}

export async function casesOf(contender: Contender, exchange: PairExchange): Promise<Case[]> {
  const [ada, bob] = [await generateMember(exchange.keys), await generateMember(exchange.keys)];
  const binding = randomBytes(32);
  const setups: Setups = [
    { own: ada, peer: bob.publicKey, binding },
    { own: bob, peer: ada.publicKey, binding },
  ];

  const rows = await casesOfLaps(contender, async () => {
    const means = await timeBatch(exchange, setups);
    return Object.fromEntries(
      operationsOf(exchange).map(([operation, steps]) => [
        operation,
        {
          milliseconds: sum(steps.map((step) => means[step] ?? NaN)),
          ...(operation === TOTAL && trafficOf(exchange)),
        },
      ]),
    );
  });
  const keygen = loopOver([exchange.keys], generateKeys);
  return [{ contender, operation: 'keygen', run: keygen }, ...rows];
}
