import { createIdentity, createInvite, type Room, type Transport } from 'pq-conclave';
import { randomBytes } from '../../src/base/random.js';
import { joinRoomWith } from '../../src/room/join-room.js';
import { requireSameBytes } from '../harness/agreement.js';
import type { Lap } from '../harness/laps.js';
import { Meter, MeteredNetwork } from './metered-network.js';
import { DAY_MS, prepareStandIns } from './stand-ins.js';

const MAX_MEASURED_MEMBERS = 10;
/** Each way. It is so long that the relay leaves stand-ins out of rings. */
const STAND_IN_LATENCY_MS = 350;
/** After a change, so that its last frames are counted. */
const REST_MS = 1000;
/** They open a pair key for each newcomer, as the keeper does, so they are no ordinary members. */
const DEPUTIES = 2;
const WAVE = 250;

interface Script {
  readonly senders: number;
  readonly turns: number;
  readonly each: number;
  readonly spacingMs: number;
  readonly topic?: string;
}

interface Member {
  readonly room: Room;
  readonly meter: Meter;
}

/**
 * A room on the default suite. Up to ten of its members are real and are
 * measured, and stand-ins take the other seats.
 */
export class MeteredRoom {
  readonly #network = new MeteredNetwork();
  readonly #members: Member[] = [];
  readonly #invite: string;

  private constructor(invite: string) {
    this.#invite = invite;
  }

  static async open(size: number): Promise<MeteredRoom> {
    const self = new MeteredRoom(await createInvite());
    const network = self.#network;
    let seats = 0;
    for (; seats < Math.min(size, MAX_MEASURED_MEMBERS); seats++)
      self.#members.push(await self.#join());
    const seatStandIn = await prepareStandIns(self.#invite);
    while (seats < size) {
      const end = Math.min(size, seats + WAVE);
      for (; seats < end; seats++)
        await seatStandIn(network.transportOf(undefined, STAND_IN_LATENCY_MS));
      await network.runUntil(
        () => self.#members.every(({ room }) => room.epoch.members.length === end),
        REST_MS,
      );
    }
    // The deputies open their pair keys a few at a time.
    await network.runUntil(() => true, 10 * REST_MS);
    return self;
  }

  /** A newcomer joins, the room rekeys, and the newcomer leaves. */
  async lap(): Promise<Lap> {
    let newcomer!: Member;
    const join = await this.#change('a join', async () => (newcomer = await this.#join()));
    const joining = newcomer.meter.over(1);
    const rekey = await this.rekey();
    const removal = await this.#change('a removal', () =>
      this.#network.charge(newcomer.meter, () => void newcomer.room.leave()),
    );
    return { ...removal, ...join, 'a join: the newcomer': joining, ...rekey };
  }

  rekey(): Promise<Lap> {
    const { room, meter } = this.#members.at(-1) as Member;
    return this.#change('a rekey', () => this.#network.charge(meter, () => void room.rekey()));
  }

  /**
   * The first members send `each` messages at every turn. Gives the mean cost of those senders and of
   * the others, and throws unless all arrive.
   */
  async talk(
    data: Uint8Array,
    { senders, turns, each, spacingMs, topic }: Script,
  ): Promise<[Meter, Meter]> {
    const meters = this.#resetMeters();
    // A message needs no more, and each costs a part of what is measured.
    this.#network.quietTicks = 3;
    let heard = 0;
    const hear = (): number => heard++;
    const stops = this.#members.map(({ room }) =>
      topic ? room.subscribe(topic, hear) : room.on('message', hear),
    );
    for (let turn = 0; turn < turns; turn++) {
      for (const { room, meter } of this.#members.slice(0, senders)) {
        await this.#network.charge(meter, () => {
          for (let sent = 0; sent < each; sent++) void room.send(data, { topic });
        });
      }
      await this.#network.runUntil(() => true, spacingMs);
    }
    await this.#network.runUntil(() => heard === senders * turns * each * (meters.length - 1));
    for (const stop of stops) stop();
    return [Meter.meanOf(meters.slice(0, senders)), Meter.meanOf(meters.slice(senders))];
  }

  #resetMeters(): Meter[] {
    const meters = this.#members.map(({ meter }) => meter);
    for (const meter of [this.#network.relay, ...meters]) Object.assign(meter, new Meter());
    return meters;
  }

  /** Throws unless every member ends with the same new key. */
  async #change(what: string, start: () => Promise<unknown>): Promise<Lap> {
    const meters = this.#resetMeters();
    const before = this.#members[0]?.room.epoch.id;
    await start();
    const isNew = ({ room }: Member): boolean =>
      room.status === 'secure' && room.epoch.id !== before;
    await this.#network.runUntil(() => this.#members.every(isNew), REST_MS);
    const keys = this.#members.map(({ room }) => room.epoch.exportKey('benchmark', 32));
    for (const key of keys) requireSameBytes("two members' keys", key, keys[0] ?? key.slice(1));

    const [keeper = new Meter(), ...others] = meters.sort((a, b) => b.sent - a.sent);
    return {
      [`${what}: each member`]: Meter.meanOf(others.slice(Math.min(DEPUTIES, others.length - 1))),
      [`${what}: the keeper or committer`]: keeper.over(1),
      [`${what}: the relay`]: this.#network.relay.over(1),
    };
  }

  async #join(): Promise<Member> {
    const network = this.#network;
    const [meter, identity] = [new Meter(), await createIdentity()];
    let room: Room | undefined;
    const start = performance.now();
    // Loading a suite takes real time, which the virtual clock must not outrun.
    await new Promise<void>((resolve, reject) => {
      const relay: Transport = {
        connect(listener) {
          resolve();
          return network.transportOf(meter, 1).connect(listener);
        },
      };
      const options = {
        relay,
        invite: this.#invite,
        identity,
        name: 'A member',
        maxEpochAgeMs: DAY_MS,
      };
      joinRoomWith(options, network.clockOf(meter), randomBytes).then((it) => (room = it), reject);
    });
    meter.milliseconds += performance.now() - start;
    await network.charge(meter, () => undefined);
    await network.runUntil(() => room !== undefined);
    return { room: room as Room, meter };
  }
}
