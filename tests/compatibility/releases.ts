// Rooms on real sockets whose members and relay are each of the first release or of this one.
import { createRequire } from 'node:module';
import * as library from 'pq-conclave';
import { ringSuite } from 'pq-conclave/group';
import { createRelay } from 'pq-conclave/relay';
import { expect, onTestFinished } from 'vitest';
import { ensureFirstRelease } from '../../scripts/setup/first-release.js';
import { thisHost } from '../../scripts/setup/host.js';
import { eventually, oneKey } from '../relay/support/members.js';

export type Age = 'old' | 'new';

export const RELEASES = {
  // By `require`, so that Vitest does not transform it.
  old: createRequire(import.meta.url)(await ensureFirstRelease(thisHost)),
  new: { ...library, ringSuite, createRelay },
};

export async function startRelay(age: Age, { limits = {}, port = 0 } = {}) {
  const patient = { joinTimeoutMs: 60_000, roundTimeoutMs: 60_000, pingIntervalMs: 60_000 };
  const relay = await RELEASES[age].createRelay({ port, limits: { ...patient, ...limits } });
  onTestFinished(() => relay.close());
  return relay;
}

/** Identities and invites pass between the releases only as text. */
export const newIdentity = async (age: Age = 'new'): Promise<string> =>
  (await RELEASES[age].createIdentity()).export();

export async function join(age: Age, { identity, commitment, ...options }) {
  const release = RELEASES[age];
  const text = identity ?? (await newIdentity(age));
  const room = await release.joinRoom({
    name: age,
    ...options,
    identity: await release.importIdentity(text),
    ...(commitment && { suite: await release.ringSuite({ commitment }) }),
  });
  onTestFinished(() => room.leave());
  const [heard, gaps, warnings] = [[], [], []];
  room.on('message', ({ from, data }) => heard.push({ from: from.id, data }));
  room.on('gap', (gap) => gaps.push(gap));
  room.on('warning', ({ message }) => warnings.push(message));
  const closed = new Promise((resolve) => room.on('close', resolve));
  return { age, identity: text, room, heard, gaps, warnings, closed };
}

/** Seats the members in turn. The first makes the invite, and with `isHosted` is its host. */
export async function meet(relayAge: Age, ages: Age[], { commitment, isHosted, optionsOf } = {}) {
  const relay = await startRelay(relayAge);
  const first = RELEASES[ages[0]];
  const host = await first.createIdentity();
  const invite = await first.createInvite({
    ...(isHosted && { host }),
    ...(commitment && { suite: await first.ringSuite({ commitment }) }),
  });
  const enter = (age: Age, options = {}) =>
    join(age, { relay: relay.url, invite, commitment, ...options });
  const members = [];
  for (const [i, age] of ages.entries()) {
    const identity = i === 0 ? host.export() : undefined;
    members.push(
      await enter(age, { identity, name: `${age} ${i}`, ...(await optionsOf?.(i, relay)) }),
    );
  }
  await oneKey(members);
  return { relay, invite, members, enter };
}

/** Each member sends each of `messages`, and the others hear exactly those, in order. */
export async function expectEveryoneHeard(members, messages: unknown[] = ['hello']) {
  for (const { heard } of members) heard.length = 0;
  await Promise.all(members.flatMap(({ room }) => messages.map((data) => room.send(data))));
  const expected = messages.length * (members.length - 1);
  await eventually(() => members.forEach(({ heard }) => expect(heard).toHaveLength(expected)));
  for (const receiver of members) {
    for (const { room } of members.filter((sender) => sender !== receiver)) {
      const theirs = receiver.heard.filter(({ from }) => from === room.self.id);
      expect(theirs.map(({ data }) => data)).toEqual(messages);
    }
  }
}
