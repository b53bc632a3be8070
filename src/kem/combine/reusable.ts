// A combination of KEMs whose keys may all be kept.
import { type Bytes, copyOf, wipe } from '../../base/bytes.js';
import { checkBytes, unlessDisposed } from '../../base/checks.js';
import type { Awaitable, Encapsulation, KemLike, KeyPair } from '../types.js';
import { KEY_BYTES } from './derivation.js';
import { generateEachKey, type Ingredient, joinSecretKeys, ownRandomness } from './ingredients.js';
import { type Opener, type ParallelCombiner, type Recipient, recipientsOf } from './parallel.js';
import { holdOpeners, holdRecipients } from './prepared.js';

type Ingredients = readonly Ingredient<KemLike>[];

/** `Kem`'s operations, each of which is asynchronous only if an ingredient's is. */
export interface ReusableOperations {
  keygen(seed?: Uint8Array): Awaitable<KeyPair>;
  encapsulate(publicKey: Uint8Array, coins?: Uint8Array): Awaitable<Encapsulation>;
  decapsulate(cipherText: Uint8Array, secretKey: Uint8Array): Awaitable<Bytes>;
  preparePublicKey(publicKey: Uint8Array): {
    encapsulate(coins?: Uint8Array): Awaitable<Encapsulation>;
    dispose(): void;
  };
  prepareSecretKey(secretKey: Uint8Array): {
    decapsulate(cipherText: Uint8Array): Awaitable<Bytes>;
    dispose(): void;
  };
}

function openersOf(ingredients: Ingredients, secretKey: Uint8Array): Opener[] {
  return ingredients.map((each) => ({
    ...each,
    decapsulate: (part) => each.kem.decapsulate(part, each.partOf('secretKey', secretKey)),
  }));
}

export function reusableOperations(
  combiner: ParallelCombiner,
  ingredients: Ingredients,
): ReusableOperations {
  const { lengths } = combiner;
  return {
    keygen(given) {
      const seed = ownRandomness(ingredients, 'seed', KEY_BYTES, given);
      const rejectionKey = seed.subarray(-KEY_BYTES);
      return generateEachKey(ingredients, seed, (keys) =>
        joinSecretKeys(ingredients, keys, rejectionKey),
      );
    },

    encapsulate: (publicKey, coins) =>
      combiner.encapsulate(recipientsOf(ingredients, publicKey), coins),

    decapsulate(cipherText, secretKey) {
      checkBytes('secretKey', secretKey, lengths.secretKey);
      const openers = openersOf(ingredients, secretKey);
      return combiner.decapsulate(openers, secretKey.subarray(-KEY_BYTES), cipherText);
    },

    preparePublicKey(publicKey) {
      let recipients: Recipient[] | undefined = holdRecipients(ingredients, publicKey);
      return {
        encapsulate: (coins) => combiner.encapsulate(unlessDisposed(recipients), coins),
        dispose(): void {
          recipients = undefined;
        },
      };
    },

    prepareSecretKey(secretKey) {
      checkBytes('secretKey', secretKey, lengths.secretKey);
      let held: ReturnType<typeof holdOpeners> | undefined = holdOpeners(ingredients, secretKey);
      const rejectionKey = copyOf(secretKey.subarray(-KEY_BYTES));
      return {
        decapsulate: (cipherText) =>
          combiner.decapsulate(unlessDisposed(held).openers, rejectionKey, cipherText),
        dispose(): void {
          held?.dispose();
          held = undefined;
          wipe(rejectionKey);
        },
      };
    },
  };
}
