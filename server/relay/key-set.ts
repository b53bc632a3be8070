// An identity provider's published keys, through their rotations and its outages.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  createLocalJWKSet,
  createRemoteJWKSet,
  errors,
  type JWTPayload,
  jwtVerify,
  type JWTVerifyGetKey,
  type JWTVerifyOptions,
} from 'jose';
import { systemClock } from '../../src/base/clock.js';
import { messageOf } from './listener.js';

/** Anyone can cause a fetch with a forged token. With its 5 s, this fits in `authorizeTimeoutMs`. */
const FETCH_INTERVAL_MS = 2000;
const FRESH_MS = 600_000;
/** How long keys serve while their provider is down, and so how long a withdrawn one can. */
const USABLE_MS = 3_600_000;

interface Fetched {
  readonly getKey: JWTVerifyGetKey;
  readonly askedAt: number;
}

function isOtherKey(error: unknown): boolean {
  return (
    error instanceof errors.JWKSNoMatchingKey ||
    error instanceof errors.JWSSignatureVerificationFailed
  );
}

/** A token with no `kid`, or one that several keys share, is tried with each key that fits. */
async function verifyWithAny(
  token: string,
  getKey: JWTVerifyGetKey,
  checks: JWTVerifyOptions,
): Promise<JWTPayload> {
  try {
    return (await jwtVerify(token, getKey, checks)).payload;
  } catch (error) {
    if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
    for await (const key of error) {
      try {
        return (await jwtVerify(token, key, checks)).payload;
      } catch (failure) {
        // jose throws a TypeError for a key that is too short.
        if (!isOtherKey(failure) && !(failure instanceof TypeError)) throw failure;
      }
    }
    throw new errors.JWSSignatureVerificationFailed();
  }
}

/** A refusal is final, so a signature is refused only by keys that were fetched after it came. */
export class KeySet {
  readonly #origin: string;
  readonly #remote: ReturnType<typeof createRemoteJWKSet>;
  #held: Fetched | undefined;
  /** The fetch that is under way, or waits for its turn. */
  #fetching: Promise<Fetched> | undefined;
  #lastAskedAt = -Infinity;
  #isDown = false;

  constructor(url: URL) {
    this.#origin = url.origin;
    this.#remote = createRemoteJWKSet(url);
  }

  /** Throws a JOSEError if the token is at fault, and another error if that cannot be told now. */
  async verify(token: string, checks: JWTVerifyOptions): Promise<JWTPayload> {
    const cameAt = systemClock.now();
    let keys: Fetched | undefined;
    // Not called for a token that is malformed or has the wrong algorithm.
    const getKey: JWTVerifyGetKey = async (header, input) =>
      (keys ??= await this.#current()).getKey(header, input);
    for (;;) {
      try {
        return await verifyWithAny(token, getKey, checks);
      } catch (error) {
        if (!keys || keys.askedAt >= cameAt || !isOtherKey(error)) throw error;
        keys = await this.#fetch();
      }
    }
  }

  async #current(): Promise<Fetched> {
    const held = this.#held;
    const ageMs = systemClock.now() - (held?.askedAt ?? 0);
    if (!held || ageMs > USABLE_MS) return this.#fetch();
    if (ageMs <= FRESH_MS) return held;
    const renewed = this.#fetch().catch(() => held);
    return this.#isDown ? held : renewed;
  }

  #fetch(): Promise<Fetched> {
    return (this.#fetching ??= this.#fetchInTurn().finally(() => (this.#fetching = undefined)));
  }

  async #fetchInTurn(): Promise<Fetched> {
    await sleep(Math.max(0, this.#lastAskedAt + FETCH_INTERVAL_MS - systemClock.now()));
    const askedAt = (this.#lastAskedAt = systemClock.now());
    try {
      await this.#remote.reload();
      const set = this.#remote.jwks();
      if (!set?.keys.length) throw new Error('the set is empty');
      this.#isDown = false;
      return (this.#held = { getKey: createLocalJWKSet(set), askedAt });
    } catch (cause) {
      this.#isDown = true;
      // fetch says only that it failed, and keeps the reason in its own cause.
      const reason = messageOf(cause instanceof TypeError ? (cause.cause ?? cause) : cause);
      throw new Error(`The keys at ${this.#origin} could not be fetched: ${reason}`, { cause });
    }
  }
}
