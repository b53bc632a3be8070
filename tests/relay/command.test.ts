import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fromRoot } from '../../scripts/support/paths.js';
import { RelayFlags, relayUsage } from '../../cli/relay-flags.js';
import { iceServersFrom, relayOptionsFrom } from '../../cli/relay-options.js';
import { DEFAULT_LIMITS } from '../../server/relay/limits.js';
import { DEFAULT_PORT } from '../../server/relay/settings.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { failure } from '../support/failure.js';
import { selfSigned } from './support/certificate.js';
import { serviceVariables } from './support/kubernetes.js';
import { httpUrl, metric } from './support/members.js';
import { freePort, relayCommand, temporaryFolder } from './support/processes.js';
import { connect, refusal } from './support/raw-client.js';

const command = relayCommand();
const optionsOf = (line: string, env = {}) =>
  relayOptionsFrom(new RelayFlags(line.split(' ').filter(Boolean), env));

describe('flags', () => {
  test('come before environment variables', () => {
    const env = {
      CONCLAVE_MAX_MEMBERS: '7',
      CONCLAVE_MAX_ROOMS: '8',
      PORT: '9',
      CONCLAVE_REDIS: 'redis://r',
    };
    expect(
      optionsOf('--max-members 5 --origins https://a,https://b --origins https://c', env),
    ).toMatchObject({
      port: 9,
      limits: { maxMembers: 5, maxRooms: 8 },
      origins: ['https://a', 'https://b', 'https://c'],
      redis: { url: 'redis://r' },
    });
    expect(optionsOf('', { ...env, CONCLAVE_PORT: '10' }).port).toBe(10);
  });

  test.each([
    ['--prot 1', {}, "Unknown option '--prot'"],
    ['--port', {}, 'argument missing'],
    ['8080', {}, 'only flags'],
    ['--port 80x', {}, '--port must be a whole number'],
    ['', { CONCLAVE_MAX_MEMBERS: '0' }, 'CONCLAVE_MAX_MEMBERS must be a whole number from 1'],
    ['', { CONCLAVE_JWT_SECRET: '' }, 'CONCLAVE_JWT_SECRET is empty'],
    ['--jwt-issuer app', {}, 'needs --jwt-secret'],
    ['--redis-prefix x', {}, 'needs --redis'],
    ['--redis-max-journal-bytes 100000', {}, 'needs --redis'],
    ['--redis-sentinels redis://s', {}, 'needs --redis'],
    ['', { CONCLAVE_PORT: 'http://a:1' }, 'CONCLAVE_PORT must be a whole number'],
    ['--min-wire-version 3', {}, '--min-wire-version'],
    ['--metrics some', {}, 'one of local, public, off'],
    ['--tls-cert no-such-file', {}, '--tls-cert cannot be read'],
    ['--tls-cert package.json', {}, 'needs --tls-key'],
  ])('"%s" with %j is refused', (line, env, text) => {
    expect(() => optionsOf(line, env)).toThrow(failure('invalid-argument', text));
  });

  test('ICE servers are URLs or JSON', () => {
    const parse = (text: string) => iceServersFrom(new RelayFlags(['--ice-servers', text], {}));
    expect(parse('stun:a.invalid, stun:b.invalid')).toEqual([
      { urls: 'stun:a.invalid' },
      { urls: 'stun:b.invalid' },
    ]);
    const turn = [{ urls: ['turn:t.invalid'], username: 'u', credential: 'c' }];
    expect(parse(JSON.stringify(turn))).toEqual(turn);
    for (const text of ['a.invalid', '[{', '[null]'])
      expect(() => parse(text)).toThrow(failure('invalid-argument'));
  });

  test('the manual has every flag, and every limit with its default', () => {
    const manual = readFileSync(fromRoot('docs/relay.md'), 'utf8');
    for (const [, flag] of relayUsage().matchAll(/^ {2}(--[\w-]+)/gm))
      expect(manual).toContain(`\`${flag}\``);
    for (const [name, value] of Object.entries(DEFAULT_LIMITS)) {
      expect(manual).toMatch(new RegExp(`\`${name}\`.*\\| +${value.toLocaleString('en')} +\\|`));
    }
  });
});

