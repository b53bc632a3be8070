// Rooms on a real relay, in which the library meets second clients of wire version 2.
import { createIdentity, createInvite, joinRoom } from 'pq-conclave';
import { ringSuite } from 'pq-conclave/group';
import { expect, onTestFinished, vi } from 'vitest';
import { systemClock } from '../../src/base/clock.js';
import { eventually, startRelay } from '../relay/support/members.js';
import { hex } from './notation.js';
import { SecondClient } from './second-client.js';

const SLOWNESS = 100;

/** The relay chooses rings by who is prompt. On a slow clock everyone is, however busy the machine. */
function slowTheClock() {
  const { after } = systemClock;
  const [start, wallStart] = [performance.now(), Date.now()];
  const now = () => start + (Date.now() - wallStart) / SLOWNESS;
  vi.spyOn(performance, 'now').mockImplementation(now);
  vi.spyOn(systemClock, 'now').mockImplementation(now);
  vi.spyOn(systemClock, 'after').mockImplementation((ms, run) =>
    after(Math.min(ms * SLOWNESS, 2 ** 31 - 1), run),
  );
  onTestFinished(() => void vi.restoreAllMocks());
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

/** Seats a 'library' or a 'client' for each of `kinds`, in turn. So the first is the keeper. */
export async function meet(
  kinds: string,
  { commitment = 'hash', isHosted = false, ...options } = {},
) {
  slowTheClock();
  const { url: relay } = await startRelay();
  const suite = await ringSuite({ commitment });
  const host = await createIdentity();
  const invite = await createInvite({ suite, ...(isHosted && { host }), ...options });

  async function enter(kind: string, given = {}) {
    const common = {
      relay,
      invite,
      name: kind,
      metadata: `the ${kind}'s claim`,
      identity: await createIdentity(),
      ...given,
    };
    if (kind === 'client') {
      const client = new SecondClient({ ...common, identity: common.identity.export() });
      onTestFinished(() => client.seat.cut());
      return client;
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
    return { room, id: room.self.id, messages, gaps, warnings, streams, send: room.send };
  }

  const members = [];
  for (const kind of kinds.split(' ')) {
    members.push(await enter(kind, members.length === 0 ? { identity: host } : {}));
    await agree(members);
  }
  return { members, enter };
}
