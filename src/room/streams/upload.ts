import { encodeText, NO_BYTES } from '../../base/bytes.js';
import { Alarm, type Clock } from '../../base/clock.js';
import { ConclaveError, describeMember, type Member } from '../../base/errors.js';
import { toBytes } from '../arguments.js';
import type { StreamOptions } from '../types.js';
import { CHUNK_BYTES, type Part, type SendPart, WINDOW_BYTES } from './parts.js';

/** A receiver that has held a stream up for this long is given up on. It outlasts the default away limit. */
const STALL_MS = 150_000;
/** Bounds the memory of a stream whose chunks are small, or that nobody receives. */
const MAX_UNCONFIRMED = 16;

export interface UploadPlan extends Omit<StreamOptions, 'topic' | 'metadata'> {
  readonly metadata: string | Uint8Array | undefined;
  readonly id: number;
  readonly topic: Uint8Array;
  readonly size: number | undefined;
  readonly receivers: readonly Member[];
}

/** One stream on its way out, paced by how much each receiver has read. */
export class Upload {
  readonly #plan: UploadPlan;
  readonly #send: SendPart;
  readonly #stallAlarm: Alarm;
  /** By member id, those that have yet to receive it all. */
  readonly #receivers = new Map<string, { readonly member: Member; read: number }>();
  readonly #stalled: Member[] = [];
  #sent = 0;
  /** Parts that the relay has yet to take. */
  #unconfirmed = 0;
  #reported = 0;
  #hasReachedAnyone = false;
  #failure: { readonly error: unknown } | undefined;
  #wake: (() => void) | undefined;
  #reader: ReadableStreamDefaultReader<unknown> | undefined;

  constructor(clock: Clock, send: SendPart, plan: UploadPlan) {
    this.#plan = plan;
    this.#send = send;
    this.#stallAlarm = new Alarm(clock);
    for (const member of plan.receivers) this.#receivers.set(member.id, { member, read: 0 });
  }

  async run(reader: ReadableStreamDefaultReader<unknown>): Promise<void> {
    const { id, to, topic, size, metadata, signal } = this.#plan;
    const cancel = (): void =>
      this.fail(
        new ConclaveError('aborted', 'The stream was cancelled', { cause: signal?.reason }),
      );
    const isText = typeof metadata === 'string';
    const data = isText ? encodeText(metadata) : (metadata ?? NO_BYTES);
    this.#reader = reader;
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    let hasStarted = false;
    try {
      await this.#until(() => true);
      hasStarted = true;
      this.#post({ part: 'start', offset: (size ?? -1) + 1, isText, data }, topic);
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        await this.#sendChunk(toBytes('Each chunk of a stream', next.value));
      }
      // A cancelled reader also says that it is done.
      await this.#until(() => true);
      this.#post({ part: 'end', offset: this.#sent });
      await this.#until(() => this.#receivers.size === 0 && this.#unconfirmed === 0);
      if (this.#stalled.length > 0)
        throw this.#undelivered('stopped reading the stream', this.#stalled);
      this.#report(this.#sent);
    } catch (error) {
      this.fail(error);
      // Once an old member has joined, only a private message still reaches a receiver.
      const tellEach = (): void => this.#receivers.forEach(({ member }) => this.#abort(member));
      if (hasStarted) this.#send({ part: 'abort', id }, to).catch(tellEach);
      throw error;
    } finally {
      this.#stallAlarm.clear();
      signal?.removeEventListener('abort', cancel);
      reader.releaseLock();
    }
  }

  receive(from: Member, { part, offset }: Part): void {
    const receiver = this.#receivers.get(from.id);
    if (!receiver) return;
    if (part === 'decline') {
      this.drop(from, 'declined the stream');
      return;
    }
    if (part === 'received') {
      this.#hasReachedAnyone = true;
      this.#receivers.delete(from.id);
    } else if (Math.min(offset, this.#sent) <= receiver.read) {
      return;
    }
    receiver.read = Math.min(offset, this.#sent);
    this.#stallAlarm.clear();
    this.#report(this.#leastRead);
    this.#wake?.();
  }

  /** A stream fails when nobody is left of those that it was for. */
  drop(member: Member, why: string): void {
    if (!this.#receivers.delete(member.id)) return;
    if (this.#receivers.size === 0 && !this.#hasReachedAnyone)
      this.fail(this.#undelivered(why, [member]));
    this.#wake?.();
  }

  fail(error: unknown): void {
    this.#failure ??= { error };
    this.#reader?.cancel(error).catch(() => undefined);
    this.#wake?.();
  }

  get #leastRead(): number {
    let least = this.#sent;
    for (const { read } of this.#receivers.values()) least = Math.min(least, read);
    return least;
  }

  async #sendChunk(bytes: Uint8Array): Promise<void> {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const data = bytes.subarray(start, start + CHUNK_BYTES);
      await this.#until(
        () =>
          this.#sent + data.length - this.#leastRead <= WINDOW_BYTES &&
          this.#unconfirmed < MAX_UNCONFIRMED,
      );
      this.#post({ part: 'chunk', offset: this.#sent, data });
      this.#sent += data.length;
    }
  }

  #post(part: Pick<Part, 'part'> & Partial<Part>, topic?: Uint8Array): void {
    this.#unconfirmed++;
    this.#send({ ...part, id: this.#plan.id }, this.#plan.to, topic).then(
      () => {
        this.#unconfirmed--;
        this.#stallAlarm.clear();
        this.#wake?.();
      },
      (error: unknown) => this.fail(error),
    );
  }

  async #until(isReady: () => boolean): Promise<void> {
    while (!this.#failure && !isReady()) {
      if (!this.#stallAlarm.isSet) this.#stallAlarm.set(STALL_MS, () => this.#dropStalled());
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    this.#stallAlarm.clear();
    if (this.#failure) throw this.#failure.error;
  }

  #dropStalled(): void {
    const least = this.#leastRead;
    for (const { member, read } of this.#receivers.values()) {
      if (read > least) continue;
      this.#stalled.push(member);
      this.#abort(member);
      this.drop(member, 'stopped reading the stream');
    }
  }

  #abort(receiver: Member): void {
    this.#send({ part: 'abort', id: this.#plan.id }, receiver.id).catch(() => undefined);
  }

  #report(received: number): void {
    if (received <= this.#reported) return;
    this.#reported = received;
    try {
      this.#plan.onProgress?.({ received, size: this.#plan.size });
    } catch (error) {
      this.fail(error);
    }
  }

  #undelivered(why: string, members: readonly Member[]): ConclaveError {
    const names = members.slice(0, 3).map(describeMember).join(', ');
    return new ConclaveError('not-delivered', `${names} ${why}`, { members });
  }
}
