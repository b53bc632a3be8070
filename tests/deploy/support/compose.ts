// Starts the services of deploy/compose.yaml, as Compose has resolved them.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { eventually } from '../../relay/support/members.js';
import { type Container, loopbackNetwork } from './loopback.js';

const CADDYFILE = '/etc/conclave/Caddyfile';

/** All that differs from a deployment, but for ports and folders: these keep it on loopback. */
const CONFINE = {
  caddy({ mounts }: Container) {
    mounts[CADDYFILE] = mounts[CADDYFILE].replace(
      /^\{/,
      '{\n\tdefault_bind 127.0.0.1\n\tlocal_certs',
    );
  },
  coturn: ({ command }: Container) => command.push('--allow-loopback-peers', '--no-cli'),
  // Its TCP port for media would listen on every interface.
  livekit({ env }: Container) {
    env.LIVEKIT_CONFIG = env.LIVEKIT_CONFIG.replace(/tcp_port: \d+/, 'tcp_port: 0');
    env.LIVEKIT_RTC_ENABLE_LOOPBACK_CANDIDATE = 'true';
  },
};
const STARTED = {
  caddy: /serving initial configuration/,
  coturn: /Total auth threads|SQLite/,
  livekit: /starting LiveKit server/,
};

function containerOf(service, image): Container {
  const { entrypoint, environment, volumes = [], tmpfs = [] } = service;
  const mounts = [
    ...volumes.map(({ type, source, target }) => [
      target,
      type === 'bind' ? readFileSync(source, 'utf8') : undefined,
    ]),
    ...tmpfs.map((entry) => [entry.split(':')[0], undefined]),
  ];
  return {
    command: entrypoint ?? image.entrypoint,
    env: { ...image?.env, ...environment },
    mounts: Object.fromEntries(mounts),
  };
}

export async function startCompose(files, relayImage) {
  const services = files.services();
  const { ports, create } = await loopbackNetwork();
  const imageOf = (name) =>
    services[name].build?.dockerfile === 'deploy/Dockerfile' ? relayImage : undefined;
  const [run, running] = [{}, {}];
  for (const name of Object.keys(services)) {
    const container = containerOf(services[name], imageOf(name));
    CONFINE[name]?.(container);
    run[name] = create(container);
  }

  async function up(name: string) {
    const child = (running[name] = run[name]());
    const check = services[name].healthcheck?.test.slice(1) ?? imageOf(name)?.healthcheck;
    if (!check) return child.printed(STARTED[name]);
    await eventually(async () => expect(await run[name](check).exited, child.output()).toBe(0));
  }

  const names = Object.keys(services);
  await Promise.all(names.filter((name) => !services[name].depends_on && name !== 'caddy').map(up));
  await Promise.all(names.filter((name) => services[name].depends_on).map(up));
  // Last, so that its first health checks find both relays.
  await up('caddy');
  return {
    ports,
    run,
    running,
    async restart(name: string) {
      running[name].signal('SIGTERM');
      expect(await running[name].exited).toBe(0);
      await up(name);
    },
  };
}
