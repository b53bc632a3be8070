// The relay's flags, their environment variables and the help text.
import { parseArgs } from 'node:util';
import { checkInteger } from '../src/base/checks.js';
import { DEFAULT_TURN_TTL_SECONDS } from '../server/relay/call-servers.js';
import { DEFAULT_LIMITS, LIMIT_NAMES, type RelayLimits } from '../server/relay/limits.js';
import { messageOf } from '../server/relay/listener.js';
import {
  DEFAULT_HOST,
  DEFAULT_JOURNAL_BYTES,
  DEFAULT_PORT,
  invalid,
} from '../server/relay/settings.js';

/** A flag with no placeholder is a switch. */
type Flag = readonly [name: string, placeholder: string, help: string];

/** Kubernetes sends SIGTERM as it starts to withdraw a pod's endpoints, and not after. */
export const KUBERNETES_DRAIN_DELAY_MS = 5000;

const LIMIT_HELP: Record<keyof RelayLimits, string> = {
  maxFrameBytes: 'One frame from a member',
  maxKeyBytes: "A member's public keys",
  maxMembers: 'Members in a room',
  maxRooms: 'Rooms',
  maxConnections: 'Connections in all',
  maxConnectionsPerAddress: 'From one IPv4 address or IPv6 /64',
  maxBacklogBytes: 'Waiting to be read by one member',
  messagesPerSecond: 'From one member',
  bytesPerSecond: "In one member's messages",
  joinTimeoutMs: 'To the first frame',
  authorizeTimeoutMs: 'To check a token',
  roundTimeoutMs: 'To answer a round',
  admitTimeoutMs: 'For a room to admit a newcomer',
  hostWaitMs: 'For the host of a waiting room to do so',
  awayTimeoutMs: 'For a member that is away to return',
  minWireVersion: 'With 2, refuse clients of wire version 1',
  pingIntervalMs: 'Between pings',
  closeTimeoutMs: 'For a socket to close',
};

export function flagOfLimit(name: keyof RelayLimits): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

const SECTIONS: Record<string, readonly Flag[]> = {
  Listening: [
    ['port', 'N', `0 picks a free one. Also read from PORT (${DEFAULT_PORT})`],
    ['host', 'ADDRESS', `0.0.0.0 or :: for every interface (${DEFAULT_HOST})`],
    ['path', 'PATH', 'Of the WebSocket (/)'],
    ['tls-cert', 'FILE', 'Certificate chain in PEM, read again on SIGHUP'],
    ['tls-key', 'FILE', 'Its private key'],
    ['trusted-proxies', 'N', 'Entries that proxies add to X-Forwarded-For (0)'],
    [
      'drain-delay-ms',
      'N',
      `Serve on after SIGTERM (0; in Kubernetes ${KUBERNETES_DRAIN_DELAY_MS})`,
    ],
  ],
  Access: [
    ['origins', 'LIST', 'Origins whose pages may connect (any)'],
    ['jwt-secret', 'TEXT', 'Require tokens signed with this secret'],
    ['jwt-public-key', 'FILE', '... or by this key in PEM'],
    ['jwt-jwks-url', 'URL', '... or by a key published here'],
    ['jwt-algorithms', 'LIST', "Accepted algorithms (the key's usual one)"],
    ['jwt-issuer', 'TEXT', 'Required iss claim'],
    ['jwt-audience', 'TEXT', 'Required aud claim'],
    ['jwt-room-claim', 'NAME', 'A claim that must hold the room id'],
  ],
  Scaling: [
    ['redis', 'URL', 'Share rooms with the relays on this Redis'],
    ['redis-sentinels', 'LIST', 'Their URLs; --redis then names the primary'],
    ['redis-replicas', 'N', 'Replicas that must have each write (0)'],
    ['redis-prefix', 'TEXT', 'Of keys and channels (pq-conclave)'],
    ['redis-lease-ms', 'N', 'How long a dead relay keeps its rooms (10000)'],
    ['redis-max-journal-bytes', 'N', `What its rooms keep there (${DEFAULT_JOURNAL_BYTES})`],
  ],
  Monitoring: [
    ['metrics', 'WHO', 'Who reads /metrics: local, public or off (local)'],
    ['metrics-port', 'N', 'Move /metrics to a port of its own'],
    ['metrics-host', 'ADDRESS', `Of that port (${DEFAULT_HOST})`],
    ['log-level', 'LEVEL', 'debug, info, warn, error or silent (info)'],
  ],
  Calls: [
    ['ice-servers', 'LIST', 'STUN URLs, or a JSON array (none)'],
    ['turn-urls', 'LIST', 'Give members credentials for this TURN server'],
    ['turn-secret', 'TEXT', "... made with coturn's static-auth-secret"],
    ['turn-ttl-seconds', 'N', `... that last this long (${DEFAULT_TURN_TTL_SECONDS})`],
    ['livekit-url', 'URL', 'Give members tokens for this LiveKit server'],
    ['livekit-api-key', 'TEXT', '... issued under this key'],
    ['livekit-api-secret', 'TEXT', '... and signed with this secret'],
  ],
  Demo: [['demo', '', 'Also serve the demo, and print its link']],
  Limits: LIMIT_NAMES.map((name) => [
    flagOfLimit(name),
    'N',
    `${LIMIT_HELP[name]} (${DEFAULT_LIMITS[name]})`,
  ]),
};

