// What this member publishes.
import { wrongType } from '../../base/checks.js';
import { ConclaveError } from '../../base/errors.js';
import { createTurns } from '../../base/turns.js';
import type { Carrier } from './carrier.js';
import { Publisher, type Wanted } from './publications.js';
import type { Presence } from './signals.js';
import { kindOf, SOURCES } from './sources.js';
import type { Publications, Source } from './types.js';

function checkSource(source: Source): void {
  if (SOURCES.includes(source)) return;
  throw new ConclaveError('invalid-argument', `A source is one of ${SOURCES.join(', ')}`);
}

export function checkTrack(source: Source, track: unknown): void {
  if (!(track instanceof MediaStreamTrack)) throw wrongType('track', 'a MediaStreamTrack', track);
  if (track.kind !== kindOf(source)) {
    const text = `The ${source} takes ${kindOf(source)}, but this track is ${track.kind}`;
    throw new ConclaveError('invalid-argument', text);
  }
  if (track.readyState === 'ended')
    throw new ConclaveError('invalid-argument', `The track for the ${source} has ended`);
}

export interface SourceOwner {
  send: Carrier['send'];
  changed(): void;
  warn(warning: ConclaveError): void;
  /** Aborts when the call ends. */
  readonly signal: AbortSignal;
}

export class OwnSources {
  readonly #owner: SourceOwner;
  readonly #publisher = new Publisher();
  readonly #tracks: Partial<Record<Source, MediaStreamTrack>> = {};
  /** A mute outlasts its track, so that a change of device never opens a microphone. */
  readonly #muted = new Set<Source>();
  readonly #inTurn = createTurns();

  constructor(owner: SourceOwner) {
    this.#owner = owner;
    owner.signal.addEventListener('abort', () => {
      for (const source of SOURCES) this.#setTrack(source, undefined);
    });
  }

  get published(): Publications {
    return this.#publisher.current;
  }

  get states(): Presence['sources'] {
    const entries = Object.entries(this.published);
    return Object.fromEntries(entries.map(([source, it]) => [source, it.muted ? 'muted' : 'on']));
  }

  async publish(source: Source, track: MediaStreamTrack): Promise<void> {
    this.#check(source);
    checkTrack(source, track);
    this.#setTrack(source, track);
    try {
      await this.#send(source);
    } catch (error) {
      // The track that it was to replace must not go on unseen.
      if (this.#tracks[source] === track) this.#withdraw(source);
      throw error;
    }
  }

  async unpublish(source: Source): Promise<void> {
    this.#check(source);
    this.#setTrack(source, undefined);
    await this.#send(source);
  }

  async setMuted(source: Source, muted: boolean): Promise<void> {
    this.#check(source);
    if (typeof muted !== 'boolean') throw wrongType('muted', 'a boolean', muted);
    if (muted) this.#muted.add(source);
    else this.#muted.delete(source);
    this.#show();
    await this.#send(source);
  }

  #check(source: Source): void {
    checkSource(source);
    if (this.#owner.signal.aborted) throw new ConclaveError('closed', 'The call is closed');
  }

  readonly #onEnded = ({ target }: Event): void => {
    for (const source of SOURCES) if (this.#tracks[source] === target) this.#withdraw(source);
  };

  #withdraw(source: Source): void {
    this.unpublish(source).catch((cause: unknown) => {
      const text = `The ${source} could not be unpublished`;
      this.#owner.warn(new ConclaveError('connection-failed', text, { cause }));
    });
  }

  #setTrack(source: Source, track: MediaStreamTrack | undefined): void {
    this.#tracks[source]?.removeEventListener('ended', this.#onEnded);
    this.#tracks[source] = track;
    // One track may serve two sources.
    for (const it of SOURCES) this.#tracks[it]?.addEventListener('ended', this.#onEnded);
    this.#show();
  }

  #show(): void {
    const wanted: Wanted = {};
    for (const source of SOURCES) {
      const track = this.#tracks[source];
      if (track) wanted[source] = { track, muted: this.#muted.has(source) };
    }
    this.#publisher.update(wanted);
    this.#owner.changed();
  }

  #send(source: Source): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#owner.signal.aborted) return;
      await this.#owner.send(source, this.#tracks[source], this.#muted.has(source));
    });
  }
}
