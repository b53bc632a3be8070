// One connection to a LiveKit room. LiveKit's client does the signalling, and resumes after short
// cuts. Its own encryption is not used: every sender and receiver goes through the call's worker.
import type { E2EEOptions, Room } from 'livekit-client';
import { ConclaveError, type Member } from '../../base/errors.js';
import type { CallState } from '../call.js';
import type { CarrierHost } from '../group-call/carrier.js';
import type { SfuAccess, Source } from '../group-call/types.js';
import type { Unsettled } from '../unsettled.js';
import type { Client } from './client.js';
import { Downlink } from './downlink.js';
import { type Outgoing, Uplink } from './uplink.js';

type Manager = Extract<E2EEOptions, { e2eeManager: unknown }>['e2eeManager'];

export interface ConnectionOwner {
  readonly host: CarrierHost;
  readonly client: Client;
  readonly encryption: CallState;
  readonly unsettled: Unsettled;
  readonly outgoing: ReadonlyMap<Source, Outgoing>;
  /** Its state, or who or what is in the LiveKit room, may have changed. */
  changed(): void;
  /** It has closed by itself. */
  lost(cause: unknown): void;
}

const unsupportedClient = (): ConclaveError =>
  new ConclaveError('version-mismatch', 'This version of livekit-client cannot be encrypted');

export class Connection {
  /** The member that LiveKit knows this connection as. */
  readonly selfId: string;
  readonly downlink: Downlink;
  /** There is none until the server has answered. */
  uplink: Uplink | undefined;
  readonly #owner: ConnectionOwner;
  readonly #liveKit: Room;
  #peer: RTCPeerConnection | undefined;
  #audience: string | undefined;
  #isClosed = false;

  constructor(owner: ConnectionOwner) {
    const { host, client, encryption } = owner;
    this.#owner = owner;
    this.selfId = host.room.self.id;
    this.#liveKit = new client.Room({
      encryption: { e2eeManager: this.#createManager() },
      dynacast: true,
      // It would also leave at a `beforeunload` that the user then cancels.
      disconnectOnPageLeave: false,
    });
    this.downlink = new Downlink(client, this.#liveKit, host, encryption);
    this.#listen();
  }

