// Key pairs that await their ciphertexts, and the messages that carried them. Never saved.
import { type Bytes, equalBytes, wipe } from '../base/bytes.js';
import type { Encapsulations, KeyPairs } from './kems.js';

// A first request may be a replay from an earlier session, and only its answer would tell. So each
// gets an offer of its own, on the same key pairs, and does not displace the offer to the true one.
const MAX_LAUNCHES = 8;

export interface Launch {
  readonly id: Uint8Array;
  readonly message: Bytes;
  /** What a first offer answers, and what it encapsulated in doing so. */
  readonly requestId: Uint8Array;
  readonly sent: Encapsulations;
}

export class Flight {
  readonly keys: KeyPairs;
  readonly #launches: Launch[] = [];

  constructor(keys: KeyPairs) {
    this.keys = keys;
  }

  get newest(): Launch | undefined {
    return this.#launches.at(-1);
  }

  find(field: 'id' | 'requestId', id: Uint8Array): Launch | undefined {
    return this.#launches.find((launch) => equalBytes(launch[field], id));
  }

  add(launch: Launch): void {
    if (this.#launches.length === MAX_LAUNCHES)
      wipe(...(this.#launches.shift()?.sent.secrets ?? []));
    this.#launches.push(launch);
  }

  end(): void {
    this.keys.secretKeys.dispose();
    for (const { sent } of this.#launches) wipe(...sent.secrets);
  }
}
