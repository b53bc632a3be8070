// The one key of a carrier that sends the same frames to everyone, as through an SFU.
import { Alarm } from '../../base/clock.js';
import type { KeptEpoch } from './call-keys.js';
import type { CarrierHost } from './carrier.js';
import { type Link, WorkerKeys } from './worker-keys.js';

/** The relay tells of a lost socket within this time. A key that need not be used yet waits that long. */
const LOSS_NOTICE_MS = 2500;
/** And of a socket that has fallen silent, within this time of its being sent a key. */
const SILENCE_NOTICE_MS = 12_000;

/** The newest that the present callers hold, or else the newest of all. */
export function keyForAll<Keys>(sendable: readonly KeptEpoch<Keys>[]): KeptEpoch<Keys> | undefined {
  return sendable.find(({ isWidelyHeld }) => isWidelyHeld) ?? sendable[0];
}

/** Keeps a routed worker sending under a key that every caller holds, until the call ends. */
export function followSharedKey(host: CarrierHost, link: Link): void {
  const { clock, roll, room, signal } = host;
  const alarm = new Alarm(clock);
  /** For each visit, the epochs that ended before it. A call starts with only the newest key. */
  let missed = new Map<string, readonly string[]>();
  const choose = (): void => {
    const { held, sendable } = worker.keys;
    const callers = roll.callers.filter(({ member }) => member.id !== room.self.id);
    const ended = held.slice(0, -1).map(({ id }) => id);
    const visits = callers.map(({ member, presence }) => `${member.id} ${presence.visit}`);
    missed = new Map(visits.map((visit) => [visit, missed.get(visit) ?? ended]));
    const lacked = new Set([...missed.values()].flat());
    const others = callers.map(({ member }) => member);
    const common = sendable.filter(({ id, epoch, isWidelyHeld, isSpoiled }) => {
      if (!isWidelyHeld || isSpoiled || lacked.has(id)) return false;
      const members = new Set(epoch?.members.map((member) => member.id));
      // Frames under a key of this member's last seat would be taken for a leaver's.
      return [room.self, ...others].every((member) => members.has(member.id));
    });
    const settledAt = clock.now() - LOSS_NOTICE_MS;
    const awaySince = Math.min(...others.map((member) => roll.awaySince(member) ?? Infinity));
    const reachedAllAt = Math.min(settledAt, awaySince - SILENCE_NOTICE_MS);
    const surest = common.find(({ heldSince }) => heldSince <= reachedAllAt) ?? common.at(-1);
    worker.route(undefined, surest ?? keyForAll(sendable));
    const next = sendable.findLast(({ heldSince }) => heldSince > settledAt);
    if (next) alarm.set(next.heldSince - settledAt, choose);
    else alarm.clear();
  };
  const worker = new WorkerKeys(host, link, choose);
  if (signal.aborted) return;
  signal.addEventListener('abort', roll.events.on('change', choose));
  host.follow(worker.keys);
}
