// The first construction, and the share of its time that goes to deriving keys.
import { randomBytes } from '../../src/base/random.js';
import { combineKems } from '../../src/kem/combine/combine-kems.js';
import {
  type DerivationName,
  KEY_BYTES,
  loadKeyDerivation,
} from '../../src/kem/combine/derivation.js';
import { generateKeys } from '../../src/kem/held-keys.js';
import type { KemLike } from '../../src/kem/types.js';
import { requireSameBytes } from '../harness/agreement.js';
import { casesOfCalls } from '../harness/measure.js';
import type { Benchmark, Case, Contest } from '../harness/types.js';
import { preset, smallPreset, standInFor } from './ingredients.js';
import {
  allDerivations,
  combinedName,
  comparedDerivations,
  derivationSteps,
  derivedBy,
  type Level,
  outputsOf,
  PRESET_SIZE,
  smallName,
} from './names.js';

type Calls = Record<string, () => unknown>;

function combine(kems: readonly KemLike[], derivation: DerivationName): Promise<KemLike> {
  return combineKems(kems, { derivation, outputs: outputsOf(derivation, kems.length) });
}

function encapsulator(
  kem: KemLike,
  publicKey: Uint8Array,
): () => ReturnType<KemLike['encapsulate']> {
  return () => kem.encapsulate(publicKey, randomBytes(kem.lengths.coins));
}

async function wholeCalls(kems: readonly KemLike[], derivation: DerivationName): Promise<Calls> {
  const kem = await combine(kems, derivation);
  const { publicKey, secretKey } = await generateKeys(kem);
  const encapsulate = encapsulator(kem, publicKey);
  const { cipherText, sharedSecret } = await encapsulate();
  requireSameBytes(kem.name, await kem.decapsulate(cipherText, secretKey), sharedSecret);

  const standIns = kems.map((each) => standInFor(each, each.lengths.cipherText));
  const hollow = await combine(standIns, derivation);
  return {
    ...(derivation === 'blender' && { keygen: () => generateKeys(kem) }),
    encapsulate,
    decapsulate: () => kem.decapsulate(cipherText, secretKey),
    [derivationSteps.glue]: encapsulator(hollow, (await generateKeys(hollow)).publicKey),
  };
}

async function derivationCalls(kems: readonly KemLike[], name: DerivationName): Promise<Calls> {
  const derivation = await loadKeyDerivation({
    construction: 'Combined',
    derivation: name,
    ingredients: kems.map((kem) => kem.name),
    outputs: outputsOf(name, kems.length),
  });
  const secrets = kems.map(({ lengths }) => randomBytes(lengths.sharedSecret));
  const body = randomBytes(kems.reduce((sum, { lengths }) => sum + lengths.cipherText, KEY_BYTES));
  const [r, rejectionKey] = [body.subarray(-KEY_BYTES), randomBytes(KEY_BYTES)];
  const { keys, tag } = derivation.seal(derivation.share(secrets), body);
  const open = (): Uint8Array =>
    derivation.open(derivation.share(secrets), body, tag, rejectionKey);
  requireSameBytes(derivation.name, open(), keys);
  return {
    [derivationSteps.seal]: () => derivation.seal(derivation.share(secrets), body),
    [derivationSteps.open]: open,
    [derivationSteps.secretsOnly]: () => derivation.seal(derivation.share(secrets), r),
  };
}

async function contestOf(kems: readonly KemLike[]): Promise<Contest> {
  const cases: Case[] = [];
  for (const derivation of comparedDerivations) {
    cases.push(...casesOfCalls(derivedBy(derivation), await wholeCalls(kems, derivation)));
  }
  for (const derivation of allDerivations) {
    cases.push(...casesOfCalls(derivedBy(derivation), await derivationCalls(kems, derivation)));
  }
  return { cases };
}

export function combinedBenchmark(level: Level): Benchmark {
  return {
    name: combinedName(level),
    slow: true,
    async open() {
      const kems = await preset(level);
      if (kems.length !== PRESET_SIZE) throw new Error('The tables would count the wrong bits');
      return contestOf(kems);
    },
  };
}

/** In no table. The derivation's target holds for these presets too. */
export function smallBenchmark(level: Level): Benchmark {
  return {
    name: smallName(level),
    slow: true,
    open: async () => contestOf(await smallPreset(level)),
  };
}
