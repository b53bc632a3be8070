// Forwards messages, paces their senders, and closes epochs that nobody should still send under.
import { copyOf, NO_BYTES } from '../../src/base/bytes.js';
import { Alarm } from '../../src/base/clock.js';
import { tryDecode } from '../../src/base/codec.js';
import { entryOf } from '../../src/base/collections.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { type FromMember, openingLayout } from '../../src/wire/frames.js';
import { MESSAGE_TAG_BYTES, SEND_WINDOW_FRAMES } from '../../src/wire/limits.js';
import type { Lineup } from './lineup.js';
import { type Occupant, Parcel } from './occupant.js';
import { type HubEnvironment, Violation } from './types.js';

/** How long an epoch takes messages once it is nobody's latest. Members keep its keys a little longer. */
const CLOSING_MS = 7000;
const SWEEP_MS = 2000;
const BULK_FRAME_BYTES = 8192;
/** A reader that is this far behind holds bulk senders back. It is more than one stream's window. */
const PACED_BACKLOG_BYTES = 768 * 1024;
/** A member that has read nothing for this long holds nobody back. */
const STALLED_MS = 10_000;
/** Nor does any member for longer than this, which is half of what a sender waits for the relay. */
const MAX_HOLD_MS = 60_000;
/** How long media senders wait for the others to install a handed key. */
const SWITCH_MS = 600;

interface OpenEpoch {
  readonly lineup: Lineup;
  closesAt: number;
}

interface Hold {
  readonly endsAt: number;
  /** The readers that must catch up, and how far. */
  readonly behind: Map<Occupant, number>;
}

export class PostOffice {
  readonly #environment: HubEnvironment;
  readonly #epochs = new Map<number, OpenEpoch>();
  /** The serial of each seat's latest epoch. */
  readonly #latest = new WeakMap<Occupant, number>();
  readonly #toldOfMissed = new WeakMap<Occupant, number>();
  /** Senders whose acknowledgements wait. */
  readonly #held = new Map<Occupant, Hold>();
  readonly #releaseAlarm: Alarm;
  /** Handed epochs that media has yet to switch to, and the seats that are not ready. */
  readonly #switches = new Map<
    number,
    { lineup: Lineup; awaited: Set<Occupant>; cancel(): void }
  >();
  #releaseAt = Infinity;
  #sweptAt = 0;

  constructor(environment: HubEnvironment) {
    this.#environment = environment;
    this.#releaseAlarm = new Alarm(environment.clock);
  }

