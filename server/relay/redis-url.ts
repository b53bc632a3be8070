// Reads a Redis URL. Left to ioredis, its query would override any option, TLS included.
import { ConclaveError } from '../../src/base/errors.js';

const DEFAULT_REDIS_PORT = 6379;
const DEFAULT_SENTINEL_PORT = 26_379;
const PARAMETERS = ['family', 'db', 'username', 'password'];
const ESCAPING_ADVICE = 'In a password, percent-encode each of % / ? # @ ,';

export interface RedisEndpoint {
  readonly host: string;
  readonly port: number;
  readonly family: number;
  readonly db: number;
  readonly username: string;
  readonly password: string;
  readonly isTls: boolean;
}

function parseUrl(text: string, subject: string, defaultPort: number): RedisEndpoint {
  // The URL may hold a password, so no part of it is quoted.
  function refuse(problem: string): never {
    throw new ConclaveError('invalid-argument', `${subject} ${problem}`);
  }

  function decodePart(part: string): string {
    try {
      return decodeURIComponent(part);
    } catch {
      return refuse(`has a broken % escape. ${ESCAPING_ADVICE}`);
    }
  }

  const url = /^rediss?:\/\//.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || url.hash) {
    refuse(
      `must look like redis://host:${defaultPort} or rediss://:password@host. ${ESCAPING_ADVICE}`,
    );
  }
  const query = url.searchParams;
  if ([...query.keys()].some((name) => !PARAMETERS.includes(name))) {
    refuse(`takes only ${PARAMETERS.join(', ')} in its query`);
  }
  const db = url.pathname.slice(1) || (query.get('db') ?? '0');
  if (!/^\d{1,9}$/.test(db)) refuse(`must give its database as a number. ${ESCAPING_ADVICE}`);
  const family = query.get('family') ?? '0';
  if (!/^[046]$/.test(family)) refuse('must give family as 0, 4 or 6');
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || defaultPort),
    family: Number(family),
    db: Number(db),
    username: decodePart(url.username) || (query.get('username') ?? ''),
    password: decodePart(url.password) || (query.get('password') ?? ''),
    isTls: url.protocol === 'rediss:',
  };
}

export function parseRedisUrl(text: string): RedisEndpoint {
  return parseUrl(text, 'The Redis URL', DEFAULT_REDIS_PORT);
}

export function parseSentinelUrl(text: string): RedisEndpoint {
  return { ...parseUrl(text, "A sentinel's URL", DEFAULT_SENTINEL_PORT), db: 0 };
}
