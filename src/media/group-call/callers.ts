// What the app is shown of the other callers, and the events that tell it of each difference.
import { entryOf } from '../../base/collections.js';
import type { CallEmitter } from '../call-events.js';
import { Publisher, type Wanted } from './publications.js';
import type { Entry } from './roll.js';
import { SOURCES } from './sources.js';
import type { Caller, CallerState, GroupCallEvents, Publications, Source } from './types.js';

/** What a carrier has said of a member, who need not be a caller yet. */
interface Carried {
  state: CallerState;
  readonly tracks: Partial<Record<Source, MediaStreamTrack>>;
}

interface Shown {
  readonly visit: number;
  readonly publisher: Publisher;
  caller: Caller;
}

export type Emit = CallEmitter<GroupCallEvents>['emit'];

function tellSources({ member, sources }: Caller, before: Publications, emit: Emit): void {
  for (const source of SOURCES) {
    const [old, now] = [before[source], sources[source]];
    if (old && old.track !== now?.track) emit('trackEnded', { member, source, track: old.track });
    if (now && now.track !== old?.track) emit('track', { member, source, ...now });
    if (now && now.muted !== (old?.muted ?? false))
      emit('mute', { member, source, muted: now.muted });
  }
}

export class Callers {
  list: readonly Caller[] = Object.freeze([]);
  readonly #carried = new Map<string, Carried>();
  readonly #shown = new Map<string, Shown>();

  carried(memberId: string): Carried {
    return entryOf<string, Carried>(this.#carried, memberId, () => ({
      state: 'connecting',
      tracks: {},
    }));
  }

  /** Forgets what the carrier said of members who are neither callers nor in the room. */
  prune(isInRoom: (memberId: string) => boolean): void {
    for (const id of this.#carried.keys()) {
      if (!this.#shown.has(id) && !isInRoom(id)) this.#carried.delete(id);
    }
  }

  update(entries: readonly Entry[], isReachable: (entry: Entry) => boolean, emit: Emit): void {
    const visits = new Map(entries.map(({ member, presence }) => [member.id, presence.visit]));
    for (const [id, { visit, publisher, caller }] of this.#shown) {
      if (visits.get(id) === visit) continue;
      this.#shown.delete(id);
      publisher.update({});
      tellSources({ ...caller, sources: {} }, caller.sources, emit);
      emit('leave', { member: caller.member });
    }
    for (const entry of entries) this.#show(entry, isReachable(entry), emit);
    const list = Array.from(this.#shown.values(), ({ caller }) => caller);
    if (list.length !== this.list.length || list.some((caller, i) => caller !== this.list[i]))
      this.list = Object.freeze(list);
  }

  #show({ member, presence }: Entry, isReachable: boolean, emit: Emit): void {
    const shown = entryOf(this.#shown, member.id, (): Shown => {
      const publisher = new Publisher();
      const caller = { member, state: 'connecting', sources: publisher.current } as const;
      emit('join', { member });
      return { visit: presence.visit, publisher, caller: Object.freeze(caller) };
    });
    const carried = this.carried(member.id);
    const wanted: Wanted = {};
    for (const source of SOURCES) {
      const [track, state] = [carried.tracks[source], presence.sources[source]];
      if (track && state) wanted[source] = { track, muted: state === 'muted' };
    }
    shown.publisher.update(wanted);
    const before = shown.caller;
    const state = isReachable ? carried.state : 'unreachable';
    const sources = shown.publisher.current;
    if (state === before.state && sources === before.sources) return;
    shown.caller = Object.freeze({ member, state, sources });
    tellSources(shown.caller, before.sources, emit);
    if (state !== before.state) emit('connection', { member, state });
  }
}
