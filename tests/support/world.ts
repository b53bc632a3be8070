// Real members and a real hub, joined by an in-memory network on a virtual clock.
import { Hub, readJoin } from '../../server/hub/hub.js';
import { DEFAULT_HUB_LIMITS, Violation } from '../../server/hub/types.js';
import { createIdentity, createInvite } from '../../src/index.js';
import { joinRoomWith } from '../../src/room/join-room.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { Meddler } from './meddler.js';
import { quicklySeeded } from './seeded.js';
import { VirtualClock } from './virtual-clock.js';

const ABNORMAL_CLOSURE = 1006;

/** One direction of a socket: delayed and perhaps narrow, but in order. */
function pipe(clock, client, direction) {
  let lastArrival = 0;
  let freeAt = 0;
  return (deliver, bytes = 0) => {
    freeAt = Math.max(freeAt, clock.time) + (1000 * bytes) / client.bytesPerSecond[direction];
    lastArrival = Math.max(lastArrival, client.stalledUntil, Math.ceil(freeAt + client.delayMs()));
    clock.after(lastArrival - clock.time, deliver);
  };
}

export const namesIn = ({ members }) => members.map(({ name }) => name).sort();

/** Everyone who was in an epoch that the client was shown. */
export const everSeenBy = ({ events }) => [...new Set(events.epoch.flatMap(namesIn))].sort();

export class Client {
  room;
  /** Settles with the room, or with the error that the join ended in. */
  joined;
  joinError;
  /** Hooks on frames to the relay and from it. */
  up;
  down;
  delayMs = () => 1;
  bytesPerSecond = { up: Infinity, down: Infinity };
  stalledUntil = 0;
  /** Ends the present connection without a close code. */
  cut = () => {};
  /** While set, its connections are refused. */
  isOffline = false;
  /** While set, the relay refuses its version 2 joins, so that it speaks version 1. */
  isOld = false;
  /** Ends the seat at the relay, and does not tell this member. */
  unseat = () => {};
  /** Hands this member a frame as if the relay had sent it. */
  inject = (frame) => frame;
  events = {
    epoch: [],
    message: [],
    join: [],
    leave: [],
    presence: [],
    rules: [],
    status: [],
    gap: [],
    warning: [],
    close: [],
  };
  meddler = new Meddler(this);
  name;
  identity;

  constructor(name, identity) {
    this.name = name;
    this.identity = identity;
  }

  /** Cuts the connection and refuses new ones, for a time or until the test says. */
  goOffline(world = undefined, ms = 0) {
    this.isOffline = true;
    this.cut();
    world?.clock.after(ms, () => (this.isOffline = false));
  }

  /** The socket stays open, and nothing passes either way. */
  stall(world, ms) {
    this.stalledUntil = world.clock.time + ms;
  }

  get texts() {
    return this.events.message.map(({ data }) => data);
  }

  get isIn() {
    return this.room !== undefined && this.room.status !== 'closed';
  }
}

export class World {
  clock = new VirtualClock();
  clients: Client[] = [];
  isRelayUp = true;
  restarts = 0;
  hub;
  random;
  invite;
  suite;
  /** The wire version of members that do not say. */
  wire;
  #limits;
  #issuePermit;

  static async create({
    seed = 0,
    limits = {},
    suite = undefined,
    wire = 2,
    issuePermit = undefined,
    ...inviteOptions
  } = {}) {
    const world = new World();
    world.random = quicklySeeded(seed);
    world.suite = suite;
    world.invite = await createInvite({ suite, ...inviteOptions });
    world.wire = wire;
    world.#limits = { ...DEFAULT_HUB_LIMITS, ...limits };
    world.#issuePermit = issuePermit;
    world.#startHub();
    return world;
  }

