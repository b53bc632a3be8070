import {
  conclave,
  conclaveNative,
  libsodium,
  pqcleanNative,
  webCrypto,
} from '../harness/contenders.js';
import type { Run } from '../harness/run.js';
import { plainOperations as all, preparedOperations } from './types.js';

export function overPackages(run: Run, scheme: string, operations: readonly string[]): number {
  return run.fastestPackage(scheme, operations) / run.time(scheme, conclave, operations);
}

export function worstOverPackages(run: Run, scheme: string): number {
  return Math.min(...all.map((one) => overPackages(run, scheme, [one])));
}

export function judgeKems(run: Run): void {
  for (const scheme of ['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024']) {
    const prepared =
      run.fastestPackage(scheme, all.slice(1)) / run.time(scheme, conclave, preparedOperations);
    const over = (what: string): string => `${scheme}, ${what}: speed over the fastest package`;
    run.target(over('three operations'), overPackages(run, scheme, all), 'at least', 2.8);
    run.target(over('our worst operation'), worstOverPackages(run, scheme), 'at least', 2.2);
    run.target(over('prepared keys'), prepared, 'at least', 5);
  }
  for (const one of run.plan.runtime === 'chromium' ? all : []) {
    const speed = run.ratio('ML-KEM-768', [one], webCrypto, conclave);
    run.target(`ML-KEM-768, ${one}: speed over WebCrypto`, speed, 'more than', 1);
  }
  run.target(
    'X-Wing: speed over libsodium',
    run.ratio('X-Wing', all, libsodium, conclave),
    'at least',
    2,
  );
  const native = run.ratio('ML-KEM-768', all, conclaveNative, pqcleanNative);
  const wasm = run.ratio('ML-KEM-768', all, conclave, pqcleanNative);
  run.target("ML-KEM-768: native time over PQClean's AVX2", native, 'at most', 1);
  run.target("ML-KEM-768: WASM time over PQClean's AVX2", wasm, 'at most', 1.7);
}
