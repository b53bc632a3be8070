// One seeded schedule, run on the real room and relay state machines. This one has only what the
// protocol promises to ride out without loss. Its subclasses add worse.
import { Witness } from './witness.js';

const STEPS = 24;
const MAX_SEATED = 5;
const PAUSES_MS = [0, 0, 1, 3, 10, 30, 100, 1000, 3000];
const DELAYS_MS = [1, 1, 5, 40, 400];
const OUTAGES_MS = [0, 300, 3000, 20_000];
const LARGE = ' ' + 'x'.repeat(20_000);

export class Schedule {
  mayLose = false;
  /** How long the room may need once the faults stop. */
  recoveryMs = 45_000;
  world;
  witness;
  identities;
  #messages = 0;

  /** Each has a weight, and is given a random member who is present. */
  actions = [
    [4, () => this.joinIfRoom()],
    [6, (client) => void this.send(client)],
    [2, (client) => this.chatter(client)],
    [1, (client) => void this.send(client, LARGE)],
    [2, (client) => this.whisper(client)],
    [2, (client) => void this.witness.track(client.room.rekey())],
    [2, (client) => this.leave(client)],
    [2, (client) => this.cut(client)],
    [1, (client) => this.stall(client)],
    [1, (client) => this.stall(this.keeperOf(client))],
    [1, (client) => this.cut(this.keeperOf(client))],
  ];

  constructor(world, identities) {
    this.world = world;
    this.identities = identities;
    this.witness = new Witness(world);
  }

  get present() {
    return this.world.clients.filter((client) => client.isIn && !client.isDone);
  }

  keeperOf(client) {
    const [{ id }] = client.room.epoch.ring;
    return this.present.find(({ room }) => room.self.id === id) ?? client;
  }

  otherOf({ room }) {
    return this.world.random.pick(room.epoch.members.filter(({ id }) => id !== room.self.id));
  }

  /** A policy that takes its time. */
  slowly(answer) {
    const { clock, random } = this.world;
    return (member) =>
      new Promise((resolve) => clock.after(random.below(2000), () => resolve(answer(member))));
  }

  joinOptions() {
    const { random } = this.world;
    return {
      identity: random.pick(this.identities),
      admit: random.below(5) === 0 ? this.slowly(() => true) : undefined,
    };
  }

  joinIfRoom() {
    const seated = this.world.clients.filter(
      (it) => !it.isDone && !it.joinError && it.room?.status !== 'closed',
    );
    return seated.length < MAX_SEATED ? this.join() : undefined;
  }

  async join(options = this.joinOptions()) {
    const { world } = this;
    const ceiling = world.random.pick(DELAYS_MS);
    const client = await world.start(`m${world.clients.length}`, options);
    client.delayMs = () => 1 + world.random.below(ceiling);
    this.witness.watch(client);
    return client;
  }

  send(client, filler = '', to = undefined) {
    return this.witness.send(client, `${client.name}/${this.#messages++}${filler}`, to);
  }

  /** Enough for a sender to count as steady. */
  chatter(client) {
    for (let i = 0; i < 8; i++) {
      this.world.clock.after(
        150 * i,
        () => client.isIn && !client.isDone && void this.send(client),
      );
    }
  }

  whisper(client) {
    const other = this.otherOf(client);
    if (other) void this.send(client, '', other.id);
  }

  leave(client) {
    client.isDone = true;
    // Its word may not reach the relay, which then keeps its seat for the away limit.
    this.recoveryMs = 150_000;
    void this.witness.track(client.room.leave());
  }

  /** One fault at a time for each member keeps it within the away limit. */
  isTroubled(client) {
    return (
      client.room.status === 'reconnecting' ||
      client.isOffline ||
      client.stalledUntil > this.world.clock.time
    );
  }

  cut(client, outageMs = this.world.random.pick(OUTAGES_MS)) {
    if (!this.isTroubled(client)) client.goOffline(this.world, outageMs);
  }

  stall(client) {
    if (!this.isTroubled(client)) client.stall(this.world, this.world.random.pick(OUTAGES_MS));
  }

  stopFaults() {}

  /** Throws if any promise of the protocol is broken. Returns counts of what the schedule covered. */
  async run() {
    const { world, witness } = this;
    const { random, clock } = world;
    const weighted = this.actions.flatMap(([weight, action]) => Array(weight).fill(action));
    for (let i = 0; i < 3; i++) await this.join();
    await clock.advance(random.pick([0, 500, 5000]));
    for (let step = 0; step < STEPS; step++) {
      const client = random.pick(this.present);
      await (client ? random.pick(weighted)(client) : this.joinIfRoom());
      await clock.advance(random.pick(PAUSES_MS));
    }

    // The room must then settle, and carry a message from each member to all.
    await this.stopFaults();
    await clock.advance(25_000);
    await world.finish(Promise.all(world.clients.map(({ joined }) => joined)), 2 * this.recoveryMs);
    await world.converge(undefined, this.recoveryMs);
    const survivors = this.present;
    const texts = await world.finish(Promise.all(survivors.map((client) => this.send(client))));
    await clock.advance(3000);
    witness.checkDelivered(survivors, texts);
    witness.checkNothingVanished(survivors, this.mayLose);

    await world.finish(Promise.all(survivors.map(({ room }) => room.leave())));
    await clock.runUntil(() => clock.pendingTimers === 0, 200_000);
    witness.checkEnd();
    return witness.coverage();
  }
}