  get isConnected(): boolean {
    return (this.#liveKit.state as string) === 'connected';
  }

  async open({ url, token }: SfuAccess, iceServers: RTCIceServer[]): Promise<void> {
    // Told that tracks are encrypted, the server forwards their frames unchanged.
    await this.#liveKit.localParticipant.setE2EEEnabled(true);
    if (this.#isClosed) return;
    const rtcConfig = this.#configuration(iceServers);
    await this.#liveKit.connect(url, token, { autoSubscribe: false, rtcConfig, maxRetries: 0 });
  }

  /** Whether the server says that a member's own connection is up. */
  reaches(memberId: string): boolean {
    return this.#liveKit.remoteParticipants.get(memberId)?.isActive === true;
  }

  follow(callers: ReadonlyMap<string, Member>): void {
    if (!this.uplink || this.#isClosed) return;
    this.downlink.follow(callers);
    // An honest server then gives a removed member not even cipher text, with its sizes and levels.
    const members = this.#owner.host.room.epoch.members.map(({ id }) => id);
    const audience = [...new Set([...members, ...callers.keys()])].sort();
    if (audience.join() === this.#audience) return;
    this.#audience = audience.join();
    this.#liveKit.localParticipant.setTrackSubscriptionPermissions(
      false,
      audience.map((participantIdentity) => ({ participantIdentity, allowAll: true })),
    );
  }

  async restartIce(): Promise<void> {
    await this.#renewIceServers();
    if (this.isConnected) await this.#liveKit.engine.pcManager?.triggerIceRestart();
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.downlink.close();
    // Its goodbye may wait for the network, and media must not.
    this.#peer?.close();
    this.#liveKit.disconnect().catch(() => undefined);
  }

  /** Without ICE servers of the app's or the relay's, LiveKit's own are used. */
  #configuration(iceServers: RTCIceServer[]): RTCConfiguration {
    const { iceTransportPolicy = 'all' } = this.#owner.host.options;
    return { iceTransportPolicy, ...(iceServers.length > 0 && { iceServers }) };
  }

  async #renewIceServers(): Promise<void> {
    const configuration = this.#configuration(await this.#owner.host.iceServers());
    if (this.#isClosed) return;
    this.#liveKit.engine.rtcConfig = configuration;
    if (this.#peer && this.#peer.signalingState !== 'closed')
      this.#peer.setConfiguration({ ...this.#peer.getConfiguration(), ...configuration });
  }

  readonly #lose = (cause: unknown): void => {
    if (this.#isClosed) return;
    this.close();
    this.#owner.lost(cause);
  };

  /** LiveKit shows a manager each engine that it makes, before that has a peer connection. */
  #createManager(): Manager {
    const { host, encryption, unsettled } = this.#owner;
    // LiveKit also closes its connections by itself, when it starts over.
    const onClose = (): void => unsettled.giveUp();
    const ignore = (): void => undefined;
    const refuse = (): Promise<never> => Promise.reject(new Error('A call carries no data'));
    const guard = (transport: object | undefined): void => {
      if (!transport) return;
      const { pc } = transport as { pc?: unknown };
      if (pc instanceof RTCPeerConnection)
        encryption.guardConnection((this.#peer = pc), { onClose });
      else host.fail(unsupportedClient());
    };
    const manager: Manager = {
      isEnabled: true,
      isDataChannelEncryptionEnabled: true,
      setup: ignore,
      setupEngine(engine): void {
        engine.on('transportsCreated', (publisher, subscriber) => {
          for (const transport of [subscriber, publisher]) guard(transport);
        });
      },
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- The interface still demands it.
      setParticipantCryptorEnabled: ignore,
      setSifTrailer: (trailer) => encryption.link.post({ type: 'filler', trailer }),
      encryptData: refuse,
      handleEncryptedData: refuse,
      on: () => manager,
      off: () => manager,
    };
    return manager;
  }

  #listen(): void {
    const liveKit = this.#liveKit;
    const owner = this.#owner;
    const { RoomEvent } = owner.client;
    let isDue = false;
    // LiveKit announces some changes before it has made them.
    const changed = (): void => {
      if (isDue) return;
      isDue = true;
      queueMicrotask(() => {
        isDue = false;
        if (!this.#isClosed) owner.changed();
      });
    };
    for (const event of [
      RoomEvent.SignalConnected,
      RoomEvent.ConnectionStateChanged,
      RoomEvent.ParticipantActive,
      RoomEvent.ParticipantDisconnected,
      RoomEvent.TrackPublished,
      RoomEvent.TrackUnpublished,
      RoomEvent.TrackSubscribed,
      RoomEvent.TrackUnsubscribed,
    ]) {
      liveKit.on(event, changed);
    }
    liveKit
      .on(RoomEvent.SignalConnected, () => this.#begin())
      .on(RoomEvent.SignalReconnecting, () => void this.#renewIceServers().catch(this.#lose))
      .on(RoomEvent.Disconnected, (reason) => {
        // Before that, `open` rejects with the cause.
        if (this.uplink) this.#lose(new Error(`LiveKit disconnected, for reason ${reason ?? 0}`));
      });
    liveKit.localParticipant.on('localSenderCreated', (sender, track) => {
      if (sender.transform) this.uplink?.noteSender(sender, track);
      else owner.host.fail(unsupportedClient());
    });
  }

  #begin(): void {
    const { localParticipant } = this.#liveKit;
    const { host, client, outgoing } = this.#owner;
    if (localParticipant.identity !== this.selfId) {
      const text = "The LiveKit token's identity must be the member's id, room.self.id";
      if (host.room.self.id === this.selfId) host.fail(new ConclaveError('invalid-argument', text));
      return;
    }
    if (this.uplink || this.#isClosed) return;
    this.uplink = new Uplink(client, localParticipant, outgoing, this.#lose);
    for (const source of outgoing.keys()) this.uplink.update(source).catch(this.#lose);
  }
}
