// Starts and stops the processes of one measurement.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Plugin } from 'esbuild';
import { bundle, bundleFolder } from '../../scripts/bench/bundle.js';
import { writeAtomically } from '../../scripts/support/files.js';
import type { BareMembersApi } from './processes/bare-members.js';
import type { BareRelayApi } from './processes/bare-relay.js';
import type { ChurnersApi } from './processes/churners.js';
import type { MembersApi, Place } from './processes/members.js';
import type { RelayApi } from './processes/relay.js';
import type { SimulationApi } from './processes/simulation.js';
import type { StandInsApi } from './processes/stand-ins.js';
import { Remote } from './remote.js';

interface Apis {
  relay: RelayApi;
  members: MembersApi;
  churners: ChurnersApi;
  'stand-ins': StandInsApi;
  simulation: SimulationApi;
  'bare-relay': BareRelayApi;
  'bare-members': BareMembersApi;
}

const NAMES = [
  'relay',
  'members',
  'churners',
  'stand-ins',
  'simulation',
  'bare-relay',
  'bare-members',
];

/** Lifts the wire's and the suite's limits of 4,096 seats, and changes nothing else. */
const moreSeats: Plugin = {
  name: 'more-seats',
  setup(builder) {
    builder.onLoad({ filter: /(wire.limits|group.suite)\.ts$/ }, ({ path: file }) => ({
      contents: readFileSync(file, 'utf8').replace('_MEMBERS = 4096', '_MEMBERS = 16_384'),
      loader: 'ts',
    }));
  },
};

/** The number of processes that members are spread over. */
export const WORKERS = 2;
const JOIN_WAVE = 100;
const POLL_MS = 100;
const PATIENCE_MS = 300_000;

export type Workers<Name extends keyof Apis> = readonly [Remote<Apis[Name]>, Remote<Apis[Name]>];

export class Stage {
  readonly #running: { stop(): Promise<void> }[] = [];

  /** Processes are bundled, so that no TypeScript loader counts towards their time or memory. */
  static async use(measure: (stage: Stage) => Promise<void>): Promise<void> {
    const stage = new Stage();
    try {
      for (const name of NAMES) {
        const script = await bundle(
          'node',
          `export * from './bench/relay/processes/${name}.js'`,
          name === 'simulation' ? [moreSeats] : [],
        );
        writeAtomically(path.join(bundleFolder, `${name}.js`), script);
      }
      await measure(stage);
    } finally {
      await stage.clear();
      rmSync(bundleFolder, { recursive: true, force: true });
    }
  }

  start<Name extends keyof Apis>(name: Name): Remote<Apis[Name]> {
    const remote = new Remote<Apis[Name]>(path.join(bundleFolder, `${name}.js`));
    this.#running.push(remote);
    return remote;
  }

  startWorkers<Name extends keyof Apis>(name: Name): Workers<Name> {
    return [this.start(name), this.start(name)];
  }

  async clear(): Promise<void> {
    await Promise.all(this.#running.splice(0).map((remote) => remote.stop()));
  }
}

export function shareOf(total: number, worker: number): number {
  return Math.floor((total + WORKERS - 1 - worker) / WORKERS);
}

export async function waitFor(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(POLL_MS);
  }
}

/** Waits until every member is secure, with one key to each room. */
export function settle(workers: Workers<'members'>, size: number, rooms = 1): Promise<void> {
  return waitFor('the rooms to settle', async () => {
    const lists = await Promise.all(workers.map((worker) => worker.call('epochIds', size)));
    const ids = new Set(lists.flat());
    return ids.size === rooms && !ids.has(null);
  });
}

/** Joins one member for each entry, a wave at a time. */
export async function joinAll(workers: Workers<'members'>, places: Place[]): Promise<void> {
  for (let start = 0; start < places.length; start += JOIN_WAVE) {
    const wave = places.slice(start, start + JOIN_WAVE);
    await Promise.all(
      workers.map((worker, w) =>
        worker.call(
          'join',
          wave.filter((_, i) => i % WORKERS === w),
        ),
      ),
    );
  }
}

export async function joinStandIns(
  workers: readonly Remote<StandInsApi>[],
  place: Place,
  count: number,
): Promise<void> {
  for (let wave = 0; wave * JOIN_WAVE < count; wave++) {
    await workers[wave % workers.length]?.call(
      'join',
      place,
      Math.min(JOIN_WAVE, count - wave * JOIN_WAVE),
    );
  }
}
