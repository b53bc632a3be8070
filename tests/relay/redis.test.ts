import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createTlsServer } from 'node:tls';
import { inspect } from 'node:util';
import { createInvite } from 'pq-conclave';
import { createRelay } from 'pq-conclave/relay';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fromRoot } from '../../scripts/support/paths.js';
import { Lease } from '../../server/cluster/lease.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { ROOM_ID_LABEL } from '../../src/wire/limits.js';
import { failure } from '../support/failure.js';
import { selfSigned } from './support/certificate.js';
import {
  eventually,
  expectAllHear,
  gather,
  idsOf,
  join,
  metric,
  oneKey,
  recordingLogger,
  startRelay,
} from './support/members.js';
import {
  bundledProgram,
  inspector,
  REDIS_PASSWORD,
  relayCommand,
  startRedis,
  startTlsRedis,
} from './support/processes.js';
import { tcpProxy } from './support/proxy.js';
import { connect, refusal } from './support/raw-client.js';
import { takeSeat } from './support/raw-seat.js';

// Short enough to wait out, and long enough to be renewed on a busy machine.
const LEASE_MS = 4000;
const LONG_LEASE_MS = 600_000;

const command = relayCommand();
const shortLife = bundledProgram('tests/relay/support/short-life.ts');

async function acquireLease(url: string) {
  const causes: string[] = [];
  const listener = { packet() {}, peerGone() {}, lost: (cause: string) => causes.push(cause) };
  const lease = new Lease(
    { url, sentinels: [], replicas: 0, prefix: 'p', leaseMs: LONG_LEASE_MS },
    listener,
  );
  onTestFinished(() => lease.resign());
  await lease.acquire('');
  return { lease, causes };
}

