import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ServerOptions, WebSocketServer } from '#ws';
import { CLOSE } from '../../src/wire/close-codes.js';
import { Violation } from '../hub/types.js';
import { type ClientAddress, clientAddress } from './addresses.js';
import { Admission } from './admission.js';
import {
  MemberSocket,
  PINGS_PER_SECOND,
  type SocketEnd,
  type SocketEnvironment,
} from './member-socket.js';
import type { Metrics } from './metrics.js';
import { RESTARTING, type Rooms } from './rooms.js';
import type { Settings } from './settings.js';
import { FrameWriter } from './frame-writer.js';

/** Refused sockets that may be waiting to close. Further ones are dropped without a code. */
export const MAX_REFUSALS = 1024;
const MAX_REFUSED_FRAME_BYTES = 16 * 1024;

function webSocketServer(maxPayload: number, closeTimeout: number): WebSocketServer {
  const options: ServerOptions & { closeTimeout: number; maxPendingAutoPongs: number } = {
    noServer: true,
    clientTracking: false,
    perMessageDeflate: false,
    maxPayload,
    closeTimeout,
    // Each piece of an unfinished frame costs far more memory than its bytes.
    maxFragments: 1024,
    maxBufferedChunks: Math.max(4096, Math.ceil(maxPayload / 256)),
    // Past this, ws drops a socket with no code. The relay's own limit on pings comes first.
    maxPendingAutoPongs: 2 * PINGS_PER_SECOND,
  };
  return new WebSocketServer(options);
}

/** Turns upgrade requests into member sockets, and counts them against the limits. */
export class Gateway {
  readonly #settings: Settings;
  readonly #metrics: Metrics;
  readonly #admission: Admission;
  readonly #environment: SocketEnvironment;
  readonly #acceptor: WebSocketServer;
  readonly #refuser: WebSocketServer;
  readonly #accepted = new Set<MemberSocket>();
  readonly #refused = new Set<MemberSocket>();
  readonly #countByGroup = new Map<string, number>();
  #isClosing = false;

  constructor(settings: Settings, rooms: Rooms, metrics: Metrics) {
    const { limits } = settings;
    this.#settings = settings;
    this.#metrics = metrics;
    this.#admission = new Admission(settings, rooms);
    this.#environment = { limits, traffic: metrics.traffic, writer: new FrameWriter() };
    this.#acceptor = webSocketServer(limits.maxFrameBytes, limits.closeTimeoutMs);
    this.#refuser = webSocketServer(MAX_REFUSED_FRAME_BYTES, limits.closeTimeoutMs);
  }

  get connectionCount(): number {
    return this.#accepted.size;
  }

  /** Refuses only after the upgrade, since a page is never told the status of a failed one. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const client = clientAddress(request, this.#settings.trustedProxies);
    const refusal = this.#refusalOf(request, client);
    if (refusal && this.#refused.size >= MAX_REFUSALS) {
      stream.destroy();
      return;
    }
    (refusal ? this.#refuser : this.#acceptor).handleUpgrade(request, stream, head, (webSocket) => {
      const socket = new MemberSocket(webSocket, stream, this.#environment);
      if (refusal) {
        this.#refuse(socket, client, refusal);
        return;
      }
      this.#accept(socket, client);
      const caller = { address: client.address, headers: request.headers };
      socket.awaitJoin((frame) => this.#admission.open(frame, socket, caller));
    });
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    const sockets = [...this.#accepted, ...this.#refused];
    for (const socket of sockets) socket.close(CLOSE.restarting, RESTARTING);
    await Promise.all(sockets.map((socket) => new Promise((resolve) => socket.onClosed(resolve))));
  }

  #refusalOf({ headers }: IncomingMessage, { group }: ClientAddress): Violation | undefined {
    const { origins, limits } = this.#settings;
    const { maxConnections, maxConnectionsPerAddress } = limits;
    if (this.#isClosing) return new Violation(CLOSE.restarting, RESTARTING);
    // Only browsers send an origin, and only they can be trusted not to forge one.
    if (origins && headers.origin !== undefined && !origins.has(headers.origin)) {
      return new Violation(CLOSE.unauthorized, 'pages of this origin may not use this relay');
    }
    if ((this.#countByGroup.get(group) ?? 0) >= maxConnectionsPerAddress) {
      const reason = `an address may hold ${maxConnectionsPerAddress} connections`;
      return new Violation(CLOSE.tooManyConnections, reason);
    }
    if (this.#accepted.size >= maxConnections) {
      return new Violation(CLOSE.relayFull, `this relay holds ${maxConnections} connections`);
    }
    return undefined;
  }

  #accept(socket: MemberSocket, client: ClientAddress): void {
    this.#accepted.add(socket);
    this.#count(client.group, 1);
    socket.onClosed((end) => {
      this.#accepted.delete(socket);
      this.#count(client.group, -1);
      this.#report(client, end);
    });
  }

  #refuse(socket: MemberSocket, client: ClientAddress, refusal: Violation): void {
    this.#refused.add(socket);
    socket.onClosed((end) => {
      this.#refused.delete(socket);
      this.#report(client, end);
    });
    socket.close(refusal.code, refusal.message);
  }

  #count(group: string, change: number): void {
    const count = (this.#countByGroup.get(group) ?? 0) + change;
    if (count > 0) this.#countByGroup.set(group, count);
    else this.#countByGroup.delete(group);
  }

  #report({ address }: ClientAddress, end: SocketEnd): void {
    const isRoutine = end.by === 'member' || end.code === CLOSE.restarting;
    this.#metrics.countClose(end.by === 'relay' ? String(end.code) : 'member');
    this.#settings.logger[isRoutine ? 'debug' : 'info']({ address, ...end }, 'connection closed');
  }
}
