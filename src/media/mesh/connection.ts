// One encrypted connection. It has a section for each source from the start, so that turning a
// source on or off only swaps a track, and a channel on which each side says which keys it holds.
import { kindOf, SOURCES } from '../group-call/sources.js';
import type { Source } from '../group-call/types.js';
import { MAX_EPOCHS_HELD } from '../held-epochs.js';
import { Unsettled } from '../unsettled.js';

const MAX_CANDIDATES_PER_OFFER = 64;
/** The tags of all epochs held, as decimal numbers of up to eight digits with commas between. */
const MAX_HELD_CHARACTERS = 9 * MAX_EPOCHS_HELD;

export type Tracks = Readonly<Partial<Record<Source, MediaStreamTrack>>>;

export interface ConnectionOwner {
  ownTracks(): Tracks;
  ownKeys(): readonly number[];
  theirKeys(held: readonly number[]): void;
  candidate(candidate: string): void;
  stateChanged(): void;
}

export class Connection {
  readonly peer: RTCPeerConnection;
  readonly unsettled = new Unsettled();
  readonly #owner: ConnectionOwner;
  readonly #channel: RTCDataChannel;
  #candidatesLeft = MAX_CANDIDATES_PER_OFFER;

  constructor(peer: RTCPeerConnection, owner: ConnectionOwner) {
    this.peer = peer;
    this.#owner = owner;
    peer.addEventListener('connectionstatechange', () => owner.stateChanged());
    peer.addEventListener('icecandidate', ({ candidate }) => {
      if (candidate?.candidate) owner.candidate(candidate.candidate);
    });
    peer.addEventListener('datachannel', ({ channel }) => channel.close());
    this.#channel = peer.createDataChannel('keys', { negotiated: true, id: 0 });
    this.#channel.addEventListener('open', () => this.sendOwnKeys());
    this.#channel.addEventListener('message', ({ data }: MessageEvent<unknown>) => {
      if (typeof data === 'string' && data.length <= MAX_HELD_CHARACTERS)
        owner.theirKeys(data.split(',').map(Number));
    });
  }

  transceiverOf(source: Source): RTCRtpTransceiver | undefined {
    return this.peer.getTransceivers()[SOURCES.indexOf(source)];
  }

  close(): void {
    this.peer.close();
    this.unsettled.giveUp();
  }

  /** The first makes the sections, and any later one restarts ICE. */
  offer(): Promise<string> {
    if (this.peer.getTransceivers().length > 0) this.peer.restartIce();
    else for (const source of SOURCES) this.peer.addTransceiver(kindOf(source));
    return this.#describe();
  }

  async answer(sdp: string): Promise<string> {
    await this.peer.setRemoteDescription({ type: 'offer', sdp });
    return this.#describe();
  }

  async takeAnswer(sdp: string): Promise<void> {
    if (this.peer.signalingState !== 'have-local-offer') return;
    await this.peer.setRemoteDescription({ type: 'answer', sdp });
  }

  takeCandidate(candidate: string): void {
    if (this.#candidatesLeft-- <= 0) return;
    // All sections share the first one's transport. One unusable candidate does no harm.
    this.peer.addIceCandidate({ candidate, sdpMLineIndex: 0 }).catch(() => undefined);
  }

  async sendOwnTracks(): Promise<void> {
    const tracks = this.#owner.ownTracks();
    await Promise.all(
      SOURCES.map(async (source) =>
        this.transceiverOf(source)?.sender.replaceTrack(tracks[source] ?? null),
      ),
    );
  }

  sendOwnKeys(): void {
    if (this.#channel.readyState === 'open') this.#channel.send(this.#owner.ownKeys().join());
  }

  async #describe(): Promise<string> {
    this.#candidatesLeft = MAX_CANDIDATES_PER_OFFER;
    if (!this.peer.localDescription) {
      // Tracks of one stream are played in step.
      const faceAndVoice = new MediaStream();
      for (const [index, transceiver] of this.peer.getTransceivers().entries()) {
        transceiver.direction = 'sendrecv';
        if (SOURCES[index] !== 'screen') transceiver.sender.setStreams(faceAndVoice);
      }
      await this.sendOwnTracks();
    }
    await this.peer.setLocalDescription();
    return this.peer.localDescription?.sdp ?? '';
  }
}
