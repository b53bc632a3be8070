import { NO_BYTES } from '../../src/base/bytes.js';
import type { KemLike } from '../../src/kem/types.js';
import {
  allLevel1Ingredients,
  allLevel5Ingredients,
  level1Ingredients,
  level5Ingredients,
  type PresetOptions,
} from '../../src/research/hybrid/presets.js';
import { round5Family } from '../../src/research/round5.js';
import type { Level } from './names.js';

export function smallPreset(level: Level): Promise<KemLike[]> {
  return level === 1 ? level1Ingredients() : level5Ingredients();
}

/**
 * Every unbroken design. The paper reuses Round5's keys, which is unsafe and which the library
 * refuses, so this takes Round5 from behind its guard. The work is the same.
 */
export async function preset(level: Level, options: PresetOptions = {}): Promise<KemLike[]> {
  const load = level === 1 ? allLevel1Ingredients : allLevel5Ingredients;
  const reusable = await load({ ...options, round5: false });
  return [...reusable, await round5Family.load(`R5N1_${level}KEM_0d` as const)];
}

/** With the paper's RSA too, except a key that would take minutes. */
export function extendedPreset(level: Level): Promise<KemLike[]> {
  return preset(level, level === 1 ? { rsaBits: 3072 } : {});
}

/** Has the name and lengths of `kem`, and takes no time. Its results are not for use. */
export function standInFor({ name, lengths }: KemLike, cipherTextBytes: number): KemLike {
  const cipherText = new Uint8Array(cipherTextBytes);
  const sharedSecret = new Uint8Array(lengths.sharedSecret);
  return {
    name,
    lengths: { ...lengths, publicKey: 0, secretKey: 0, cipherText: cipherTextBytes },
    keygen: () => ({ publicKey: NO_BYTES, secretKey: NO_BYTES }),
    encapsulate: () => ({ cipherText, sharedSecret }),
    decapsulate: () => sharedSecret,
  };
}
