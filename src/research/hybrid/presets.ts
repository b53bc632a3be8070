// Ingredients for a hybrid: one KEM of each design. A preset's members and their order go into
// names, fingerprints and stored sessions, so they must never change.
import { checkOptions, wrongType } from '../../base/checks.js';
import { mlKem512, mlKem1024 } from '../../kem/standard.js';
import type { SingleUseKemLike } from '../../kem/single-use.js';
import type { KemLike } from '../../kem/types.js';
import { bikeL1, bikeL5 } from '../bike.js';
import { frodo640, frodo1344 } from '../frodo.js';
import { hqc128, hqc256 } from '../hqc.js';
import { newHopeCca106, newHopeCca229 } from '../lattice/kems.js';
import { mceliece348864f, mceliece6688128f } from '../mceliece.js';
import { ntruHps2048509, ntruHps4096821 } from '../ntru.js';
import { ntrulpr653, ntrulpr857 } from '../ntru-prime.js';
import { round5N1Level1, round5N1Level5 } from '../round5.js';
import { fireSaber, lightSaber } from '../saber.js';
import { babyBear, papaBear } from '../three-bears.js';
import { type RsaBits, rsaKem } from './rsa-kem.js';
import { x25519Kem } from './x25519.js';

export interface PresetOptions {
  /** Adds Classic McEliece, whose public key takes 261 kB at level 1 and 1,045 kB at level 5. */
  mceliece?: boolean;
  /**
   * Adds RSA of this size: 3072 matches level 1, and 15360 level 5. Its keys are slow to make, and
   * cannot come from a seed, so no identity can use the result.
   */
  rsaBits?: RsaBits;
}

export interface AllDesignsOptions<Round5 extends boolean = boolean> extends PresetOptions {
  /** `false` leaves out Classic McEliece, with its large and slow keys. */
  mceliece?: boolean;
  /** `false` leaves out Round5, so that the list can serve a static KEM or `statefulKem`. */
  round5?: Round5;
}

/** Round5 is single-use, and comes last. */
export type AllDesigns<Round5 extends boolean> = Round5 extends true
  ? [...KemLike[], SingleUseKemLike]
  : KemLike[];

type Loader = () => Promise<KemLike>;

async function loadPreset(
  always: readonly Loader[],
  loadMcEliece: Loader,
  options: PresetOptions,
): Promise<KemLike[]> {
  checkOptions('The options of a preset', options, ['mceliece', 'rsaBits']);
  const { mceliece = false, rsaBits } = options;
  if (typeof mceliece !== 'boolean') throw wrongType('mceliece', 'a boolean', mceliece);
  const loaders = [...always];
  if (mceliece) loaders.push(loadMcEliece);
  if (rsaBits !== undefined) loaders.push(() => rsaKem({ bits: rsaBits }));
  return Promise.all(loaders.map((load) => load()));
}

async function loadAllDesigns<Round5 extends boolean>(
  always: readonly Loader[],
  loadMcEliece: Loader,
  loadRound5: () => Promise<SingleUseKemLike>,
  options: AllDesignsOptions<Round5>,
): Promise<AllDesigns<Round5>> {
  checkOptions('The options of a preset', options, ['mceliece', 'round5', 'rsaBits']);
  const { round5 = true, mceliece = true, ...rest } = options;
  if (typeof round5 !== 'boolean') throw wrongType('round5', 'a boolean', round5);
  const [reusable, ...singleUse] = await Promise.all([
    loadPreset(always, loadMcEliece, { ...rest, mceliece }),
    ...(round5 ? [loadRound5()] : []),
  ]);
  return [...reusable, ...singleUse] as AllDesigns<Round5>;
}

const LEVEL_1 = [mlKem512, hqc128, ntruHps2048509, frodo640, lightSaber, newHopeCca106, x25519Kem];
const LEVEL_5 = [mlKem1024, hqc256, ntruHps4096821, frodo1344, fireSaber, newHopeCca229, x25519Kem];

/** ML-KEM, HQC, NTRU, FrodoKEM, Saber and NewHope for NIST's category 1, and X25519. */
export function level1Ingredients(options: PresetOptions = {}): Promise<KemLike[]> {
  return loadPreset(LEVEL_1, mceliece348864f, options);
}

/** The same designs for category 5, and X25519, which keeps its 128 classical bits. */
export function level5Ingredients(options: PresetOptions = {}): Promise<KemLike[]> {
  return loadPreset(LEVEL_5, mceliece6688128f, options);
}

/**
 * Every unbroken design of Xu, Gao and Lim's Table 8: `level1Ingredients`, and then BIKE, NTRU Prime,
 * Three Bears, Classic McEliece and Round5. Round5 makes a combination single-use.
 */
export function allLevel1Ingredients<Round5 extends boolean = true>(
  options: AllDesignsOptions<Round5> = {},
): Promise<AllDesigns<Round5>> {
  const always = [...LEVEL_1, bikeL1, ntrulpr653, babyBear];
  return loadAllDesigns(always, mceliece348864f, round5N1Level1, options);
}

/** The same designs with the sets of their Table 9. */
export function allLevel5Ingredients<Round5 extends boolean = true>(
  options: AllDesignsOptions<Round5> = {},
): Promise<AllDesigns<Round5>> {
  const always = [...LEVEL_5, bikeL5, ntrulpr857, papaBear];
  return loadAllDesigns(always, mceliece6688128f, round5N1Level5, options);
}
