import { concat } from '../../src/base/bytes.js';
import type { Clock } from '../../src/base/clock.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import type { Lane, ReadCounts } from '../../src/wire/frames.js';
import { SEND_WINDOW_BYTES } from '../../src/wire/limits.js';
import { SendWindow } from '../../src/wire/send-window.js';
import { type Link, Violation } from './types.js';

/** What a waiting frame costs in memory beyond its bytes. */
const LETTER_OVERHEAD_BYTES = 64;
/** Control frames stop here, well short of the backlog at which a socket is closed. */
const MAX_UNREAD_BYTES = 2 * SEND_WINDOW_BYTES;

/** One frame. Its body is shared with every other seat that gets it, and its tail is not. */
export interface Letter {
  readonly body: Uint8Array;
  readonly tail: Uint8Array | undefined;
  /** Orders the letters of both lanes. */
  readonly stamp: number;
}

class Queue {
  /** Those that the member has not said it has read. */
  readonly letters: Letter[] = [];
  /** How many came before them. */
  read = 0;
  /** How many of them this connection has been sent, and their bytes. */
  sent = 0;
  sentBytes = 0;

  get next(): Letter | undefined {
    return this.letters[this.sent];
  }
}

function sizeOf({ body, tail }: Letter): number {
  return body.length + (tail?.length ?? 0) + LETTER_OVERHEAD_BYTES;
}

/**
 * The frames for one seat, each kept until the member has read it. They leave in order, except that
 * control frames overtake data that the link is too slow for.
 */
export class Mailbox {
  readonly window = new SendWindow();
  backlogBytes = 0;
  /** When the member last read something, or last had nothing to read. */
  progressAt: number;
  readonly #clock: Clock;
  readonly #queues = { control: new Queue(), data: new Queue() };
  #link: Link | undefined;
  #stamp = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.progressAt = clock.now();
  }

  /** The count that the member's control lane will reach once it has read all that waits. */
  get controlEnd(): number {
    const { read, letters } = this.#queues.control;
    return read + letters.length;
  }

  /** For the room's journal. */
  get lanes(): Readonly<Record<Lane, Pick<Queue, 'letters' | 'read'>>> {
    return this.#queues;
  }

  /** Whether a control frame would leave at once. */
  get isClear(): boolean {
    return this.#queues.control.next === undefined;
  }

  post(lane: Lane, body: Uint8Array, tail?: Uint8Array): void {
    const letter = { body, tail, stamp: this.#stamp++ };
    if (this.backlogBytes === 0) this.progressAt = this.#clock.now();
    this.#queues[lane].letters.push(letter);
    this.backlogBytes += sizeOf(letter);
    this.#pump();
  }

  /** Sends all that is unread, or with no link, keeps it. */
  connect(link: Link | undefined): void {
    this.#link = link;
    for (const queue of Object.values(this.#queues)) queue.sent = queue.sentBytes = 0;
    this.#pump();
  }

  confirm(counts: ReadCounts): void {
    const bytes = this.#confirm('control', counts) + this.#confirm('data', counts);
    if (bytes === 0) return;
    this.progressAt = this.#clock.now();
    this.backlogBytes -= bytes;
    if (this.#link) this.window.noteCarried(bytes, this.progressAt);
    this.#pump();
  }

  clear(): void {
    for (const { letters } of Object.values(this.#queues)) letters.length = 0;
    this.backlogBytes = 0;
    this.connect(undefined);
  }

  #confirm(lane: Lane, counts: ReadCounts): number {
    const queue = this.#queues[lane];
    const count = counts[lane] - queue.read;
    if (count < 0 || count > queue.letters.length) {
      throw new Violation(CLOSE.malformed, 'a count of frames that were never sent');
    }
    let bytes = 0;
    for (const letter of queue.letters.splice(0, count)) {
      bytes += sizeOf(letter);
      if (queue.sent === 0) continue;
      queue.sent--;
      queue.sentBytes -= sizeOf(letter);
    }
    queue.read += count;
    return bytes;
  }

  #pump(): void {
    const { control, data } = this.#queues;
    while (this.#link) {
      const isDataDue =
        data.next &&
        data.next.stamp < (control.next?.stamp ?? Infinity) &&
        data.sentBytes < this.window.bytesAt(this.#clock.now());
      const queue = isDataDue ? data : control;
      const letter = queue.next;
      if (!letter || control.sentBytes + data.sentBytes > MAX_UNREAD_BYTES) return;
      queue.sent++;
      queue.sentBytes += sizeOf(letter);
      this.#link.send(letter.tail ? concat(letter.body, letter.tail) : letter.body);
    }
  }
}
