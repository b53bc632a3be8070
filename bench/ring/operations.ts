// Tables 11 to 13 and 16 of the group-exchange paper: each operation of a KEM, of the exchange
// and of the KEM commitment. Long-term keys are prepared, as they are in a room.
import { NO_BYTES } from '../../src/base/bytes.js';
import { randomBytes } from '../../src/base/random.js';
import { createOpening, kemCommitment } from '../../src/group/commitments.js';
import { generateMember } from '../../src/group/simulate.js';
import { isKem } from '../../src/kem/held-keys.js';
import { abandon, type Conversation, type Ending } from '../../src/exchange/exchange.js';
import { edgeExchangeOf } from '../../src/exchange/two-party.js';
import { requireSameBytes } from '../harness/agreement.js';
import { casesOfCalls } from '../harness/measure.js';
import type { Benchmark, Case } from '../harness/types.js';
import { ringSets, type RingSet, type SecurityLevel } from './sets.js';

async function requestOf(initiator: Conversation): Promise<Uint8Array> {
  const step = await initiator.next();
  if (step.done) throw new Error('The exchange has only one message');
  return step.value;
}

async function endOf(party: Conversation, message: Uint8Array = NO_BYTES): Promise<Ending> {
  const step = await party.next(message);
  if (!step.done) throw new Error('The exchange has more than two messages');
  return step.value;
}

async function casesOf({ name, exchange: face }: RingSet): Promise<Case[]> {
  const exchange = edgeExchangeOf(face);
  const kem = exchange.keys;
  if (!isKem(kem)) throw new Error(`${name} has no KEM keys`);
  const own = await generateMember(kem);
  // One key pair plays both parts, which costs the same and saves a slow key generation.
  const setup = { own, peer: own.publicKey, binding: randomBytes(40) };
  const initiator = exchange.initiate(setup);
  const request = await requestOf(initiator);
  const { message: reply, key } = await endOf(exchange.respond(setup, request));
  requireSameBytes(`${name} exchanging`, (await endOf(initiator, reply)).key, key);

  const commitment = kemCommitment(kem);
  const [context, inviteSecret] = [randomBytes(32), randomBytes(32)];
  const group = { size: 1, position: 0, context, inviteSecret, own, publicKeyAt: () => setup.peer };
  const opening = createOpening(commitment, key);
  const committed = await commitment.commit(group, opening);
  const { cipherText } = await own.publicKey.encapsulate(randomBytes(kem.lengths.coins));

  const operations: Record<string, () => unknown> = {
    'KEM keygen': () => kem.keygen(randomBytes(kem.lengths.seed)),
    'KEM encapsulate': () => own.publicKey.encapsulate(randomBytes(kem.lengths.coins)),
    'KEM decapsulate': () => own.decapsulate(cipherText),
    'exchange: initiate': async () => {
      const fresh = exchange.initiate(setup);
      await fresh.next();
      abandon(fresh);
    },
    'exchange: respond': () => exchange.respond(setup, request).next(),
    'commitment: commit': () => commitment.commit(group, opening),
    'commitment: check': () => commitment.findWrong(group, committed, opening),
  };
  // An ephemeral key may serve once, so each finish has an exchange of its own, off the clock.
  const finish: Case['run'] = async (count) => {
    let milliseconds = 0;
    for (let done = 0; done < count; done++) {
      const fresh = exchange.initiate(setup);
      const response = await endOf(exchange.respond(setup, await requestOf(fresh)));
      const start = performance.now();
      await endOf(fresh, response.message);
      milliseconds += performance.now() - start;
    }
    return milliseconds;
  };
  const contender = { name, kind: 'ours' } as const;
  return [
    ...casesOfCalls(contender, operations),
    { contender, operation: 'exchange: finish', run: finish },
  ];
}

export function ringOperations(level: SecurityLevel): Benchmark {
  return {
    name: `Operations, level ${level}`,
    slow: true,
    async open() {
      const cases: Case[] = [];
      for (const set of await ringSets(level)) cases.push(...(await casesOf(set)));
      return { cases };
    },
  };
}
