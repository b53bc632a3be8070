// Who is in a room's call. A caller tells everyone of each change, and tells whoever asks. A member
// asks when it first takes an interest, and whenever it may have missed something.
import { Alarm, type Clock } from '../../base/clock.js';
import { entryOf } from '../../base/collections.js';
import { ConclaveError, type Member } from '../../base/errors.js';
import { OBSERVE } from '../../room/events.js';
import type { RoomEvents, RoomMessage } from '../../room/types.js';
import { CallEmitter } from '../call-events.js';
import type { Followable } from '../follow-keys.js';
import { Allowance } from './allowance.js';
import { decodeSignal, type LineSignal, type Presence, type Signal, TOPIC } from './signals.js';

/** In a mesh each caller encodes and uploads its media once for each of the others. */
export const MAX_MESH_CALLERS = 8;
/** Enough for a few connections at once, each with dozens of candidates. */
const SIGNALS = { burst: 200, perSecond: 20 };
const RETRY_MS = 1000;

export interface Entry {
  readonly member: Member;
  readonly presence: Presence;
}

interface RollEvents {
  change: undefined;
  /** From a caller, for this member's present visit. */
  signal: { readonly from: Member; readonly signal: LineSignal };
  /** Signals may have been lost, on their way from this member or from anyone. */
  gap: Member | undefined;
  warning: ConclaveError;
}

/** What is known of another member. */
interface Acquaintance {
  readonly member: Member;
  readonly allowance: Allowance;
  /** Runs while it is to be asked again, or while it has vanished and may yet come back. */
  readonly asking: Alarm;
  readonly vanished: Alarm;
  presence: Presence | undefined;
}

function inLine(one: Entry, other: Entry): number {
  return (
    Number(other.presence.isSettled) - Number(one.presence.isSettled) ||
    one.presence.since - other.presence.since ||
    (one.member.id < other.member.id ? -1 : 1)
  );
}

function aheadOfSelf({ epoch: { members }, self }: Followable): Member[] {
  return members.slice(
    0,
    members.findIndex(({ id }) => id === self.id),
  );
}

export class Roll {
  readonly events = new CallEmitter<RollEvents>(['change', 'signal', 'gap', 'warning']);
  /** How long a caller that vanished with the relay stays on the roll. */
  rideOutMs = 0;
  readonly #room: Followable;
  readonly #clock: Clock;
  readonly #others = new Map<string, Acquaintance>();
  /** For each member that is away, when the relay said so. */
  readonly #awaySince = new Map<string, number>();
  readonly #retry: Alarm;
  #ahead: readonly Member[];
  #own: Presence | undefined;
  /** Whether anyone may take this member for a caller, having missed that it hung up. */
  #hasCalled = false;
  /** Why the last announcement failed, if it did. */
  #failure: string | undefined;

