// "Media keys" in docs/protocol/messages.md: when a caller receives and sends under each epoch.
import { epochTagOf, openOpusFrame, sealOpusFrame } from './media.js';
import { type Bytes, check, same } from './notation.js';
import type { Epoch, SecondSeat } from './second-seat.js';

/** One call with one Opus stream. It has no clock, so it waits for `switch` however long that takes. */
export class SecondCall {
  readonly #seat: SecondSeat;
  #installed?: Epoch;
  #sending?: { epoch: Epoch; index: number };

  constructor(seat: SecondSeat) {
    this.#seat = seat;
    seat.write('media', { isOn: true });
    this.#installed = seat.epoch;
    this.#sendUnder(seat.epoch!);
  }

  receive({ type, serial }): void {
    const { epoch, epochs } = this.#seat;
    if (type === 'welcome') this.#seat.write('media', { isOn: true });
    if (type === 'switch') {
      const named = epochs.find((it) => it.serial === serial);
      if (named) this.#sendUnder(named);
    }
    if (!epoch || epoch === this.#installed) return;
    this.#installed = epoch;
    if (epoch.ring === epoch.roster) this.#sendUnder(epoch);
    else this.#seat.write('ready', { serial: epoch.serial });
  }

  seal(frame: Bytes): Bytes {
    const { keys, roster } = this.#sending!.epoch;
    const place = { position: roster.findIndex(this.#seat.isSelf), call: 1, stream: 1 };
    return sealOpusFrame(keys, { ...place, index: this.#sending!.index++, frame }).sealed;
  }

  open(sealed: Bytes): { from: Bytes; frame: Bytes } {
    const { epochs, unconfirmed } = this.#seat;
    const held = [...epochs, unconfirmed].find(
      (it) => it && same(it.keys.id.subarray(0, 3), epochTagOf(sealed)),
    );
    check(held !== undefined, "the frame's key is held");
    const { position, frame } = openOpusFrame(held.keys, sealed);
    return { from: held.roster[position]!.id, frame };
  }

  /** Going back to an epoch would repeat its counters. */
  #sendUnder(epoch: Epoch): void {
    const { epochs } = this.#seat;
    if (epochs.indexOf(epoch) > epochs.indexOf(this.#sending?.epoch))
      this.#sending = { epoch, index: 0 };
  }
}
