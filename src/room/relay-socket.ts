import { type Bytes, isBytes } from '../base/bytes.js';
import { ConclaveError } from '../base/errors.js';
import { MAX_RELAY_FRAME_BYTES } from '../wire/limits.js';
import { type Loss, lossFromClose, lossFromError, violation } from './machine/close-reasons.js';
import type { Input } from './machine/effects.js';
import type { Transport, TransportConnection } from './types.js';

const MAX_WAITING_BYTES = 2 * MAX_RELAY_FRAME_BYTES;
// What a waiting frame costs beyond its own bytes.
const FRAME_OVERHEAD_BYTES = 256;
const ABNORMAL_CLOSURE = 1006;

/** One connection of a transport, as a line of inputs: that it opened, its frames, and its loss. */
export class RelaySocket {
  readonly #onInput: () => void;
  readonly #ended = new AbortController();
  #socket: TransportConnection | undefined;
  #frames: Uint8Array[] = [];
  #taken = 0;
  #waitingBytes = 0;
  #first: Input | undefined;
  #loss: Loss | undefined;

  /** `onInput` is called when there is something to `take`. */
  constructor(onInput: () => void) {
    this.#onInput = onInput;
  }

  async fetchToken(fetch: () => Promise<Uint8Array>): Promise<void> {
    try {
      this.#first = { type: 'token', token: await fetch() };
      this.#onInput();
    } catch (error) {
      this.#lose(lossFromError(error));
    }
  }

  async connect(transport: Transport): Promise<void> {
    const { signal } = this.#ended;
    let earlyLoss: Loss | undefined;
    try {
      this.#socket = await transport.connect({
        message: (frame) => this.#receive(frame),
        close: (code, reason) => {
          const loss = lossFromClose(code, reason);
          // Until the socket is open, a failure of `connect` would say more.
          if (this.#socket || code !== ABNORMAL_CLOSURE) this.#lose(loss);
          else earlyLoss = loss;
        },
        signal,
      });
      if (signal.aborted) {
        this.#socket.close();
        return;
      }
      if (earlyLoss) {
        this.#lose(earlyLoss);
        return;
      }
      this.#first = { type: 'opened' };
      this.#onInput();
    } catch (error) {
      this.#lose(lossFromError(error));
    }
  }

  /** The next input. The loss comes after every frame that came before it. */
  take(): Input | undefined {
    const first = this.#first;
    this.#first = undefined;
    if (first) return first;
    const bytes = this.#frames[this.#taken++];
    if (bytes) {
      this.#waitingBytes -= bytes.length + FRAME_OVERHEAD_BYTES;
      return { type: 'frame', bytes };
    }
    this.#frames.length = this.#taken = 0;
    return this.#loss && { type: 'lost', loss: this.#loss };
  }

  send(frame: Bytes): void {
    try {
      if (!this.#loss) this.#socket?.send(frame);
    } catch (error) {
      this.#lose(lossFromError(error));
    }
  }

  close(): void {
    this.#ended.abort();
    try {
      this.#socket?.close();
    } catch {
      // A transport that fails to close has nothing more to tell the room.
    }
  }

  #receive(frame: Uint8Array): void {
    if (this.#loss || this.#ended.signal.aborted) return;
    if (!isBytes(frame)) {
      const text = 'A transport must pass each frame as a Uint8Array';
      this.#lose({ error: new ConclaveError('invalid-argument', text), retry: 'never' });
      return;
    }
    this.#waitingBytes += frame.length + FRAME_OVERHEAD_BYTES;
    if (this.#waitingBytes > MAX_WAITING_BYTES) {
      this.#lose(lossFromError(violation('it sends faster than this member can read')));
      return;
    }
    this.#frames.push(frame);
    this.#onInput();
  }

  #lose(loss: Loss): void {
    this.#loss ??= loss;
    this.#onInput();
  }
}
