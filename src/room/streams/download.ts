import { type Bytes, concat, wipe } from '../../base/bytes.js';
import { ConclaveError, describeMember, type Member } from '../../base/errors.js';
import { required } from '../../base/globals.js';
import { type Part, type SendPart, WINDOW_BYTES } from './parts.js';

/** The sender is told each time that this much more has been read. */
const RECEIPT_BYTES = WINDOW_BYTES / 4;
/** Twice the window, for a member that joined as the stream began and so is not waited for. */
const MAX_UNREAD_BYTES = 2 * WINDOW_BYTES;
const SMALL_CHUNK_BYTES = 1024;

/** One stream on its way in. It closes only after every byte, and otherwise ends in an error. */
export class Download {
  readonly from: Member;
  readonly stream: ReadableStream<Bytes>;
  readonly #id: number;
  readonly size: number | undefined;
  readonly #send: SendPart;
  readonly #onEnd: () => void;
  readonly #unread: Bytes[] = [];
  #controller: ReadableStreamDefaultController<Bytes> | undefined;
  #received = 0;
  #read = 0;
  #told = 0;
  #isWanted = false;
  #hasEnded = false;
  #isWhole = false;
  #isClaimed = false;

  constructor(from: Member, { id, offset }: Part, send: SendPart, onEnd: () => void) {
    this.from = from;
    this.#id = id;
    this.size = offset > 0 ? offset - 1 : undefined;
    this.#send = send;
    this.#onEnd = onEnd;
    this.stream = new (required('ReadableStream'))<Bytes>(
      {
        start: (controller): void => {
          this.#controller = controller;
        },
        pull: (): void => {
          this.#isWanted = true;
          this.#pass();
        },
        cancel: (): void => {
          this.#controller = undefined;
          this.#end('decline');
        },
      },
      { highWaterMark: 0 },
    );
  }

  /** It counts as received only once the app has been given it. */
  claim(): void {
    this.#isClaimed = true;
    if (this.#isWhole) this.#end('received');
  }

  receive({ part, offset, data }: Part): void {
    if (this.#isWhole) return;
    if (part === 'abort') {
      this.fail('the sender gave it up', false);
      return;
    }
    const total = offset + data.length;
    const size = this.size ?? total;
    const isWrong = part === 'end' ? data.length > 0 || total !== size : total > size;
    if (offset !== this.#received || isWrong) {
      this.fail('a part of it is missing');
      return;
    }
    if (total - this.#read > MAX_UNREAD_BYTES) {
      this.fail('it came faster than it was read');
      return;
    }
    this.#received = total;
    this.#isWhole = part === 'end';
    // Small chunks are joined, or their number would cost more than their bytes.
    const isSmall = (this.#unread.at(-1)?.length ?? Infinity) < SMALL_CHUNK_BYTES;
    if (data.length > 0)
      this.#unread.push(concat(...this.#unread.splice(isSmall ? -1 : Infinity), data));
    wipe(data);
    if (this.#isWhole && this.#isClaimed) this.#end('received');
    this.#pass();
  }

  fail(why: string, tellsSender = true): void {
    const text = `A stream from ${describeMember(this.from)} was cut off: ${why}`;
    this.#controller?.error(new ConclaveError('not-delivered', text, { members: [this.from] }));
    this.#controller = undefined;
    for (const chunk of this.#unread.splice(0)) wipe(chunk);
    this.#end(tellsSender ? 'decline' : undefined);
  }

  /** Gives the reader the next chunk if it is waiting, and tells the sender how far it has come. */
  #pass(): void {
    const chunk = this.#isWanted ? this.#unread.shift() : undefined;
    if (chunk) {
      this.#isWanted = false;
      this.#read += chunk.length;
      this.#controller?.enqueue(chunk);
    }
    if (this.#isWhole && this.#unread.length === 0) {
      this.#controller?.close();
      this.#controller = undefined;
    } else if (!this.#hasEnded && this.#read - this.#told >= RECEIPT_BYTES) {
      this.#answer('read', (this.#told = this.#read));
    }
  }

  #end(answer: 'received' | 'decline' | undefined): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#onEnd();
    if (answer) this.#answer(answer, this.#received);
  }

  // An answer fails only if one of the two has gone, which both hear of anyway.
  #answer(part: Part['part'], offset: number): void {
    this.#send({ part, id: this.#id, offset }, this.from.id).catch(() => undefined);
  }
}
