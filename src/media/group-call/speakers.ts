/** Above the noise of a quiet room, as the root mean square of samples from -1 to 1. */
const SPEECH_LEVEL = 0.015;
/** The pause between two words does not end a turn. */
const HOLD_MS = 1000;
/** How much of the last loudness is left at the next measurement, which keeps the order steady. */
const DECAY = 0.7;

/** Turns measured levels into who is speaking. */
export class Speakers {
  #heard = new Map<string, { readonly loudness: number; readonly spokeAt: number }>();

  /** Of the members with these ids, those who are speaking, loudest first. */
  update(audible: readonly string[], levels: ReadonlyMap<string, number>, now: number): string[] {
    const before = this.#heard;
    this.#heard = new Map();
    for (const id of audible) {
      const level = levels.get(id) ?? 0;
      const last = before.get(id);
      const spokeAt = level >= SPEECH_LEVEL ? now : (last?.spokeAt ?? -Infinity);
      const loudness = Math.max(level, DECAY * (last?.loudness ?? 0));
      if (now - spokeAt < HOLD_MS) this.#heard.set(id, { loudness, spokeAt });
    }
    return [...this.#heard].sort(([, a], [, b]) => b.loudness - a.loudness).map(([id]) => id);
  }
}
