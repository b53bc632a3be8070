// Runs some of the ingredients side by side. Their keys and ciphertexts lie end to end.
import { type Bytes, concat } from '../base/bytes.js';
import { Reader } from '../base/codec.js';
import { gather } from '../kem/combine/gather.js';
import { checkResults, type Ingredient, wipeResults } from '../kem/combine/ingredients.js';
import { type Decapsulator, generateEphemeralKey, withRandom } from '../kem/held-keys.js';
import type { Awaitable } from '../kem/types.js';

interface SecretKeys {
  /** The caller wipes the secrets, and never calls this twice. */
  decapsulate(cipherTexts: Uint8Array): Awaitable<Uint8Array[]>;
  dispose(): void;
}

export interface KeyPairs {
  readonly publicKeys: Bytes;
  readonly secretKeys: SecretKeys;
}

export interface Encapsulations {
  readonly cipherTexts: Bytes;
  readonly secrets: readonly Uint8Array[];
}

function holdKeys(ingredients: readonly Ingredient[], keys: readonly Decapsulator[]): SecretKeys {
  return {
    decapsulate(cipherTexts): Awaitable<Uint8Array[]> {
      const reader = new Reader(cipherTexts);
      const next = (i: number): Uint8Array =>
        reader.view(ingredients[i]?.kem.lengths.cipherText ?? 0);
      return gather(keys, (key, i) => key.decapsulate(next(i)), {
        use(secrets) {
          checkResults(ingredients, 'sharedSecret', secrets);
          return secrets;
        },
        cleanUp(secrets, failed) {
          if (failed) wipeResults(secrets);
        },
      });
    },
    dispose(): void {
      for (const key of keys) key.dispose();
    },
  };
}

export function generate(ingredients: readonly Ingredient[]): Awaitable<KeyPairs> {
  return gather(ingredients, ({ kem }) => generateEphemeralKey(kem), {
    use(pairs) {
      const publicKeys = pairs.map((pair) => pair.publicKey);
      const secretKeys = pairs.map((pair) => pair.secretKey);
      checkResults(ingredients, 'publicKey', publicKeys);
      return { publicKeys: concat(...publicKeys), secretKeys: holdKeys(ingredients, secretKeys) };
    },
    cleanUp(pairs, failed) {
      if (failed) for (const pair of pairs) pair.secretKey.dispose();
    },
  });
}

export function encapsulate(
  ingredients: readonly Ingredient[],
  publicKeys: Uint8Array,
): Awaitable<Encapsulations> {
  const reader = new Reader(publicKeys);
  return gather(
    ingredients,
    ({ kem }) => {
      const publicKey = reader.view(kem.lengths.publicKey);
      return withRandom(kem.lengths.coins, (coins) => kem.encapsulate(publicKey, coins));
    },
    {
      use(results) {
        const cipherTexts = results.map((result) => result.cipherText);
        const secrets = results.map((result) => result.sharedSecret);
        checkResults(ingredients, 'cipherText', cipherTexts);
        checkResults(ingredients, 'sharedSecret', secrets);
        return { cipherTexts: concat(...cipherTexts), secrets };
      },
      cleanUp(results, failed) {
        if (failed) wipeResults(results.map((result) => result.sharedSecret));
      },
    },
  );
}
