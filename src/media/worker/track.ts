import type { Clock } from '../../base/clock.js';
import type { Member } from '../../base/errors.js';
import type { Framing } from '../codecs/framing.js';
import { FRAMINGS } from '../codecs/framings.js';
import { codecNamed } from '../codecs/names.js';
import type { PayloadTypes, Report, TrackCounts } from '../messages.js';
import type { DropReason } from '../types.js';
import { Refusal } from './refusal.js';

const WARNING_INTERVAL_MS = 5000;

/** What is used of RTCEncodedAudioFrame and RTCEncodedVideoFrame. */
export interface EncodedFrame {
  data: ArrayBuffer;
  /** Only video has one. */
  readonly type?: string;
  /** Where older browsers give the RTP timestamp. */
  readonly timestamp?: number;
  getMetadata(): RTCEncodedFrameMetadata;
}

/** Changes a frame in place, and says whether to pass it on. It never rejects. */
export type FrameStep = (frame: EncodedFrame) => Promise<boolean>;

type Framings = readonly [Framing, ...Framing[]];

export interface Surroundings {
  readonly clock: Clock;
  fillerTrailer?: Uint8Array;
  report(report: Report): void;
}

/** What the page has said of one sender or receiver, and what has happened on it. */
export class Track {
  readonly id: number;
  /** The member that the app expects. */
  expected: Member | undefined;
  /** The member whose frames have been played. */
  heard: Member | undefined;
  /** Whether an SFU has been done with it before, and may give it to another member. */
  isReused = false;
  frames = 0;
  repeats = 0;
  keyFrameRequests = 0;

  readonly #surroundings: Surroundings;
  /** For browsers whose frames do not name their codec. */
  #payloadTypes: PayloadTypes = new Map();
  #negotiated: Framings | undefined;
  readonly #warnedAt = new Map<DropReason, number>();
  readonly #dropped: Record<DropReason, number> = {
    'missing-key': 0,
    'bad-frame': 0,
    'wrong-sender': 0,
    'unsupported-codec': 0,
    'limit-exceeded': 0,
  };
  #lastMimeType: string | undefined;
  #lastFramings: Framings | undefined;

  constructor(id: number, surroundings: Surroundings) {
    this.id = id;
    this.#surroundings = surroundings;
  }

  get member(): Member | undefined {
    return this.heard ?? this.expected;
  }

  get counts(): TrackCounts {
    const { id: trackId, member, frames, repeats, keyFrameRequests } = this;
    return { trackId, member, frames, repeats, keyFrameRequests, dropped: { ...this.#dropped } };
  }

  vacate(): void {
    this.isReused = true;
    this.expected = this.heard = undefined;
  }

  negotiate(payloadTypes: PayloadTypes): void {
    const [first, ...others] = Array.from(new Set(payloadTypes.values()), (it) => FRAMINGS[it]);
    this.#payloadTypes = payloadTypes;
    this.#negotiated = first && [first, ...others];
  }

  /**
   * What a frame's codec may be. Safari before 26 does not say, so there it is any of those
   * negotiated, of which a sender uses the first.
   */
  framingsOf({ mimeType, payloadType }: RTCEncodedFrameMetadata): Framings {
    const name = mimeType ?? this.#payloadTypes.get(payloadType ?? -1);
    if (name !== this.#lastMimeType) {
      const codec = codecNamed(name);
      this.#lastMimeType = name;
      this.#lastFramings = codec && [FRAMINGS[codec]];
    }
    const isUnnamed = mimeType === undefined && payloadType === undefined;
    const framings = isUnnamed ? this.#negotiated : this.#lastFramings;
    if (framings) return framings;
    throw new Refusal('unsupported-codec', 'its codec is not one that can be encrypted');
  }

  noteDrop({ reason, message: detail, stranger }: Refusal): void {
    this.#dropped[reason]++;
    const now = this.#surroundings.clock.now();
    if (now - (this.#warnedAt.get(reason) ?? -Infinity) < WARNING_INTERVAL_MS) return;
    this.#warnedAt.set(reason, now);
    const members = [this.member, stranger].filter((member) => member !== undefined);
    this.#surroundings.report({ type: 'drop', trackId: this.id, reason, detail, members });
  }
}
