import { SOURCES } from './sources.js';
import type { Publication, Publications, Source } from './types.js';

export type Wanted = Partial<Record<Source, Omit<Publication, 'stream'>>>;

/** One member's tracks, each in its stream. */
export class Publisher {
  current: Publications = Object.freeze({});
  /** Tracks of one stream are played in step. */
  readonly #faceAndVoice = new MediaStream();
  readonly #screen = new MediaStream();

  /** `current` stays the same object unless something differs. */
  update(wanted: Wanted): void {
    const next: Partial<Record<Source, Publication>> = {};
    let isChanged = false;
    for (const source of SOURCES) {
      const [before, now] = [this.current[source], wanted[source]];
      const stream = source === 'screen' ? this.#screen : this.#faceAndVoice;
      const isSame = before?.track === now?.track && before?.muted === now?.muted;
      if (before?.track !== now?.track) {
        if (before) stream.removeTrack(before.track);
        if (now) stream.addTrack(now.track);
      }
      if (now) next[source] = isSame ? before : Object.freeze({ ...now, stream });
      isChanged ||= !isSame;
    }
    if (isChanged) this.current = Object.freeze(next);
  }
}
