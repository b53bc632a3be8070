// One stay in a room: the room's events as state that components can draw.
import { effect, type Signal, signal } from '@preact/signals';
import type { Epoch, Member, Room, RoomStatus } from 'pq-conclave';
import { Call } from '../call/call.js';
import { DEVICES, type Devices } from '../call/devices.js';
import { Chat } from '../chat/chat.js';
import { reportEvents } from '../chat/notices.js';
import type { Setup } from '../entry/setup.js';
import { reasonOf } from '../failures.js';
import { type Entry, tab } from '../memory.js';
import type { Door } from './door.js';

export type Panel = 'chat' | 'members' | 'security';

interface Visit {
  readonly room: Room;
  readonly entry: Entry & { readonly invite: string };
  readonly setup: Setup;
  readonly door: Door;
  readonly devices: Devices;
  /** Aborts when the room's screen goes. */
  readonly signal: AbortSignal;
}

export class Meeting {
  readonly room: Room;
  readonly invite: string;
  readonly setup: Setup;
  readonly door: Door;
  /** Whether this member may remove others and lock the room. */
  readonly mayModerate: boolean;
  readonly chat: Chat;
  readonly call: Call;
  readonly epoch: Signal<Epoch>;
  readonly status: Signal<RoomStatus>;
  readonly isLocked: Signal<boolean>;
  /** The ids of those who have no connection just now. */
  readonly away = signal<ReadonlySet<string>>(new Set());
  readonly panel = signal<Panel | undefined>('chat');
  /** The last thing that this member asked for in vain. */
  readonly problem = signal<string>();

  constructor({ room, entry, setup, door, devices, signal: ended }: Visit) {
    this.room = room;
    this.invite = entry.invite;
    this.setup = setup;
    this.door = door;
    this.mayModerate = door.host === undefined || door.host === room.self.fingerprint;
    this.epoch = signal(room.epoch);
    this.status = signal(room.status);
    this.isLocked = signal(room.locked);
    this.#followRoom();
    this.chat = new Chat(room, ended);
    this.call = new Call(room, devices, this.status, this.chat.log, ended);
    reportEvents(room, this.chat.log);
    if (entry.isInCall) this.call.join();

    const stopSaving = effect(() => {
      const sources = DEVICES.filter((source) => devices.isOn(source));
      tab.write('entry', { ...entry, isInCall: this.call.isJoined.value, sources });
    });
    ended.addEventListener('abort', stopSaving);
  }

  get others(): Member[] {
    return this.epoch.value.members.filter(({ id }) => id !== this.room.self.id);
  }

  attempt(failure: string, work: Promise<unknown>): void {
    this.problem.value = undefined;
    work.catch((error: unknown) => (this.problem.value = `${failure}. ${reasonOf(error)}`));
  }

  togglePanel(panel: Panel): void {
    this.panel.value = this.panel.value === panel ? undefined : panel;
  }

  #followRoom(): void {
    const { room } = this;
    const markAway = ({ id }: Member, isAway: boolean): void => {
      const others = [...this.away.value].filter((other) => other !== id);
      this.away.value = new Set(isAway ? [...others, id] : others);
    };
    room.on('epoch', (epoch) => (this.epoch.value = epoch));
    room.on('status', (status) => (this.status.value = status));
    room.on('presence', ({ member, away }) => markAway(member, away));
    room.on('leave', ({ member, reason }) => {
      markAway(member, false);
      if (reason === 'removed' || reason === 'banned') this.door.forget(member);
    });
    // Guests keep them too, or the last one's reload would lift a lock.
    room.on('rules', (rules) => {
      tab.write('rules', rules);
      this.isLocked.value = room.locked;
    });
  }
}
