// Tables 2 and 4 of the encrypt-then-MAC paper: each MAC against the scheme's FO original.
import { mlKem512, mlKem768, mlKem1024, type Kem } from 'pq-conclave/kem';
import * as research from 'pq-conclave/research';
import { requireSameBytes } from '../harness/agreement.js';
import { loopOver } from '../harness/measure.js';
import type { Benchmark, Case, Contender } from '../harness/types.js';
import type { Encapsulation, KeyPair } from '../kem/types.js';
import { uncheckedMcElieceEtM } from './unchecked/load.js';
import type { Run } from '../harness/run.js';

const mlKemSizes = [512, 768, 1024] as const;
const mcelieceSizes = [348864, 460896, 6688128, 6960119, 8192128] as const;
const macs = ['poly1305', 'gmac', 'cmac', 'kmac256'] as const;
const original: Contender = { name: 'FO original', kind: 'ours' };
const withMac = (mac: string): Contender => ({ name: `EtM, ${mac}`, kind: 'ours' });

const LIVE_KEYS = 16;
const mlKems = { 512: mlKem512, 768: mlKem768, 1024: mlKem1024 };

function reusableCases(
  contender: Contender,
  kem: Pick<Kem, 'name' | 'encapsulate' | 'decapsulate'>,
  pairs: readonly KeyPair[],
): Case[] {
  const inputs = pairs.map(({ publicKey, secretKey }) => {
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey);
    requireSameBytes(kem.name, kem.decapsulate(cipherText, secretKey), sharedSecret);
    return { publicKey, secretKey, cipherText };
  });
  const encapsulate = loopOver(inputs, ({ publicKey }) => kem.encapsulate(publicKey));
  const decapsulate = loopOver(inputs, (one) => kem.decapsulate(one.cipherText, one.secretKey));
  return [
    { contender, operation: 'encapsulate', run: encapsulate },
    { contender, operation: 'decapsulate', run: decapsulate },
  ];
}

interface EphemeralKem<SecretKey> extends Pick<Kem, 'name' | 'encapsulate'> {
  keygen(): { publicKey: Uint8Array; secretKey: SecretKey };
  decapsulate(cipherText: Uint8Array, secretKey: SecretKey): Uint8Array;
}

/**
 * Each decapsulation has a fresh key, made off the clock, since ML-KEM-EtM spends its keys. The
 * original gets the same, so that neither finds its key in a warmer cache.
 */
function ephemeralCases<SecretKey>(contender: Contender, kem: EphemeralKem<SecretKey>): Case[] {
  const exchanges = (count: number): (ReturnType<typeof kem.keygen> & Encapsulation)[] =>
    Array.from({ length: count }, () => {
      const { publicKey, secretKey } = kem.keygen();
      const { cipherText, sharedSecret } = kem.encapsulate(publicKey);
      return { publicKey, secretKey, cipherText, sharedSecret };
    });
  const checked = exchanges(LIVE_KEYS);
  for (const { cipherText, secretKey, sharedSecret } of checked) {
    requireSameBytes(kem.name, kem.decapsulate(cipherText, secretKey), sharedSecret);
  }
  const encapsulate = loopOver(checked, ({ publicKey }) => kem.encapsulate(publicKey));
  function decapsulate(count: number): Promise<number> {
    let charged = 0;
    for (let done = 0; done < count; done += LIVE_KEYS) {
      const inputs = exchanges(Math.min(LIVE_KEYS, count - done));
      const start = performance.now();
      for (const { cipherText, secretKey } of inputs) kem.decapsulate(cipherText, secretKey);
      charged += performance.now() - start;
    }
    return Promise.resolve(charged);
  }
  return [
    { contender, operation: 'encapsulate', run: encapsulate },
    { contender, operation: 'decapsulate', run: decapsulate },
  ];
}

async function mlKemCases(size: (typeof mlKemSizes)[number]): Promise<Case[]> {
  const cases = ephemeralCases<Uint8Array>(original, await mlKems[size]());
  for (const mac of macs) {
    cases.push(...ephemeralCases(withMac(mac), await research[`mlKem${size}EtM`]({ mac })));
  }
  return cases;
}

/** The paper does not hash the public key, so its encapsulation is our prepared one. */
function mcelieceCases(contender: Contender, kem: Kem, pair: KeyPair): Case[] {
  const run = loopOver([kem.preparePublicKey(pair.publicKey)], (key) => key.encapsulate());
  return [
    ...reusableCases(contender, kem, [pair]),
    { contender, operation: 'encapsulate, prepared', run },
  ];
}

async function mcelieceEtMCases(
  unchecked: string,
  size: (typeof mcelieceSizes)[number],
): Promise<Case[]> {
  const classic = await research[`mceliece${size}f`]();
  const cases = mcelieceCases(original, classic, classic.keygen());
  // Keys do not depend on the MAC.
  const pair = (await research[`mceliece${size}EtM`]()).keygen();
  for (const mac of macs) {
    cases.push(
      ...mcelieceCases(withMac(mac), await research[`mceliece${size}EtM`]({ mac }), pair),
      ...mcelieceCases(
        withMac(`${mac}, unchecked`),
        await uncheckedMcElieceEtM(unchecked, size, mac),
        pair,
      ),
    );
  }
  return cases;
}

/** It has no FO original. */
async function elGamalCases(): Promise<Case[]> {
  const cases: Case[] = [];
  for (const mac of macs) {
    const kem = await research.elGamalEtM({ mac });
    cases.push(...reusableCases(withMac(mac), kem, [kem.keygen()]));
  }
  return cases;
}

function benchmark(name: string, slow: boolean, cases: () => Promise<Case[]>): Benchmark {
  return { name, slow, open: async () => ({ cases: await cases() }) };
}

export default async function (run: Run): Promise<void> {
  const unchecked = run.plan.modules['unchecked-simd'] ?? '';
  await run.measure([
    ...mlKemSizes.map((size) => benchmark(`ML-KEM-EtM-${size}`, false, () => mlKemCases(size))),
    ...mcelieceSizes.map((size) =>
      benchmark(`McElieceEtM-${size}`, true, () => mcelieceEtMCases(unchecked, size)),
    ),
    benchmark('ElGamal-EtM', true, elGamalCases),
  ]);
  for (const name of mlKemSizes.map((size) => `ML-KEM-EtM-${size}`)) {
    const speeds = macs.map((mac) => run.ratio(name, ['decapsulate'], original, withMac(mac)));
    run.target(
      `${name}, decapsulate with the fastest MAC: speed over ML-KEM`,
      Math.max(...speeds),
      'at least',
      2.5,
    );
  }
}
