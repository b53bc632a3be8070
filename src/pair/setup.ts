// What stays the same for a whole session, worked out from its options.
import { type Bytes, encodeText, isBytes, NO_BYTES, toHex } from '../base/bytes.js';
import { checkOptionalFunction, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { hash } from '../core/hash.js';
import { loadCore } from '../core/load.js';
import { type KeyDerivation, loadKeyDerivation } from '../kem/combine/derivation.js';
import { listIngredients } from '../kem/combine/ingredients.js';
import { mlKem1024, xWing } from '../kem/standard.js';
import { parseFingerprint } from '../identity/fingerprint.js';
import { checkIdentity, type IdentityKeys } from '../identity/identity.js';
import { mlDsa65 } from '../sign/ml-dsa.js';
import type { Signature } from '../sign/types.js';
import type { Recipe, Side } from './plan.js';
import type { SessionOptions } from './types.js';

export const RECIPE_ID_BYTES = 8;

export interface Setup extends Recipe {
  readonly side: Side;
  readonly identity: IdentityKeys;
  readonly peer: Uint8Array;
  readonly signature: Signature;
  /** Stands for the ingredients and the split. */
  readonly recipeId: Bytes;
  /** Stands for the recipe, both identities and the context. */
  readonly binding: Bytes;
  /** Blend the secrets of all ingredients, and the chain key with the secret of one. */
  readonly firstBlender: KeyDerivation;
  readonly laterBlender: KeyDerivation;
}

function sideOf(role: unknown, own: Uint8Array, peer: Uint8Array): Side {
  if (role === 'client') return 0;
  if (role === 'server') return 1;
  if (role !== 'peer') {
    throw new ConclaveError('invalid-argument', "role is 'peer', 'client' or 'server'");
  }
  if (toHex(own) === toHex(peer)) {
    throw new ConclaveError(
      'invalid-argument',
      "peer is this identity's own fingerprint. Two sides that share one need the roles 'client' and 'server'",
    );
  }
  return toHex(own) < toHex(peer) ? 0 : 1;
}

function loadBlender(construction: string, ingredients: string[]): Promise<KeyDerivation> {
  return loadKeyDerivation({ construction, derivation: 'blender', ingredients, outputs: 1 });
}

export async function resolveSetup(options: SessionOptions): Promise<Setup> {
  const { role = 'peer', context = NO_BYTES } = options;
  const identity = checkIdentity(options.identity);
  const peer = parseFingerprint(options.peer, 'peer fingerprint');
  const side = sideOf(role, identity.fingerprint, peer);
  if (!isBytes(context)) throw wrongType('context', 'a Uint8Array', context);
  checkOptionalFunction('save', options.save);

  const signature = mlDsa65(await loadCore());
  if (identity.signing.publicKey.length !== signature.lengths.publicKey) {
    throw new ConclaveError(
      'suite-mismatch',
      `The identity was made for another suite: a session needs ${signature.name} keys`,
    );
  }
  const ingredients = listIngredients(options.kems ?? [await xWing(), await mlKem1024()]);
  const names = ingredients.map(({ kem }) => kem.name);
  const split = role === 'peer' ? 'even' : 'client';
  const recipeId = hash('session recipe', [split, ...names].map(encodeText), RECIPE_ID_BYTES);
  const fingerprints = side === 0 ? [identity.fingerprint, peer] : [peer, identity.fingerprint];
  return {
    ingredients,
    split,
    side,
    identity,
    peer,
    signature,
    recipeId,
    binding: hash('session binding', [recipeId, ...fingerprints, context]),
    firstBlender: await loadBlender('session', names),
    laterBlender: await loadBlender('refresh', ['chain', 'fresh']),
  };
}
