import { type Bytes, copyOf, isBytes, NO_BYTES, wipe } from '../base/bytes.js';
import { wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { discardRandomPool } from '../base/random.js';
import { abandon, type Conversation } from './exchange.js';

/** What one step gives: a message to send, the key, or both. */
export interface PartyStep {
  readonly message?: Bytes;
  readonly key?: Bytes;
}

/** One side of one exchange. It ends with its key, or with its first error. */
export interface Party {
  /** Takes the peer's latest message. An initiator's first call takes nothing. */
  next(message?: Uint8Array): Promise<PartyStep>;
  /** Wipes an exchange that will not be finished. A step in progress fails. */
  dispose(): void;
}

export type Role = 'initiator' | 'responder';

function checkMessageLength(message: Uint8Array, length: number): void {
  if (message.length === length) return;
  const text = `The peer's message must be ${length} bytes long, but has ${message.length}`;
  throw new ConclaveError('handshake-failed', text);
}

/** `start` gets the first message, which is empty for the initiator. */
export function createParty(
  role: Role,
  messageLengths: readonly number[],
  start: (firstMessage: Uint8Array) => Conversation,
): Party {
  let conversation: Conversation | undefined;
  let state: 'ready' | 'busy' | 'ended' = 'ready';
  // The index of the message that the next step takes.
  let incoming = role === 'initiator' ? -1 : 0;
  const hasEnded = (): boolean => state === 'ended';

  function dispose(): void {
    state = 'ended';
    abandon(conversation);
  }

  async function next(message?: Uint8Array): Promise<PartyStep> {
    if (state !== 'ready') {
      throw new ConclaveError('key-used', 'This exchange is busy or has ended. Start a new one');
    }
    const expectsMessage = incoming >= 0;
    if (expectsMessage ? !isBytes(message) : message !== undefined) {
      throw wrongType('message', expectsMessage ? 'a Uint8Array' : 'left out at first', message);
    }
    state = 'busy';
    try {
      if (message) checkMessageLength(message, messageLengths[incoming] ?? 0);
      const received = copyOf(message ?? NO_BYTES);
      incoming += 2;
      if (!conversation) discardRandomPool();
      conversation ??= start(received);
      const result = await conversation.next(received);
      if (hasEnded()) {
        if (result.done) wipe(result.value.key);
        throw new ConclaveError('key-used', 'This exchange was disposed of during its step');
      }
      state = result.done ? 'ended' : 'ready';
      // A copy, since the conversation still has to hash what it sent.
      return result.done ? result.value : { message: copyOf(result.value) };
    } catch (error) {
      dispose();
      throw error;
    }
  }

  return Object.freeze({ next, dispose });
}
