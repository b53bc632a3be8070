import type { KemContender } from './types.js';

interface PqcleanKem {
  keypair(): { publicKey: Uint8Array; privateKey: Uint8Array };
  generateKey(publicKey: Uint8Array): { key: Uint8Array; encryptedKey: Uint8Array };
  decryptKey(privateKey: Uint8Array, encryptedKey: Uint8Array): Uint8Array;
}

/** Node only, as is the package. */
export const pqcleanKems: KemContender<string> = {
  name: 'pqclean (WASM)',
  kind: 'package',
  async load(scheme) {
    if (scheme === 'X-Wing' || !('process' in globalThis)) return undefined;
    const { createRequire } = await import('node:module');
    // Its WASM build, by path: the package's entry point prefers a native addon where one is built.
    const { KEM } = createRequire(import.meta.url)('pqclean/wasm/index.js') as {
      KEM: new (name: string) => PqcleanKem;
    };
    const kem = new KEM(scheme.toLowerCase());
    return {
      keygen() {
        const { publicKey, privateKey } = kem.keypair();
        return { publicKey, secretKey: privateKey };
      },
      encapsulate(publicKey) {
        const { key, encryptedKey } = kem.generateKey(publicKey);
        return { cipherText: encryptedKey, sharedSecret: key };
      },
      decapsulate: (cipherText, secretKey) => kem.decryptKey(secretKey, cipherText),
    };
  },
};
