// Schedules in which messages may be lost, but never silently.
import { changePayloads, flipped } from '../support/hooks.js';
import { Schedule } from './schedule.js';

/** Crashes, long outages, restarts, garbled rounds, removals and short epoch ages. */
export class FaultySchedule extends Schedule {
  mayLose = true;
  recoveryMs = 300_000;

  constructor(...parts) {
    super(...parts);
    this.witness.fairEndings.add('evicted');
    this.actions.push(
      [1, (client) => this.crash(client)],
      [1, (client) => client.unseat()],
      [1, (client) => this.cut(client, 130_000)],
      [1, (client) => this.remove(client)],
      [2, (client) => (client.fault = this.garbling())],
      [1, () => this.restartRelay()],
    );
  }

  joinOptions() {
    return {
      ...super.joinOptions(),
      maxEpochAgeMs: this.world.random.below(12) === 0 ? 60_000 : undefined,
    };
  }

  leave(client) {
    client.isDone = true;
    void this.witness.track(client.room.leave());
  }

  /** Stops for good, with its socket left open. */
  crash(client) {
    client.isDone = client.isOffline = true;
    client.fault = client.down = () => [];
  }

  remove(client) {
    const other = this.otherOf(client);
    if (other) void this.witness.remove(client, other);
  }

  garbling() {
    const { random } = this.world;
    let remaining = 1 + random.below(3);
    return (frame) =>
      frame.type === 'submit' && random.below(3) === 0 && remaining-- > 0
        ? changePayloads(flipped)(frame)
        : frame;
  }

  restartRelay() {
    const { world } = this;
    world.restartRelay();
    world.isRelayUp = false;
    this.witness.fairEndings.add('connection-failed');
    world.clock.after(world.random.pick([0, 10, 1000, 12_000]), () => (world.isRelayUp = true));
  }

  async stopFaults() {
    for (const client of this.world.clients) {
      if (client.isDone) void client.room.leave();
      else client.fault = client.down = undefined;
    }
    if (this.world.clients.some(({ isOffline }) => isOffline))
      await this.world.clock.advance(130_000);
    // Without a host, a member cannot check a removal by one whom it never met. It is left on its own,
    // as is a remover whose word reached nobody.
    await this.world.clock.advance(20_000);
    for (const client of this.present) {
      const isTarget = this.witness.targets.has(client.identity.fingerprint);
      const isUnheard = this.present.some(
        ({ ids, room: { epoch } }) =>
          [...ids].some((id) => client.gone.has(id)) &&
          epoch.members.length > 1 &&
          !epoch.members.some(({ id }) => client.ids.has(id)),
      );
      if (isUnheard || (isTarget && client.room.epoch.members.length === 1)) this.leave(client);
    }
  }
}

/** Some members speak only wire version 1, or all do. */
export class MixedSchedule extends FaultySchedule {
  #oldShare = this.world.random.pick([0.3, 0.3, 1]);

  joinOptions() {
    return {
      ...super.joinOptions(),
      hooks: { isOld: this.world.random.fraction() < this.#oldShare },
    };
  }
}

/** The relay replays, withholds and reorders frames, and keepers hand out what they should not. */
export class DishonestSchedule extends FaultySchedule {
  #recorded = [];

  constructor(...parts) {
    super(...parts);
    this.witness.fairEndings.add('protocol-violation').add('refused');
    this.actions.push(
      [6, (client) => (client.down = this.meddling())],
      [3, (client) => (this.keeperOf(client).fault = this.cheating())],
    );
  }

  meddling() {
    const { random } = this.world;
    const recorded = this.#recorded;
    let remaining = 1 + random.below(3);
    let held = [];
    return (frame) => {
      if (frame.type === 'welcome') return frame;
      if (recorded.push(frame) > 50) recorded.shift();
      const frames = [frame, ...held.splice(0)];
      if (random.below(4) > 0 || remaining-- <= 0) return frames;
      const trick = random.pick(['replay', 'withhold', 'reorder']);
      if (trick === 'reorder') held = frames;
      return trick === 'replay' ? [random.pick(recorded), ...frames] : [];
    };
  }

  cheating() {
    const { random } = this.world;
    let remaining = 1 + random.below(2);
    const tricks = [
      (frame) => ({ ...frame, slices: flipped(frame.slices, random.below(frame.slices.length)) }),
      (frame) => ({ ...frame, epochId: flipped(frame.epochId) }),
      (frame) => ({ ...frame, ageMs: frame.ageMs ^ 1 }),
      ({ serial, round }) => ({
        type: 'object',
        serial,
        round,
        verdicts: [{ seat: random.below(8), verdict: 'unproven' }],
      }),
      () => [],
    ];
    return (frame) =>
      frame.type === 'hand' && remaining-- > 0 ? random.pick(tricks)(frame) : frame;
  }

  /** What a dishonest relay has hidden stays hidden, so the members start afresh on an honest one. */
  async stopFaults() {
    await super.stopFaults();
    this.restartRelay();
  }
}
