// A real LiveKit server and a real coturn, on loopback. They serve Vitest, Playwright and benchmarks alike.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findCoturn } from '../../scripts/setup/coturn.js';
import { thisHost } from '../../scripts/setup/host.js';
import { findLiveKit } from '../../scripts/setup/livekit.js';
import { freePort } from './ports.js';

const HOST = '127.0.0.1';
export const hasLiveKit = findLiveKit(thisHost) !== undefined;
export const hasCoturn = findCoturn(thisHost) !== undefined;

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, HOST);
  return once(socket, 'connect')
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}

async function serve(program: string, args: string[], env: NodeJS.ProcessEnv, port: number) {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (data) => (output += String(data)));
  const exited = once(child, 'close').finally(() => process.off('exit', kill));
  while (!(await isListening(port))) {
    if (await Promise.race([exited, sleep(50)])) throw new Error(`${program} ended:\n${output}`);
  }
  return {
    output: () => output,
    close: async () => {
      kill();
      await exited;
    },
  };
}

const flagsOf = (prefix: string, values: Record<string, string>) =>
  Object.entries(values).flatMap(([name, value]) => [`--${prefix}-${name}`, value]);

/**
 * `options` is for `createRelay({ livekit })`, and `flags` for the relay's command. Browsers send
 * their media to `udpPort` at `mediaAddress`, where a proxy may be.
 */
export async function startLiveKit(mediaAddress = HOST) {
  const program = findLiveKit(thisHost);
  if (!program) throw new Error("LiveKit's server is missing. Run npm test -- --set-up-only");
  const [port, udpPort] = [await freePort(), await freePort()];
  const [url, apiKey, apiSecret] = [
    `ws://${HOST}:${port}`,
    'test',
    randomBytes(24).toString('hex'),
  ];
  // Unless it is given a STUN server, it names public ones to its clients.
  const silent = createSocket('udp4').unref();
  await once(silent.bind(0, HOST), 'listening');
  const config = {
    port,
    bind_addresses: [HOST],
    keys: { [apiKey]: apiSecret },
    logging: { level: 'warn' },
    rtc: {
      udp_port: udpPort,
      tcp_port: 0,
      node_ip: mediaAddress,
      // So it only answers, and sends nothing to a browser's other addresses.
      use_ice_lite: true,
      use_external_ip: false,
      enable_loopback_candidate: true,
      ips: { includes: [`${HOST}/32`] },
      stun_servers: [`${HOST}:${silent.address().port}`],
    },
  };
  const start = () => serve(program, [], { LIVEKIT_CONFIG: JSON.stringify(config) }, port);
  let server = await start();
  return {
    udpPort,
    options: { url, apiKey, apiSecret },
    flags: flagsOf('livekit', { url, 'api-key': apiKey, 'api-secret': apiSecret }),
    output: () => server.output(),
    close: () => server.close().finally(() => silent.close()),
    async restart() {
      await server.close();
      server = await start();
    },
  };
}

/** `options` is for `createRelay({ turn })`, and `flags` for the relay's command. */
export async function startCoturn() {
  const coturn = findCoturn(thisHost);
  if (!coturn) throw new Error('coturn is missing. Run npm test -- --set-up-only');
  const port = await freePort();
  const [urls, secret] = [`turn:${HOST}:${port}`, randomBytes(24).toString('hex')];
  const folder = mkdtempSync(path.join(tmpdir(), 'pq-conclave-'));
  const settings = [
    ...[`listening-ip=${HOST}`, `relay-ip=${HOST}`, `listening-port=${port}`],
    ...['use-auth-secret', `static-auth-secret=${secret}`, 'realm=test'],
    // It relays to this machine's loopback, and to nowhere else.
    ...[
      'allow-loopback-peers',
      'denied-peer-ip=0.0.0.0-255.255.255.255',
      `allowed-peer-ip=${HOST}`,
    ],
    ...['no-cli', 'no-tls', 'no-dtls', 'relay-threads=1', 'log-file=stdout', 'verbose'],
    ...[`pidfile=${folder}/pid`, `userdb=${folder}/users`],
  ];
  const args = ['-n', ...settings.map((setting) => `--${setting}`)];
  const server = await serve(coturn.program, args, coturn.env, port);
  return {
    options: { urls, secret },
    flags: flagsOf('turn', { urls, secret }),
    output: server.output,
    async close() {
      await server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
