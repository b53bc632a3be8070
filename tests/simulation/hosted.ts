// Schedules with a host who admits, bans, locks and reloads, while strangers keep knocking.
import { Schedule } from './schedule.js';

const STRANGERS = 3;

export class HostedSchedule extends Schedule {
  mayLose = true;
  recoveryMs = 300_000;
  #rules;
  #host;
  /** Fingerprints that the host has banned, removed or locked out at some time. */
  #crossed = new Set();
  #hasLocked = false;
  #hostAdmits;

  /** The first identity is the host's, and she refuses the last few. */
  constructor(world, identities, hostAdmits) {
    super(world, identities);
    this.#hostAdmits = hostAdmits;
    this.strangers = new Set(identities.slice(-STRANGERS).map(({ fingerprint }) => fingerprint));
    this.actions.push(
      [3, () => this.reloadHost()],
      [2, () => this.asHost((host) => this.remove(host))],
      [1, () => this.asHost((host) => this.lock(host))],
      [1, () => this.asHost(({ room }) => room.unlock())],
      [1, () => this.asHost((host) => this.cut(host))],
      [1, () => world.restartRelay()],
    );
  }

  asHost(act) {
    if (this.#host?.isIn) void this.witness.track(Promise.resolve(act(this.#host)));
  }

  async join(options = undefined) {
    // A waiting room gives nobody a key until its host has come.
    if (!options && !this.#host && this.world.random.below(3) === 0) return this.reloadHost();
    const identity = this.world.random.pick(this.identities.slice(1));
    const client = await super.join(options ?? { identity });
    const { fingerprint } = client.identity;
    const isHost = options !== undefined;
    const isWelcome = () => !this.strangers.has(fingerprint) && !this.#crossed.has(fingerprint);
    client.mayEnd = ({ code, reason }) =>
      code === 'connection-failed' ||
      (!isHost &&
        (!isWelcome() || reason === 'timeout' || (this.#hasLocked && reason === 'locked')));
    // The host is always informed, and with a waiting room so is everyone.
    if (isHost || this.#hostAdmits) {
      client.onEpoch = ({ members }) => {
        if (members.some((it) => this.strangers.has(it.fingerprint)))
          this.witness.breach(`${client.name} was shown a stranger`);
      };
    }
    return client;
  }

  async reloadHost() {
    if (this.#host && !this.#host.room && !this.#host.joinError) return;
    if (this.#host?.isIn) this.leave(this.#host);
    const answer = ({ fingerprint }) => !this.strangers.has(fingerprint);
    const admit = this.world.random.pick([answer, this.slowly(answer)]);
    const banned = [...(this.#host?.gone ?? [])];
    const host = (this.#host = await this.join({
      identity: this.identities[0],
      admit,
      rules: this.#rules,
    }));
    for (const name of banned) host.gone.add(name);
    void host.joined.then(() =>
      host.room?.on('rules', (rules) => host === this.#host && (this.#rules = rules)),
    );
  }

  lock({ room }) {
    this.#hasLocked = true;
    return room.lock();
  }

  async remove(host) {
    const other = this.otherOf(host);
    if (!other || other.fingerprint === host.identity.fingerprint || host.isDone) return;
    this.#crossed.add(other.fingerprint);
    const endings = new Set(this.witness.fairEndings);
    const removal = this.witness.remove(host, other, this.world.random.below(2) === 0);
    // Only the target may end by it.
    this.witness.fairEndings = endings;
    await removal;
  }

  async stopFaults() {
    if (!this.#host?.isIn || this.#host.isDone) await this.reloadHost();
    await this.world.finish(this.#host.joined);
    if (!this.#host.isIn) await this.reloadHost();
  }
}
