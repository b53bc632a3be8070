// Our KEMs in the shape of the `hpke` package, as draft-ietf-hpke-pq defines them.
import { I2OSP, type KEM, type KEMFactory, type Key, type KeyPair, LabeledDerive } from 'hpke';
import { type Bytes, concat, copyOf, encodeText, NO_BYTES, wipe } from '../base/bytes.js';
import { wrongType } from '../base/checks.js';
import { randomBytes } from '../base/random.js';
import type { Kem, PreparedPublicKey, PreparedSecretKey } from '../kem/types.js';
import { hpkeShake256 } from './symmetric.js';

const REGISTERED = /* @__PURE__ */ new Map(
  Object.entries({
    'ML-KEM-512': { id: 0x0040, name: 'ML-KEM-512' },
    'ML-KEM-768': { id: 0x0041, name: 'ML-KEM-768' },
    'ML-KEM-1024': { id: 0x0042, name: 'ML-KEM-1024' },
    'X-Wing': { id: 0x647a, name: 'MLKEM768-X25519' },
  }),
);

interface Material<Prepared> {
  /** The public key, or the seed of the secret key. */
  readonly bytes: Bytes;
  readonly prepared: Prepared;
}

// Kept beside the keys, so that logging one shows no secret.
const publicKeys = /* @__PURE__ */ new WeakMap<Key, Material<PreparedPublicKey>>();
const secretKeys = /* @__PURE__ */ new WeakMap<Key, Material<PreparedSecretKey>>();

/** The package turns a rejection into its own errors. */
function promised<Inputs extends unknown[], Result>(
  call: (...inputs: Inputs) => Result,
): (...inputs: Inputs) => Promise<Result> {
  return (...inputs) => new Promise((resolve) => resolve(call(...inputs)));
}

/** ML-KEM or X-Wing from `pq-conclave/kem`, as the first argument of `hpke`'s `CipherSuite`. */
export function hpkeKem(kem: Kem): KEMFactory {
  const registered = REGISTERED.get((kem as Kem | undefined)?.name ?? '');
  if (!registered) throw wrongType('kem', 'ML-KEM or X-Wing, such as `await xWing()`', kem);
  const { id, name } = registered;
  const { lengths } = kem;

  function newKey(type: string, extractable: boolean): Key {
    return Object.freeze({ algorithm: Object.freeze({ name }), type, extractable });
  }

  function materialOf<Prepared>(
    keys: WeakMap<Key, Material<Prepared>>,
    key: Key,
  ): Material<Prepared> {
    const material = key.algorithm.name === name ? keys.get(key) : undefined;
    if (!material) throw wrongType('key', `a key that hpkeKem made for ${name}`, key);
    return material;
  }

  function publicKeyFrom(bytes: Uint8Array): Key {
    const key = newKey('public', true);
    publicKeys.set(key, { prepared: kem.preparePublicKey(bytes), bytes: copyOf(bytes) });
    return key;
  }

  /** Wipes the seed. */
  function keyPairFrom(seed: Uint8Array, extractable: boolean): KeyPair {
    const { publicKey, secretKey } = kem.keygen(seed);
    const privateKey = newKey('private', extractable);
    const bytes = extractable ? copyOf(seed) : NO_BYTES;
    secretKeys.set(privateKey, { prepared: kem.prepareSecretKey(secretKey), bytes });
    wipe(secretKey, seed);
    return { publicKey: publicKeyFrom(publicKey), privateKey };
  }

  const implementation: KEM = {
    id,
    type: 'KEM',
    name,
    Nsecret: lengths.sharedSecret,
    Nenc: lengths.cipherText,
    Npk: lengths.publicKey,
    Nsk: lengths.seed,
    async DeriveKeyPair(ikm, extractable) {
      const suiteId = concat(encodeText('KEM'), I2OSP(id, 2));
      const label = encodeText('DeriveKeyPair');
      const seed = await LabeledDerive(hpkeShake256(), suiteId, ikm, label, NO_BYTES, lengths.seed);
      return keyPairFrom(seed, extractable);
    },
    GenerateKeyPair: promised((extractable) => keyPairFrom(randomBytes(lengths.seed), extractable)),
    SerializePublicKey: promised((key) => copyOf(materialOf(publicKeys, key).bytes)),
    DeserializePublicKey: promised(publicKeyFrom),
    SerializePrivateKey: promised((key) => copyOf(materialOf(secretKeys, key).bytes)),
    DeserializePrivateKey: promised(
      (seed, extractable) => keyPairFrom(copyOf(seed), extractable).privateKey,
    ),
    Encap: promised((key) => {
      const { cipherText, sharedSecret } = materialOf(publicKeys, key).prepared.encapsulate();
      return { enc: cipherText, shared_secret: sharedSecret };
    }),
    Decap: promised((enc, key) => materialOf(secretKeys, key).prepared.decapsulate(enc)),
  };
  return () => implementation;
}
