// This member's part in the call: a line to each other caller, signalled through the room.
import type { ConclaveError, Member, Room } from 'pq-conclave';
import { type Call, createCall } from 'pq-conclave/media';
import { Allowance } from './allowance.js';
import { Changes } from './changes.js';
import type { Devices } from './devices.js';
import { fetchRelayIceServers, ownIceServers } from './ice-servers.js';
import { Line } from './line.js';
import { ABSENT, Roll } from './roll.js';
import { decodeSignal, encodeSignal } from './signals.js';
import { SOURCES } from './sources.js';

const WORKER_URL = new URL('call/worker.js', document.baseURI);

/** `waiting` is for a place in a full call. */
export type MeshState = 'out' | 'starting' | 'waiting' | 'in';

interface Running {
  readonly call: Call;
  readonly since: number;
  readonly relayIceServers: RTCIceServer[];
}

export class Mesh {
  readonly changes = new Changes();
  readonly roll: Roll;
  /** Why the call last failed to start, or ended. */
  failure: unknown;
  readonly #room: Room;
  readonly #devices: Devices;
  readonly #warn: (warning: ConclaveError) => void;
  /** By seat. `pairing` changes when either side gets a new seat, or joins the call anew. */
  readonly #lines = new Map<string, { readonly line: Line; readonly pairing: string }>();
  readonly #allowances = new Map<string, Allowance>();
  #starting: Promise<Running> | undefined;
  #running: Running | undefined;

  constructor(
    room: Room,
    devices: Devices,
    signal: AbortSignal,
    warn: (warning: ConclaveError) => void,
  ) {
    this.#room = room;
    this.#devices = devices;
    this.#warn = warn;
    this.roll = new Roll(room);
    room.on('epoch', () => this.#onEpoch());
    room.on('gap', ({ from }) => this.#onGap(from));
    room.on('message', ({ from, data }) => {
      if (typeof data !== 'string') this.#onSignal(from, data);
    });
    devices.changes.follow(signal, () => this.#onDevicesChange());
    signal.addEventListener('abort', () => this.leave());
  }

  get state(): MeshState {
    if (!this.#running) return this.#starting ? 'starting' : 'out';
    return this.roll.callers().some(({ id }) => id === this.#room.self.id) ? 'in' : 'waiting';
  }

  lineTo({ id }: Member): Line | undefined {
    return this.#lines.get(id)?.line;
  }

  join(): void {
    if (this.state !== 'out') return;
    const starting = (this.#starting = this.#start());
    this.failure = undefined;
    this.changes.tell();
    starting.then(
      (running) => {
        if (starting === this.#starting) this.#begin(running);
        else running.call.close();
      },
      (error: unknown) => {
        if (starting === this.#starting) this.leave(error);
      },
    );
  }

  leave(failure?: unknown): void {
    const running = this.#running;
    this.#running = this.#starting = undefined;
    this.failure = failure;
    this.#devices.stopAll();
    this.#update();
    running?.call.close();
  }

  /** Replaces every connection, so that new ICE servers take effect. */
  redialAll(): void {
    for (const { line } of this.#lines.values()) line.redial();
    this.changes.tell();
  }

  async #start(): Promise<Running> {
    const [call, relayIceServers] = await Promise.all([
      createCall(this.#room, { workerUrl: WORKER_URL }),
      fetchRelayIceServers(),
    ]);
    return { call, relayIceServers, since: this.roll.endOfLine() };
  }

  #begin(running: Running): void {
    this.#starting = undefined;
    this.#running = running;
    running.call.on('warning', this.#warn);
    running.call.on('close', (reason) => {
      if (running === this.#running) this.leave(reason);
    });
    this.#update();
  }

  #onDevicesChange(): void {
    if (SOURCES.some((source) => this.#devices.tracks[source])) this.join();
    for (const { line } of this.#lines.values()) line.sendOwnTracks();
    this.#update();
  }

  #onEpoch(): void {
    const seats = new Set(this.#room.epoch.members.map(({ id }) => id));
    for (const id of this.#allowances.keys()) if (!seats.has(id)) this.#allowances.delete(id);
    this.roll.keepOnly(seats);
    this.roll.announce();
    this.#update();
  }

  #onGap(from: Member | undefined): void {
    this.roll.askEveryone();
    // What was missed may have been someone else's roll call.
    this.roll.announce();
    for (const [id, { line }] of this.#lines) {
      if (id === (from?.id ?? id) && line.state !== 'connected') line.redial();
    }
  }

  #onSignal(from: Member, bytes: Uint8Array): void {
    const signal = decodeSignal(bytes);
    if (signal?.type === 'presence') {
      this.roll.note(from, signal);
      this.#update();
    } else if (signal?.type === 'roll-call') {
      this.roll.announce();
    } else if (signal?.to === this.#room.self.id) {
      this.lineTo(from)?.receive(signal);
      this.changes.tell();
    }
  }

  /** Brings this member's presence and lines in line with the roll. */
  #update(): void {
    const running = this.#running;
    const { self } = this.#room;
    const sending = SOURCES.filter((source) => this.#devices.tracks[source]);
    this.roll.setOwn(running ? { since: running.since, sending } : ABSENT);

    const others =
      this.state === 'in' ? this.roll.callers().filter(({ id }) => id !== self.id) : [];
    const pairingWith = (member: Member): string =>
      [self.id, member.id, this.roll.presenceOf(member).since].join();
    const wanted = new Set(others.map(pairingWith));
    for (const [id, { line, pairing }] of this.#lines) {
      if (wanted.has(pairing)) continue;
      line.close();
      this.#lines.delete(id);
    }
    for (const member of others) {
      if (!running || this.#lines.has(member.id)) continue;
      const line = this.#createLine(running, member);
      this.#lines.set(member.id, { line, pairing: pairingWith(member) });
    }
    this.changes.tell();
  }

  #createLine({ call, relayIceServers }: Running, member: Member): Line {
    const allowance = this.#allowances.get(member.id) ?? new Allowance();
    this.#allowances.set(member.id, allowance);
    return new Line({
      dials: this.#room.self.id < member.id,
      openConnection(): RTCPeerConnection | undefined {
        if (!allowance.take()) return undefined;
        const iceServers = ownIceServers() ?? relayIceServers;
        return call.createPeerConnection(
          { iceServers, bundlePolicy: 'max-bundle' },
          { from: member },
        );
      },
      ownTracks: () => this.#devices.tracks,
      send: (signal) => this.#room.send(encodeSignal({ ...signal, to: member.id })),
      changed: () => this.changes.tell(),
    });
  }
}
