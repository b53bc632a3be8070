// Rooms on a real relay, in which the library meets second clients of wire version 2.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createIdentity, createInvite, joinRoom } from 'pq-conclave';
import { ringSuite } from 'pq-conclave/group';
import { expect, onTestFinished } from 'vitest';
import { eventually, startRelay } from '../relay/support/members.js';
import { hex } from './notation.js';
import { SecondClient } from './second-client.js';
import { slowTheClock } from './slow-clock.js';
import { tap } from './tap.js';

/** A relay whose port outlives it. */
async function restartableRelay() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  let relay = await startRelay({ server });
  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async restart() {
      await relay.close();
      relay = await startRelay({ server });
    },
  };
}

/** Waits until exactly these members share an epoch, other than the one with the id `after`. */
export const agree = (members, after?: string) =>
  eventually(() => {
    for (const { seat } of members) expect(seat?.failure).toBeUndefined();
    const ids = members.map((it) => it.room?.epoch.id ?? hex(it.epoch.keys.id));
    expect(ids).toEqual(members.map(() => ids[0]));
    expect(ids[0]).not.toBe(after);
    expect(members[0].room?.epoch.members ?? members[0].members).toHaveLength(members.length);
    return ids[0];
  });

/** Waits until a member has had exactly the messages with this data. */
export const hears = (member, data: unknown[]) =>
  eventually(() =>
    expect(member.seat?.failure ?? member.messages.map((it) => it.data)).toEqual(data),
  );

/**
 * Seats a 'library' or a 'client' for each of `kinds`, in turn. So the first is the keeper. With
 * `isTapped`, each has a `link`.
 */
export async function meet(
  kinds: string,
  { commitment = 'hash', isHosted = false, isTapped = false, ...options } = {},
) {
  const clock = slowTheClock();
  const relay = await restartableRelay();
  const suite = await ringSuite({ commitment });
  const host = await createIdentity();
  const invite = await createInvite({ suite, ...(isHosted && { host }), ...options });

  async function enter(kind: string, given = {}) {
    const link = isTapped ? await tap(relay.url) : undefined;
    const common = {
      relay: link?.url ?? relay.url,
      invite,
      name: kind,
      metadata: `the ${kind}'s claim`,
      identity: await createIdentity(),
      ...given,
    };
    if (kind === 'client') {
      const client = new SecondClient({ ...common, identity: common.identity.export() });
      onTestFinished(() => client.seat.cut());
      return Object.assign(client, { link });
    }
    const room = await joinRoom({ ...common, suite });
    onTestFinished(() => room.leave());
    const [messages, gaps, warnings, streams] = [[], [], [], []];
    const hear =
      (topic) =>
      ({ from, data, isPrivate }) =>
        messages.push({ from: from.id, data, topic, isPrivate });
    room.on('message', hear(''));
    room.subscribe('cursor', hear('cursor'));
    room.on('gap', ({ from }) => gaps.push(from?.id));
    room.on('warning', ({ code }) => warnings.push(code));
    room.on('stream', ({ stream, ...about }) => {
      const bytes = new Response(stream).arrayBuffer();
      streams.push({
        ...about,
        outcome: bytes.then(
          (it) => hex(new Uint8Array(it)),
          (error) => error,
        ),
      });
    });
    return { room, link, id: room.self.id, messages, gaps, warnings, streams, send: room.send };
  }

  const members = [];
  for (const kind of kinds.split(' ')) {
    members.push(await enter(kind, members.length === 0 ? { identity: host } : {}));
    await agree(members);
  }

  /** Needs `isTapped`. Each member comes back as far as its link, and waits there for `letIn`. */
  async function restart() {
    for (const { link } of members) link.hold('join');
    await relay.restart();
    for (const { seat } of members.filter((it) => it.seat)) {
      await eventually(() => expect(seat.closeCode).toBe(1012));
      seat.connect();
    }
    await clock.runUntil(() => {
      for (const { link } of members) expect(link.saw('join')).toHaveLength(2);
    });
  }

  return { members, enter, clock, restart };
}

/** Resolves once the restarted relay has given this member a table. */
export async function letIn({ link }) {
  const { length } = link.saw('attempt');
  link.release();
  await eventually(() => expect(link.saw('attempt').length).toBeGreaterThan(length));
}
