import { copyOf, decodeText, NO_BYTES } from '../../base/bytes.js';
import type { Clock } from '../../base/clock.js';
import { tryDecode } from '../../base/codec.js';
import { ConclaveError, type Member } from '../../base/errors.js';
import { MAX_METADATA_BYTES } from '../../identity/cards.js';
import { KIND } from '../../messaging/kinds.js';
import { borrow, giveBack } from '../../messaging/spares.js';
import type { Events } from '../events.js';
import type { Incoming, Outgoing } from '../machine/effects.js';
import { Download } from './download.js';
import { type Part, partLayout, type SendPart } from './parts.js';
import { Upload, type UploadPlan } from './upload.js';

const MAX_UPLOADS = 16;
const MAX_DOWNLOADS = 64;
/** How long a stream waits for the app to listen for streams. It is then declined. */
const LISTENER_MS = 5000;

function keyOf(from: Member, isPrivate: boolean, { id }: Part): string {
  return `${from.id} ${String(isPrivate)} ${id}`;
}

/** A member's streams, both ways. It speaks to the room only through ordinary messages. */
export class Streams {
  readonly #clock: Clock;
  readonly #events: Events;
  readonly #send: SendPart;
  readonly #uploads = new Map<number, Upload>();
  readonly #downloads = new Map<string, Download>();
  /** Streams that no listener has been given, each with a way to stop its timer. */
  readonly #unclaimed = new Map<Download, { offer(): void; cancel(): void }>();
  #nextId = 0;

  constructor(clock: Clock, events: Events, send: (message: Outgoing) => Promise<void>) {
    this.#clock = clock;
    this.#events = events;
    this.#send = async (fields, to, topic = NO_BYTES) => {
      const part = { offset: 0, isText: false, data: NO_BYTES, ...fields };
      // A receiver's answers do not wait behind its own streams.
      const isBulk = !['read', 'received', 'decline'].includes(part.part);
      const data = borrow(partLayout.size(part));
      partLayout.write(part, data, 0);
      await send({ kind: KIND.stream, topic, to, data, isBulk });
      giveBack(data);
    };
  }

  async send(source: ReadableStream<unknown>, plan: Omit<UploadPlan, 'id'>): Promise<void> {
    if (this.#uploads.size >= MAX_UPLOADS) {
      throw new ConclaveError('queue-full', `A member may send ${MAX_UPLOADS} streams at once`);
    }
    const id = this.#nextId++;
    const upload = new Upload(this.#clock, this.#send, { ...plan, id });
    this.#uploads.set(id, upload);
    try {
      await upload.run(source.getReader());
    } finally {
      this.#uploads.delete(id);
    }
  }

  receive(message: Incoming): void {
    const { from, isPrivate } = message;
    const part = tryDecode(partLayout, message.data);
    if (!part) return;
    if (part.part === 'start') {
      this.#start(message, part);
    } else if (['chunk', 'end', 'abort'].includes(part.part)) {
      // A stream for everyone must be the same for everyone, so only its abort may come privately.
      for (const lane of part.part === 'abort' ? [false, true] : [isPrivate]) {
        this.#downloads.get(keyOf(from, lane, part))?.receive(part);
      }
    } else if (isPrivate) {
      this.#uploads.get(part.id)?.receive(from, part);
    }
    giveBack(message.data);
  }

  /** The app has begun to listen. */
  offerUnclaimed(): void {
    for (const waiting of this.#unclaimed.values())
      if (this.#events.hasListener('stream')) waiting.offer();
  }

  noteLeave(member: Member): void {
    for (const upload of this.#uploads.values())
      upload.drop(member, 'left before the end of the stream');
    this.noteLoss(member, 'its sender left');
  }

  /** Without its last part, a stream would otherwise wait for ever. */
  noteLoss({ id }: Member, why: string): void {
    for (const download of this.#downloads.values())
      if (download.from.id === id) download.fail(why);
  }

  /** This member's seat has ended, and with `error`, the room too. */
  endAll(error?: ConclaveError): void {
    const why = error ? 'the room has closed' : 'this member lost its seat';
    for (const upload of this.#uploads.values())
      upload.fail(error ?? new ConclaveError('not-delivered', `The stream was cut off: ${why}`));
    for (const download of this.#downloads.values()) download.fail(why, false);
    for (const waiting of this.#unclaimed.values()) waiting.cancel();
  }

  #start({ from, topic, isPrivate }: Incoming, part: Part): void {
    const key = keyOf(from, isPrivate, part);
    this.#downloads.get(key)?.fail('it was begun again');
    const download = new Download(from, part, this.#send, () => this.#downloads.delete(key));
    const open = [...this.#downloads.values()];
    const isTooMany =
      open.length + this.#unclaimed.size >= MAX_DOWNLOADS ||
      open.filter((it) => it.from.id === from.id).length >= MAX_UPLOADS;
    if (isTooMany || part.data.length > MAX_METADATA_BYTES) {
      download.fail('it is over a limit');
      const text = `A stream was declined: a member takes ${MAX_DOWNLOADS} at once, and ${MAX_UPLOADS} from each sender`;
      this.#events.emit('warning', new ConclaveError('limit-exceeded', text, { members: [from] }));
      return;
    }
    this.#downloads.set(key, download);
    const metadata = part.isText
      ? decodeText(part.data)
      : part.data.length > 0
        ? copyOf(part.data)
        : undefined;
    const event = {
      from,
      topic: topic || undefined,
      metadata,
      size: download.size,
      isPrivate,
      stream: download.stream,
    };
    const stopTimer = this.#clock.after(LISTENER_MS, () => {
      cancel();
      download.fail('nothing listens for streams');
    });
    const cancel = (): void => {
      stopTimer();
      this.#unclaimed.delete(download);
    };
    const offer = (): void => {
      cancel();
      download.claim();
      this.#events.emit('stream', event);
    };
    this.#unclaimed.set(download, { offer, cancel });
    this.offerUnclaimed();
  }
}
