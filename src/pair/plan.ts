// Which ingredients run for each key, and which side generates their key pairs.
import type { Ingredient } from '../kem/combine/ingredients.js';

export const LAST_NUMBER = 2 ** 32 - 1;

/** Side 0 is the client, or the peer with the lower fingerprint. */
export type Side = 0 | 1;

export interface Recipe {
  readonly ingredients: readonly Ingredient[];
  readonly split: 'even' | 'client';
}

export interface Plan {
  /** Sends the offer, decapsulates last, and decides which candidate becomes the key. */
  readonly offerer: Side;
  /** Those whose public keys are in the answerer's request: none after the first handshake. */
  readonly requested: readonly Ingredient[];
  /** Those whose public keys are in the offer. */
  readonly offered: readonly Ingredient[];
}

export function planFor({ ingredients, split }: Recipe, number: number): Plan {
  // Peers swap ingredients at each turn, so the split is even in cost and not only in count.
  const generator = (position: number, turn: number): Side =>
    split === 'client' || (position + turn) % 2 === 0 ? 0 : 1;

  if (number === 1) {
    const generatedBy = (side: Side): Ingredient[] =>
      ingredients.filter(({ position }) => generator(position, 0) === side);
    return { offerer: 1, requested: generatedBy(0), offered: generatedBy(1) };
  }
  const position = (number - 2) % ingredients.length;
  const turn = 1 + Math.floor((number - 2) / ingredients.length);
  const offered = ingredients.slice(position, position + 1);
  return { offerer: generator(position, turn), requested: [], offered };
}
