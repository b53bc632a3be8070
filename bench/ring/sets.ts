// The parameter sets of the group-exchange paper, with ML-KEM standing for Kyber, and FO_AKE.
import { mlKem1024, mlKem512, mlKem768, type KemLike } from 'pq-conclave/kem';
import { fsxy, type Exchange } from 'pq-conclave/pair';
import * as research from 'pq-conclave/research';

export type SecurityLevel = 1 | 3 | 5;

const kems: Record<SecurityLevel, readonly (() => Promise<KemLike>)[]> = {
  1: [
    mlKem512,
    research.lightSaber,
    research.ntruHps2048509,
    research.mceliece348864,
    research.mceliece348864f,
  ],
  3: [
    mlKem768,
    research.saber,
    research.ntruHps2048677,
    research.ntruHrss701,
    research.mceliece460896,
    research.mceliece460896f,
  ],
  5: [
    mlKem1024,
    research.fireSaber,
    research.ntruHps4096821,
    research.mceliece6688128,
    research.mceliece6688128f,
    research.mceliece6960119,
    research.mceliece6960119f,
    research.mceliece8192128,
    research.mceliece8192128f,
  ],
};

const foAke = { 1: research.foAke512, 3: research.foAke768, 5: research.foAke1024 };

export interface RingSet {
  readonly name: string;
  readonly exchange: Exchange;
}

/** FSXY over each KEM of a level, with FO_AKE after the first, which is ML-KEM. */
export async function ringSets(level: SecurityLevel): Promise<RingSet[]> {
  const sets: RingSet[] = [];
  for (const load of kems[level]) {
    const kem = await load();
    sets.push({ name: kem.name, exchange: await fsxy({ staticKem: kem, ephemeralKem: kem }) });
  }
  const exchange = await foAke[level]();
  return sets.toSpliced(1, 0, { name: exchange.name, exchange });
}