  /** The epochs that take messages. */
  get openLineups(): Lineup[] {
    return Array.from(this.#epochs.values(), ({ lineup }) => lineup);
  }

  latestSerialOf(occupant: Occupant): number {
    return this.#latest.get(occupant) ?? 0;
  }

  /** Whether a member is behind with its reading, but getting on with it. */
  isReading(occupant: Occupant): boolean {
    const now = this.#environment.clock.now();
    return occupant.countsAsPresentAt(now) && now - occupant.mailbox.progressAt < STALLED_MS;
  }

  /** From now on this lineup takes messages, and is the latest epoch of `holders`. */
  open(lineup: Lineup, holders: readonly Occupant[]): void {
    this.#epochs.set(lineup.serial, { lineup, closesAt: Infinity });
    for (const holder of holders) {
      if (this.latestSerialOf(holder) < lineup.serial) this.#latest.set(holder, lineup.serial);
    }
  }

  /** Tells each seat that comes back into a roster if its former company went on without it. */
  tellOfMissed(lineup: Lineup): void {
    for (const occupant of lineup.roster) {
      const own = occupant.isKeyed ? 0 : this.latestSerialOf(occupant);
      if (own === 0 || this.#toldOfMissed.get(occupant) === own) continue;
      const wentOn = (mate: Occupant): boolean => this.latestSerialOf(mate) > own;
      if (!this.#epochs.get(own)?.lineup.roster.some(wentOn)) continue;
      this.#toldOfMissed.set(occupant, own);
      occupant.send({ type: 'missed' });
    }
  }

  /** Tells media senders to switch once the present receivers have installed the key. */
  awaitMedia(lineup: Lineup): void {
    const awaited = new Set(
      lineup.roster.filter((it) => it.hasMedia && it.isResponsive && !it.hasLeft),
    );
    if (awaited.size === 0) return;
    const cancel = this.#environment.clock.after(SWITCH_MS, () => this.#switch(lineup.serial));
    this.#switches.set(lineup.serial, { lineup, awaited, cancel });
  }

  noteReady(occupant: Occupant, serial: number): void {
    const awaited = this.#switches.get(serial)?.awaited;
    if (awaited?.delete(occupant) && awaited.size === 0) this.#switch(serial);
  }

  /** `receiver` is the seat that the frame names, if it names one that is still there. */
  forward(sender: Occupant, frame: FromMember<'send'>, receiver: Occupant | undefined): void {
    const { flow } = sender;
    if (frame.number !== flow.accepted + 1) {
      if (!flow.isRefusing) throw new Violation(CLOSE.malformed, 'a message out of order');
      flow.countRequest();
      return;
    }
    const lineup = this.#epochs.get(frame.serial)?.lineup;
    const isOpen = lineup?.holds(sender) === true;
    const isOpening = frame.form === 'opening';
    const isStale =
      isOpening &&
      receiver &&
      tryDecode(openingLayout, frame.message)?.keyNumber !== receiver.seatKey?.keyNumber;
    flow.isRefusing = !isOpen || isStale === true;
    if (!lineup || flow.isRefusing) {
      flow.countRequest();
      flow.expectReplies(SEND_WINDOW_FRAMES);
      sender.send({
        type: 'again',
        accepted: flow.accepted,
        closedSerial: isOpen ? 0 : frame.serial,
      });
      return;
    }
    flow.accept(frame.message.length + frame.tags.length);
    const addressed = receiver && receiver !== sender && lineup.holds(receiver) ? [receiver] : [];
    const readers = isOpening || frame.form === 'private' ? addressed : lineup.roster;
    this.#deliver(sender, frame, lineup, readers);
    this.#release(sender);
  }

  /** Call when a reader may have caught up. */
  releaseSenders(): void {
    for (const sender of this.#held.keys()) this.#release(sender);
  }

  /** Closes the epochs that are due, and tells their members, who may then wipe the keys. */
  sweep(occupants: Iterable<Occupant>): void {
    const now = this.#environment.clock.now();
    this.releaseSenders();
    if (this.#epochs.size < 2 || now - this.#sweptAt < SWEEP_MS) return;
    this.#sweptAt = now;
    const inUse = new Set(Array.from(occupants, (occupant) => this.latestSerialOf(occupant)));
    const untold = new Set<Occupant>();
    for (const [serial, epoch] of this.#epochs) {
      if (!inUse.has(serial))
        epoch.closesAt = Math.min(epoch.closesAt, now + CLOSING_MS - SWEEP_MS);
      if (epoch.closesAt > now) continue;
      this.#epochs.delete(serial);
      for (const occupant of epoch.lineup.roster) untold.add(occupant);
    }
    for (const { lineup } of [...this.#epochs.values()].sort(
      (a, b) => a.lineup.serial - b.lineup.serial,
    )) {
      if (untold.size === 0) return;
      const parcel = new Parcel({ type: 'passed', serial: lineup.serial - 1 });
      for (const occupant of lineup.roster) if (untold.delete(occupant)) occupant.deliver(parcel);
    }
  }

  stop(): void {
    this.#releaseAlarm.clear();
    for (const pending of this.#switches.values()) pending.cancel();
  }

  #deliver(
    sender: Occupant,
    frame: FromMember<'send'>,
    lineup: Lineup,
    readers: readonly Occupant[],
  ): void {
    const { limits, observer } = this.#environment;
    const { form, message, serial } = frame;
    const { seat } = sender;
    const tags = form === 'tagged' ? copyOf(frame.tags) : undefined;
    if (frame.tags.length !== (tags ? MESSAGE_TAG_BYTES * (readers.length - 1) : 0)) {
      throw new Violation(CLOSE.malformed, 'a message without a tag for each seat');
    }
    const parcel = new Parcel(
      form === 'opening'
        ? { type: 'opening', seat, purpose: 'messages', opening: message }
        : { type: 'deliver', serial, seat, form, message, tag: NO_BYTES },
      lineup,
    );
    const most = limits.maxBacklogBytes / 2;
    const backlogLimit =
      message.length > BULK_FRAME_BYTES ? Math.min(most, PACED_BACKLOG_BYTES) : most;
    let offset = 0;
    let recipients = 0;
    for (const reader of readers) {
      if (reader === sender) continue;
      const tag = tags?.subarray(offset, (offset += MESSAGE_TAG_BYTES));
      if (reader.hasLeft || (reader.isOld && !reader.known?.holds(sender))) continue;
      reader.introduce(sender);
      reader.deliver(parcel, tag);
      recipients++;
      if (reader.mailbox.backlogBytes <= backlogLimit) continue;
      const { behind } = this.#holdOf(sender);
      behind.set(reader, Math.min(backlogLimit, behind.get(reader) ?? Infinity));
    }
    if (form !== 'opening') observer.messageForwarded?.(message.length, recipients);
  }

  #holdOf(sender: Occupant): Hold {
    const begin = (): Hold => ({
      endsAt: this.#environment.clock.now() + MAX_HOLD_MS,
      behind: new Map(),
    });
    return entryOf(this.#held, sender, begin);
  }

  #release(sender: Occupant): void {
    const { flow } = sender;
    const now = this.#environment.clock.now();
    const hold = this.#held.get(sender);
    if (hold && now < hold.endsAt && !sender.hasLeft) {
      for (const [reader, limit] of hold.behind) {
        if (reader.mailbox.backlogBytes > limit && this.isReading(reader)) return;
        hold.behind.delete(reader);
      }
    }
    if (flow.releaseAt > now && !sender.hasLeft) {
      this.#holdOf(sender);
      this.#releaseBy(flow.releaseAt);
      return;
    }
    this.#held.delete(sender);
    const count = flow.release();
    sender.send({ type: 'acknowledge', accepted: sender.isOld ? count : flow.acknowledged });
  }

  #releaseBy(time: number): void {
    if (time >= this.#releaseAt) return;
    this.#releaseAt = time;
    this.#releaseAlarm.set(time - this.#environment.clock.now(), () => {
      this.#releaseAt = Infinity;
      this.releaseSenders();
    });
  }

  #switch(serial: number): void {
    const pending = this.#switches.get(serial);
    this.#switches.delete(serial);
    pending?.cancel();
    const parcel = new Parcel({ type: 'switch', serial });
    for (const occupant of pending?.lineup.roster ?? [])
      if (occupant.hasMedia) occupant.deliver(parcel);
  }
}
