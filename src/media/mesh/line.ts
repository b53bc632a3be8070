// Keeps a connection to one other caller. Only one of the two ever offers, so offers cannot collide.
// Trouble is met first with an ICE restart, and then with a new connection.
import { Alarm, type Clock } from '../../base/clock.js';
import { ConclaveError, describeMember, type Member } from '../../base/errors.js';
import { createTurns } from '../../base/turns.js';
import { UNREACHABLE_MS } from '../group-call/carrier.js';
import type { LineSignal } from '../group-call/signals.js';
import type { CallerState } from '../group-call/types.js';
import { Connection, type ConnectionOwner } from './connection.js';

/** Most interruptions are over sooner than this, by themselves. */
const RESTART_MS = 2000;
const PATIENCE_MS = 15_000;
const RETRY_MS = 1000;
const MAX_BACKOFF = 4;

export interface LineOwner extends Pick<ConnectionOwner, 'ownTracks' | 'ownKeys' | 'theirKeys'> {
  readonly member: Member;
  readonly clock: Clock;
  /** Whether this side offers. */
  readonly dials: boolean;
  /** Whether signals can reach the other side now. */
  canSignal(): boolean;
  /** False when this member has caused too many offers and answers of late. */
  mayNegotiate(): boolean;
  configuration(): Promise<RTCConfiguration>;
  open(configuration: RTCConfiguration): RTCPeerConnection;
  send(signal: LineSignal): void;
  /** Its state or its connection has changed. */
  changed(): void;
  warn(warning: ConclaveError): void;
}

let lastAttempt = 0;

export class Line {
  state: CallerState = 'connecting';
  connection: Connection | undefined;
  readonly #owner: LineOwner;
  readonly #inTurn = createTurns();
  readonly #alarms: Readonly<Record<'unreachable' | 'restart' | 'redial', Alarm>>;
  #attempt: number | undefined;
  #round = 0;
  #failures = 0;
  #isClosed = false;

  constructor(owner: LineOwner) {
    const { clock } = (this.#owner = owner);
    this.#alarms = {
      unreachable: new Alarm(clock),
      restart: new Alarm(clock),
      redial: new Alarm(clock),
    };
    this.#awaitRoute();
    if (owner.dials) this.#redial();
  }