  constructor(room: Followable, clock: Clock) {
    this.#room = room;
    this.#clock = clock;
    this.#retry = new Alarm(clock);
    this.#ahead = aheadOfSelf(room);
    room.subscribe(TOPIC, (message) => this.#receive(message));
    room.on('leave', (event) => this.#noteLeave(event));
    room.on('join', ({ id }) => this.#noteReturn(id));
    room.on('epoch', () => this.#noteEpoch());
    room.on('close', () => this.#close());
    room[OBSERVE]('gap', ({ from }) => this.#catchUp(from));
    room[OBSERVE]('presence', ({ member, away }) => {
      if (away) this.#awaySince.set(member.id, clock.now());
      else this.#awaySince.delete(member.id);
      this.#noteChange();
    });
    this.#announce(true);
  }

  /** Those who have a place, this member included, in an order that all members share. */
  get callers(): Entry[] {
    const all = [{ member: this.#room.self, presence: this.#own }, ...this.#others.values()];
    let inMesh = 0;
    return all
      .flatMap(({ member, presence }) => (presence ? { member, presence } : []))
      .sort(inLine)
      .filter(({ presence }) => presence.carrier !== 'mesh' || ++inMesh <= MAX_MESH_CALLERS);
  }

  /** A time behind every settled caller, even if this device's clock is slow. */
  behindAll(since: number): number {
    const times = [...this.#others.values()].map(({ presence }) =>
      presence?.isSettled ? presence.since + 1 : 0,
    );
    return Math.min(Number.MAX_SAFE_INTEGER, Math.max(since, ...times));
  }

  awaySince({ id }: Member): number | undefined {
    return this.#awaySince.get(id);
  }

  setOwn(presence: Presence | undefined): void {
    if (JSON.stringify(presence) === JSON.stringify(this.#own)) return;
    this.#own = presence;
    this.#hasCalled = true;
    this.#announce(false);
    this.#noteChange();
  }

  /** A signal that fails is as good as lost, and a line recovers from that. */
  send(to: Member, signal: Signal): void {
    this.#room.send(JSON.stringify(signal), { topic: TOPIC, to: to.id }).catch(() => undefined);
  }

  drop(memberId: string): void {
    const other = this.#others.get(memberId);
    other?.asking.clear();
    other?.vanished.clear();
    this.#awaySince.delete(memberId);
    if (this.#others.delete(memberId)) this.#noteChange();
  }

  #announce(asks: boolean): void {
    const room = this.#room;
    const signal: Signal = { type: 'presence', presence: this.#own, asks };
    room.send(JSON.stringify(signal), { topic: TOPIC }).then(
      () => (this.#failure = undefined),
      (error: unknown) => {
        if (room.status === 'closed' || !(error instanceof ConclaveError)) return;
        if (this.#own && error.message !== this.#failure) {
          this.#failure = error.message;
          this.events.emit('warning', error);
        }
        if (error.code !== 'version-mismatch') {
          this.#retry.set(RETRY_MS, () => this.#announce(true));
          return;
        }
        // A member of the first release knows no topics, but need not keep the others from calling.
        for (const member of room.epoch.members)
          if (member.id !== room.self.id) this.#tell(member, asks);
      },
    );
  }

  #tell(member: Member, asks: boolean): void {
    this.send(member, { type: 'presence', presence: this.#own, asks });
  }

  #catchUp(from: Member | undefined): void {
    if (from) this.#askSoon(from);
    else {
      this.#announce(true);
      this.events.emit('gap', undefined);
      this.#noteChange();
    }
  }

  #askSoon(member: Member): void {
    const asking = this.#acquaintance(member)?.asking;
    if (asking?.isSet !== false) return;
    asking.set(RETRY_MS, () => {
      this.#tell(member, true);
      this.events.emit('gap', member);
    });
  }

  /** Nothing for one that has left: messages wait for their topic's first listener. */
  #acquaintance(member: Member): Acquaintance | undefined {
    const known = this.#others.get(member.id);
    if (known || !this.#room.epoch.members.some(({ id }) => id === member.id)) return known;
    const clock = this.#clock;
    return entryOf(this.#others, member.id, () => ({
      member,
      allowance: new Allowance(clock, SIGNALS),
      asking: new Alarm(clock),
      vanished: new Alarm(clock),
      presence: undefined,
    }));
  }

  #receive({ from, data, isPrivate }: RoomMessage): void {
    const other = this.#acquaintance(from);
    if (!other) return;
    if (!other.allowance.take()) {
      this.#askSoon(from);
      return;
    }
    const signal = decodeSignal(data);
    if (signal?.type === 'presence') {
      // The answer goes ahead of any offer that the change leads to.
      if (signal.asks && (this.#hasCalled || isPrivate)) this.#tell(from, false);
      if (!other.presence && !signal.presence) return;
      other.presence = signal.presence;
      this.#noteChange();
    } else if (signal && isPrivate && other.presence && signal.visit === this.#own?.visit) {
      this.events.emit('signal', { from, signal });
    }
  }

  /**
   * A roster grows at its end. So with someone new ahead of it, this member has been moved to
   * another's, who may never have had the epochs that it spoke under.
   */
  #noteEpoch(): void {
    const known = new Set(this.#ahead.map(({ id }) => id));
    this.#ahead = aheadOfSelf(this.#room);
    if (this.#ahead.some(({ id }) => !known.has(id))) this.#announce(true);
  }

  #noteLeave({ member, reason }: RoomEvents['leave']): void {
    const other = this.#others.get(member.id);
    this.#awaySince.delete(member.id);
    if (reason === 'lost' && other?.presence && this.rideOutMs > 0)
      other.vanished.set(this.rideOutMs, () => this.drop(member.id));
    else this.drop(member.id);
  }

  /** One that was only in another roster for a while has had no gap, and so will not ask. */
  #noteReturn(memberId: string): void {
    const other = this.#others.get(memberId);
    if (!other?.vanished.isSet) return;
    other.vanished.clear();
    this.#askSoon(other.member);
  }

  #noteChange(): void {
    this.events.emit('change', undefined);
  }

  #close(): void {
    this.#retry.clear();
    this.#own = undefined;
    for (const id of this.#others.keys()) this.drop(id);
    this.#noteChange();
  }
}

const rolls = /* @__PURE__ */ new WeakMap<Followable, Roll>();

/** A room has one roll, from the first interest in its call until it closes. */
export function rollOf(room: Followable, clock: Clock): Roll {
  return entryOf(rolls, room, () => new Roll(room, clock));
}
