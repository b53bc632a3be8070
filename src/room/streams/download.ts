import { type Bytes, copyOf, wipe } from '../../base/bytes.js';
import { ConclaveError, describeMember, type Member } from '../../base/errors.js';
import { type Part, type SendPart, WINDOW_BYTES } from './parts.js';

/** The sender is told each time that this much more has been read. */
const RECEIPT_BYTES = WINDOW_BYTES / 4;
/** Twice the window, for a member that joined as the stream began and so is not waited for. */
const MAX_UNREAD_BYTES = 2 * WINDOW_BYTES;

/** One stream on its way in. It closes only after every byte, and otherwise ends in an error. */
export class Download {
  readonly from: Member;
  readonly stream: ReadableStream<Bytes>;
  readonly #id: number;
  readonly size: number | undefined;
  readonly #send: SendPart;
  readonly #onEnd: () => void;
  #controller: ReadableStreamDefaultController<Bytes> | undefined;
  #received = 0;
  #told = 0;
  #isWhole = false;
  #isClaimed = false;

  constructor(from: Member, { id, offset }: Part, send: SendPart, onEnd: () => void) {
    this.from = from;
    this.#id = id;
    this.size = offset > 0 ? offset - 1 : undefined;
    this.#send = send;
    this.#onEnd = onEnd;
    this.stream = new ReadableStream<Bytes>(
      {
        start: (controller): void => {
          this.#controller = controller;
        },
        pull: (): void => this.#tellProgress(),
        cancel: (): void => this.#end('decline'),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: MAX_UNREAD_BYTES }),
    );
  }

  /** It counts as received only once the app has been given it. */
  claim(): void {
    this.#isClaimed = true;
    if (this.#isWhole) this.#end('received');
  }

  receive({ part, offset, data }: Part): void {
    const controller = this.#controller;
    if (!controller || this.#isWhole) return;
    if (part === 'abort') return this.fail('the sender gave it up', false);
    const total = this.#received + data.length;
    const isWrongSize =
      this.size !== undefined && (part === 'end' ? total !== this.size : total > this.size);
    if (offset !== this.#received || isWrongSize) return this.fail('a part of it is missing');
    if (part === 'end') {
      controller.close();
      this.#isWhole = true;
      return this.#isClaimed ? this.#end('received') : undefined;
    }
    if (data.length > (controller.desiredSize ?? 0))
      return this.fail('it came faster than it was read');
    this.#received = total;
    if (data.length > 0) controller.enqueue(copyOf(data));
    wipe(data);
  }

  fail(why: string, tellsSender = true): void {
    const text = `A stream from ${describeMember(this.from)} was cut off: ${why}`;
    this.#controller?.error(new ConclaveError('not-delivered', text, { members: [this.from] }));
    this.#end(tellsSender ? 'decline' : undefined);
  }

  #tellProgress(): void {
    const room = this.#controller?.desiredSize ?? 0;
    const read = this.#received - (MAX_UNREAD_BYTES - room);
    if (!this.#controller || read - this.#told < RECEIPT_BYTES) return;
    this.#told = read;
    this.#answer('read', read);
  }

  #end(answer: 'received' | 'decline' | undefined): void {
    if (!this.#controller) return;
    this.#controller = undefined;
    this.#onEnd();
    if (answer) this.#answer(answer, this.#received);
  }

  // An answer fails only if one of the two has gone, which both hear of anyway.
  #answer(part: Part['part'], offset: number): void {
    this.#send({ part, id: this.#id, offset }, this.from.id).catch(() => undefined);
  }
}
