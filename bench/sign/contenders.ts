import { ml_dsa44, ml_dsa65, ml_dsa87 } from '@noble/post-quantum/ml-dsa.js';
import { createMLDSA44, createMLDSA65, createMLDSA87 } from '@oqs/liboqs-js/sig';
import { mlDsa44, mlDsa65, mlDsa87 } from 'pq-conclave/sign';
import { conclave, webCrypto } from '../harness/contenders.js';
import type { Contender } from '../harness/types.js';

export const schemes = ['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87'] as const;
export type Scheme = (typeof schemes)[number];

type Awaitable<Value> = Value | Promise<Value>;

export interface KeyPair {
  readonly publicKey: Uint8Array;
  readonly secretKey: Uint8Array;
}

export interface PreparedPair {
  sign(message: Uint8Array): Awaitable<Uint8Array>;
  verify(signature: Uint8Array, message: Uint8Array): Awaitable<boolean>;
}

/** Hedged signing with an empty context, from keys in bytes. */
export interface Adapter {
  keygen(): Awaitable<KeyPair>;
  sign(message: Uint8Array, secretKey: Uint8Array): Awaitable<Uint8Array>;
  verify(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): Awaitable<boolean>;
  prepare?(pair: KeyPair): Awaitable<PreparedPair>;
}

export interface SignContender extends Contender {
  /** Nothing where this runtime lacks it. */
  load(scheme: Scheme): Awaitable<Adapter | undefined>;
}

function pick<Value>(scheme: Scheme, ...choices: [Value, Value, Value]): Value {
  return choices[schemes.indexOf(scheme)] as Value;
}

const ours: SignContender = {
  ...conclave,
  async load(scheme) {
    const signer = await pick(scheme, mlDsa44, mlDsa65, mlDsa87)();
    return {
      ...signer,
      prepare: ({ publicKey, secretKey }) => ({
        ...signer.preparePublicKey(publicKey),
        ...signer.prepareSecretKey(secretKey),
      }),
    };
  },
};

const liboqs: SignContender = {
  name: '@oqs/liboqs-js',
  kind: 'package',
  async load(scheme) {
    const signer = await pick(scheme, createMLDSA44, createMLDSA65, createMLDSA87)();
    return {
      keygen: () => signer.generateKeyPair(),
      sign: (message, secretKey) => signer.sign(message, secretKey),
      verify: (signature, message, publicKey) => signer.verify(message, signature, publicKey),
    };
  },
};

interface PqcleanSign {
  keypair(): { publicKey: Uint8Array; privateKey: Uint8Array };
  sign(privateKey: Uint8Array, message: Uint8Array): Uint8Array;
  verify(publicKey: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean;
}

const pqclean: SignContender = {
  name: 'pqclean (WASM)',
  kind: 'package',
  async load(scheme) {
    if (!('process' in globalThis)) return undefined;
    const { createRequire } = await import('node:module');
    const { Sign } = createRequire(import.meta.url)('pqclean/wasm/index.js') as {
      Sign: new (name: string) => PqcleanSign;
    };
    const signer = new Sign(scheme.toLowerCase());
    return {
      keygen() {
        const { publicKey, privateKey } = signer.keypair();
        return { publicKey, secretKey: privateKey };
      },
      sign: (message, secretKey) => signer.sign(secretKey, message),
      verify: (signature, message, publicKey) => signer.verify(publicKey, message, signature),
    };
  },
};

const noble: SignContender = {
  name: '@noble/post-quantum',
  kind: 'package',
  load: (scheme) => pick(scheme, ml_dsa44, ml_dsa65, ml_dsa87),
};

/** The ML-DSA part of "Modern Algorithms in the Web Cryptography API", which TypeScript lacks. */
interface SigningSubtleCrypto {
  generateKey(name: string, extractable: true, usages: string[]): Promise<CryptoKeyPair>;
  exportKey(format: string, key: CryptoKey): Promise<ArrayBuffer>;
  importKey(
    format: string,
    key: Uint8Array,
    name: string,
    extractable: false,
    usages: string[],
  ): Promise<CryptoKey>;
  sign(name: string, key: CryptoKey, message: Uint8Array): Promise<ArrayBuffer>;
  verify(
    name: string,
    key: CryptoKey,
    signature: Uint8Array,
    message: Uint8Array,
  ): Promise<boolean>;
}

/** Its secret keys are seeds. "From bytes" includes the import, and "prepared" reuses a CryptoKey. */
function adaptWebCrypto(subtle: SigningSubtleCrypto, name: Scheme): Adapter {
  const importPublic = (key: Uint8Array): Promise<CryptoKey> =>
    subtle.importKey('raw-public', key, name, false, ['verify']);
  const importSecret = (key: Uint8Array): Promise<CryptoKey> =>
    subtle.importKey('raw-seed', key, name, false, ['sign']);
  const sign = async (message: Uint8Array, key: CryptoKey): Promise<Uint8Array> =>
    new Uint8Array(await subtle.sign(name, key, message));
  return {
    async keygen() {
      const pair = await subtle.generateKey(name, true, ['sign', 'verify']);
      return {
        publicKey: new Uint8Array(await subtle.exportKey('raw-public', pair.publicKey)),
        secretKey: new Uint8Array(await subtle.exportKey('raw-seed', pair.privateKey)),
      };
    },
    sign: async (message, key) => sign(message, await importSecret(key)),
    verify: async (signature, message, key) =>
      subtle.verify(name, await importPublic(key), signature, message),
    async prepare(pair) {
      const publicKey = await importPublic(pair.publicKey);
      const secretKey = await importSecret(pair.secretKey);
      return {
        sign: (message) => sign(message, secretKey),
        verify: (signature, message) => subtle.verify(name, publicKey, signature, message),
      };
    },
  };
}

const builtIn: SignContender = {
  ...webCrypto,
  async load(scheme) {
    const adapter = adaptWebCrypto(crypto.subtle as unknown as SigningSubtleCrypto, scheme);
    try {
      await adapter.keygen();
      return adapter;
    } catch (error) {
      if (error instanceof DOMException && error.name === 'NotSupportedError') return undefined;
      throw error;
    }
  },
};

/** Ours comes first. */
export const contenders = [ours, liboqs, pqclean, noble, builtIn];
