// Rooms whose ring edges run an exchange without KEM keys.
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { describe, expect, test } from 'vitest';
import { ringSuite } from '../../src/group/index.js';
import { generateMember, runInMemory } from '../../src/group/simulate.js';
import { resolveSuite } from '../../src/group/suite.js';
import { createIdentity, createInvite, importIdentity } from '../../src/index.js';
import { peikert } from '../../src/pair/index.js';
import { zzdsd210 } from '../../src/research/lattice/zzdsd.js';
import { H, join as joined, PREFIX } from '../interop/notation.js';
import { expectAllHear, join, oneKey, startRelay } from '../relay/support/members.js';
import { failure } from '../support/failure.js';
import { changePayloads, flipped, inRound } from '../support/hooks.js';
import { World } from '../support/world.js';

const exchanges = await Promise.all([peikert(), zzdsd210({ rejectionConstant: 'paper' })]);

describe.each(exchanges)('$name', async (exchange) => {
  const suite = await ringSuite({ exchange });
  const edgeRounds = exchange.messageLengths.map((_, index) => index + 1);

  test('members join, chat and are removed through a real relay', async () => {
    const { url } = await startRelay();
    const invite = await createInvite({ suite });
    const members = [];
    while (members.length < 3) {
      const identity = await importIdentity((await createIdentity({ suite })).export(), { suite });
      members.push(await join(url, { suite, invite, identity }));
      await oneKey(members);
    }
    await expectAllHear(members, 'hello');
    const sent = members[0].room.epoch.rounds.map(({ bytesSent }) => bytesSent);
    expect(sent).toEqual([...exchange.messageLengths, 32, 64, 32]);

    await members[0].room.remove(members.pop().room.self.id);
    await oneKey(members);
    await expectAllHear(members, 'still here');
    await expect(join(url, { suite, invite })).rejects.toEqual(failure('suite-mismatch'));
  });

  describe.each([
    ['flips a bit', changePayloads(flipped)],
    ['sends all ones', changePayloads((bytes) => bytes.map(() => 0xff))],
  ])('a member that always %s', (_, change) => {
    test.each(edgeRounds)('in round %i is left out of the ring', async (round) => {
      const world = await World.create({ suite, seed: round });
      const [faulty, bob, cy] = await world.gather('Faulty', 'Bob', 'Cy');
      Object.assign(faulty, inRound(round, change));
      const { id, ring } = await world.finish(bob.room.rekey(), 10_000);
      await world.clock.advance(100);
      expect(ring.map(({ name }) => name)).not.toContain('Faulty');
      expect(cy.room.epoch.id).toEqual(id);
    });

    test.each(edgeRounds)('in round %i of wire 1 is named and evicted', async (round) => {
      const world = await World.create({ suite, seed: round, wire: 1 });
      const [faulty, ...others] = await world.gather('Faulty', 'Bob', 'Cy');
      Object.assign(faulty, inRound(round, change));
      others[0].room.rekey();
      await world.clock.advance(10_000);
      await world.converge(others);
      expect(faulty.events.close).toEqual([failure('evicted')]);
      const warnings = [faulty, ...others].flatMap(({ events }) => events.warning);
      expect(warnings).toContainEqual(failure('member-dropped', '"Faulty"'));
      expect(warnings).toContainEqual(failure('handshake-failed', 'The fault lies with "'));
    });
  });
});

test("an identity for Peikert's default opens without its suite", async () => {
  const identity = await createIdentity({ suite: await ringSuite({ exchange: exchanges[0] }) });
  expect((await importIdentity(identity.export())).fingerprint).toBe(identity.fingerprint);
});

test("only the invite's secret shows whose signatures a Peikert edge carries", async () => {
  const suite = await resolveSuite(await ringSuite({ exchange: exchanges[0] }));
  const members = await Promise.all([0, 1].map(() => generateMember(suite.handshakeKeys)));
  const sent = [[], []];
  let shared;
  async function* run(setup) {
    shared = setup;
    const rounds = suite.run(setup);
    let step = await rounds.next();
    for (; !step.done; step = await rounds.next(yield step.value)) {
      sent[setup.position].push(step.value.directs[0]?.payload);
    }
    return step.value;
  }
  await runInMemory({ ...suite, run }, members);

  const [offer, reply, proof] = [sent[0][0], sent[1][1], sent[0][2]];
  const binding = joined(shared.context, Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 1));
  const transcript = H('peikert transcript', [binding, offer, reply.subarray(0, 1120)]);
  for (const [role, masked, { publicKey }] of [
    ['initiator', proof.subarray(0, -32), members[0]],
    ['responder', reply.subarray(1120, -32), members[1]],
  ]) {
    const context = joined(`${PREFIX}peikert ${role}`);
    const statement = joined(context, transcript);
    const mask = H('group signature mask', [shared.inviteSecret, statement], masked.length);
    const verdicts = [masked, masked.map((byte, i) => byte ^ mask[i])].map((signature) =>
      ml_dsa65.verify(signature, transcript, publicKey.bytes, { context }),
    );
    expect(verdicts).toEqual([false, true]);
  }
});
