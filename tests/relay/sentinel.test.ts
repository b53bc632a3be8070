// A primary, two replicas and three sentinels, of Redis and of Valkey.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { findCondaProgram } from '../../scripts/setup/conda-programs.js';
import { thisHost } from '../../scripts/setup/host.js';
import { failure } from '../support/failure.js';
import {
  eventually,
  expectAllHear,
  gather,
  idsOf,
  metric,
  recordingLogger,
  startRelay,
} from './support/members.js';
import {
  certificateFiles,
  freePort,
  inspector,
  REDIS_PASSWORD,
  REDIS_SERVER,
  relayCommand,
  start,
  startRedis,
  temporaryFolder,
} from './support/processes.js';
import { tcpProxy } from './support/proxy.js';

const VALKEY_SERVER = findCondaProgram(thisHost, 'valkey-server');
const SENTINEL_PASSWORD = 'staple';
const NAME = 'Main-1';
const url = `redis://:${encodeURIComponent(REDIS_PASSWORD)}@${NAME}`;
const LONG_LEASE_MS = 600_000;
// Sentinels that are starved for two seconds do nothing for thirty.
const PATIENCE = { timeout: 150_000 };

const command = relayCommand();

async function startSentinel(
  primaryPort: number,
  program = REDIS_SERVER,
  more = (port) => [`port ${port}`],
) {
  const [folder, port] = [temporaryFolder(), await freePort()];
  const file = path.join(folder, 'sentinel.conf');
  const lines = [
    ...more(port),
    'bind 127.0.0.1',
    `dir ${folder}`,
    `requirepass ${SENTINEL_PASSWORD}`,
    `sentinel monitor ${NAME} 127.0.0.1 ${primaryPort} 2`,
    `sentinel auth-pass ${NAME} ${REDIS_PASSWORD}`,
    `sentinel down-after-milliseconds ${NAME} 2000`,
    `sentinel failover-timeout ${NAME} 4000`,
  ];
  writeFileSync(file, lines.join('\n'));
  const child = start(program, [file, '--sentinel']);
  await child.printed(/\+monitor/);
  return { ...child, url: `redis://:${SENTINEL_PASSWORD}@127.0.0.1:${port}` };
}

async function startServers(program = REDIS_SERVER) {
  const settings = { masterauth: REDIS_PASSWORD, 'repl-diskless-sync-delay': 0 };
  const primary = await startRedis(undefined, settings, program);
  const replicas = await Promise.all([1, 2].map(() => startRedis(undefined, settings, program)));
  for (const replica of replicas) await inspector(replica.url).replicaof('127.0.0.1', primary.port);
  const client = inspector(primary.url);
  await client.set('replicated', 1);
  await client.wait(2, 0);
  const sentinels = await Promise.all([1, 2, 3].map(() => startSentinel(primary.port, program)));
  for (const { printed } of sentinels) {
    await printed(/(\+slave [^]*){2}/);
    await printed(/(\+sentinel [^]*){2}/);
  }
  return {
    primary,
    sentinels,
    /** Until the function that it returns is called, no write reaches a replica. */
    async stopReplicating() {
      await client.set('replicated', 2);
      await client.wait(2, 0);
      for (const replica of replicas) replica.signal('SIGSTOP');
      await client.client('KILL', 'TYPE', 'REPLICA');
      return () => replicas.forEach((replica) => replica.signal('SIGCONT'));
    },
  };
}

async function twoRelays(sentinels, options = {}) {
  const redis = {
    url,
    sentinels: sentinels.map((it) => it.url),
    leaseMs: LONG_LEASE_MS,
    ...options,
  };
  const logger = recordingLogger();
  const relays = [await startRelay({ redis, logger }), await startRelay({ redis, logger })];
  return { relays, urls: relays.map((relay) => relay.url), logger };
}

const texts = (count: number) => Array.from({ length: count }, (_, i) => `message ${i}`);

test.for([
  ['Redis', REDIS_SERVER],
  ['Valkey', VALKEY_SERVER],
])(
  '%s: with one replica required, a primary that dies loses no message',
  PATIENCE,
  async ([, program], { skip }) => {
    skip(!program, 'valkey-server is not installed');
    const { primary, sentinels, stopReplicating } = await startServers(program);
    const { relays, urls } = await twoRelays(sentinels, { replicas: 1 });
    const link = await tcpProxy(urls[1]);
    const members = await gather([...urls, link.url]);
    const [sender, reader, away] = members;
    const ids = idsOf(members);
    link.freeze();
    for (const text of texts(20)) await sender.room.send(text);

    // These reach the primary alone, so nobody may hear of them before it dies.
    const resume = await stopReplicating();
    let acknowledged = 20;
    const sent = texts(40)
      .slice(20)
      .map((text) => sender.room.send(text).then(() => acknowledged++));
    const client = inspector(primary.url);
    await eventually(async () =>
      expect(await client.info('clients')).toMatch(/blocked_clients:[1-9]/),
    );
    expect([acknowledged, reader.heard.length <= 20, away.heard]).toEqual([20, true, []]);
    primary.signal('SIGKILL');
    await primary.exited;
    resume();
    sentinels[0].signal('SIGKILL');
    link.cut();

    await Promise.all(sent);
    await eventually(() => expect([reader.heard, away.heard]).toEqual([texts(40), texts(40)]));
    expect([idsOf(members), members.flatMap(({ gaps }) => gaps)]).toEqual([ids, []]);
    for (const relay of relays) expect(await metric(relay, 'leases_lost_total')).toBe(1);
  },
);

