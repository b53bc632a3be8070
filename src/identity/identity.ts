import { type Bytes, concat, encodeText, equalBytes, wipe } from '../base/bytes.js';
import { checkOptions, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { loadCore } from '../core/load.js';
import { resolveSuite, type Suite } from '../group/suite.js';
import { kemKeyDigest, type KeyScheme } from '../kem/held-keys.js';
import { standardKem, standardKemNames } from '../kem/standard.js';
import type { KeyPair } from '../kem/types.js';
import { mlDsa65 } from '../sign/ml-dsa.js';
import type { Signature } from '../sign/types.js';
import { computeFingerprint, formatFingerprint, signingKeyDigest } from './fingerprint.js';
import { fromTextForm, toTextForm } from './text-form.js';

export const KEY_TYPE_BYTES = 8;
const SEED_BYTES = 32;

/** A member's long-term keys. */
export interface Identity {
  /** Public: what others compare, or put on an allow-list. */
  readonly fingerprint: string;
  /** Secret: whoever holds this text can act as this identity. */
  export(): string;
}

export interface KeySchemes {
  readonly handshakeKeys: KeyScheme;
  readonly signature: Signature;
}

export interface IdentityKeys {
  /** The key type and the seed, from which every key derives. */
  readonly secret: Uint8Array;
  readonly keyType: Uint8Array;
  readonly fingerprint: Uint8Array;
  readonly kem: KeyPair<Uint8Array>;
  readonly signing: KeyPair<Uint8Array>;
  readonly kemKeyDigest: Uint8Array;
  readonly signingKeyDigest: Uint8Array;
}

// Kept beside the objects, so that logging or serialising an identity shows no secret.
const keysOfIdentities = /* @__PURE__ */ new WeakMap<Identity, IdentityKeys>();

function keyTypeName({ handshakeKeys, signature }: KeySchemes): string {
  return `${handshakeKeys.name}+${signature.name}`;
}

function keyTypeOf(schemes: KeySchemes): Bytes {
  return hash('key type', [encodeText(keyTypeName(schemes))], KEY_TYPE_BYTES);
}

/** Takes ownership of `payload`, which is the key type and then the seed. */
async function expandIdentity(schemes: KeySchemes, payload: Bytes): Promise<Identity> {
  const { handshakeKeys, signature } = schemes;
  const kemSeed = hash('identity kem seed', [payload], handshakeKeys.lengths.seed);
  const signingSeed = hash('identity signing seed', [payload], signature.lengths.seed);
  try {
    const kem = await handshakeKeys.keygen(kemSeed);
    const signing = signature.keygen(signingSeed);
    const keyType = payload.slice(0, KEY_TYPE_BYTES);
    const digests = {
      kemKeyDigest: kemKeyDigest(kem.publicKey),
      signingKeyDigest: signingKeyDigest(signing.publicKey),
    };
    const fingerprint = computeFingerprint(keyType, digests.kemKeyDigest, digests.signingKeyDigest);
    const identity = Object.freeze({
      fingerprint: formatFingerprint(fingerprint),
      export: (): string => toTextForm('identity', payload),
    });
    keysOfIdentities.set(identity, {
      secret: payload,
      keyType,
      fingerprint,
      kem,
      signing,
      ...digests,
    });
    return identity;
  } finally {
    wipe(kemSeed, signingSeed);
  }
}

/** Makes fresh keys of the kind that `suite` uses. */
export async function createIdentity(options: { suite?: Suite } = {}): Promise<Identity> {
  checkOptions('The options of createIdentity', options, ['suite']);
  const suite = await resolveSuite(options.suite);
  const seed = randomBytes(SEED_BYTES);
  const payload = concat(keyTypeOf(suite), seed);
  wipe(seed);
  return expandIdentity(suite, payload);
}

/** Opens the text from `identity.export()`. `suite` is needed unless the keys are the core's. */
export async function importIdentity(
  text: string,
  options: { suite?: Suite } = {},
): Promise<Identity> {
  checkOptions('The options of importIdentity', options, ['suite']);
  const core = await loadCore();
  const signature = mlDsa65(core);
  // Peikert's exchange and the Ring-LWE suites sign their handshakes.
  const coreSchemes = [...standardKemNames().map((name) => standardKem(core, name)), signature];
  const candidates: KeySchemes[] = options.suite
    ? [await resolveSuite(options.suite)]
    : coreSchemes.map((handshakeKeys) => ({ handshakeKeys, signature }));
  const payload = fromTextForm('identity', text, () => KEY_TYPE_BYTES + SEED_BYTES);
  const keyType = payload.subarray(0, KEY_TYPE_BYTES);
  const schemes = candidates.find((candidate) => equalBytes(keyTypeOf(candidate), keyType));
  if (schemes) return expandIdentity(schemes, payload);
  wipe(payload);
  throw new ConclaveError(
    'suite-mismatch',
    'The identity has keys of another type. Pass the suite that it was made for',
  );
}

export function checkIdentity(identity: Identity): IdentityKeys {
  const keys = keysOfIdentities.get(identity);
  if (!keys) throw wrongType('identity', 'the result of `await createIdentity()`', identity);
  return keys;
}

/** The identity's keys, if they are of the kind that the suite uses. */
export function keysForSuite(identity: Identity, schemes: KeySchemes): IdentityKeys {
  const keys = checkIdentity(identity);
  if (!equalBytes(keys.keyType, keyTypeOf(schemes))) {
    throw new ConclaveError(
      'suite-mismatch',
      `The identity was made for another suite: this one needs ${keyTypeName(schemes)} keys`,
    );
  }
  return keys;
}
