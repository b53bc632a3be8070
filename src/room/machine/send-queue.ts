import { wipe } from '../../base/bytes.js';
import { ConclaveError } from '../../base/errors.js';
import type { Card } from '../../identity/cards.js';
import { KIND } from '../../messaging/kinds.js';
import type { Context, Outcome, Outgoing, Ticket } from './effects.js';
import type { LiveEpoch } from './epochs.js';

const MAX_MESSAGES = 10_000;
const MAX_BYTES = 32 * 1024 * 1024;

/** A message, from the app's call until the relay has all of it. */
export interface Pending extends Omit<Outgoing, 'to'> {
  readonly ticket: Ticket | undefined;
  readonly receiver: Card | undefined;
  readonly queuedAt: number;
  sequence: number | undefined;
  /** How much of it has been sent. */
  offset: number;
  sealedOld: { readonly epoch: LiveEpoch; readonly bytes: Uint8Array } | undefined;
}

/** The messages that have not been settled, and the order in which they go out. */
export class SendQueue {
  readonly #context: Context;
  /** Oldest first. */
  readonly #unsettled = new Set<Pending>();
  /** Those that have been begun and must go first, then the app's, then the chunks of streams. */
  readonly #lines: readonly [begun: Pending[], plain: Pending[], bulk: Pending[]] = [[], [], []];
  #bytes = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  get oldest(): Pending | undefined {
    return this.#unsettled.values().next().value;
  }

  get begun(): readonly Pending[] {
    return this.#lines[0];
  }

  /** A notice for old members that the relay did not take. */
  get notice(): Pending | undefined {
    return this.begun.find(({ kind }) => kind === KIND.notice);
  }

  /** The next to be sent. */
  get next(): Pending | undefined {
    const [begun, plain, bulk] = this.#lines;
    return begun[0] ?? plain[0] ?? bulk[0];
  }

  /** Makes a message without putting it in line. */
  create(
    { kind, topic, data, isBulk }: Omit<Outgoing, 'to'>,
    receiver?: Card,
    ticket?: Ticket,
  ): Pending {
    const queuedAt = this.#context.now;
    const message = {
      kind,
      topic,
      data,
      isBulk,
      receiver,
      ticket,
      queuedAt,
      sequence: undefined,
      offset: 0,
      sealedOld: undefined,
    };
    this.#unsettled.add(message);
    this.#bytes += data.length;
    return message;
  }

  add(outgoing: Omit<Outgoing, 'to'>, receiver?: Card, ticket?: Ticket): void {
    if (this.#unsettled.size >= MAX_MESSAGES || this.#bytes + outgoing.data.length > MAX_BYTES) {
      throw new ConclaveError(
        'queue-full',
        `At most ${MAX_MESSAGES} messages and ${MAX_BYTES} bytes can wait`,
      );
    }
    this.#lines[outgoing.isBulk ? 2 : 1].push(this.create(outgoing, receiver, ticket));
  }

  /** Takes a message out of line, if it is at the front of one. */
  take(message: Pending): void {
    for (const line of this.#lines) if (line[0] === message) line.shift();
  }

  /** Puts a message ahead of all others, to go on from `offset`. */
  putBack(message: Pending, offset: number): void {
    if (!this.#unsettled.has(message)) return;
    this.take(message);
    message.offset = offset;
    this.#lines[0].unshift(message);
  }

  /** Takes a message out of line, wherever it stands. */
  remove(message: Pending): void {
    for (const line of this.#lines) {
      const index = line.indexOf(message);
      if (index >= 0) line.splice(index, 1);
    }
  }

  settle(message: Pending, outcome: Outcome): void {
    if (!this.#unsettled.delete(message)) return;
    this.#bytes -= message.data.length;
    wipe(message.data);
    if ('error' in outcome) this.remove(message);
    if (message.ticket) this.#context.emit({ type: 'settle', ticket: message.ticket, outcome });
  }

  /** Returns those that it failed. */
  failAll(error: ConclaveError, matches: (message: Pending) => boolean = () => true): Pending[] {
    const failed = [...this.#unsettled].filter(matches);
    for (const message of failed) this.settle(message, { error });
    return failed;
  }
}
