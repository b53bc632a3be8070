// Real members that come and go without end, in rooms that do the same.
import { setTimeout as sleep } from 'node:timers/promises';
import { createIdentity, createInvite, joinRoom, type Room } from '../../../src/index.js';
import { webSocketTransport } from '../../../src/room/websocket-transport.js';
import { serve } from '../remote.js';
import { BreakableLink } from '../../harness/links.js';

const PAUSE_MS = 8000;
const REPLACEMENTS_PER_ROOM = 30;
/** Each member is away for this long in every ten times as long. */
const AWAY_MS = 2000;
const MESSAGE = new Uint8Array(1024);

let joins = 0;

async function flap(room: Room, link: BreakableLink): Promise<void> {
  await sleep(AWAY_MS * (1 + 9 * Math.random()));
  while (room.status !== 'closed') {
    link.setDown(true);
    await sleep(AWAY_MS);
    link.setDown(false);
    await sleep(9 * AWAY_MS);
  }
}

async function join(url: string, invite: string): Promise<Room> {
  const relay = new BreakableLink(webSocketTransport(url));
  const room = await joinRoom({
    relay,
    invite,
    identity: await createIdentity(),
    name: 'A member',
  });
  room.on('message', () => undefined);
  joins++;
  void flap(room, relay);
  return room;
}

async function runRoom(url: string, size: number, replacements: number): Promise<void> {
  const invite = await createInvite();
  const members = await Promise.all(Array.from({ length: size }, () => join(url, invite)));
  for (let i = 0; i < replacements; i++) {
    await sleep(2 * PAUSE_MS * Math.random());
    await members.shift()?.leave();
    const newcomer = await join(url, invite);
    members.push(newcomer);
    await newcomer.send(MESSAGE);
  }
  await Promise.all(members.map((member) => member.leave()));
}

async function runRoomsForever(url: string, size: number, isLasting: boolean): Promise<never> {
  for (;;)
    await runRoom(url, size, isLasting ? Infinity : 2 * REPLACEMENTS_PER_ROOM * Math.random());
}

const api = {
  /** Half of the rooms last throughout, so that a leak within a room shows too. */
  start(url: string, rooms: number, size: number): void {
    for (let i = 0; i < rooms; i++) void runRoomsForever(url, size, i % 2 === 0);
  },
  joins: (): number => joins,
};

export type ChurnersApi = typeof api;
serve(api);