describe('relays on one Redis', () => {
  async function cluster(size: number, limits = {}) {
    const { url } = await startRedis();
    const redis = { url, leaseMs: LONG_LEASE_MS };
    const relays = await Promise.all(
      Array.from({ length: size }, () => startRelay({ redis, limits })),
    );
    return { url, relays, urls: relays.map((relay) => relay.url) };
  }

  test('agree on one owner when joins race, and leave nothing behind', async () => {
    const { url, relays, urls } = await cluster(3);
    const invite = await createInvite();
    const members = await Promise.all([...urls, ...urls].map((it) => join(it, { invite })));
    await oneKey(members);
    const redis = inspector(url);
    expect(await redis.hlen('{pq-conclave}:2:owners')).toBe(1);
    await Promise.all(members.map(({ room }) => room.leave()));
    await eventually(async () => expect(await redis.keys('*')).toEqual(['{pq-conclave}:2:leases']));
    await Promise.all(relays.map((relay) => relay.close()));
    await eventually(async () => expect(await redis.keys('*')).toEqual([]));
  });

  test('forward large and small messages in order', async () => {
    const { urls } = await cluster(3);
    const [, sender, receiver] = await gather(urls);
    const texts = Array.from({ length: 40 }, (_, i) =>
      String(i).padEnd(i % 10 ? 10 : 600_000, '.'),
    );
    await Promise.all(texts.map((text) => sender.room.send(text)));
    await eventually(() => expect(receiver.heard.length).toBe(texts.length));
    expect(receiver.heard.every((text, i) => text === texts[i])).toBe(true);
  });

  test("pass on the owner's close codes, and keep tokens out of Redis", async () => {
    const { url, urls } = await cluster(2, { maxMembers: 1 });
    const monitor = await inspector(url).monitor();
    onTestFinished(() => monitor.disconnect());
    let seen = '';
    monitor.on('monitor', (_time, args) => (seen += args.join(' ')));

    const accessProof = randomBytes(32);
    await (await connect(urls[0])).join({ accessProof });
    const fields = { accessProof, token: Buffer.from('the-token'), card: Buffer.from('the-card') };
    expect(await refusal(urls[1], {}, fields)).toBe(CLOSE.roomFull);
    await eventually(() => expect(seen).toContain('the-card'));
    expect(seen).not.toContain('the-token');
  });

  test('give Redis no token, access proof or resume secret, in packets or journals', async () => {
    const proxy = await tcpProxy((await startRedis()).url);
    const redis = { url: proxy.url, leaseMs: LONG_LEASE_MS };
    const [accessProof, token] = [randomBytes(32), randomBytes(32)];
    const seats = [];
    for (let i = 0; i < 2; i++) {
      seats.push(await takeSeat((await startRelay({ redis })).url, { accessProof, token }));
    }
    await seats[1].keyed();
    const isSeen = (bytes) => proxy.traffic().includes(bytes);
    for (const { join } of seats) {
      const fields = [join.card, join.token, join.accessProof, join.resumeSecret];
      expect(fields.map(isSeen)).toEqual([true, false, false, false]);
    }
  });

  test('leave the keys and channels of the first release alone', async () => {
    const { url, urls } = await cluster(1);
    const redis = inspector(url);
    const accessProof = randomBytes(32);
    const roomId = createHash('sha256').update(ROOM_ID_LABEL).update(accessProof).digest('hex');
    await redis.zadd('{pq-conclave}:leases', Date.now() + LONG_LEASE_MS, 'old');
    await redis.hset('{pq-conclave}:owners', roomId, 'old');
    await (await takeSeat(urls[0], { accessProof })).keyed();
    expect(await redis.hget('{pq-conclave}:owners', roomId)).toBe('old');
    expect(await redis.hkeys('{pq-conclave}:2:owners')).toEqual([roomId]);
    expect(await redis.publish('pq-conclave:ended', 'old')).toBe(0);
  });

  test('with different prefixes share nothing', async () => {
    const { url } = await startRedis();
    const accessProof = randomBytes(32);
    for (const prefix of ['one', 'two']) {
      const relay = await startRelay({ redis: { url, prefix, leaseMs: LONG_LEASE_MS } });
      await (await connect(relay.url)).join({ accessProof });
      expect(await metric(relay, 'rooms')).toBe(1);
    }
  });

  test('recover when Redis drops their subscriptions', async () => {
    const { url, urls } = await cluster(2);
    const members = await gather(urls);
    const ids = idsOf(members);
    await inspector(url).client('KILL', 'TYPE', 'PUBSUB');
    await eventually(() => members.forEach(({ warnings }) => expect(warnings).not.toEqual([])));
    await expectAllHear(members, 'again');
    expect(idsOf(members)).toEqual(ids);
  });

  test('one that hears nothing from Redis closes its members, and comes back', async () => {
    const proxy = await tcpProxy((await startRedis()).url);
    const logger = recordingLogger();
    const relay = await startRelay({ logger, redis: { url: proxy.url, leaseMs: LEASE_MS } });
    const client = await (await connect(relay.url)).join();
    proxy.freeze();
    expect(await client.code).toBe(CLOSE.restarting);
    expect(relay.healthy).toBe(false);
    expect(logger.lines).toContainEqual(
      expect.objectContaining({ cause: 'the lease was not renewed in time' }),
    );
    proxy.cut();
    await eventually(() => expect(relay.healthy).toBe(true));
    expect(await metric(relay, 'leases_lost_total')).toBeGreaterThan(0);
  });

  test('a lease that Redis holds to be over can take no room, whatever its holder thinks', async () => {
    const { url } = await startRedis();
    const { lease, causes } = await acquireLease(url);
    expect(await lease.claim('first')).toBe(lease.id);
    await inspector(url).zadd('{p}:2:leases', 1, lease.id);
    expect(lease.isHeld).toBe(true);
    expect(await lease.claim('second')).toBeUndefined();
    expect(causes).toEqual([expect.stringContaining('lapsed')]);
  });

  test('a release never overtakes the next claim, though Redis has dropped its scripts', async () => {
    const { url } = await startRedis();
    const { lease } = await acquireLease(url);
    const redis = inspector(url);
    lease.release('room');
    await lease.claim('room');
    await redis.script('FLUSH');
    await lease.claim('another');
    lease.release('room');
    expect(await lease.claim('room')).toBe(lease.id);
    await lease.claim('another');
    expect(await redis.hget('{p}:2:owners', 'room')).toBe(lease.id);
  });

  test('a lease does not offer to be handed over to another connection', async () => {
    const { url } = await startRedis();
    const proxy = await tcpProxy(url);
    await acquireLease(proxy.url);
    expect(String(proxy.traffic())).toMatch(/subscribe/i);
    expect(String(proxy.traffic())).not.toMatch(/maint_notifications/i);
  });

  test('a URL may name a user and a database', async () => {
    const { url, port } = await startRedis();
    const redis = inspector(`${url}/3`);
    await redis.acl('SETUSER', 'a:b', 'on', '>100%', '~{p}:*', '&p:*', '+@all');
    for (const rest of [
      `a%3Ab:100%25@127.0.0.1:${port}/3`,
      `127.0.0.1:${port}?username=a:b&password=100%25&db=3&family=4`,
    ]) {
      const { lease } = await acquireLease(`redis://${rest}`);
      expect(await redis.zscore('{p}:2:leases', lease.id)).not.toBeNull();
    }
  });

  test.each([
    ['rediss://:horse@127.0.0.1:PORT?tls=', 'only family'],
    ['redis://:horse@127.0.0.1:PORT?enableOfflineQueue=1', 'only family'],
    ['redis://:horse@127.0.0.1:PORT?family=5', '0, 4 or 6'],
    ['redis://:horse%@127.0.0.1:PORT', 'percent-encode'],
    ['redis://127.0.0.1:PORT/horse@host', 'percent-encode'],
    ['redis://127.0.0.1:PORT#horse@host', 'percent-encode'],
  ])('the URL %s is refused, and not quoted', async (url, text) => {
    const redis = url.replace('PORT', String((await startRedis()).port));
    const error = await startRelay({ redis }).catch((thrown) => thrown);
    expect(error).toEqual(failure('invalid-argument', text));
    expect(inspect(error)).not.toContain('horse');
  });

  test('a wrong password or a dead Redis stops the start, and no error holds the password', async () => {
    const redis = await startRedis();
    const start = (url: string) => createRelay({ port: 0, redis: url }).catch((error) => error);
    const refused = await start(redis.url.replace('correct', 'wrong'));
    redis.signal('SIGKILL');
    await redis.exited;
    const unreachable = await start(redis.url);
    expect(refused).toEqual(failure('connection-failed', 'WRONGPASS'));
    expect(unreachable).toEqual(failure('connection-failed', 'ECONNREFUSED'));
    expect(REDIS_PASSWORD).toContain('horse');
    expect(inspect([refused, unreachable], { depth: null })).not.toContain('horse');
  });

  test('a user with only the rights that the manual lists is enough, and the log stays JSON', async () => {
    const { url, port } = await startRedis();
    const [, rights] = /^user conclave on >\S+ (.+)$/m.exec(
      readFileSync(fromRoot('docs/relay.md'), 'utf8'),
    );
    const redis = inspector(url);
    await redis.acl('SETUSER', 'conclave', 'on', '>secret', ...rights.split(' '));
    const args = ['--redis', `redis://conclave:secret@127.0.0.1:${port}/1`];
    const [owner, other] = await Promise.all([command.listen(args), command.listen(args)]);
    const members = await gather([owner.url, other.url, other.url]);
    owner.signal('SIGTERM');
    await other.printed(/room restored/);
    await expectAllHear(members.slice(1), 'restored');
    expect(rights).not.toMatch(/info|@/);
    expect(await redis.acl('LOG')).toEqual([]);
    const lines = (owner.output() + other.output()).trim().split('\n');
    expect(lines.map((line) => JSON.parse(line)).filter(({ level }) => level > 30)).toEqual([]);
  });

  test('a password that Redis does not need leaves the log JSON', async () => {
    const { url } = await startRedis(undefined, { requirepass: '' });
    const lines = (await command.listen(['--redis', url])).output().trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).msg)).toEqual(['lease acquired', 'listening']);
  });

  test('a relay waits for a Redis that is still loading its data', async () => {
    const { url } = await startRedis(undefined, {
      'enable-debug-command': 'yes',
      'key-load-delay': 20_000,
      'loading-process-events-interval-bytes': 1024,
    });
    const [redis, watcher] = [inspector(url), inspector(url)];
    for (let i = 0; i < 100; i++) await redis.set(`key ${i}`, randomBytes(1024));
    const reloaded = redis.debug('RELOAD');
    await eventually(() => expect(watcher.ping()).rejects.toThrow('LOADING'));
    expect((await startRelay({ redis: url })).healthy).toBe(true);
    await reloaded;
  });

  test('a process exits by itself after close', async () => {
    const child = shortLife.run([(await startRedis()).url]);
    expect(await child.exited).toBe(0);
  });
});

