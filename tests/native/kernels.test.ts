import { sha3_256, shake128 } from '@noble/hashes/sha3.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { ml_kem1024, ml_kem512, ml_kem768 } from '@noble/post-quantum/ml-kem.js';
import { describeKernels } from './kernel-suite.js';
import { sourcesIn } from './program.js';

const EXCHANGES = 25;

/** What checks/exchanges.c must print. */
function transcriptsFromNoble(): string[] {
  const stream = shake128.create();
  return [ml_kem512, ml_kem768, ml_kem1024].map((kem) => {
    const transcript = sha3_256.create();
    for (let number = 0; number < EXCHANGES; number++) {
      const { publicKey, secretKey } = kem.keygen(stream.xof(64));
      const { cipherText, sharedSecret } = kem.encapsulate(publicKey, stream.xof(32));
      const changed = Math.floor(((cipherText.length - 1) * number) / (EXCHANGES - 1));
      const forged = cipherText.map((byte, i) => (i === changed ? byte ^ 1 : byte));
      const rejected = kem.decapsulate(forged, secretKey);
      for (const part of [publicKey, secretKey, cipherText, sharedSecret, sharedSecret, rejected]) {
        transcript.update(part);
      }
    }
    return bytesToHex(transcript.digest());
  });
}

describeKernels(sourcesIn(['wasm/keccak', 'wasm/mlkem', 'wasm/mldsa', 'tests/native/checks']), [
  ['has the round constants that FIPS 202 generates', 'round-constants'],
  ['permutes each lane as it does a single state', 'permutation'],
  ['hashes queued jobs as the plain sponge does, and wipes the states', 'queue'],
  ['begins a hash in the queue that a sponge finishes', 'queue-for-sponge'],
  ['hashes indexed items as the plain sponge does', 'indexed'],
  ['computes the NTT within its bound', 'ntt'],
  ['computes the inverse NTT within its bound', 'inverse-ntt'],
  ['computes inner products within their bound', 'inner-product'],
  ['reduces every 16-bit value', 'reduction'],
  ['compresses every 16-bit value to every width', 'compression'],
  ['packs and unpacks at every width', 'packing'],
  ['samples uniformly with every pattern of rejections', 'uniform-sampler'],
  ['samples noise', 'noise-sampler'],
  ["computes ML-DSA's NTT within its bound", 'dsa-ntt'],
  ["computes and inverts ML-DSA's inner products at their bounds", 'dsa-inner-product'],
  ['rounds and decomposes every residue of ML-DSA', 'dsa-rounding'],
  ["takes a pair of ML-DSA's secrets apart", 'dsa-pairs'],
  ['finds one coefficient of ML-DSA that is at a bound, in every place', 'dsa-bounds'],
  ["packs and unpacks ML-DSA's polynomials at every width", 'dsa-packing'],
  ["samples ML-DSA's matrix and secrets", 'dsa-samplers'],
  ["samples ML-DSA's challenge", 'dsa-challenge'],
  ['refuses malformed keys and leaves no output', 'key-checks'],
  [
    'agrees with @noble/post-quantum, from bytes and from prepared keys',
    'transcripts',
    transcriptsFromNoble(),
  ],
]);
