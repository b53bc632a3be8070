// Runs a container's command as a plain process: its ports become free ones, and its mounts folders.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findCondaProgram } from '../../../scripts/setup/conda-programs.js';
import { findCoturn } from '../../../scripts/setup/coturn.js';
import { thisHost } from '../../../scripts/setup/host.js';
import { findLiveKit } from '../../../scripts/setup/livekit.js';
import { REDIS_SERVER, start, temporaryFolder } from '../../relay/support/processes.js';
import { freePort } from '../../support/ports.js';

const PORTS = [80, 443, 3478, 6379, 7880, 7882, 8080, 8081, 8082, 9081, 9082];
const [caddy, coturn, liveKit] = [
  findCondaProgram(thisHost, 'caddy'),
  findCoturn(thisHost),
  findLiveKit(thisHost),
];
export const hasServers = Boolean(caddy && coturn && liveKit);

export interface Container {
  command: string[];
  env: Record<string, string>;
  /** By path, a file's text, or nothing for an empty folder. */
  mounts?: Record<string, string | undefined>;
}

/** `shared` gives the ports that another network has already chosen. */
export async function loopbackNetwork(shared = {}) {
  const ports = {};
  for (const port of PORTS) ports[port] = shared[port] ?? (await freePort());
  const folders = [process.execPath, REDIS_SERVER, caddy, coturn?.program]
    .filter(Boolean)
    .map(path.dirname);
  const PATH = [...folders, process.env.PATH].join(path.delimiter);

  /** Returns a function that runs its command, or another in the same container. */
  function create({ command, env, mounts = {} }: Container) {
    const root = temporaryFolder();
    const localise = (text: string) =>
      Object.keys(mounts).reduce(
        (result, mount) => result.replaceAll(mount, root + mount),
        text.replace(RegExp(`\\b(${PORTS.join('|')})\\b`, 'g'), (port) => ports[port]),
      );
    for (const [mount, text] of Object.entries(mounts)) {
      mkdirSync(root + (text === undefined ? mount : path.dirname(mount)), { recursive: true });
      if (text !== undefined) writeFileSync(root + mount, localise(text));
    }
    const local = Object.entries(env).map(([name, value]) => [name, localise(value)]);
    const environment = { ...Object.fromEntries(local), ...coturn?.env, PATH, HOME: root };
    const run = ([program, ...args] = command) =>
      start(program === '/livekit-server' ? liveKit : program, args.map(localise), environment);
    return Object.assign(run, { root });
  }

  return { ports, create };
}
