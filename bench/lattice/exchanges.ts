// Table 9 of Bindel et al.: the authenticated exchanges, on both builds, beside our defaults.
import { instantiateCore, loadCore } from '../../src/core/load.js';
import type { Backend } from '../../src/core/module.js';
import { restrictToSingleUse, type SingleUseKem } from '../../src/kem/single-use.js';
import { standardKem } from '../../src/kem/standard.js';
import { fsxy } from '../../src/exchange/fsxy.js';
import { peikert } from '../../src/exchange/peikert.js';
import { edgeExchangeOf, type Exchange } from '../../src/exchange/two-party.js';
import { blissIn, type BlissName, instantiateBliss } from '../../src/research/lattice/bliss.js';
import { instantiateLattice, unrestrictedLatticeKem } from '../../src/research/lattice/kems.js';
import { instantiateZzdsd, zzdsdIn } from '../../src/research/lattice/zzdsd.js';
import { mlDsa65 } from '../../src/sign/ml-dsa.js';
import { conclave, portableBuild } from '../harness/contenders.js';
import type { Benchmark, Case } from '../harness/types.js';
import { paperTime } from './paper.js';
import type { Run } from '../harness/run.js';
import { casesOf, parties } from './exchange-steps.js';

// native-bench/lattice/exchanges uses the same names.
const fsxyNames = ['FSXY-106', 'FSXY-229'] as const;
const peikertNames = ['Peikert-106', 'Peikert-192'] as const;
/** With the paper's rejection constant. */
const zzdsdNames = ['2-ZZDSD-100', '2-ZZDSD-210', '1-ZZDSD-81', '1-ZZDSD-160'] as const;

type Load = (backend: Backend) => Promise<Exchange>;
type Level = 106 | 229;

async function newHope(backend: Backend, level: Level): Promise<SingleUseKem> {
  const module = await instantiateLattice(backend);
  return restrictToSingleUse(unrestrictedLatticeKem(module, `NewHope-${level}`));
}

function fsxyOverNewHope(level: Level): Load {
  return async (backend) =>
    fsxy({
      staticKem: unrestrictedLatticeKem(await instantiateLattice(backend), `NewHope-CCA-${level}`),
      ephemeralKem: await newHope(backend, level),
    });
}

function peikertOverNewHope(level: Level, bliss: BlissName): Load {
  return async (backend) =>
    peikert({
      kem: await newHope(backend, level),
      signature: blissIn(await instantiateBliss(backend), bliss),
    });
}

function zzdsd(name: (typeof zzdsdNames)[number], rejectionConstant: 'sound' | 'paper'): Load {
  return async (backend) => zzdsdIn(await instantiateZzdsd(backend), name, { rejectionConstant });
}

function onBuilds(backends: readonly Backend[], name: string, load: Load): Benchmark {
  return {
    name,
    slow: true,
    async open() {
      await loadCore();
      const cases: Case[] = [];
      for (const backend of backends) {
        const contender = backend === 'simd' ? conclave : portableBuild;
        cases.push(...(await casesOf(contender, edgeExchangeOf(await load(backend)))));
      }
      return { cases };
    },
  };
}

function bothBuilds(name: string, load: Load): Benchmark {
  return onBuilds(['simd', 'portable'], name, load);
}

export const exchangeBenchmarks: readonly Benchmark[] = [
  bothBuilds(fsxyNames[0], fsxyOverNewHope(106)),
  bothBuilds(fsxyNames[1], fsxyOverNewHope(229)),
  bothBuilds(peikertNames[0], peikertOverNewHope(106, 'BLISS-I')),
  bothBuilds(peikertNames[1], peikertOverNewHope(229, 'BLISS-IV')),
  ...zzdsdNames.map((name) => bothBuilds(name, zzdsd(name, 'paper'))),
  // These only repeat the loop of the rows above more often, so one build tells enough.
  ...zzdsdNames.map((name) =>
    onBuilds(['simd'], `${name} with the sound constant`, zzdsd(name, 'sound')),
  ),
  bothBuilds('FSXY by default', async (backend) => {
    const kem = standardKem(await instantiateCore(backend), 'X-Wing');
    return fsxy({ staticKem: kem, ephemeralKem: kem });
  }),
  bothBuilds('Peikert by default', async (backend) => {
    const core = await instantiateCore(backend);
    return peikert({ kem: standardKem(core, 'X-Wing'), signature: mlDsa65(core) });
  }),
];

export function judgeExchanges(run: Run): void {
  for (const name of [...fsxyNames, ...zzdsdNames, ...peikertNames]) {
    const speed = paperTime(name, parties) / run.time(name, conclave, parties);
    const what = `${name}, both parties: the paper's time over ours`;
    if (name.startsWith('Peikert')) run.target(what, speed, 'more than', 1);
    else run.target(what, speed, 'at least', name.startsWith('FSXY') ? 10 : 3);
    run.target(
      `${name}: portable over SIMD`,
      run.ratio(name, parties, portableBuild, conclave),
      'at least',
      1.5,
    );
  }
}
