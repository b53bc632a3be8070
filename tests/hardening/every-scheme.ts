// Runs every scheme that the package offers, with fresh secrets. They are found among the exports, so
// a new one is covered at once.
import { vi } from 'vitest';

/** Called after each operation, with secrets that it handled. */
export type Observe = (operation: string, ...secrets: unknown[]) => void;
export type Exercise = (observe: Observe) => Promise<void>;

/** Lists of other exports, keys that take seconds to make, and what has no C of ours. */
const leftOut = /Ingredients$|^mceliece(?!348864(f|EtM)$)|^rsaKem$|^elGamal/;

function exerciseKem(kem): Exercise {
  return async (observe) => {
    const { publicKey, secretKey } = await kem.keygen();
    observe('keygen');
    const { cipherText, sharedSecret } = await kem.encapsulate(publicKey);
    observe('encapsulate', sharedSecret);
    observe('decapsulate', await kem.decapsulate(cipherText, secretKey));
    if (kem.singleUse) return;
    observe('reject', await kem.decapsulate(cipherText.with(1, cipherText[1] ^ 1), secretKey));
    const prepared = kem.prepareSecretKey(secretKey);
    observe('prepare');
    observe('decapsulate prepared', prepared.decapsulate(cipherText));
  };
}

function exerciseSignature(scheme): Exercise {
  return async (observe) => {
    const seed = crypto.getRandomValues(new Uint8Array(scheme.lengths.seed));
    const { secretKey } = scheme.keygen(seed);
    observe('keygen', seed);
    scheme.sign(Uint8Array.of(1), Uint8Array.of(2), secretKey);
    observe('sign');
  };
}

function exerciseCipher({ seal, open }): Exercise {
  return async (observe) => {
    const [key, text] = [32, 1111].map((length) => crypto.getRandomValues(new Uint8Array(length)));
    const sealed = seal(key, 0, text);
    observe('seal', key, text);
    observe('open', key, open(key, 0, sealed));
  };
}

function exerciseExchange(exchange): Exercise {
  return async (observe) => {
    const [ada, bob] = [await exchange.generateKeyPair(), await exchange.generateKeyPair()];
    observe('keygen');
    const parties = [
      exchange.initiator({ keyPair: ada, peerPublicKey: bob.publicKey }),
      exchange.responder({ keyPair: bob, peerPublicKey: ada.publicKey }),
    ];
    for (let step = 0, message; step === 0 || message; step++) {
      const result = await parties[step % 2].next(message);
      observe(`step ${step}`, result.key);
      message = result.message;
    }
  };
}

/** Loads the library afresh, and passes each module's bytes to `instantiate`. */
export async function everyScheme(
  backend: string,
  instantiate: (bytes: Uint8Array) => Promise<WebAssembly.WebAssemblyInstantiatedSource>,
): Promise<Map<string, Exercise>> {
  vi.resetModules();
  vi.spyOn(WebAssembly, 'validate').mockReturnValue(backend === 'simd');
  vi.spyOn(WebAssembly, 'instantiate').mockImplementation(instantiate);
  const { combineKems, ...standard } = await import('../../src/kem/index.js');
  const { simulateGroup } = await import('../../src/group/index.js');
  const { fsxy, peikert } = await import('../../src/pair/index.js');
  const { loadSignature, signatureNames } = await import('../../src/sign/schemes.js');
  const research = await import('../../src/research/index.js');

  const parts = [await standard.mlKem512(), await standard.xWing()];
  const loaders = Object.entries({
    ...{ ...standard, ...research, fsxy, peikert },
    ...Object.fromEntries(signatureNames().map((name) => [name, () => loadSignature(name)])),
    'ML-KEM in its own module': () => parts[0],
    blender: () => combineKems(parts, { derivation: 'blender' }),
  }).filter(([name]) => !leftOut.test(name) && !/^(simulateChoiJoins|statefulKem)$/.test(name));

  const exerciseSuite = (suite) => async (observe) =>
    observe('group', ...(await simulateGroup({ size: 3, suite })).keys);
  const exercises = new Map<string, Exercise>();
  for (const [name, load] of loaders) {
    const scheme = await load();
    if (scheme.encapsulate) exercises.set(name, exerciseKem(scheme));
    else if (scheme.sign) exercises.set(name, exerciseSignature(scheme));
    else if (scheme.initiator) exercises.set(name, exerciseExchange(scheme));
    else exercises.set(name, exerciseSuite(scheme));
  }
  return exercises.set('cipher', exerciseCipher(await import('../../src/core/aead.js')));
}
