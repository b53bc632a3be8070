import { copyOf, decodeText, wipe } from '../base/bytes.js';
import { wrongType } from '../base/checks.js';
import { entryOf, keepNewest } from '../base/collections.js';
import { ConclaveError, throwUncaught } from '../base/errors.js';
import { KIND } from '../messaging/kinds.js';
import type { Incoming } from './machine/effects.js';
import type { Gap, RoomEvents, RoomMessage } from './types.js';

/** The key of a room's hidden method by which the library listens, and releases nothing that is held for the app. */
export const OBSERVE = /* @__PURE__ */ Symbol.for('pq-conclave.observe');
type Observable = 'gap' | 'presence';

const MAX_HELD_EVENTS = 10_000;
const MAX_HELD_BYTES = 32 * 1024 * 1024;
const MAX_TOPICS_COUNTED = 1024;

const NAMES: readonly (keyof RoomEvents)[] = [
  'epoch',
  'message',
  'stream',
  'join',
  'leave',
  'presence',
  'rules',
  'status',
  'gap',
  'warning',
  'close',
];

/** An event's name, `#` and a topic, or `!` and the name of an event that is only observed. */
type Key = string;
type Listener = (event: never) => void;

interface Held {
  readonly key: Key;
  /** The key whose first listener releases it. */
  readonly until: Key;
  readonly event: unknown;
  readonly bytes: number;
}

/** The app's listeners. What an app must not miss is held until it first listens for it. */
export class Events {
  /** A key has an entry from its first listener on. */
  readonly #listeners = new Map<Key, Set<Listener>>();
  /** The keys whose held events have been handed over. */
  readonly #released = new Set<Key>();
  readonly #held = new Set<Held>();
  /** How many held messages were dropped to stay within the limits. */
  readonly #dropped = new Map<Key, number>();
  #heldBytes = 0;
  #holdsMessages = false;
  #isClosed = false;

  on<Name extends keyof RoomEvents>(
    name: Name,
    listener: (event: RoomEvents[Name]) => void,
  ): () => void {
    if (!NAMES.includes(name))
      throw new ConclaveError('invalid-argument', `A room's events are ${NAMES.join(', ')}`);
    return this.#listen(name, listener);
  }

  subscribe(topic: string, listener: (message: RoomMessage) => void): () => void {
    return this.#listen(`#${topic}`, listener);
  }

  observe<Name extends Observable>(name: Name, listener: (event: RoomEvents[Name]) => void): void {
    this.#listen(`!${name}`, listener);
  }

  hasListener(name: keyof RoomEvents): boolean {
    return Boolean(this.#listeners.get(name)?.size);
  }

  emit<Name extends keyof RoomEvents>(name: Name, event: RoomEvents[Name]): void {
    if (this.#isClosed) return;
    this.#isClosed = name === 'close';
    if (name === 'presence') this.#dispatch('!presence', event);
    if (name === 'rules' && !this.#released.has(name)) {
      for (const held of this.#held) if (held.key === name) this.#drop(held);
    }
    if (name === 'rules' || name === 'presence')
      this.#pass({ key: name, until: name, event, bytes: 0 });
    else this.#dispatch(name, event);
  }

  deliver({ from, kind, topic, data: bytes, isPrivate, epoch }: Incoming): void {
    const isWhole = bytes.length === bytes.buffer.byteLength;
    const data = kind === KIND.text ? decodeText(bytes) : isWhole ? bytes : copyOf(bytes);
    if (data !== bytes) wipe(bytes);
    const key = topic ? `#${topic}` : 'message';
    this.#holdsMessages ||= !topic && !this.#released.has(key);
    this.#pass({ key, until: key, event: { from, data, isPrivate, epoch }, bytes: bytes.length });
  }

  /** A gap keeps its place among the messages that are held. */
  gap(gap: Gap): void {
    this.#dispatch('!gap', gap);
    const goesNow = !this.#holdsMessages && this.hasListener('gap');
    if (goesNow && !this.#isClosed) this.#dispatch('gap', gap);
    else this.#pass({ key: 'gap', until: 'message', event: gap, bytes: 0 });
  }

  #listen(key: Key, listener: Listener): () => void {
    if (typeof listener !== 'function') throw wrongType('listener', 'a function', listener);
    // A wrapper, so that one function can subscribe twice and unsubscribe once.
    const subscription: Listener = (event) => listener(event);
    const listeners = entryOf(this.#listeners, key, () => new Set<Listener>()).add(subscription);
    if (!this.#released.has(key)) queueMicrotask(() => this.#release(key));
    return (): void => {
      listeners.delete(subscription);
    };
  }

  #pass(held: Held): void {
    if (this.#isClosed) return;
    if (this.#released.has(held.until)) {
      this.#dispatch(held.key, held.event);
      return;
    }
    this.#held.add(held);
    this.#heldBytes += held.bytes;
    for (const oldest of this.#held) {
      if (this.#held.size <= MAX_HELD_EVENTS && this.#heldBytes <= MAX_HELD_BYTES) break;
      this.#drop(oldest);
      const isMessage = oldest.until === 'message' || oldest.until.startsWith('#');
      if (isMessage) this.#dropped.set(oldest.until, (this.#dropped.get(oldest.until) ?? 0) + 1);
    }
    keepNewest(this.#dropped, MAX_TOPICS_COUNTED);
  }

  #drop(held: Held): void {
    this.#held.delete(held);
    this.#heldBytes -= held.bytes;
  }

  #dispatch(key: Key, event: unknown): void {
    const listeners = this.#listeners.get(key);
    for (const listener of listeners ? [...listeners] : []) {
      try {
        if (listeners?.has(listener)) listener(event as never);
      } catch (error) {
        throwUncaught(error);
      }
    }
  }

  // What came while the room was open is handed over even if it has closed since.
  #release(key: Key): void {
    if (this.#released.has(key) || !this.#listeners.get(key)?.size) return;
    const missed = this.#dropped.get(key);
    if (missed) this.#dispatch('gap', { from: undefined, missed });
    // A listener may cause more to be held, and those come in their turn.
    for (const held of this.#held) {
      if (held.until !== key) continue;
      this.#drop(held);
      this.#dispatch(held.key, held.event);
    }
    this.#released.add(key);
    if (key === 'message') this.#holdsMessages = false;
  }
}
