import { Alarm, type Clock } from '../../src/base/clock.js';
import type { CloseCode } from '../../src/wire/close-codes.js';
import type { Occupant } from '../hub/occupant.js';
import type { RelayRoom } from '../hub/relay-room.js';
import type { Link } from '../hub/types.js';
import { Recorder } from './recorder.js';
import { EntryChain, entrySize } from './records.js';

/** How often a journal's expiry is put off, and a room without one tries again. */
export const UPKEEP_MS = 60_000;
/** A journal starts afresh once it has grown to this multiple of its first entry, and to this size. */
const GROWTH = 3;
const LEAST_TRIMMED_BYTES = 256 * 1024;
/** The part of the relay's allowance that one entry may take. */
const ENTRY_SHARE = 1 / 4;

/** Where journals are kept. Calls take effect in order, and none rejects. */
export interface JournalStore {
  /** Entry 0 replaces the journal. Resolves to `moved` if the journal does not end before `index`. */
  append(roomId: string, index: number, entry: Uint8Array): Promise<'added' | 'moved' | 'refused'>;
  /** Puts the journal's expiry off. Resolves to whether it has this many entries. */
  keep(roomId: string, length: number): Promise<boolean>;
  remove(roomId: string): Promise<unknown>;
}

export interface JournalEnvironment {
  readonly store: JournalStore;
  readonly clock: Clock;
  /** Runs a callback once the hub has done all that is due in this turn of the event loop. */
  defer(callback: () => void): void;
  /** The date at which the rooms' clock stood at 0. */
  clockOrigin(): number;
  /** The bytes in all of this relay's journals. */
  readonly usage: { bytes: number; readonly limit: number };
  /** The room goes on without a journal. */
  suspended(roomId: string, cause: string): void;
}

type Output = readonly [Link, Uint8Array] | readonly [Link, CloseCode, reason: string];

function emit(outputs: readonly Output[]): void {
  for (const output of outputs) {
    if (output.length === 2) output[0].send(output[1]);
    else output[0].close(output[1], output[2]);
  }
}

/**
 * Writes one room's journal, and holds the room's output until the state that caused it is stored.
 * So whatever a member has been told, the next relay knows. One write is out at a time, and the next
 * takes in all that happened meanwhile.
 */
export class Journal {
  readonly #roomId: string;
  readonly #room: () => RelayRoom | undefined;
  readonly #environment: JournalEnvironment;
  readonly #upkeep: Alarm;
  /** Absent until the first entry, and whenever the next must describe the whole room. */
  #writer: { recorder: Recorder; chain: EntryChain; trimAt: number } | undefined;
  #storedBytes = 0;
  #held: Output[] = [];
  /** The output that waits for the write that is out. */
  #pending: Output[] = [];
  #state: 'on' | 'suspended' | 'closing' | 'over' = 'on';
  #isBusy = false;
  #isWanted = false;

  constructor(roomId: string, room: () => RelayRoom | undefined, environment: JournalEnvironment) {
    this.#roomId = roomId;
    this.#room = room;
    this.#environment = environment;
    this.#upkeep = new Alarm(environment.clock);
    this.#scheduleUpkeep();
  }

  get isSuspended(): boolean {
    return this.#state === 'suspended';
  }

  /** Counts what another relay wrote, which the next write replaces. */
  inherit(entries: readonly Uint8Array[]): void {
    this.#count(entries.reduce((total, { length }) => total + length, 0));
  }

  hold(link: Link): Link {
    return {
      send: (frame) => this.#add([link, frame]),
      close: (code, reason) => this.#add([link, code, reason]),
    };
  }

  /** The room has ended, and its journal goes with it. */
  close(): void {
    this.#state = 'closing';
    this.#upkeep.clear();
    void this.#remove().then(() => {
      emit([...this.#pending.splice(0), ...this.#held.splice(0)]);
      this.#state = 'over';
    });
  }

