// What the compiler must infer for `combineKems`. Nothing here runs: `npm run typecheck` is the
// test, and it does not read tests/.
import type {
  combineKems,
  Kem,
  KemLike,
  SingleUseKem,
  SingleUseKemLike,
} from '../../src/kem/index.js';
import type { allLevel1Ingredients, level1Ingredients, RsaKem } from '../../src/research/index.js';

type AnyKem = KemLike | SingleUseKemLike;
type Combined<Kems extends readonly AnyKem[]> = Awaited<ReturnType<typeof combineKems<Kems>>>;

/** The narrowest of the public types that fits. */
type KindOf<Result> = [Result] extends [never]
  ? 'nothing'
  : [Result] extends [Kem]
    ? 'synchronous'
    : [Result] extends [SingleUseKem]
      ? 'synchronous and single-use'
      : [Result] extends [KemLike]
        ? 'awaited'
        : [Result] extends [SingleUseKemLike]
          ? 'awaited and single-use'
          : 'unknown';

type Kind<Kems extends readonly AnyKem[]> = KindOf<Combined<Kems>>;
type Expect<Actual extends Expected, Expected> = Actual;
type Preset = Awaited<ReturnType<typeof level1Ingredients>>;
type All<Round5 extends boolean> = Awaited<ReturnType<typeof allLevel1Ingredients<Round5>>>;

interface DrawsItsOwnRandomness {
  keygen: () => unknown;
  encapsulate: (publicKey: Uint8Array) => unknown;
}

export type Cases = [
  Expect<Kind<[Kem, Kem]>, 'synchronous'>,
  Expect<Kind<Kem[]>, 'synchronous'>,
  Expect<Kind<[Kem, RsaKem]>, 'awaited'>,
  Expect<Kind<[KemLike, Kem]>, 'awaited'>,
  Expect<Kind<Preset>, 'awaited'>,
  Expect<Kind<All<true>>, 'awaited and single-use'>,
  Expect<Kind<All<false>>, 'awaited'>,
  Expect<Kind<[Kem, SingleUseKem]>, 'synchronous and single-use'>,
  Expect<Kind<[...Kem[], SingleUseKem]>, 'synchronous and single-use'>,
  Expect<Kind<[SingleUseKem, RsaKem]>, 'awaited and single-use'>,
  Expect<Kind<[Kem, SingleUseKemLike]>, 'awaited and single-use'>,
  Expect<Kind<[Kem, Combined<[Kem, SingleUseKem]>]>, 'synchronous and single-use'>,
  Expect<Kind<[Kem, Combined<[Kem, RsaKem]>]>, 'awaited'>,
  // Only the values can tell whether these hold a single-use KEM.
  Expect<Kind<(Kem | SingleUseKem)[]>, 'unknown'>,
  Expect<Kind<[Kem, Kem | SingleUseKem]>, 'unknown'>,
  Expect<Combined<Preset>, DrawsItsOwnRandomness>,
  Expect<Combined<[SingleUseKem, RsaKem]>, DrawsItsOwnRandomness>,
];
