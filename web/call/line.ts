// Keeps a connection to one other seat. Only one of the two ever offers, so offers cannot collide,
// and every kind of trouble has one cure: that side dials again with a new connection.
import { Connection } from './connection.js';
import type { LineSignal } from './signals.js';
import type { Tracks } from './sources.js';

const PATIENCE_MS = 15_000;
const MAX_BACKOFF = 4;
const RETRY_MS = 1000;
const FAILURES_WORTH_TELLING = 2;

export type LineState = 'connecting' | 'connected' | 'unreachable';

export interface LineOwner {
  /** Whether this side offers. */
  readonly dials: boolean;
  /** Gives nothing when this seat has had too many connections of late. */
  openConnection(): RTCPeerConnection | undefined;
  ownTracks(): Tracks;
  send(signal: LineSignal): Promise<void>;
  changed(): void;
}

let lastAttempt = 0;

export class Line {
  readonly #owner: LineOwner;
  #connection: Connection | undefined;
  #attempt: number | undefined;
  #failures = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(owner: LineOwner) {
    this.#owner = owner;
    if (owner.dials) this.redial();
    else this.#awaitConnection();
  }

  get state(): LineState {
    if (this.#connection?.state === 'connected') return 'connected';
    return this.#failures < FAILURES_WORTH_TELLING ? 'connecting' : 'unreachable';
  }

  get tracks(): Tracks {
    return this.#connection?.tracks ?? {};
  }

  async measureLoudness(): Promise<number> {
    return (await this.#connection?.measureLoudness()) ?? 0;
  }

  receive(signal: LineSignal): void {
    const { dials } = this.#owner;
    if (signal.type === 'redial') {
      if (dials) this.redial();
    } else if (signal.type === 'offer') {
      if (!dials) this.#connect(signal.attempt, 'answer', (fresh) => fresh.answer(signal.sdp));
    } else if (signal.attempt === this.#attempt) {
      if (signal.type === 'candidate') this.#connection?.takeCandidate(signal.candidate);
      else this.#retryIfFails(this.#connection?.takeAnswer(signal.sdp));
    }
  }

  sendOwnTracks(): void {
    this.#retryIfFails(this.#connection?.sendOwnTracks());
  }

  redial(): void {
    if (this.#owner.dials) {
      this.#connect(++lastAttempt, 'offer', (fresh) => fresh.offer());
    } else {
      this.#awaitConnection();
      this.#retryIfFails(this.#owner.send({ type: 'redial' }));
    }
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#connection?.close();
    this.#connection = this.#attempt = this.#timer = undefined;
  }

  #connect(
    attempt: number,
    type: 'offer' | 'answer',
    describe: (connection: Connection) => Promise<string>,
  ): void {
    this.close();
    this.#awaitConnection();
    const negotiate = async (): Promise<void> => {
      const connection = this.#open(attempt);
      if (!connection) return;
      const sdp = await describe(connection);
      if (connection === this.#connection) await this.#owner.send({ type, attempt, sdp });
    };
    this.#retryIfFails(negotiate());
  }

  #open(attempt: number): Connection | undefined {
    const peer = this.#owner.openConnection();
    if (!peer) return undefined;
    this.#attempt = attempt;
    this.#connection = new Connection(peer, () => this.#owner.ownTracks(), {
      candidate: (candidate) => {
        this.#retryIfFails(this.#owner.send({ type: 'candidate', attempt, candidate }));
      },
      stateChanged: () => this.#onStateChange(),
    });
    return this.#connection;
  }

  #onStateChange(): void {
    const state = this.#connection?.state;
    if (state === 'connected') {
      clearTimeout(this.#timer);
      this.#failures = 0;
    } else if (state === 'connecting' || state === 'disconnected') {
      this.#awaitConnection();
    } else if (state === 'failed' || state === 'closed') {
      this.#retryAfter(RETRY_MS);
    }
    this.#owner.changed();
  }

  /** The side that answers waits longer, so that both do not start over at once. */
  #awaitConnection(): void {
    this.#retryAfter(this.#owner.dials ? PATIENCE_MS : 2 * PATIENCE_MS);
  }

  #retryIfFails(work: Promise<void> | undefined): void {
    const timer = this.#timer;
    const connection = this.#connection;
    work?.catch((error: unknown) => {
      const isCurrent = connection ? connection === this.#connection : timer === this.#timer;
      if (!isCurrent) return;
      console.warn('A connection failed, and will be tried again', error);
      this.#retryAfter(RETRY_MS);
    });
  }

  #retryAfter(baseMs: number): void {
    clearTimeout(this.#timer);
    const retry = (): void => {
      this.#failures++;
      this.redial();
      this.#owner.changed();
    };
    this.#timer = setTimeout(retry, baseMs * Math.min(MAX_BACKOFF, 2 ** this.#failures));
  }
}
