import type { Contender } from '../../harness/types.js';

export const sessionPresets = ['level 1', 'level 5'] as const;
export const sessionRecipes = [...sessionPresets, 'level 1 with McEliece', 'default'] as const;

export type SessionRecipe = (typeof sessionRecipes)[number];

export const turnName = (recipe: SessionRecipe): string => `Session, ${recipe}`;
export const roundsName = (recipe: SessionRecipe): string => `Session rounds, ${recipe}`;
export const sidesName = 'Session, client and server';

export const refreshOperation = 'refresh';
export const firstOperation = 'first handshake';
export const bareKems: Contender = { name: 'pq-conclave, the bare KEMs', kind: 'ours' };
