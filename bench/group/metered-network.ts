import type { Transport, TransportConnection, TransportListener } from 'pq-conclave';
import { Hub, readJoin } from '../../server/hub/hub.js';
import { DEFAULT_HUB_LIMITS, type Inlet } from '../../server/hub/types.js';
import type { Clock } from '../../src/base/clock.js';
import { entryOf } from '../../src/base/collections.js';
import { randomBytes } from '../../src/base/random.js';
import { MAX_MEMBERS } from '../../src/wire/limits.js';
import { sum } from '../harness/measure.js';

const FIELDS = ['milliseconds', 'sent', 'received'] as const;

/** What one party has spent. */
export class Meter {
  milliseconds = 0;
  sent = 0;
  received = 0;

  static meanOf(meters: readonly Meter[]): Meter {
    const total = new Meter();
    for (const field of FIELDS) total[field] = sum(meters.map((meter) => meter[field]));
    return total.over(meters.length);
  }

  over(count: number): Meter {
    const share = new Meter();
    for (const field of FIELDS) share[field] = this[field] / count;
    return share;
  }
}

interface Task {
  work: (() => void) | undefined;
  readonly meter: Meter | undefined;
}

const PATIENCE_MS = 600_000;

/**
 * Connects members to the relay's real state machine, in memory and on a virtual clock. One frame
 * or timer runs at a time, and the real time that it takes goes on its party's meter.
 */
export class MeteredNetwork {
  readonly relay = new Meter();
  /** A member works in microtasks. Its clock runs until it has sent nothing for this many. */
  quietTicks = 100;
  readonly #hub = new Hub({
    limits: { ...DEFAULT_HUB_LIMITS, maxMembers: MAX_MEMBERS },
    clock: this.clockOf(this.relay),
    observer: {},
    randomBytes,
  });
  /** By the time at which they are due. */
  readonly #tasks = new Map<number, Task[]>();
  #now = 0;
  #running: Meter | undefined;

  clockOf(meter: Meter | undefined): Clock {
    return {
      now: () => this.#now,
      after: (delayMs, work) => {
        const task: Task = { work, meter };
        entryOf(this.#tasks, this.#now + Math.ceil(Math.max(0, delayMs)), () => []).push(task);
        return () => (task.work = undefined);
      },
    };
  }

  transportOf(meter: Meter | undefined, latencyMs: number): Transport {
    return { connect: (listener) => this.#connect(listener, meter, latencyMs) };
  }

  /** Lets time pass until `isDone` holds, and then `restMs` more. */
  async runUntil(isDone: () => boolean, restMs = 0): Promise<void> {
    const giveUpAt = this.#now + PATIENCE_MS;
    while (!isDone()) {
      if (!(await this.#step(giveUpAt))) throw new Error('The room did not settle');
    }
    const end = this.#now + restMs;
    while (await this.#step(end));
  }

  /** Runs `work` now, on this meter. */
  async charge(meter: Meter, work: () => void): Promise<void> {
    const start = performance.now();
    this.#running = meter;
    work();
    for (
      let quiet = 0, sent = meter.sent;
      meter !== this.relay && quiet < this.quietTicks;
      quiet++
    ) {
      await Promise.resolve();
      if (meter.sent !== sent) [quiet, sent] = [0, meter.sent];
    }
    this.#running = undefined;
    meter.milliseconds += performance.now() - start;
  }

  /** Runs the tasks that are due first, unless that is after `end`. */
  async #step(end: number): Promise<boolean> {
    const due = Math.min(...this.#tasks.keys());
    this.#now = Math.min(due, end);
    if (due > end) return false;
    // Tasks that these add for the same moment are run too.
    for (const { work, meter } of this.#tasks.get(due) ?? []) {
      if (work && meter) await this.charge(meter, work);
      else work?.();
    }
    this.#tasks.delete(due);
    return true;
  }

  #connect(
    listener: TransportListener,
    meter: Meter | undefined,
    latencyMs: number,
  ): TransportConnection {
    const [down, up] = [this.clockOf(meter), this.clockOf(this.relay)];
    let inlet: Inlet | undefined;
    const link = {
      send: (frame: Uint8Array): void => {
        this.relay.sent += frame.length;
        if (meter) meter.received += frame.length;
        // As from a socket, a member gets a copy of its own.
        const own = meter ? frame.slice() : frame;
        down.after(latencyMs, () => listener.message(own));
      },
      close: (code: number, reason: string): void =>
        void down.after(latencyMs, () => listener.close(code, reason)),
    };
    return {
      send: (frame) => {
        if (meter && inlet && this.#running !== meter)
          throw new Error('A member worked off its clock');
        if (meter) meter.sent += frame.length;
        this.relay.received += frame.length;
        up.after(latencyMs, () => {
          if (inlet) inlet.receive(frame);
          else inlet = this.#hub.join(readJoin(frame), link);
        });
      },
      close: () => void up.after(latencyMs, () => inlet?.end()),
    };
  }
}
