// Rooms that outlive their relay, on a real Redis.
import { describe, expect, test } from 'vitest';
import { Lease } from '../../server/cluster/lease.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import {
  eventually,
  expectAllHear,
  gather,
  idsOf,
  metric,
  oneKey,
  recordingLogger,
  startRelay,
} from './support/members.js';
import { inspector, relayCommand, startRedis } from './support/processes.js';
import { tcpProxy } from './support/proxy.js';
import { connect, refusal } from './support/raw-client.js';
import { seatedPair, sendFrame } from './support/raw-seat.js';

// Short enough to wait out, and long enough to be renewed on a busy machine.
const LEASE_MS = 4000;
const LONG_LEASE_MS = 600_000;

const command = relayCommand();

async function twoProcesses(leaseMs: number) {
  const redis = await startRedis();
  const args = ['--redis', redis.url, '--redis-lease-ms', String(leaseMs), '--log-level', 'debug'];
  const [owner, other] = await Promise.all([command.listen(args), command.listen(args)]);
  return { redis, owner, other };
}

describe('two relay processes', () => {
  test('serve one room, and again after Redis restarts', async () => {
    const { redis, owner, other } = await twoProcesses(LONG_LEASE_MS);
    const members = await gather([owner.url, other.url, other.url, owner.url]);
    const [before, ids] = [await oneKey(members), idsOf(members)];
    expect([await metric(owner, 'members'), await metric(other, 'forwarded_members')]).toEqual([
      4, 2,
    ]);
    await expectAllHear(members, 'from the owner');
    await expectAllHear(members.slice(1), 'from the other');

    redis.signal('SIGKILL');
    await redis.exited;
    await eventually(async () => expect(await metric(other, 'healthy')).toBe(0));
    expect(await refusal(other.url)).toBe(CLOSE.restarting);
    await startRedis(redis.port);
    await oneKey(members, before);
    await expectAllHear(members, 'after the restart');
    expect(idsOf(members)).toEqual(ids);
    for (const relay of [owner, other]) await relay.printed(/lease lost/);
    expect(owner.output() + other.output()).not.toContain('horse');
  });

  test.each([
    ['is killed', 'SIGKILL', LEASE_MS, null],
    ['drains, without waiting for the lease', 'SIGTERM', LONG_LEASE_MS, 0],
  ])('lose no message and no id when the owner %s', async (_event, signal, leaseMs, exitCode) => {
    const { owner, other } = await twoProcesses(leaseMs);
    const [balancer, flaky] = [await tcpProxy(owner.url), await tcpProxy(other.url)];
    const members = await gather([balancer.url, other.url, flaky.url]);
    const [local, remote, away] = members;
    const ids = idsOf(members);
    expect([await metric(owner, 'rooms'), await metric(other, 'rooms')]).toEqual([1, 0]);
    balancer.retarget(other.url);

    // The third member reads nothing from the owner, and the others are cut off in mid-flow.
    flaky.freeze();
    const textsOf = (name: string) => Array.from({ length: 60 }, (_, i) => `${name} ${i}`);
    const talk = async ({ room }, name: string) => {
      for (const text of textsOf(name)) {
        await room.send(text);
        if (text === 'local 20') owner.signal(signal);
      }
    };
    await Promise.all([talk(local, 'local'), talk(remote, 'remote')]);
    expect(await owner.exited).toBe(exitCode);
    expect(away.heard).toEqual([]);
    flaky.cut();

    await eventually(() => {
      expect([local.heard, remote.heard]).toEqual([textsOf('remote'), textsOf('local')]);
      for (const name of ['local', 'remote']) {
        expect(away.heard.filter((text) => text.startsWith(name))).toEqual(textsOf(name));
      }
    });
    await oneKey(members);
    expect([idsOf(members), members.flatMap(({ gaps }) => gaps)]).toEqual([ids, []]);
    expect(remote.warnings[0]).toContain('1012');
    expect(await metric(other, 'rooms_restored_total')).toBe(1);
  });

  test('an owner paused past its lease serves nothing more, and rejoins', async () => {
    const { owner, other } = await twoProcesses(LEASE_MS);
    const bystander = await (await connect(owner.url)).join();
    const members = await gather([owner.url, other.url, other.url]);
    const ids = idsOf(members);

    owner.signal('SIGSTOP');
    await expectAllHear(members.slice(1), 'during the pause');
    bystander.send({ type: 'ping' });
    owner.signal('SIGCONT');
    expect(await bystander.code).toBe(CLOSE.restarting);
    expect(bystander.count('pong')).toBe(0);
    await expectAllHear(members, 'after the pause');
    expect([members[0].heard, idsOf(members)]).toEqual([['during the pause'], ids]);
    expect([await metric(owner, 'rooms'), await metric(other, 'rooms')]).toEqual([0, 1]);
  });
});

