// The figures of Xu, Gao and Lim, "Practical Quantum-Safe Stateful Hybrid Key Exchange Protocol", as
// printed. Its SHA256 is our `hash`, and its M257pX our `blender`. It ran native code on 18 KEMs.
import type { comparedDerivations, Level } from './names.js';

export type Compared = (typeof comparedDerivations)[number];
type ByScheme<Figures> = Readonly<Record<Level, Readonly<Record<Compared, Figures>>>>;

export const paperCpu = '3.0 GHz Core i5-8500';
export const CYCLES_PER_MICROSECOND = 3000;

/** Table 11, in cycles. */
export const paperDerivations: ByScheme<Record<'encapsulate' | 'decapsulate' | 'kdf', number>> = {
  1: {
    hash: { encapsulate: 1_656_699_869, decapsulate: 1_512_655_832, kdf: 245_170 },
    blender: { encapsulate: 1_656_688_297, decapsulate: 1_512_644_260, kdf: 233_598 },
  },
  5: {
    hash: { encapsulate: 7_295_282_612, decapsulate: 7_209_529_868, kdf: 531_164 },
    blender: { encapsulate: 7_295_029_236, decapsulate: 7_209_276_492, kdf: 277_788 },
  },
};

export interface Latencies {
  /** Milliseconds to encapsulate, to decapsulate and to make keys. */
  readonly times: readonly [number, number, number];
  readonly bitsPerSecond: number;
}

/** Tables 13 and 14. */
export const paperLatencies: Readonly<Record<Level, Record<'rsa' | 'combined', Latencies>>> = {
  1: {
    rsa: { times: [0.14, 3.63, 265.32], bitsPerSecond: 67_905 },
    combined: { times: [527.47, 467.4, 964.72], bitsPerSecond: 4631 },
  },
  5: {
    rsa: { times: [0.97, 178.14, 61_843.89], bitsPerSecond: 1429 },
    combined: { times: [2336.01, 2219.06, 48_850.4], bitsPerSecond: 1012 },
  },
};

/** Tables 15 and 16, in bits of key per second. */
export const paperRates: ByScheme<Record<'encapsulate' | 'decapsulate', number>> = {
  1: {
    hash: { encapsulate: 463.56, decapsulate: 508.82 },
    blender: { encapsulate: 9066.24, decapsulate: 9944.45 },
  },
  5: {
    hash: { encapsulate: 105.43, decapsulate: 106.76 },
    blender: { encapsulate: 2321.14, decapsulate: 2347.56 },
  },
};

export interface PaperRounds {
  readonly number: number;
  /** Cycles to encapsulate, to decapsulate and, at level 1, to make keys. */
  readonly first: readonly number[];
  readonly mean: readonly number[];
  /** The rows of the designs that we have, under a part of our KEM's name. */
  readonly designs: Readonly<Record<string, readonly number[]>>;
}

/** Printed as 129 and 123 ms. */
const levelFiveMean = [387_000_000, 369_000_000];

/** Tables 17 to 20. */
export const paperRounds: ByScheme<PaperRounds> = {
  1: {
    hash: {
      number: 17,
      first: [1_591_766_461, 1_404_702_143, 2_390_137_940],
      mean: [88_443_459, 78_056_608, 133_732_093],
      designs: {
        // Printed as 11,241,2287. Only this reading gives the printed mean.
        RSA: [694_329, 11_241_228, 641_517_718],
        Frodo: [9_581_588, 9_517_207, 1_505_725],
        NTRU: [797_193, 1_440_639, 5_168_458],
        'ML-KEM': [427_357, 534_831, 96_863],
        Saber: [382_024, 387_941, 66_707],
        NewHope: [415_210, 330_863, 81_375],
        HQC: [962_155, 1_473_931, 284_381],
        BIKE: [498_855, 2_386_032, 181_564],
        ntrulpr: [28_633_984, 42_647_700, 15_337_196],
        Bear: [1_017_000, 1_761_595, 504_226],
        R5N1: [495_873_684, 6_192_681, 488_055_171],
        mceliece: [474_676, 44_251_048, 332_683_415],
      },
    },
    blender: {
      number: 18,
      first: [1_584_404_820, 1_407_962_720, 2_382_522_623],
      mean: [87_918_496, 78_146_063, 151_038_228],
      designs: {
        RSA: [412_970, 10_908_323, 950_336_794],
        Frodo: [8_959_004, 9_249_746, 1_504_188],
        NTRU: [498_212, 1_159_798, 5_273_087],
        'ML-KEM': [145_367, 164_839, 97_340],
        Saber: [100_359, 104_331, 67_977],
        NewHope: [133_520, 47_022, 83_394],
        HQC: [676_206, 1_189_589, 280_206],
        BIKE: [220_986, 2_219_171, 182_663],
        ntrulpr: [28_363_474, 42_233_018, 15_274_764],
        Bear: [735_022, 1_478_099, 503_478],
        // Printed as 5,921,7461.
        R5N1: [494_836_153, 5_921_746, 487_529_032],
        mceliece: [195_131, 44_602_601, 337_022_509],
      },
    },
  },
  5: {
    hash: {
      number: 19,
      first: [6_968_514_597, 6_645_548_254],
      mean: levelFiveMean,
      designs: {
        Frodo: [32_656_377, 32_693_296],
        NTRU: [2_119_103, 3_388_926],
        'ML-KEM': [929_246, 830_982],
        Saber: [728_748, 724_096],
        NewHope: [724_502, 543_171],
        HQC: [3_239_258, 4_241_794],
        BIKE: [1_140_260, 14_342_802],
        ntrulpr: [50_027_474, 74_623_333],
        Bear: [2_805_759, 5_257_472],
        R5N1: [2_277_450_037, 16_532_252],
        mceliece: [1_054_506, 199_379_413],
      },
    },
    blender: {
      number: 20,
      first: [7_005_677_859, 6_687_728_812],
      mean: levelFiveMean,
      designs: {
        Frodo: [32_403_328, 32_124_572],
        NTRU: [1_848_040, 3_094_942],
        'ML-KEM': [553_790, 564_958],
        Saber: [462_318, 462_665],
        NewHope: [459_328, 277_653],
        HQC: [2_845_994, 4_070_303],
        BIKE: [880_399, 14_200_375],
        ntrulpr: [49_411_919, 74_170_298],
        Bear: [2_541_585, 5_090_449],
        R5N1: [2_277_571_176, 16_169_260],
        mceliece: [787_325, 199_393_210],
      },
    },
  },
};

/** Table 5, in milliseconds, under our names for the schemes that take the place of its own. */
export const paperExchanges: Readonly<
  Record<string, { scheme: string; latency: number; server: number; client: number }>
> = {
  'Ephemeral X25519': { scheme: 'eDH', latency: 19.24, server: 19.24, client: 19.24 },
  'Ephemeral RSA-3072': { scheme: 'RSA-KEM', latency: 175.46, server: 175.46, client: 0.84 },
  'X25519 + ML-KEM-512': { scheme: 'eDH + Saber', latency: 19.4, server: 19.38, client: 19.4 },
  'X25519 + FrodoKEM-640': {
    scheme: 'eDH + SIKE',
    latency: 441.74,
    server: 441.74,
    client: 370.62,
  },
  'The session, level 1, amortised': {
    scheme: 'eDH + 17 KEMs, amortised',
    latency: 30.43,
    server: 26.81,
    client: 30.43,
  },
};
