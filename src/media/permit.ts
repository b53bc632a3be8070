// Asks the relay for the credentials of its TURN server and its LiveKit.
import { decodeText } from '../base/bytes.js';
import { type Clock, systemClock } from '../base/clock.js';
import { entryOf } from '../base/collections.js';
import { ConclaveError } from '../base/errors.js';
import { ASK_FOR_PERMIT } from '../room/key-followers.js';
import type { Room } from '../room/types.js';
import type { Permit } from '../wire/permit.js';
import { checkOpenRoom } from './follow-keys.js';

type Asking = Room & { readonly [ASK_FOR_PERMIT]: (hear: (json: Uint8Array) => void) => void };

/** A request is lost with its connection, and a short cut may not show in the room's status. */
const ASK_AGAIN_MS = 3000;

const isText = (value: unknown): value is string => typeof value === 'string';

/** Whether an ICE server is well formed is left to the browser. */
function readPermit(json: Uint8Array): Permit {
  try {
    const fields = JSON.parse(decodeText(json) || '{}') as Partial<Permit>;
    const { iceServers = [], livekit, validForMs = 0 } = fields;
    const texts = livekit ? [livekit.url, livekit.room, livekit.token] : [];
    if (Array.isArray(iceServers) && texts.every(isText) && validForMs >= 0) {
      return { iceServers, ...(livekit && { livekit }), validForMs };
    }
  } catch {
    // The parser's error would quote the credentials.
  }
  throw new ConclaveError('protocol-violation', "The relay's credentials for calls are malformed");
}

/** One room's latest permit. All who want one at once share a request. */
class Permits {
  readonly #room: Asking;
  readonly #clock: Clock;
  #held: { readonly permit: Permit; readonly memberId: string; readonly at: number } | undefined;
  #asking: Promise<Permit> | undefined;

  constructor(room: Asking, clock: Clock) {
    this.#room = room;
    this.#clock = clock;
  }

  async get(maxAgeMs: number): Promise<Permit> {
    const held = this.#held;
    if (held?.memberId === this.#room.self.id) {
      // Without the relay, one that is half spent is the best there is.
      const share = this.#room.status === 'reconnecting' ? 1 : 0.5;
      const ageMs = this.#clock.now() - held.at;
      if (ageMs < Math.min(maxAgeMs, share * held.permit.validForMs)) return held.permit;
    }
    return (this.#asking ??= this.#ask().finally(() => (this.#asking = undefined)));
  }

  async #ask(): Promise<Permit> {
    const room = this.#room;
    const stops: (() => void)[] = [];
    try {
      const json = await new Promise<Uint8Array>((resolve, reject) => {
        const ask = (): void => room[ASK_FOR_PERMIT](resolve);
        const keepAsking = (): void => {
          stops[0] = this.#clock.after(ASK_AGAIN_MS, keepAsking);
          ask();
        };
        keepAsking();
        let wasCut = room.status === 'reconnecting';
        stops[1] = room.on('status', (status) => {
          if (status === 'closed') reject(new ConclaveError('closed', 'The room is closed'));
          else if (wasCut) ask();
          wasCut = status === 'reconnecting';
        });
      });
      this.#held = { permit: readPermit(json), memberId: room.self.id, at: this.#clock.now() };
      return this.#held.permit;
    } finally {
      for (const stop of stops) stop();
    }
  }
}

const permits = /* @__PURE__ */ new WeakMap<Room, Permits>();

/** Waits for the relay for as long as the room is open. An old relay gives an empty permit. */
export async function permitOf(room: Room, maxAgeMs = Infinity): Promise<Permit> {
  checkOpenRoom(room);
  const asking: Room = room;
  return entryOf(permits, room, () => new Permits(asking as Asking, systemClock)).get(maxAgeMs);
}
