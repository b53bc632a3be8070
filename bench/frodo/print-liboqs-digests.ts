// Prints the digests that tests/research/frodo.test.ts expects.
import { frodoFamily, frodoKem } from '../../src/research/frodo.js';
import { liboqsKems } from '../kem/liboqs.js';
import { decapsulationDigest } from './transcript.js';

for (const size of [640, 976, 1344] as const) {
  const ours = frodoKem(await frodoFamily.load(), size);
  const theirs = await liboqsKems.load(ours.name);
  if (!theirs) throw new Error(`liboqs-js lacks ${ours.name}`);
  console.log(`${size}: '${await decapsulationDigest(ours, theirs)}',`);
}