  #startHub() {
    const { clock, random } = this;
    this.hub = new Hub({
      clock,
      limits: this.#limits,
      observer: {},
      randomBytes: random.bytes,
      issuePermit: this.#issuePermit,
    });
  }

  restartRelay() {
    this.restarts++;
    this.hub.closeAll(ABNORMAL_CLOSURE, '');
    this.#startHub();
  }

  transportFor(client: Client) {
    return { connect: (listener) => this.#connect(client, listener) };
  }

  #connect(client: Client, listener) {
    if (!this.isRelayUp || client.isOffline) throw new Error('The relay is down');
    const { hub } = this;
    const { meddler } = client;
    const toRelay = pipe(this.clock, client, 'up');
    const toMember = pipe(this.clock, client, 'down');
    let inlet;
    let version;
    let isCut = false;
    let isUnseated = false;
    const hand = (frames) => {
      for (const frame of frames) toMember(() => isCut || listener.message(frame), frame.length);
    };
    const link = {
      send: (bytes) => isUnseated || hand(meddler.down(bytes)),
      close: (code, reason) => isUnseated || toMember(() => isCut || listener.close(code, reason)),
    };
    const receive = (frame) => {
      try {
        if (inlet) inlet.receive(frame);
        else if (hub !== this.hub) link.close(ABNORMAL_CLOSURE, '');
        else inlet = hub.join(readJoin(frame), link);
      } catch (error) {
        if (!(error instanceof Violation)) throw error;
        link.close(error.code, error.message);
      }
    };
    const close = () => toRelay(() => inlet?.end());
    client.inject = (frame) => hand([meddler.forge(frame, version)]);
    client.unseat = () => {
      isUnseated = true;
      if (version === 2) toRelay(() => inlet?.receive(meddler.leaveFrame));
      close();
    };
    client.cut = () => {
      if (isCut) return;
      isCut = true;
      close();
      listener.close(ABNORMAL_CLOSURE);
    };
    return {
      send: (bytes) => {
        [version] = bytes;
        if (version === 2 && client.isOld) return void link.close(CLOSE.versionMismatch, '');
        for (const frame of meddler.up(bytes)) toRelay(() => isCut || receive(frame), frame.length);
      },
      close,
    };
  }

  /** Starts a join and does not wait for it. `hooks` are properties of Client. */
  async start(
    name,
    { hooks = {}, clock = this.clock, random = this.random.bytes, ...options } = {},
  ) {
    const { suite, invite } = this;
    const client = new Client(name, options.identity ?? (await createIdentity({ suite })));
    Object.assign(client, { isOld: this.wire === 1 }, hooks);
    this.clients.push(client);
    const relay = this.transportFor(client);
    const all = { relay, invite, suite, name, identity: client.identity, ...options };
    client.joined = joinRoomWith(all, clock, random).then(
      (room) => {
        client.events.epoch.push(room.epoch);
        for (const [event, seen] of Object.entries(client.events)) {
          room.on(event, (value) => seen.push(value));
        }
        return (client.room = room);
      },
      (error) => (client.joinError = error),
    );
    return client;
  }

  async join(name, options = {}) {
    const client = await this.start(name, options);
    await this.finish(client.joined);
    return client;
  }

  /** Joins each in turn, and waits until all share a key. */
  async gather(...names) {
    const clients = [];
    for (const name of names) clients.push(await this.join(name));
    await this.converge();
    return clients;
  }

  /** Runs the clock until a promise settles, and passes on its result. */
  async finish(promise, limitMs = 300_000) {
    let isSettled = false;
    const note = () => (isSettled = true);
    promise.then(note, note);
    if (!(await this.clock.runUntil(() => isSettled, limitMs))) throw new Error('It never settled');
    return promise;
  }

  /** Runs the clock until exactly these members share one secure epoch. */
  async converge(clients = undefined, limitMs = 300_000) {
    const present = () => clients ?? this.clients.filter((client) => client.isIn);
    const agree = () =>
      present().every(
        ({ room }, _, all) =>
          room?.status === 'secure' &&
          room.epoch.id === all[0].room.epoch.id &&
          room.epoch.members.length === all.length,
      );
    if (await this.clock.runUntil(agree, limitMs)) return;
    const states = present().map(
      ({ name, room }) =>
        `${name}: ${room ? `${room.status} with ${room.epoch.members.map((it) => it.name)}` : 'not in'}`,
    );
    throw new Error(`The room did not converge (${states.join(', ')})`);
  }
}
