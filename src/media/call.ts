import { checkOptions, wrongType } from '../base/checks.js';
import { ConclaveError, describeMember, type Member, quote } from '../base/errors.js';
import type { Room } from '../room/types.js';
import { CallEmitter } from './call-events.js';
import { checkOpenRoom } from './follow-keys.js';
import { feedKeys } from './key-feed.js';
import type { Drop } from './messages.js';
import { type Endpoint, guardConnection, holdingMedia } from './peer-connection.js';
import type { Call, CallEvents, CallOptions, PeerOptions, TrackStats } from './types.js';
import { checkWorkerUrl, startWorker, type TrackReport, WorkerLink } from './worker-link.js';

export function checkPlatform(): void {
  const scope = globalThis as Partial<typeof globalThis>;
  if (!scope.RTCRtpScriptTransform || !scope.RTCRtpTransceiver?.prototype.setCodecPreferences) {
    const text = 'Encrypted calls need a browser with WebRTC encoded transforms';
    throw new ConclaveError('unsupported-platform', text);
  }
  if (!scope.isSecureContext) {
    throw new ConclaveError('unsupported-platform', 'Encrypted calls need HTTPS or localhost');
  }
}

/** A plain copy, which can be posted to the worker even if the app's is a proxy. */
function checkedMember(label: string, value: unknown): Member {
  const { id, name, fingerprint } = (value ?? {}) as Partial<Record<keyof Member, unknown>>;
  if (typeof id === 'string' && typeof name === 'string' && typeof fingerprint === 'string') {
    return { id, name, fingerprint };
  }
  throw wrongType(label, "one of an epoch's members", value);
}

function directionOf(endpoint: Endpoint): TrackStats['direction'] {
  return endpoint instanceof RTCRtpSender ? 'send' : 'receive';
}

/** A worker, and the connections whose media passes through it. */
export class CallState {
  readonly events = new CallEmitter<CallEvents>(['sender', 'warning', 'close']);
  readonly link: WorkerLink;
  readonly #room: Room;
  readonly #isRouted: boolean;
  readonly #connections = new Set<RTCPeerConnection>();
  readonly #trackIds = new Map<Endpoint, number>();
  readonly #endpoints = new Map<number, Endpoint>();
  #nextTrackId = 0;
  #stopFeeding: (() => void) | undefined;
  #isClosed = false;
  #closeReason: ConclaveError | undefined;

  constructor(room: Room, worker: Worker, isRouted: boolean) {
    this.#room = room;
    this.#isRouted = isRouted;
    this.link = new WorkerLink(worker, {
      report: this.#onReport.bind(this),
      failed: this.close.bind(this),
    });
  }