  get #isUp(): boolean {
    return this.connection?.peer.connectionState === 'connected';
  }

  receive(signal: LineSignal): void {
    const { dials } = this.#owner;
    if (signal.type === 'offer') {
      if (!dials) this.#negotiate(() => this.#answer(signal));
    } else if ('attempt' in signal) {
      this.#step(async () => {
        const { connection } = this;
        if (!connection || signal.attempt !== this.#attempt) return;
        if (signal.type === 'candidate') connection.takeCandidate(signal.candidate);
        else if (signal.round === this.#round)
          await connection.unsettled.watch(connection.takeAnswer(signal.sdp));
      });
    } else if (dials) {
      if (signal.type === 'restart') this.restartIce();
      else this.#redial();
    }
  }

  restartIce(): void {
    if (this.#owner.dials) this.#negotiate(() => this.#offer(false));
    else this.#owner.send({ type: 'restart' });
  }

  /** Signals may have been lost, so whatever is unfinished is begun again. */
  resume(): void {
    if (!this.#isUp || this.connection?.peer.signalingState !== 'stable') this.restartIce();
  }

  async sendOwnTracks(): Promise<void> {
    const { connection } = this;
    try {
      await connection?.unsettled.watch(connection.sendOwnTracks());
    } catch (cause) {
      if (connection !== this.connection) return;
      // It may still be sending what was muted.
      this.#disconnect();
      this.#fail(cause);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const alarm of Object.values(this.#alarms)) alarm.clear();
    this.#disconnect();
  }

  #redial(): void {
    this.#awaitConnection();
    if (this.#owner.dials) this.#negotiate(() => this.#offer(true));
    else this.#owner.send({ type: 'redial' });
  }

  async #offer(isAfresh: boolean): Promise<void> {
    const attempt = (isAfresh ? undefined : this.#attempt) ?? ++lastAttempt;
    const connection = await this.#connect(attempt);
    const sdp = await connection?.unsettled.watch(connection.offer());
    if (sdp && !this.#isClosed)
      this.#owner.send({ type: 'offer', attempt, round: ++this.#round, sdp });
  }

  async #answer(offer: Extract<LineSignal, { sdp: string }>): Promise<void> {
    const { attempt, round } = offer;
    // It restarts a connection that this side does not have.
    if (round > 1 && attempt !== this.#attempt) {
      this.#redial();
      return;
    }
    const connection = await this.#connect(attempt);
    const sdp = await connection?.unsettled.watch(connection.answer(offer.sdp));
    if (sdp && !this.#isClosed) this.#owner.send({ type: 'answer', attempt, round, sdp });
  }

  /** The connection of that attempt, with fresh ICE servers. */
  async #connect(attempt: number): Promise<Connection | undefined> {
    const owner = this.#owner;
    const configuration = await owner.configuration();
    if (this.#isClosed) return undefined;
    if (attempt === this.#attempt) {
      this.connection?.peer.setConfiguration(configuration);
      return this.connection;
    }
    this.#disconnect();
    this.connection = new Connection(owner.open(configuration), {
      ...owner,
      candidate: (candidate) => owner.send({ type: 'candidate', attempt, candidate }),
      stateChanged: () => this.#noteState(),
    });
    this.#attempt = attempt;
    this.#round = 0;
    this.#noteState();
    this.#awaitConnection();
    return this.connection;
  }

  #disconnect(): void {
    this.connection?.close();
    this.connection = this.#attempt = undefined;
  }

  #negotiate(work: () => Promise<void>): void {
    if (this.#owner.mayNegotiate()) this.#step(work);
  }

  #step(work: () => Promise<void>): void {
    this.#inTurn(async () => {
      if (this.#isClosed) return;
      await work();
      this.#owner.changed();
    }).catch((cause: unknown) => this.#fail(cause));
  }

  #fail(cause: unknown): void {
    if (this.#isClosed) return;
    const { member } = this.#owner;
    const why = cause instanceof ConclaveError ? `. ${cause.message}` : '';
    const text = `The connection to ${describeMember(member)} failed, and will be tried again${why}`;
    this.#owner.warn(new ConclaveError('connection-failed', text, { members: [member], cause }));
    this.#noteState();
    this.#redialAfter(RETRY_MS);
  }

  #noteState(): void {
    if (this.#isUp) {
      for (const alarm of Object.values(this.#alarms)) alarm.clear();
      this.#failures = 0;
      this.state = 'connected';
    } else if (this.state === 'connected') {
      this.state = 'reconnecting';
      this.#awaitRoute();
      this.#alarms.restart.set(RESTART_MS, () => {
        const state = this.connection?.peer.connectionState;
        const isLost = state === 'disconnected' || state === 'failed';
        if (isLost && this.#owner.dials) this.restartIce();
      });
    }
    this.#owner.changed();
  }

  #awaitRoute(): void {
    this.#awaitConnection();
    this.#alarms.unreachable.set(UNREACHABLE_MS, () => {
      const { member } = this.#owner;
      const peer = this.connection?.peer;
      const why =
        peer?.remoteDescription && peer.signalingState === 'stable'
          ? 'Calls between some networks need a TURN server'
          : 'It does not answer';
      const text = `There is no route to ${describeMember(member)}. ${why}`;
      this.state = 'unreachable';
      this.#owner.changed();
      this.#owner.warn(new ConclaveError('no-route', text, { members: [member] }));
    });
  }

  /** The side that answers waits longer, so that both do not start over at once. */
  #awaitConnection(): void {
    this.#redialAfter(this.#owner.dials ? PATIENCE_MS : 2 * PATIENCE_MS);
  }

  #redialAfter(baseMs: number): void {
    this.#alarms.redial.set(baseMs * Math.min(MAX_BACKOFF, 2 ** this.#failures), () => {
      // An old connection may yet mend itself, and a new one could not even begin.
      if (!this.#owner.canSignal()) {
        this.#redialAfter(RETRY_MS);
        return;
      }
      this.#failures++;
      this.#redial();
    });
  }
}
