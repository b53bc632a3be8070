import { createPublicKey, createSecretKey, type KeyObject } from 'node:crypto';
import { errors, type JWTPayload, jwtVerify, type JWTVerifyOptions } from 'jose';
import { isBytes } from '../../src/base/bytes.js';
import { checkInteger, checkOptions, checkString, wrongType } from '../../src/base/checks.js';
import { KeySet } from './key-set.js';
import { invalid } from './settings.js';
import type { AuthorizationRequest } from './types.js';

/** Give exactly one of `secret`, `publicKey` and `jwksUrl`. */
export interface JwtOptions {
  /** At least 32 bytes, for HS256. */
  secret?: string | Uint8Array;
  /** An RSA, ECDSA or Ed25519 key in PEM. */
  publicKey?: string;
  /** Where an identity provider publishes its keys. */
  jwksUrl?: string | URL;
  /** By default the key's usual algorithm, or RS256, ES256 and EdDSA for `jwksUrl`. */
  algorithms?: readonly string[];
  issuer?: string;
  audience?: string;
  /**
   * A claim that every token must have, holding the room's id or a list with it. Without this
   * option a claim named `room` is checked if it is there.
   */
  roomClaim?: string;
  /** Five by default. */
  clockToleranceSeconds?: number;
}

interface KeySource {
  verify(token: string, checks: JWTVerifyOptions): Promise<JWTPayload>;
  readonly usual: readonly string[];
  readonly possible: readonly string[];
}

const KEY_OPTIONS = ['secret', 'publicKey', 'jwksUrl'] as const;
const TEXT_OPTIONS = ['issuer', 'audience', 'roomClaim'] as const;
const MIN_SECRET_BYTES = 32;
const MIN_RSA_BITS = 2048;
/** By key type or curve, the usual one first. */
const ALGORITHMS: Record<string, readonly string[]> = {
  rsa: ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512'],
  prime256v1: ['ES256'],
  secp384r1: ['ES384'],
  secp521r1: ['ES512'],
  ed25519: ['EdDSA', 'Ed25519'],
};

function fixedKey(key: KeyObject, possible: readonly string[]): KeySource {
  return {
    verify: async (token, checks) => (await jwtVerify(token, key, checks)).payload,
    usual: possible.slice(0, 1),
    possible,
  };
}

function fromSecret(secret: unknown): KeySource {
  const bytes = typeof secret === 'string' ? Buffer.from(secret) : secret;
  if (!isBytes(bytes)) throw wrongType('secret', 'a string or a Uint8Array', secret);
  if (bytes.length < MIN_SECRET_BYTES) {
    throw invalid(`The JWT secret must have at least ${MIN_SECRET_BYTES} bytes`);
  }
  if (Buffer.from(bytes).includes('-----BEGIN')) {
    throw invalid('The JWT secret is a PEM key. Give it as the public key');
  }
  return fixedKey(createSecretKey(bytes), ['HS256', 'HS384', 'HS512']);
}

function fromPublicKey(pem: string): KeySource {
  let key: KeyObject;
  try {
    key = createPublicKey(pem);
  } catch {
    throw invalid('The JWT public key is not in PEM');
  }
  const { namedCurve, modulusLength = MIN_RSA_BITS } = key.asymmetricKeyDetails ?? {};
  const possible = ALGORITHMS[namedCurve ?? key.asymmetricKeyType ?? ''];
  if (!possible || modulusLength < MIN_RSA_BITS) {
    throw invalid('The JWT public key must be Ed25519, P-256, P-384, P-521 or RSA-2048 and up');
  }
  return fixedKey(key, possible);
}

function fromKeySet(location: string): KeySource {
  const url = URL.canParse(location) ? new URL(location) : undefined;
  const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(url?.hostname ?? '');
  if (url?.protocol !== 'https:' && !(isLocal && url?.protocol === 'http:')) {
    throw invalid('The JWKS URL must start with https://');
  }
  const keySet = new KeySet(url);
  return {
    verify: (token, checks) => keySet.verify(token, checks),
    usual: ['RS256', 'ES256', 'EdDSA'],
    possible: Object.values(ALGORITHMS).flat(),
  };
}

function keySourceOf(options: JwtOptions): KeySource {
  if (KEY_OPTIONS.filter((name) => options[name] !== undefined).length !== 1) {
    throw invalid('A JWT check needs exactly one of a secret, a public key and a JWKS URL');
  }
  if (options.publicKey !== undefined) return fromPublicKey(options.publicKey);
  if (options.jwksUrl !== undefined) return fromKeySet(String(options.jwksUrl));
  return fromSecret(options.secret);
}

function pinAlgorithms({ usual, possible }: KeySource, given: unknown = usual): string[] {
  const names: unknown[] = Array.isArray(given) ? given : [];
  const pinned = possible.filter((name) => names.includes(name));
  if (pinned.length === 0 || pinned.length !== new Set(names).size) {
    throw invalid(`The JWT algorithms for this key must be a list from ${possible.join(', ')}`);
  }
  return pinned;
}

function allowsRoom(payload: JWTPayload, roomClaim: string | undefined, roomId: string): boolean {
  const claim = payload[roomClaim ?? 'room'];
  return claim === undefined ? roomClaim === undefined : [claim].flat().includes(roomId);
}

/** An `authorize` hook that admits whoever holds a valid JSON Web Token with an expiry. */
export function jwtAuthorizer(
  options: JwtOptions,
): (request: Pick<AuthorizationRequest, 'token' | 'roomId'>) => Promise<boolean> {
  const known = [...KEY_OPTIONS, ...TEXT_OPTIONS, 'algorithms', 'clockToleranceSeconds'];
  checkOptions('The options of jwtAuthorizer', options, known);
  for (const name of TEXT_OPTIONS) {
    if (options[name] !== undefined) checkString(name, options[name]);
    if (options[name] === '') throw invalid(`${name} is empty`);
  }
  const { issuer, audience, roomClaim, clockToleranceSeconds: clockTolerance = 5 } = options;
  checkInteger('clockToleranceSeconds', clockTolerance, 0, 3600);
  const source = keySourceOf(options);
  const algorithms = pinAlgorithms(source, options.algorithms);
  const checks = { algorithms, issuer, audience, clockTolerance, requiredClaims: ['exp'] };

  return async ({ token, roomId }) => {
    try {
      return allowsRoom(await source.verify(token, checks), roomClaim, roomId);
    } catch (error) {
      // These errors carry the token's claims, so they go no further.
      if (error instanceof errors.JOSEError) return false;
      throw error;
    }
  };
}
