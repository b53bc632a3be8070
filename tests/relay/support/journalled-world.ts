// Real members on a virtual clock, whose relay keeps journals in a stand-in for Redis.
import { Hub } from '../../../server/hub/hub.js';
import { DEFAULT_HUB_LIMITS, Violation } from '../../../server/hub/types.js';
import { Journals } from '../../../server/journal/journals.js';
import { World } from '../../support/world.js';

const ABNORMAL_CLOSURE = 1006;

export async function journalledWorld({ limits = {}, maxBytes = 2 ** 29, ...options } = {}) {
  const world = await World.create(options);
  const { clock, random } = world;
  const redis = {
    journals: new Map<string, Uint8Array[]>(),
    /** Each way. */
    delayMs: 2,
    isFull: false,
    get entries() {
      return [...this.journals.values()].flat();
    },
    get bytes() {
      return this.entries.reduce((total, { length }) => total + length, 0);
    },
  };
  const suspensions: string[] = [];
  let stop = () => {};
  let usage;

  function startRelay() {
    const links = new Set();
    let isAlive = true;
    // A command that is on its way when the relay dies is lost, as the lease's fence would refuse it.
    const command =
      (run) =>
      (...args) =>
        new Promise((resolve) =>
          clock.after(redis.delayMs, () => {
            if (!isAlive) return;
            const answer = run(...args);
            clock.after(redis.delayMs, () => resolve(answer));
          }),
        );
    const store = {
      append: command((roomId, index, entry) => {
        const entries = index === 0 ? [] : (redis.journals.get(roomId) ?? []);
        if (entries.length !== index) return 'moved';
        if (redis.isFull) return 'refused';
        redis.journals.set(roomId, [...entries, entry]);
        return 'added';
      }),
      keep: command((roomId, length) => redis.journals.get(roomId)?.length === length),
      remove: command((roomId) => redis.journals.delete(roomId)),
    };
    const hub = new Hub({
      clock,
      limits: { ...DEFAULT_HUB_LIMITS, ...limits },
      observer: { roomClosed: (roomId) => journals.close(roomId) },
      randomBytes: random.bytes,
    });
    usage = { bytes: 0, limit: maxBytes };
    const journals = new Journals(hub, {
      store,
      clock,
      defer: (callback) => void clock.after(0, callback),
      clockOrigin: () => 1.8e12,
      usage,
      suspended: (_roomId, cause) => suspensions.push(cause),
    });
    world.hub = {
      join(request, link) {
        const { roomId } = request;
        const entries = redis.journals.get(roomId);
        if (entries && !hub.hasRoom(roomId) && links.size === 0) journals.restore(roomId, entries);
        links.add(link);
        return journals.join(request, link, (held) => {
          try {
            return hub.join(request, held);
          } catch (error) {
            if (!(error instanceof Violation)) throw error;
            held.close(error.code, error.message);
            return { receive() {}, end() {} };
          }
        });
      },
    };
    stop = () => {
      isAlive = false;
      journals.abandon();
      hub.closeAll(ABNORMAL_CLOSURE, '');
      for (const link of links) link.close(ABNORMAL_CLOSURE, '');
    };
  }

  startRelay();
  return {
    world,
    redis,
    suspensions,
    countedBytes: () => usage.bytes,
    /** Kills the relay. The next knows only what reached the journal, after `meanwhile` has run. */
    move(meanwhile = () => {}) {
      stop();
      meanwhile();
      startRelay();
    },
  };
}