describe('rediss://', () => {
  test('serves one room on two relays, and only under a trusted certificate', async ({ skip }) => {
    const redis = (await startTlsRedis()) ?? skip('This redis-server has no TLS');
    const args = ['--redis', redis.url, '--redis-lease-ms', String(LONG_LEASE_MS)];
    const trusting = { NODE_EXTRA_CA_CERTS: redis.certFile };
    const [owner, other] = await Promise.all([1, 2].map(() => command.listen(args, trusting)));
    await expectAllHear(await gather([owner.url, other.url]), 'over TLS');
    expect(await metric(other, 'forwarded_members')).toBe(1);

    // A socket that is ended during its handshake can fail twice, which must not go uncaught.
    for (let i = 0; i < 10; i++) {
      await expect(startRelay({ redis: redis.url })).rejects.toEqual(
        failure('connection-failed', 'self-signed'),
      );
    }
    const misnamed = command.run(
      ['--redis', redis.url.replace('127.0.0.1', 'localhost')],
      trusting,
    );
    expect(await misnamed.exited).toBe(1);
    expect(misnamed.output()).toContain('does not match');
  });

  test('names its host in the handshake, for servers that route by name', async () => {
    const names = new Set();
    const SNICallback = (name, done) => done(null, void names.add(name));
    const server = createTlsServer({ ...selfSigned(), SNICallback });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const redis = `rediss://localhost:${server.address().port}?family=4`;
    await expect(startRelay({ redis })).rejects.toEqual(
      failure('connection-failed', 'self-signed'),
    );
    expect([...names]).toEqual(['localhost']);
  });
});