describe('pq-conclave relay', () => {
  test('prints its help', async () => {
    const child = command.run(['--help']);
    expect(await child.exited).toBe(0);
    expect(child.output()).toBe(`${relayUsage()}\n`);
  });

  test('logs JSON, and on SIGTERM tells members to reconnect and exits', async () => {
    const relay = await command.listen();
    const client = await (await connect(relay.url)).join();
    relay.signal('SIGTERM');
    expect(await client.code).toBe(CLOSE.restarting);
    expect(await relay.exited).toBe(0);
    const messages = relay
      .output()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg);
    expect(messages).toEqual(['listening', 'draining', 'closed']);
  });

  test('in Kubernetes, starts among the variables of Services, and waits after SIGTERM', async () => {
    const port = await freePort();
    const child = command.run([], {
      ...serviceVariables('kubernetes', 'conclave', 'conclave-metrics', 'conclave-redis'),
      PORT: String(port),
    });
    const [, url] = await child.printed(/"url":"([^"]+)"/);
    expect(url).toBe(`ws://127.0.0.1:${port}`);
    child.signal('SIGTERM');
    await child.printed(/"drainDelayMs":5000,"msg":"waiting to drain"/);
    child.signal('SIGINT');
    expect(await child.exited).toBe(0);
  });

  test('with a drain delay, is unhealthy and alive but seats members, until Ctrl-C', async () => {
    const relay = await command.listen(['--drain-delay-ms', '600000']);
    const early = await (await connect(relay.url)).join();
    for (let i = 0; i < 2; i++) {
      relay.signal('SIGTERM');
      await relay.printed(/waiting to drain/);
    }
    const late = await (await connect(relay.url)).join();
    const statusOf = async (route) => (await fetch(httpUrl(relay, route))).status;
    expect([await statusOf('/healthz'), await statusOf('/livez')]).toEqual([503, 200]);
    expect(await metric(relay, 'connections')).toBe(2);
    relay.signal('SIGINT');
    expect([await early.code, await late.code]).toEqual([CLOSE.restarting, CLOSE.restarting]);
    expect(await relay.exited).toBe(0);
  });

  test('requires tokens when given a secret', async () => {
    const relay = await command.listen([], { CONCLAVE_JWT_SECRET: 'x'.repeat(32) });
    expect(await refusal(relay.url)).toBe(CLOSE.unauthorized);
  });

  test('reloads its certificate on SIGHUP, and keeps it if the new one is broken', async () => {
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => path.join(temporaryFolder(), name));
    const install = (tls = selfSigned()) => {
      writeFileSync(cert, tls.cert);
      writeFileSync(key, tls.key);
      return { ca: tls.cert };
    };
    const first = install();
    const relay = await command.listen(['--tls-cert', cert, '--tls-key', key]);
    await (await connect(relay.url, first)).join();
    const second = install();
    relay.signal('SIGHUP');
    await relay.printed(/certificate reloaded/);
    install({ cert: 'broken', key: 'broken' });
    relay.signal('SIGHUP');
    await relay.printed(/certificate not reloaded/);
    await (await connect(relay.url, second)).join();
  });

  test('with --demo, picks a free port if the default is taken, and prints the link', async () => {
    mkdirSync(path.join(command.folder(), 'web'));
    writeFileSync(path.join(command.folder(), 'web/index.html'), 'the demo');
    const squatter = createServer().listen(DEFAULT_PORT, '127.0.0.1');
    // If this fails, something else has the port, which serves as well.
    await once(squatter, 'listening').catch(() => undefined);
    onTestFinished(() => void squatter.close());

    const child = command.run(['--demo'], { CONCLAVE_ICE_SERVERS: 'stun:a.invalid' });
    const [link] = await child.printed(/http:\/\/127\.0\.0\.1:\d+\//);
    expect(await (await fetch(link)).text()).toBe('the demo');
    expect(await (await fetch(`${link}config.json`)).json()).toEqual({
      iceServers: [{ urls: 'stun:a.invalid' }],
    });

    const rival = command.run(['--demo', '--port', new URL(link).port]);
    expect(await rival.exited).toBe(1);
    expect(rival.output()).toContain('cannot listen');
  });
});
