import { wipe } from '../../base/bytes.js';
import type { Clock } from '../../base/clock.js';
import type { Member } from '../../base/errors.js';
import { HeldEpochs, SEND_GRACE_MS } from '../held-epochs.js';
import type { EpochSecret } from '../messages.js';
import { importBaseKey, SFrameKey } from '../sframe/key.js';
import { ReplayWindow } from '../sframe/replay-window.js';
import { epochTagIn, keyIdOf, MAX_STREAMS_PER_LANE, positionIn, tagOfEpoch } from './key-id.js';
import { Refusal } from './refusal.js';
import { SUITE } from './sealed-frame.js';

/** Forgetting a stream would let its frames be replayed, so further ones are refused instead. */
export const MAX_STREAMS_PER_SEAT = 1024;

export interface IncomingStream {
  readonly member: Member;
  readonly key: SFrameKey;
  readonly window: ReplayWindow;
}

/** Where a track finds its keys. Both throw a refusal if there is none. */
export interface Keys {
  laneToSendIn(receiver: Member | undefined): Lane;
  epochOf(keyId: bigint): EpochMedia;
}

export const noKeyToSendUnder = (): Refusal =>
  new Refusal('missing-key', 'the room has no key that is safe to send under');
export const unknownKey = (): Refusal =>
  new Refusal('missing-key', 'it is not encrypted under any key that this member holds');
const keyIsGone = (): Refusal => new Refusal('missing-key', 'its key is not held');

/** One epoch's base key, and the streams that have been received under it. */
export class EpochMedia {
  readonly id: string;
  readonly tag: number;
  readonly #members: readonly Member[];
  readonly #streams = new Map<bigint, IncomingStream>();
  /** These two hold no secret, and outlive the keys. */
  readonly #windows: Map<bigint, ReplayWindow>;
  readonly #streamCounts: Map<number, number>;
  #baseKey: Promise<CryptoKey> | undefined;

  /** After a long cut an epoch's keys come a second time, and what was played must stay played. */
  constructor({ id, members, secret }: EpochSecret, earlier?: EpochMedia) {
    const isAgain = earlier?.id === id;
    this.#windows = isAgain ? earlier.#windows : new Map<bigint, ReplayWindow>();
    this.#streamCounts = isAgain ? earlier.#streamCounts : new Map<number, number>();
    this.id = id;
    this.tag = tagOfEpoch(id);
    this.#members = members;
    this.#baseKey = importBaseKey(secret);
  }

  async derive(keyId: bigint): Promise<SFrameKey> {
    if (!this.#baseKey) throw keyIsGone();
    return SFrameKey.derive(SUITE, await this.#baseKey, keyId);
  }

  knownStream(keyId: bigint): IncomingStream | undefined {
    return this.#streams.get(keyId);
  }

  /** Keeps nothing, since anyone can make a key id up. */
  async tryStream(keyId: bigint): Promise<IncomingStream> {
    const member = this.#members[positionIn(keyId)];
    if (!member) throw new Refusal('bad-frame', 'it names a seat that is not in its epoch');
    return {
      member,
      key: await this.derive(keyId),
      window: this.#windows.get(keyId) ?? new ReplayWindow(),
    };
  }

  /** Records a frame that has been authenticated, and says whether it is new. */
  commit(stream: IncomingStream, index: number): boolean {
    if (!this.#baseKey) throw keyIsGone();
    // Another track may have kept the same stream while this frame was being decrypted.
    const { window } = this.#streams.get(stream.key.id) ?? this.#keep(stream);
    return window.accept(index);
  }

  wipe(): void {
    this.#baseKey = undefined;
    this.#streams.clear();
  }

  #keep(stream: IncomingStream): IncomingStream {
    const { id } = stream.key;
    if (!this.#windows.has(id)) {
      const count = this.#streamCounts.get(positionIn(id)) ?? 0;
      if (count === MAX_STREAMS_PER_SEAT) {
        throw new Refusal('limit-exceeded', 'its sender has too many streams in this epoch');
      }
      this.#streamCounts.set(positionIn(id), count + 1);
      this.#windows.set(id, stream.window);
    }
    this.#streams.set(id, stream);
    return stream;
  }
}

export interface OutgoingStream {
  /** A promise only until it is derived, since waiting on it for every frame has a cost. */
  key: SFrameKey | Promise<SFrameKey>;
  framesSent: number;
}

/** The key ids that this worker alone may send under. It hands each one out once. */
export class Lane {
  readonly epoch: EpochMedia;
  readonly #position: number;
  readonly #number: number;
  readonly #streams = new WeakMap<object, OutgoingStream>();
  #streamCount = 0;

  constructor(epoch: EpochMedia, position: number, number: number) {
    this.epoch = epoch;
    this.#position = position;
    this.#number = number;
  }

  streamOf(owner: object): OutgoingStream {
    let stream = this.#streams.get(owner);
    if (stream) return stream;
    if (this.#streamCount === MAX_STREAMS_PER_LANE) {
      throw new Refusal('limit-exceeded', 'this call has sent too many streams in this epoch');
    }
    const keyId = keyIdOf(this.epoch.tag, this.#position, this.#number, ++this.#streamCount);
    stream = { key: this.epoch.derive(keyId), framesSent: 0 };
    this.#streams.set(owner, stream);
    return stream;
  }
}

/** The keys of `createCall`. Tracks keep none, so dropping an epoch here drops all its keys. */
export class Keyring implements Keys {
  readonly #epochs: HeldEpochs<EpochMedia>;
  readonly #clock: Clock;
  #latest: EpochMedia | undefined;
  #lane: Lane | undefined;
  #leaseEndsAt = -Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#epochs = new HeldEpochs(clock, {
      wipe: (epoch) => {
        epoch.wipe();
        if (this.#lane?.epoch === epoch) this.#lane = undefined;
      },
      stopSending: () => {
        this.#lane = undefined;
      },
    });
  }

  prepare(epoch: EpochSecret): void {
    this.#epochs.prepare(epoch.id, new EpochMedia(epoch));
  }

  abandon(): void {
    this.#epochs.abandon();
  }

  begin(epoch: EpochSecret): void {
    this.#epochs.begin(epoch.id, () => new EpochMedia(epoch, this.#latest));
    this.#latest = this.#epochs.find(({ id }) => id === epoch.id);
    wipe(epoch.secret);
  }

  send(id: string, position: number, lane: number, validForMs: number): void {
    const epoch = this.#epochs.send(id, validForMs);
    this.#lane = epoch && new Lane(epoch, position, lane);
  }

  lease(validForMs: number): void {
    this.#leaseEndsAt = this.#clock.now() + validForMs + SEND_GRACE_MS;
  }

  pause(): void {
    // Or a lease that came within the grace would revive it.
    if (this.#leaseEndsAt <= this.#clock.now()) this.#lane = undefined;
    this.#epochs.pause();
  }

  laneToSendIn(): Lane {
    this.#epochs.sweep();
    if (this.#lane && this.#clock.now() < this.#leaseEndsAt) return this.#lane;
    throw noKeyToSendUnder();
  }

  epochOf(keyId: bigint): EpochMedia {
    this.#epochs.sweep();
    const tag = epochTagIn(keyId);
    const epoch = this.#epochs.find((held) => held.tag === tag);
    if (epoch) return epoch;
    throw unknownKey();
  }
}