export function relayUsage(): string {
  const sections = Object.entries(SECTIONS).map(([title, flags]) => {
    const rows = flags.map(([name, value, help]) => `  ${`--${name} ${value}`.padEnd(32)}${help}`);
    return [title, ...rows].join('\n');
  });
  return [
    'Usage: pq-conclave relay [flags]',
    'Runs a relay until SIGTERM or Ctrl-C. Each flag can also be an environment variable, as\n' +
      'CONCLAVE_MAX_MEMBERS for --max-members; pass secrets that way. Lists take commas.',
    ...sections,
  ].join('\n\n');
}

function variableOf(flag: string): string {
  return `CONCLAVE_${flag.toUpperCase().replaceAll('-', '_')}`;
}

/** For a Service named `conclave-metrics`, Kubernetes sets CONCLAVE_METRICS_PORT=tcp://10.0.0.1:80. */
function isServiceLink([name, value = '']: [string, string | undefined]): boolean {
  return name.endsWith('_PORT') && /^(tcp|udp|sctp):\/\//.test(value);
}

function parseFlags(args: string[]): Partial<Record<string, unknown>> {
  const options = Object.fromEntries(
    Object.values(SECTIONS)
      .flat()
      .map(
        ([name, value]) =>
          [name, { type: value ? 'string' : 'boolean', multiple: value === 'LIST' }] as const,
      ),
  );
  try {
    const help = { type: 'boolean', short: 'h' } as const;
    const parsed = parseArgs({ args, options: { ...options, help }, allowPositionals: true });
    // Not quoted, since a stray argument may be a secret that lost its flag.
    if (parsed.positionals.length > 0) throw new Error('The relay takes only flags');
    return parsed.values;
  } catch (error) {
    const [problem = ''] = messageOf(error).split(/\.\s/);
    throw invalid(`${problem}. See pq-conclave relay --help`);
  }
}

/** Flags, and behind them the environment. */
export class RelayFlags {
  readonly #values: Partial<Record<string, unknown>>;
  readonly #environment: NodeJS.ProcessEnv;

  constructor(args: string[], environment: NodeJS.ProcessEnv) {
    this.#values = parseFlags(args);
    this.#environment = Object.fromEntries(
      Object.entries(environment).filter((variable) => !isServiceLink(variable)),
    );
  }

  get wantsHelp(): boolean {
    return this.#values.help === true;
  }

  get isInKubernetes(): boolean {
    return 'KUBERNETES_SERVICE_HOST' in this.#environment;
  }

  /** The flag or variable that a value came from, for errors. */
  sourceOf(name: string): string {
    if (name in this.#values) return `--${name}`;
    const variables = name === 'port' ? [variableOf(name), 'PORT'] : [variableOf(name)];
    return variables.find((variable) => variable in this.#environment) ?? `--${name}`;
  }

  text(name: string): string | undefined {
    const source = this.sourceOf(name);
    const text = name in this.#values ? String(this.#values[name]) : this.#environment[source];
    // A secret that a deployment failed to fill in must not leave the relay open.
    if (text?.trim() === '') throw invalid(`${source} is empty`);
    return text;
  }

  list(name: string): string[] | undefined {
    return this.text(name)
      ?.split(/[\s,]+/)
      .filter(Boolean);
  }

  integer(name: string, least: number, most: number): number | undefined {
    const text = this.text(name)?.trim();
    if (text === undefined) return undefined;
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    checkInteger(this.sourceOf(name), value, least, most);
    return value;
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name)?.trim().toLowerCase();
    const choice = choices.find((candidate) => candidate === text);
    if (text !== undefined && choice === undefined) {
      throw invalid(`${this.sourceOf(name)} must be one of ${choices.join(', ')}`);
    }
    return choice;
  }

  isOn(name: string): boolean {
    return ['true', '1'].includes(this.choice(name, ['true', 'false', '1', '0']) ?? '');
  }

  /** Refuses flags that would have no effect without another. */
  forbid(names: readonly string[], reason: string): void {
    const given = names.find((name) => this.text(name) !== undefined);
    if (given !== undefined) throw invalid(`${this.sourceOf(given)} ${reason}`);
  }
}
