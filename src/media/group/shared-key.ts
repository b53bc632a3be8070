// The one key of a carrier that sends the same frames to everyone, as through an SFU.
import type { KeptEpoch } from './call-keys.js';
import type { CarrierHost } from './carrier.js';
import { type Link, WorkerKeys } from './worker-keys.js';

/** The newest that suits everyone. If none does, those who are present come first. */
export function keyForAll<Keys>(
  sendable: readonly KeptEpoch<Keys>[],
  suitsAll: (kept: KeptEpoch<Keys>) => boolean = () => true,
): KeptEpoch<Keys> | undefined {
  const ready = sendable.filter(({ isWidelyHeld }) => isWidelyHeld);
  return ready.find(suitsAll) ?? ready[0] ?? sendable[0];
}

/** Keeps a routed worker sending under a key that every caller holds, until the call ends. */
export function followSharedKey(host: CarrierHost, link: Link): void {
  const { roll, room, signal } = host;
  const choose = (): void => {
    const others = roll.callers.filter(({ member }) => member.id !== room.self.id);
    const suitsAll = ({ epoch }: KeptEpoch<string>): boolean => {
      const members = new Set(epoch?.members.map(({ id }) => id));
      const number = epoch?.number ?? Infinity;
      return others.every(
        ({ member }) => members.has(member.id) && number <= roll.awayAfter(member),
      );
    };
    worker.route(undefined, keyForAll(worker.keys.sendable, suitsAll));
  };
  const worker = new WorkerKeys(host, link, choose);
  if (signal.aborted) return;
  signal.addEventListener('abort', roll.events.on('change', choose));
  host.follow(worker.keys);
}
