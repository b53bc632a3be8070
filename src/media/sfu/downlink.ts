// What this member receives from LiveKit. The server says whose a track is, and the app is given
// it only once a frame on it has proved that.
import type { RemoteTrackPublication, Room, VideoQuality } from 'livekit-client';
import type { Member } from '../../base/errors.js';
import type { CallState } from '../call.js';
import type { CarrierHost } from '../group-call/carrier.js';
import { kindOf, SOURCES } from '../group-call/sources.js';
import type { Source } from '../group-call/types.js';
import { type Client, liveKitSource } from './client.js';

export interface Subscription {
  readonly member: Member;
  readonly source: Source;
  readonly receiver: RTCRtpReceiver;
  /** The app's copy of the track. It ends with the subscription, though the receiver is used again. */
  shown?: MediaStreamTrack;
}

/** A simulcast layer, so that a page need not decode fifty large pictures. */
function cameraQualityAmong(client: Client, cameras: number): VideoQuality {
  const { HIGH, MEDIUM, LOW } = client.VideoQuality;
  return cameras <= 4 ? HIGH : cameras <= 12 ? MEDIUM : LOW;
}

export class Downlink {
  readonly #client: Client;
  readonly #liveKit: Room;
  readonly #host: Pick<CarrierHost, 'setTrack'>;
  readonly #encryption: Pick<CallState, 'expectSender' | 'vacate'>;
  /** By the receiver's track. */
  readonly #subscriptions = new Map<MediaStreamTrack, Subscription>();
  readonly #heard = new WeakMap<MediaStreamTrack, string>();

  constructor(
    client: Client,
    liveKit: Room,
    host: Pick<CarrierHost, 'setTrack'>,
    encryption: Pick<CallState, 'expectSender' | 'vacate'>,
  ) {
    this.#client = client;
    this.#liveKit = liveKit;
    this.#host = host;
    this.#encryption = encryption;
  }

  get subscriptions(): Subscription[] {
    return [...this.#subscriptions.values()];
  }

  noteSender(track: MediaStreamTrack, member: Member): void {
    this.#heard.set(track, member.id);
    this.#show(track);
  }

  /** Subscribes to one track of each source of each caller, and to nothing else. */
  follow(callers: ReadonlyMap<string, Member>): void {
    const wanted = this.#choose(callers);
    const quality = cameraQualityAmong(
      this.#client,
      [...wanted.values()].filter(({ source }) => source === 'camera').length,
    );
    const present = new Map<MediaStreamTrack, Subscription>();
    for (const { trackPublications } of this.#liveKit.remoteParticipants.values()) {
      for (const publication of trackPublications.values()) {
        const owner = wanted.get(publication);
        if (publication.isDesired !== Boolean(owner)) publication.setSubscribed(Boolean(owner));
        if (owner?.source === 'camera') publication.setVideoQuality(quality);
        const receiver = publication.track?.receiver;
        if (owner && receiver?.track.kind === kindOf(owner.source))
          present.set(receiver.track, { ...owner, receiver });
      }
    }
    this.#keepOnly(present);
  }

  close(): void {
    this.#keepOnly(new Map());
  }

  #choose(
    callers: ReadonlyMap<string, Member>,
  ): Map<RemoteTrackPublication, Pick<Subscription, 'member' | 'source'>> {
    const wanted = new Map<RemoteTrackPublication, Pick<Subscription, 'member' | 'source'>>();
    for (const [id, member] of callers) {
      const offered = [...(this.#liveKit.remoteParticipants.get(id)?.trackPublications ?? [])];
      for (const source of SOURCES) {
        const [, newest] =
          offered.findLast(
            ([, it]) => it.isEncrypted && it.source === liveKitSource(this.#client, source),
          ) ?? [];
        if (newest) wanted.set(newest, { member, source });
      }
    }
    return wanted;
  }

  #keepOnly(present: ReadonlyMap<MediaStreamTrack, Subscription>): void {
    for (const [track, old] of this.#subscriptions) {
      const now = present.get(track);
      if (now?.member.id === old.member.id && now.source === old.source) continue;
      this.#subscriptions.delete(track);
      this.#hide(old);
      this.#heard.delete(track);
      this.#encryption.vacate(old.receiver);
    }
    for (const [track, subscription] of present) {
      if (this.#subscriptions.has(track)) continue;
      this.#encryption.expectSender(track, subscription.member);
      this.#subscriptions.set(track, subscription);
      this.#show(track);
    }
  }

  #show(track: MediaStreamTrack): void {
    const subscription = this.#subscriptions.get(track);
    if (!subscription) return;
    const { member, source } = subscription;
    if (this.#heard.get(track) !== member.id) this.#hide(subscription);
    else this.#host.setTrack(member.id, source, (subscription.shown ??= track.clone()));
  }

  #hide(subscription: Subscription): void {
    if (!subscription.shown) return;
    subscription.shown.stop();
    subscription.shown = undefined;
    this.#host.setTrack(subscription.member.id, subscription.source, undefined);
  }
}
