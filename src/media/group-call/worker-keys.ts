// Keeps a call's keys in our own worker, and tells it which to send under.
import { entryOf } from '../../base/collections.js';
import { ConclaveError } from '../../base/errors.js';
import type { Epoch } from '../../room/types.js';
import { type LaneId, secretOf, takeLane } from '../key-feed.js';
import type { WorkerLink } from '../worker-link.js';
import { CallKeys, type KeptEpoch, type KeyStore } from './call-keys.js';
import type { CarrierHost } from './carrier.js';

export type Link = Pick<WorkerLink, 'post' | 'ask'>;

function storeIn(link: Link): KeyStore<string> {
  return {
    hold(epoch): string {
      link.post({ type: 'keep', epoch: secretOf(epoch) });
      return epoch.id;
    },
    async settled(): Promise<void> {
      await link.ask('sync');
    },
    wipe: (id) => link.post({ type: 'wipe', id }),
  };
}

export class WorkerKeys {
  readonly keys: CallKeys<string>;
  readonly #host: CarrierHost;
  readonly #link: Link;
  readonly #lanes = new WeakMap<object, LaneId | undefined>();

  /** `changed` must route every receiver again. It is first called from `host.follow(keys)`. */
  constructor(host: CarrierHost, link: Link, changed: () => void) {
    this.#host = host;
    this.#link = link;
    this.keys = new CallKeys(host.clock, host.options.rideOutMs, storeIn(link), {
      changed: () => {
        changed();
        host.setPaused(this.keys.sendable.length === 0);
      },
      lost: (memberId) => host.roll.drop(memberId),
      close: (reason) => host.fail(reason),
    });
  }

  /** No id stands for the connections that name no member. No epoch stops the sending. */
  route(memberId: string | undefined, kept: KeptEpoch<string> | undefined): void {
    const epoch = kept?.epoch;
    const lane = epoch && entryOf(this.#lanes, kept, () => this.#takeLane(epoch));
    const route = lane && { id: kept.id, ...lane, validForMs: this.keys.validForMs(kept) };
    this.#link.post({ type: 'route', memberId, route });
  }

  #takeLane(epoch: Epoch): LaneId | undefined {
    const lane = takeLane(this.#host.room, epoch);
    if (!(lane instanceof ConclaveError)) return lane;
    this.#host.fail(lane);
    return undefined;
  }
}
