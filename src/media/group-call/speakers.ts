import { Alarm } from '../../base/clock.js';
import type { Carrier, CarrierHost } from './carrier.js';
import type { OwnSources } from './own-sources.js';
import type { View } from './view.js';

const LISTEN_MS = 250;
/** Above the noise of a quiet room, as the root mean square of samples from -1 to 1. */
const SPEECH_LEVEL = 0.015;
/** The pause between two words does not end a turn. */
const HOLD_MS = 1000;
/** How much of the last loudness is left at the next measurement, which keeps the order steady. */
const DECAY = 0.7;

/** Turns measured levels into who is speaking. */
class Speakers {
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

/** Measures only while the app listens for `speaking`. Returns a function that stops. */
export function tellOfSpeakers(
  { room, clock, signal, sources }: CarrierHost & { readonly sources: OwnSources },
  carrier: Carrier,
  { events, callers }: View,
): () => void {
  const speakers = new Speakers();
  const alarm = new Alarm(clock);
  let told = '';

  async function listen(): Promise<void> {
    if (events.hasListener('speaking')) {
      const levels = await carrier.measureLevels().catch(() => new Map<string, number>());
      const audible = new Map(
        [{ member: room.self, sources: sources.published }, ...callers.list]
          .filter((caller) => caller.sources.microphone?.muted === false)
          .map(({ member }) => [member.id, member]),
      );
      const ids = speakers.update([...audible.keys()], levels, clock.now());
      if (ids.join() !== told && !signal.aborted) {
        told = ids.join();
        events.emit('speaking', Object.freeze(ids.flatMap((id) => audible.get(id) ?? [])));
      }
    }
    if (!signal.aborted) alarm.set(LISTEN_MS, () => void listen());
  }

  void listen();
  return () => alarm.clear();
}
