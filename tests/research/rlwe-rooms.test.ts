import { createIdentity, createInvite, importIdentity } from 'pq-conclave';
import { aponSuite, choiSuite, dingSuite, qTeslaPI } from 'pq-conclave/research';
import { expect, test } from 'vitest';
import {
  expectAllHear,
  join,
  oneKey,
  startRelay,
  type TestMember,
} from '../relay/support/members.js';

test.each([
  ['Apon', () => aponSuite()],
  ['Choi with Falcon', () => choiSuite({ signature: 'Falcon-512' })],
  ['Apon with qTESLA', async () => aponSuite({ signature: await qTeslaPI() })],
])('%s: members join, chat, are removed and leave through a real relay', async (_, load) => {
  const [suite, { url }] = [await load(), await startRelay()];
  const invite = await createInvite({ suite });
  const members: TestMember[] = [];
  const epochs = new Set<string>();
  while (members.length < 4) {
    const created = await createIdentity({ suite });
    const identity = await importIdentity(created.export(), { suite });
    members.push(await join(url, { suite, invite, identity }));
    epochs.add(await oneKey(members));
  }
  await expectAllHear(members, 'hello');

  await members[0].room.remove(members[3].room.self.id);
  epochs.add(await oneKey(members.slice(0, 3)));
  await members[0].room.leave();
  epochs.add(await oneKey(members.slice(1, 3)));
  await expectAllHear(members.slice(1, 3), 'still here');
  expect(epochs.size).toBe(6);
});

test("Ding's room takes five, and refuses a sixth or another suite's identity", async () => {
  const [suite, { url }] = [await dingSuite(), await startRelay()];
  const invite = await createInvite({ suite });
  const enter = async () => join(url, { suite, invite, identity: await createIdentity({ suite }) });
  await oneKey([await enter(), ...(await Promise.all([enter(), enter(), enter(), enter()]))]);
  await expect(enter()).rejects.toMatchObject({ code: 'room-full' });
  await expect(join(url, { suite, invite })).rejects.toMatchObject({ code: 'suite-mismatch' });
});
