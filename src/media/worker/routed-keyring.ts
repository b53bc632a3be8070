import type { Clock } from '../../base/clock.js';
import { entryOf, keepNewest } from '../../base/collections.js';
import type { Member } from '../../base/errors.js';
import { MAX_EPOCHS_HELD } from '../held-epochs.js';
import type { EpochSecret, Route } from '../messages.js';
import { epochTagIn } from './key-id.js';
import { EpochMedia, type Keys, Lane, noKeyToSendUnder, unknownKey } from './keyring.js';

/**
 * The keys of `joinCall`, where the page chooses an epoch for each receiver. A route ends
 * by the worker's own clock, since the page may be blocked or asleep by then.
 */
export class RoutedKeyring implements Keys {
  readonly #clock: Clock;
  /** Oldest first. */
  #held: EpochMedia[] = [];
  /** They hold no secret, but know which frames have been played, should their keys come again. */
  readonly #wiped = new Map<string, EpochMedia>();
  readonly #lanes = new Map<string, Lane>();
  readonly #routes = new Map<
    string | undefined,
    { readonly id: string; readonly endsAt: number }
  >();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  keep(epoch: EpochSecret): void {
    this.#held.push(new EpochMedia(epoch, this.#wiped.get(epoch.id)));
  }

  wipe(id: string): void {
    const epoch = this.#held.find((held) => held.id === id);
    if (!epoch) return;
    epoch.wipe();
    this.#held = this.#held.filter((held) => held !== epoch);
    this.#lanes.delete(id);
    this.#wiped.delete(id);
    keepNewest(this.#wiped.set(id, epoch), MAX_EPOCHS_HELD);
  }

  route(memberId: string | undefined, route: Route | undefined): void {
    const epoch = this.#held.find(({ id }) => id === route?.id);
    if (!route || !epoch) {
      this.#routes.delete(memberId);
      return;
    }
    entryOf(this.#lanes, epoch.id, () => new Lane(epoch, route.position, route.lane));
    this.#routes.set(memberId, { id: epoch.id, endsAt: this.#clock.now() + route.validForMs });
  }

  laneToSendIn(receiver: Member | undefined): Lane {
    const route = this.#routes.get(receiver?.id);
    const lane = route && this.#clock.now() < route.endsAt && this.#lanes.get(route.id);
    if (lane) return lane;
    throw noKeyToSendUnder();
  }

  epochOf(keyId: bigint): EpochMedia {
    const tag = epochTagIn(keyId);
    const epoch = this.#held.findLast((held) => held.tag === tag);
    if (epoch) return epoch;
    throw unknownKey();
  }
}