  /** This relay may write no more. The journal stays for the next, and of the output only closes leave. */
  abandon(): void {
    this.#state = 'over';
    this.#upkeep.clear();
    this.#count(0);
    for (const output of [...this.#pending.splice(0), ...this.#held.splice(0)]) this.#add(output);
  }

  #add(output: Output): void {
    if (this.#state !== 'over') {
      this.#held.push(output);
      this.#want();
    } else if (output.length === 3) {
      emit([output]);
    }
  }

  #isRunning(): boolean {
    return this.#state === 'on' || this.#state === 'suspended';
  }

  #want(): void {
    this.#isWanted = true;
    this.#commitIfWanted();
  }

  #commitIfWanted(): void {
    if (this.#isBusy || !this.#isWanted) return;
    this.#isBusy = true;
    this.#environment.defer(() => void this.#commit());
  }

  async #commit(): Promise<void> {
    if (!this.#isRunning()) return;
    this.#isWanted = false;
    this.#pending = this.#held;
    this.#held = [];
    const cause = this.#state === 'on' && (await this.#write().catch(String));
    if (cause && this.#state === 'on') {
      this.#state = 'suspended';
      this.#environment.suspended(this.#roomId, cause);
      // A journal that lags behind the members must not be found.
      await this.#remove();
    }
    if (!this.#isRunning()) return;
    emit(this.#pending.splice(0));
    this.#isBusy = false;
    this.#commitIfWanted();
  }

  /** Resolves to why the room cannot be written, if it cannot. */
  async #write(): Promise<string | undefined> {
    const { store, usage } = this.#environment;
    const room = this.#room();
    if (!room) return undefined;
    let writer = this.#writer;
    const isOld = (it: Occupant): boolean => it.isOld;
    if (this.#storedBytes === 0 && [...room.contents.occupants.values()].every(isOld))
      return undefined;
    let records = writer?.recorder.take() ?? [];
    if (writer && records.length === 0) return undefined;
    let size = entrySize(records);
    if (!writer || writer.chain.bytes + size > writer.trimAt || usage.bytes + size > usage.limit) {
      const recorder = this.#createRecorder(room);
      records = recorder.take();
      size = entrySize(records);
      const free = usage.limit - usage.bytes + this.#storedBytes;
      if (size > Math.min(free / 2, usage.limit * ENTRY_SHARE)) return `it needs ${size} bytes`;
      const trimAt = Math.max(LEAST_TRIMMED_BYTES, GROWTH * size);
      writer = this.#writer = { recorder, chain: new EntryChain(this.#roomId), trimAt };
    }
    const { chain } = writer;
    const index = chain.length;
    const entry = chain.write(records, size);
    this.#count(chain.bytes);
    const outcome = await store.append(this.#roomId, index, entry);
    if (outcome === 'added' || this.#state !== 'on') return undefined;
    this.#writer = undefined;
    return outcome === 'moved' && index > 0 ? this.#write() : 'Redis refused an entry';
  }

  #createRecorder(room: RelayRoom): Recorder {
    return new Recorder(this.#roomId, room, this.#environment.clockOrigin());
  }

  #remove(): Promise<unknown> {
    this.#writer = undefined;
    this.#count(0);
    return this.#environment.store.remove(this.#roomId);
  }

  #count(storedBytes: number): void {
    this.#environment.usage.bytes += storedBytes - this.#storedBytes;
    this.#storedBytes = storedBytes;
  }

  #scheduleUpkeep(): void {
    this.#upkeep.set(UPKEEP_MS, () => {
      this.#scheduleUpkeep();
      void this.#keepUp();
    });
  }

  /** Starts afresh if the journal is gone, or is mostly of things that are over. */
  async #keepUp(): Promise<void> {
    const chain = this.#writer?.chain;
    const isKept = chain && (await this.#environment.store.keep(this.#roomId, chain.length));
    const room = this.#room();
    if (!room || !this.#isRunning()) return;
    if (isKept && chain.bytes <= 2 * entrySize(this.#createRecorder(room).take())) return;
    this.#state = 'on';
    this.#writer = undefined;
    this.#want();
  }
}
