import type { DerivationName } from '../../src/kem/combine/derivation.js';
import type { Contender } from '../harness/types.js';

export const levels = [1, 5] as const;
export type Level = (typeof levels)[number];

export const combinedName = (level: Level): string => `combined KEM level ${level}`;
export const smallName = (level: Level): string => `small preset level ${level}`;
export const statefulName = (level: Level): string => `stateful KEM level ${level}`;
export const keygenName = 'ingredient keys level 1';
export const rsaNames = { 1: 'RSA-3072', 5: 'RSA-15360' } as const;

/** The paper's SHA256 and M257pX, which get every measurement. */
export const comparedDerivations = ['hash', 'blender'] as const;
export const allDerivations: readonly DerivationName[] = [
  'hash',
  'extractor',
  'extractor-prf',
  'blender',
];

export function derivedBy(derivation: DerivationName): Contender {
  return { name: derivation, kind: 'ours' };
}

/** As in the paper: one key, or one for each ingredient. */
export function outputsOf(derivation: DerivationName, ingredients: number): number {
  return derivation === 'hash' || derivation === 'extractor' ? 1 : ingredients;
}

/** How many ingredients a preset of every design has. The benchmark checks it. */
export const PRESET_SIZE = 12;

export const derivationSteps = {
  /** From the ingredients' secrets and ciphertexts to the keys and the tag. */
  seal: 'derivation',
  /** The same, with the tag's check and the keys for a wrong tag. */
  open: 'derivation in decapsulate',
  secretsOnly: 'derivation without ciphertexts',
  /** The whole call, over ingredients that take no time. */
  glue: 'encapsulate without ingredients',
} as const;

export const FIRST_ROUND = 'all ingredients';

export function roundOperation(operation: string, ingredient: string): string {
  return `${operation}: ${ingredient}`;
}