  /** Resolves when the worker holds the room's present key. */
  async start(): Promise<void> {
    try {
      this.#stopFeeding = feedKeys(this.#room, this.link, this.close.bind(this));
      await this.link.ask('sync');
      if (this.#closeReason) throw this.#closeReason;
      this.#checkOpen();
    } catch (error) {
      this.close(undefined);
      throw error;
    }
  }

  createPeerConnection(
    configuration?: RTCConfiguration,
    options: PeerOptions = {},
  ): RTCPeerConnection {
    checkOptions('options', options, ['from']);
    // A lookup that found no member must not pass for leave to play anyone.
    const from = 'from' in options ? checkedMember('from', options.from) : undefined;
    this.#checkOpen();
    const connection = new RTCPeerConnection(holdingMedia(configuration));
    this.guardConnection(connection, { from });
    return connection;
  }

  /** For a new connection, which an SFU's client may have made. */
  guardConnection(
    connection: RTCPeerConnection,
    { from, onClose }: { from?: Member; onClose?: () => void },
  ): void {
    guardConnection(connection, {
      transformFor: (endpoint) => this.#transformFor(endpoint, from),
      attaching: (endpoint) => this.link.attaching(this.#trackIds.get(endpoint) ?? -1),
      negotiated: (endpoint, payloadTypes) => {
        const trackId = this.#trackIds.get(endpoint);
        if (trackId !== undefined) this.link.post({ type: 'negotiated', trackId, payloadTypes });
      },
      reassigned: (receiver) => {
        const trackId = this.#trackIds.get(receiver);
        if (trackId !== undefined) this.link.post({ type: 'reassign', trackId });
      },
      released: this.#release.bind(this),
      closed: () => {
        this.#connections.delete(connection);
        onClose?.();
      },
    });
    this.#connections.add(connection);
  }

  expectSender(track: MediaStreamTrack, sender: Member): void {
    const member = checkedMember('member', sender);
    this.#checkOpen();
    for (const [trackId, endpoint] of this.#endpoints) {
      if (directionOf(endpoint) === 'receive' && endpoint.track === track) {
        this.link.post({ type: 'expect', trackId, member });
        return;
      }
    }
    throw wrongType('track', "an incoming track of one of this call's connections", track);
  }

  /** The app no longer has this receiver's track. */
  vacate(receiver: RTCRtpReceiver): void {
    const trackId = this.#trackIds.get(receiver);
    if (trackId !== undefined) this.link.post({ type: 'vacate', trackId });
  }

  async getStats(): Promise<TrackStats[]> {
    return [...(await this.statsByEndpoint()).values()];
  }

  async statsByEndpoint(): Promise<Map<Endpoint, TrackStats>> {
    const stats = new Map<Endpoint, TrackStats>();
    for (const { trackId, member, ...figures } of await this.link.ask('count')) {
      const endpoint = this.#endpoints.get(trackId);
      if (!endpoint) continue;
      const direction = directionOf(endpoint);
      const owner = direction === 'send' ? this.#room.self : member;
      stats.set(endpoint, { direction, track: endpoint.track, member: owner, ...figures });
    }
    return stats;
  }

  close(reason: ConclaveError | undefined): void {
    this.#stopFeeding?.();
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#closeReason = reason;
    // Connections go first: what a browser does with a transform whose worker is gone is unspecified.
    for (const connection of this.#connections) connection.close();
    this.link.close();
    this.events.emit('close', reason);
  }

  #checkOpen(): void {
    const cause = this.#closeReason;
    if (this.#isClosed) throw new ConclaveError('closed', 'The call is closed', cause && { cause });
  }

  #transformFor(endpoint: Endpoint, from: Member | undefined): RTCRtpScriptTransform {
    const trackId = this.#nextTrackId++;
    this.#trackIds.set(endpoint, trackId);
    this.#endpoints.set(trackId, endpoint);
    const direction = directionOf(endpoint);
    return this.link.createTransform({ trackId, direction, from, isRouted: this.#isRouted });
  }

  #release(endpoint: Endpoint): void {
    const trackId = this.#trackIds.get(endpoint);
    if (trackId === undefined) return;
    this.#trackIds.delete(endpoint);
    this.#endpoints.delete(trackId);
    this.link.forget(trackId);
  }

  #onReport(report: TrackReport): void {
    const endpoint = this.#endpoints.get(report.trackId);
    if (!endpoint) return;
    if (report.type === 'drop') this.#warn(endpoint, report);
    else if (endpoint.track) {
      this.events.emit('sender', { track: endpoint.track, member: report.member });
    }
  }

  #warn(endpoint: Endpoint, drop: Drop): void {
    const { track } = endpoint;
    const isOutgoing = directionOf(endpoint) === 'send';
    const members = isOutgoing ? [this.#room.self] : drop.members;
    const which = track ? `${track.kind} track ${quote(track.id)}` : 'track';
    const whose = members[0] ? describeMember(members[0]) : 'an unknown sender';
    const way = isOutgoing ? 'outgoing' : 'incoming';
    const text = `A frame was dropped on the ${way} ${which} of ${whose}: ${drop.detail}`;
    const error = new ConclaveError(drop.reason, text, { members });
    this.events.emit('warning', Object.assign(error, { track }));
  }
}

/** Starts encrypting media under a room's keys. The call ends when the room does. */
export async function createCall(room: Room, options: CallOptions = {}): Promise<Call> {
  checkOpenRoom(room);
  checkOptions('options', options, ['workerUrl']);
  const { workerUrl } = options;
  checkWorkerUrl(workerUrl);
  checkPlatform();
  const state = new CallState(room, await startWorker(workerUrl), false);
  await state.start();
  return Object.freeze({
    createPeerConnection: state.createPeerConnection.bind(state),
    expectSender: state.expectSender.bind(state),
    getStats: state.getStats.bind(state),
    on: state.events.on.bind(state.events),
    close: () => state.close(undefined),
  });
}
