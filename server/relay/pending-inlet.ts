import { CLOSE } from '../../src/wire/close-codes.js';
import type { Link, Inlet } from '../hub/types.js';

// An honest member sends at most a ping before it is welcomed.
const MAX_HELD_FRAMES = 8;
const MAX_HELD_BYTES = 16 * 1024;

/** Stands in for an inlet while its join waits on something, and holds what arrives meanwhile. */
export class PendingInlet implements Inlet {
  readonly #link: Link;
  #inlet: Inlet | undefined;
  #held: Uint8Array[] = [];
  #heldBytes = 0;
  #hasEnded = false;

  constructor(link: Link) {
    this.#link = link;
  }

  /** Calls `open`, unless the member has gone. */
  start(open: () => Inlet): void {
    if (this.#hasEnded) return;
    const inlet = (this.#inlet = open());
    for (const frame of this.#held.splice(0)) inlet.receive(frame);
  }

  receive(frame: Uint8Array): void {
    if (this.#inlet) {
      this.#inlet.receive(frame);
    } else if (!this.#hasEnded) {
      this.#heldBytes += frame.length;
      if (this.#held.push(frame) > MAX_HELD_FRAMES || this.#heldBytes > MAX_HELD_BYTES) {
        this.end();
        this.#link.close(CLOSE.rateLimited, 'too many frames before the welcome');
      }
    }
  }

  end(code?: number): void {
    this.#hasEnded = true;
    this.#held = [];
    this.#inlet?.end(code);
  }
}
