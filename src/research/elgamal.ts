// ElGamal on P-256 under the encrypt-then-MAC transform: section 5 of the transform's paper.
import { download } from '../base/download.js';
import type { Kem } from '../kem/types.js';
import { etmFamily } from './etm-family.js';
import { chooseMac, type EtMOptions } from './macs.js';
import type { Standing } from './standing.js';

export type ElGamalKem = Omit<Kem, 'preparePublicKey' | 'prepareSecretKey'> & Standing;

export async function elGamalEtM(options: EtMOptions = {}): Promise<ElGamalKem> {
  const mac = chooseMac(options);
  const [module, { createElGamalKem }] = await Promise.all([
    etmFamily.load(),
    download(() => import('./elgamal-kem.js')),
  ]);
  return Object.freeze({
    ...createElGamalKem(module, mac),
    status: 'classical',
    security:
      'About 128 bits under the Gap Diffie-Hellman assumption, and none against a quantum ' +
      'computer. Its curve arithmetic uses BigInt, so it is not constant-time and cannot be wiped.',
  });
}
