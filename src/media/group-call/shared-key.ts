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
  const choose = (): void => {
    const { sendable } = worker.keys;
    const others = roll.callers.flatMap(({ member }) => (member.id === room.self.id ? [] : member));
    const common = sendable.filter(({ epoch, isWidelyHeld, isSpoiled }) => {
      if (!isWidelyHeld || isSpoiled) return false;
      const members = new Set(epoch?.members.map(({ id }) => id));
      return others.every(({ id }) => members.has(id));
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