describe('a journal in Redis', () => {
  /** A room with one acknowledged message that its reader has not had, and whose relay has drained. */
  async function leftRoom(options = {}) {
    const { url } = await startRedis();
    const redis = { url, leaseMs: LONG_LEASE_MS, ...options };
    const owner = await startRelay({ redis });
    const { first, second, serial } = await seatedPair(owner.url);
    second.socket.terminate();
    first.send(sendFrame(1, serial, { message: new Uint8Array(70_000) }));
    await first.got('acknowledge');
    const withoutJournal = await metric(owner, 'rooms_without_journal');
    const bytes = await metric(owner, 'journal_bytes');
    await owner.close();
    const client = inspector(url);
    const [key] = await client.keys('*:journal:*');
    return { redis, client, key, reader: second, withoutJournal, bytes };
  }

  test('is a stream that expires, and gives the seat and its message back', async () => {
    const { redis, client, key, reader, bytes } = await leftRoom();
    const entries = await client.xrangeBuffer(key, '-', '+');
    expect(entries.reduce((total, [, [, entry]]) => total + entry.length, 0)).toBe(bytes);
    expect(await client.pttl(key)).toBeGreaterThan(LONG_LEASE_MS + 170_000);
    const { stay } = reader.state;
    const back = await reader.resume({}, (await startRelay({ redis })).url);
    expect((await back.got('deliver')).message).toHaveLength(70_000);
    expect(back.state.stay).toEqual(stay);
  });

  test.each([
    ['a stray entry', (client, key) => client.xadd(key, '*', 'entry', 'stray')],
    ['its start cut off', (client, key) => client.xtrim(key, 'MAXLEN', 1)],
    ['another type', (client, key) => client.set(key, 'text')],
  ])('with %s is thrown away, and the member gets a new stay', async (_damage, damage) => {
    const { redis, client, key, reader } = await leftRoom();
    await damage(client, key);
    const logger = recordingLogger();
    const relay = await startRelay({ redis, logger });
    const { stay } = reader.state;
    const back = await reader.resume({}, relay.url);
    expect((await back.got('welcome')).stay).not.toEqual(stay);
    expect(logger.lines.filter(({ level }) => level === 'error')).toMatchObject([
      { message: 'a journal is unreadable' },
    ]);
    expect([await metric(relay, 'journals_unreadable_total'), relay.healthy]).toEqual([1, true]);
    expect(await client.type(key)).toBe('stream');
  });

  test('is not kept for a room beyond maxJournalBytes', async () => {
    const { key, withoutJournal, bytes } = await leftRoom({ maxJournalBytes: 65_536 });
    expect([key, withoutJournal, bytes]).toEqual([undefined, 1, 0]);
  });

  test('is given up when Redis is full, and leases and rooms go on', async () => {
    const { url } = await startRedis();
    const owner = await startRelay({ redis: { url, leaseMs: LEASE_MS } });
    const { first, second, serial } = await seatedPair(owner.url);
    const client = inspector(url);
    await client.config('SET', 'maxmemory', 1);
    const leases = () => client.zrange('{pq-conclave}:2:leases', 0, -1, 'WITHSCORES');
    const before = await leases();
    first.send(sendFrame(1, serial));
    await second.got('deliver');
    await eventually(async () => expect(await leases()).not.toEqual(before));
    const other = await startRelay({ redis: { url, leaseMs: LEASE_MS } });
    await seatedPair(other.url, owner.url);
    expect(await client.keys('*:journal:*')).toEqual([]);
    for (const relay of [owner, other]) {
      expect(await metric(relay, 'rooms_without_journal')).toBe(1);
      expect(await metric(relay, 'leases_lost_total')).toBe(0);
    }
  });

  test('waits for a relay that is not full', async () => {
    const { redis, client, key, reader } = await leftRoom();
    const full = await startRelay({ redis, limits: { maxRooms: 1 } });
    await (await connect(full.url)).join();
    expect(await (await reader.resume({}, full.url)).code).toBe(CLOSE.relayFull);
    expect(await client.exists(key)).toBe(1);
  });

  test('cannot be written under a lease that Redis holds to be over', async () => {
    const { url } = await startRedis();
    const listener = { packet() {}, peerGone() {}, lost() {} };
    const lease = new Lease(
      { url, sentinels: [], replicas: 0, prefix: 'p', leaseMs: LONG_LEASE_MS },
      listener,
    );
    await lease.acquire('');
    await lease.claim('room');
    const append = (index) => lease.runOnJournal('appendToJournal', 'room', 60_000, index, 'x');
    expect([await append(0), await append(2)]).toEqual(['added', 'moved']);
    const client = inspector(url);
    await client.zadd('{p}:2:leases', 1, lease.id);
    await append(1);
    expect([await client.xlen('{p}:2:journal:room'), lease.isHeld]).toEqual([1, false]);
    await lease.resign();
  });
});
