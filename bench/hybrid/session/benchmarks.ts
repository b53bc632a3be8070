// The variant with refreshed keys in Tables 5, 18 and 20 of Xu, Gao and Lim.
import { mlKem512, mlKem1024, xWing } from '../../../src/kem/standard.js';
import type { EphemeralKem } from '../../../src/kem/single-use.js';
import type { KemLike } from '../../../src/kem/types.js';
import { frodo640 } from '../../../src/research/frodo.js';
import {
  allLevel1Ingredients,
  level1Ingredients,
  level5Ingredients,
} from '../../../src/research/hybrid/presets.js';
import { rsaKem } from '../../../src/research/hybrid/rsa-kem.js';
import { x25519Kem } from '../../../src/research/hybrid/x25519.js';
import { lightSaber } from '../../../src/research/saber.js';
import { conclave } from '../../harness/contenders.js';
import type { Benchmark, Case, Contender, Contest } from '../../harness/types.js';
import {
  bareKems,
  firstOperation,
  refreshOperation,
  roundsName,
  sessionPresets,
  type SessionRecipe,
  sessionRecipes,
  sidesName,
  turnName,
} from './names.js';
import { Meter, prepareSides, runBare, runHandshake, type SideName } from './runs.js';

const loaders: Record<SessionRecipe, () => Promise<KemLike[]>> = {
  'level 1': level1Ingredients,
  'level 5': level5Ingredients,
  'level 1 with McEliece': () => level1Ingredients({ mceliece: true }),
  default: () => Promise.all([xWing(), mlKem1024()]),
};

/** Work that makes some number of keys, over which its cost is averaged. */
interface Workload {
  readonly keys: number;
  run(meter: Meter): Promise<void>;
}

const WARM_UP_SESSIONS = 20;
const WARM_UP_TURNS = 50;
const BOTH_SIDES: readonly SideName[] = ['client', 'server'];

function caseOf(contender: Contender, operation: string, work: Workload, sides = BOTH_SIDES): Case {
  let traffic = { sent: 0, received: 0 };
  return {
    contender,
    operation,
    async run(count): Promise<number> {
      const meter = new Meter();
      for (let done = 0; done < count; done++) await work.run(meter);
      const perKey = (side: SideName): number => Math.round(meter.sent[side] / count / work.keys);
      traffic = { sent: perKey('client'), received: perKey('server') };
      return sides.reduce((total, side) => total + meter.time[side], 0) / work.keys;
    },
    traffic: () => traffic,
  };
}

function bare(kems: readonly KemLike[], keys: number): Workload {
  return {
    keys,
    async run(meter): Promise<void> {
      for (const kem of kems) await runBare(kem, meter);
    },
  };
}

/** A full turn of refreshes, in a session that has had its first handshake. */
async function turn(kems: readonly EphemeralKem[]): Promise<Workload> {
  const sides = await (await prepareSides(kems))();
  await runHandshake(sides, new Meter());
  return {
    keys: kems.length,
    async run(meter): Promise<void> {
      for (let done = 0; done < kems.length; done++) await runHandshake(sides, meter);
    },
  };
}

/**
 * A turn of a preset takes so long that the harness's warm-up runs only a few refreshes, too few
 * for the engine to optimise their JavaScript. Quick KEMs get both contenders there first.
 */
async function warmUp(): Promise<void> {
  const kems = [await mlKem512(), await lightSaber(), await x25519Kem()];
  for (let session = 0; session < WARM_UP_SESSIONS; session++) {
    for (const work of [await turn(kems), bare(kems, kems.length)]) {
      for (let done = 0; done < WARM_UP_TURNS; done++) await work.run(new Meter());
    }
  }
}

let warmedUp: Promise<void> | undefined;

async function openTurn(recipe: SessionRecipe): Promise<Contest> {
  await (warmedUp ??= warmUp());
  const kems = await loaders[recipe]();
  const newSides = await prepareSides(kems);
  const first: Workload = { keys: 1, run: async (meter) => runHandshake(await newSides(), meter) };
  return {
    cases: [
      caseOf(conclave, refreshOperation, await turn(kems)),
      caseOf(bareKems, refreshOperation, bare(kems, kems.length)),
      caseOf(conclave, firstOperation, first),
      caseOf(bareKems, firstOperation, bare(kems, 1)),
    ],
  };
}

async function openRounds(recipe: SessionRecipe): Promise<Contest> {
  const cases: Case[] = [];
  for (const kem of await loaders[recipe]()) {
    // A refresh's work does not depend on the other ingredients, so each is paired with itself.
    cases.push(caseOf(conclave, kem.name, await turn([kem, kem])));
    cases.push(caseOf(bareKems, kem.name, bare([kem], 1)));
  }
  return { cases };
}

async function openSides(): Promise<Contest> {
  const x25519 = await x25519Kem();
  const schemes: Record<string, Workload> = {
    'Ephemeral X25519': bare([x25519], 1),
    'Ephemeral RSA-3072': bare([await rsaKem({ bits: 3072 })], 1),
    'X25519 + ML-KEM-512': bare([x25519, await mlKem512()], 1),
    'X25519 + FrodoKEM-640': bare([x25519, await frodo640()], 1),
    'The session, level 1, amortised': await turn(await allLevel1Ingredients()),
  };
  return {
    cases: Object.entries(schemes).flatMap(([name, work]) =>
      BOTH_SIDES.map((side) => caseOf({ name, kind: 'ours' }, side, work, [side])),
    ),
  };
}

export const sessionBenchmarks: readonly Benchmark[] = [
  ...sessionRecipes.map((recipe) => ({
    name: turnName(recipe),
    slow: recipe === 'level 1 with McEliece',
    open: () => openTurn(recipe),
  })),
  ...sessionPresets.map((recipe) => ({
    name: roundsName(recipe),
    slow: true,
    open: () => openRounds(recipe),
  })),
  { name: sidesName, slow: true, open: openSides },
];
