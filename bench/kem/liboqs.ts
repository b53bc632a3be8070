import {
  createEFrodoKEM640SHAKE,
  createEFrodoKEM976SHAKE,
  createEFrodoKEM1344SHAKE,
  createMLKEM512,
  createMLKEM768,
  createMLKEM1024,
  createSntrup761,
} from '@oqs/liboqs-js/kem';
import type { KemContender } from './types.js';

const loaders = {
  'ML-KEM-512': createMLKEM512,
  'ML-KEM-768': createMLKEM768,
  'ML-KEM-1024': createMLKEM1024,
  'eFrodoKEM-640-SHAKE': createEFrodoKEM640SHAKE,
  'eFrodoKEM-976-SHAKE': createEFrodoKEM976SHAKE,
  'eFrodoKEM-1344-SHAKE': createEFrodoKEM1344SHAKE,
  sntrup761: createSntrup761,
};

function isOffered(scheme: string): scheme is keyof typeof loaders {
  return Object.hasOwn(loaders, scheme);
}

export const liboqsKems: KemContender<string> = {
  name: '@oqs/liboqs-js',
  kind: 'package',
  async load(scheme) {
    if (!isOffered(scheme)) return undefined;
    const kem = await loaders[scheme]();
    return {
      keygen: () => kem.generateKeyPair(),
      encapsulate(publicKey) {
        const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
        return { cipherText: ciphertext, sharedSecret };
      },
      decapsulate: (cipherText, secretKey) => kem.decapsulate(cipherText, secretKey),
    };
  },
};
