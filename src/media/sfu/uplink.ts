// What this member sends to LiveKit. Its client obeys the server's word to mute and unmute, so it is
// given only ended copies of tracks, and the real ones are put on its senders from here.
import type { LocalParticipant, Track, TrackPublishOptions } from 'livekit-client';
import type { Source } from '../group-call/types.js';
import { type Client, liveKitSource } from './client.js';

export interface Outgoing {
  readonly track: MediaStreamTrack;
  readonly isMuted: boolean;
}

const PUBLISH_OPTIONS: TrackPublishOptions = { videoCodec: 'vp8', backupCodec: false, red: false };

interface Slot {
  readonly standIn: MediaStreamTrack;
  readonly published: Promise<unknown>;
  /** It changes when LiveKit connects afresh. */
  sender?: RTCRtpSender;
}

function standInFor(track: MediaStreamTrack): MediaStreamTrack {
  const [standIn, settings] = [track.clone(), track.getSettings()];
  standIn.stop();
  // LiveKit plans its simulcast layers by these.
  return Object.assign(standIn, { getSettings: () => settings });
}

export class Uplink {
  readonly #client: Client;
  readonly #participant: LocalParticipant;
  readonly #wanted: ReadonlyMap<Source, Outgoing>;
  readonly #fail: (error: unknown) => void;
  readonly #slots = new Map<Source, Slot>();

  /** `fail` hears of a track that could not be published. */
  constructor(
    client: Client,
    participant: LocalParticipant,
    wanted: ReadonlyMap<Source, Outgoing>,
    fail: (error: unknown) => void,
  ) {
    this.#client = client;
    this.#participant = participant;
    this.#wanted = wanted;
    this.#fail = fail;
  }

  senderOf(source: Source): RTCRtpSender | undefined {
    return this.#slots.get(source)?.sender;
  }

  /** Call it only with a sender that encrypts. */
  noteSender(sender: RTCRtpSender, { mediaStreamTrack }: Track): void {
    for (const [source, slot] of this.#slots) {
      if (slot.standIn !== mediaStreamTrack) continue;
      slot.sender = sender;
      this.update(source).catch(this.#fail);
    }
  }

  /** Resolves once the sender has what is wanted. It does not wait for the server. */
  async update(source: Source): Promise<void> {
    const wanted = this.#wanted.get(source);
    const slot = this.#slots.get(source);
    if (wanted && !slot) this.#publish(source, wanted.track);
    if (!slot) return;
    if (!wanted) this.#slots.delete(source);
    const track = wanted && !wanted.isMuted ? wanted.track : null;
    await slot.sender?.replaceTrack(track).catch((error: unknown) => {
      // The sender's connection has closed, and the next one will be given the track.
      if ((error as Error).name !== 'InvalidStateError') throw error;
    });
    if (wanted) return;
    slot.published.then(() => this.#participant.unpublishTrack(slot.standIn)).catch(this.#fail);
  }

  #publish(source: Source, track: MediaStreamTrack): void {
    const standIn = standInFor(track);
    const options = { ...PUBLISH_OPTIONS, source: liveKitSource(this.#client, source) };
    const published = this.#participant.publishTrack(standIn, options).catch(this.#fail);
    this.#slots.set(source, { standIn, published });
  }
}