test(
  'with none required, what only the primary had is lost, and shows as a gap',
  PATIENCE,
  async () => {
    const { primary, sentinels, stopReplicating } = await startServers();
    const { relays, urls } = await twoRelays(sentinels);
    const links = await Promise.all(urls.map(tcpProxy));
    const [sender, away] = await gather(links.map((link) => link.url));
    await expectAllHear([sender, away], 'before');
    links[1].freeze();
    const resume = await stopReplicating();
    await sender.room.send('lost');
    links[0].freeze();
    primary.signal('SIGKILL');
    await primary.exited;
    resume();

    // The reader is back first.
    await eventually(async () => {
      for (const relay of relays) {
        expect([await metric(relay, 'leases_lost_total'), relay.healthy]).toEqual([1, true]);
      }
    });
    links[1].cut();
    await eventually(async () => expect(await metric(relays[1], 'resumes_total')).toBe(1));
    links[0].cut();
    await eventually(() => expect(away.gaps).toMatchObject([{ from: { name: 'Ada' }, missed: 1 }]));
    await expectAllHear([sender, away], 'after');
    expect(away.heard).toEqual(['before', 'after']);
  },
);

test('relays leave a primary that is replaced while it still runs', PATIENCE, async () => {
  const { sentinels } = await startServers();
  const { urls, logger } = await twoRelays(sentinels);
  const members = await gather(urls);
  const client = inspector(sentinels[0].url);
  await eventually(() => client.call('SENTINEL', 'FAILOVER', NAME));
  const [, port] = await sentinels[0].printed(/\+promoted-slave slave 127.0.0.1:(\d+)/);
  const lost = {
    message: 'lease lost',
    cause: `the sentinels have made 127.0.0.1:${port} the primary`,
  };
  await eventually(() =>
    expect(logger.lines.filter(({ message }) => message === lost.message)).toMatchObject([
      lost,
      lost,
    ]),
  );
  await expectAllHear(members, 'on the new primary');
});

describe('sentinels', () => {
  test('outvote one that is out of date, and need not stay up', async () => {
    const [primary, former] = await Promise.all([startRedis(), startRedis()]);
    const sentinels = await Promise.all(
      [former, primary, primary].map(({ port }) => startSentinel(port)),
    );
    await expect(twoRelays(sentinels.slice(0, 2))).rejects.toEqual(
      failure('connection-failed', 'disagree'),
    );
    const { urls, logger } = await twoRelays(sentinels);
    expect([await inspector(former.url).dbsize(), await inspector(primary.url).dbsize()]).toEqual([
      0, 1,
    ]);
    for (const sentinel of sentinels) sentinel.signal('SIGKILL');
    await expectAllHear(await gather(urls), 'with no sentinel');
    expect(logger.lines.filter(({ level }) => level === 'warn')).toEqual([]);
  });

  test('that cannot be used stop the start, with each cause and no password', async () => {
    const { port } = await startRedis();
    const [working, frozen] = await Promise.all([startSentinel(port), startSentinel(port)]);
    frozen.signal('SIGSTOP');
    const sentinels = [
      working.url,
      working.url.replace('staple', 'staples'),
      frozen.url,
      `redis://127.0.0.1:${await freePort()}`,
    ];
    const error = await startRelay({ redis: { url: url.replace(NAME, 'other'), sentinels } }).catch(
      (it) => it,
    );
    for (const cause of ['no primary of that name', 'WRONGPASS', 'timeout', 'ECONNREFUSED']) {
      expect(error).toEqual(failure('connection-failed', cause));
    }
    expect(inspect(error, { depth: null })).not.toMatch(/staple|horse/);
  });

  test('are given to the command, and reached over TLS', async () => {
    const { certFile, keyFile } = certificateFiles();
    const tls = {
      'tls-cert-file': certFile,
      'tls-key-file': keyFile,
      'tls-ca-cert-file': certFile,
      'tls-auth-clients': 'no',
      'tls-replication': 'yes',
      port: 0,
    };
    const port = await freePort();
    await startRedis(port, { ...tls, 'tls-port': port });
    const sentinel = await startSentinel(port, REDIS_SERVER, (own) =>
      Object.entries({ ...tls, 'tls-port': own }).map((line) => line.join(' ')),
    );
    const relay = await command.listen([], {
      NODE_EXTRA_CA_CERTS: certFile,
      CONCLAVE_REDIS: url.replace('redis:', 'rediss:'),
      CONCLAVE_REDIS_SENTINELS: `redis://127.0.0.1:${await freePort()}, ${sentinel.url.replace('redis:', 'rediss:')}`,
    });
    await expectAllHear(await gather([relay.url, relay.url]), 'over TLS');
    relay.signal('SIGTERM');
    expect(await relay.exited).toBe(0);
  });

  test.each([
    [{ url, sentinels: [] }, 'is empty'],
    [{ url, sentinels: 'redis://127.0.0.1' }, 'an array'],
    [{ url, sentinels: ['127.0.0.1:26379'] }, "A sentinel's URL must look like redis://host:26379"],
    [{ url: `${url}:6379`, sentinels: ['redis://127.0.0.1'] }, 'no port'],
    [{ url, replicas: -1 }, 'redis.replicas'],
  ])('%j is refused', async (redis, text) => {
    await expect(startRelay({ redis })).rejects.toEqual(failure('invalid-argument', text));
  });
});

test('a relay does not start with fewer replicas than it requires', async () => {
  const redis = { url: (await startRedis()).url, replicas: 1, leaseMs: 4000 };
  await expect(startRelay({ redis })).rejects.toEqual(
    failure('connection-failed', 'reached 0 replicas, and must reach 1'),
  );
});
