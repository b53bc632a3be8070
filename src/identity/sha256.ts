// SHA-256 (FIPS 180-4), for a room's id alone. WebCrypto's needs a secure context, and a general
// library would be 3% of a page's download.
import { type Bytes, concatAll, uint32 } from '../base/bytes.js';

const BLOCK_BYTES = 64;
const ROUNDS = 64;

type State = [number, number, number, number, number, number, number, number];

/** Sections 4.2.2 and 5.3.3: the first 32 bits of the fractions of the first primes' roots. */
function rootFractions(count: number, root: (prime: number) => number): number[] {
  const primes: number[] = [];
  for (let n = 2; primes.length < count; n++) if (primes.every((it) => n % it)) primes.push(n);
  // No product is within 0.005 of a whole number, and an engine's error is below 0.00001.
  return primes.map((prime) => (root(prime) * 2 ** 32) | 0);
}

function rotate(word: number, bits: number): number {
  return (word >>> bits) | (word << (32 - bits));
}

export function sha256(message: Uint8Array): Bytes {
  const length = Math.ceil((message.length + 9) / BLOCK_BYTES) * BLOCK_BYTES;
  const padded = new Uint8Array(length);
  const view = new DataView(padded.buffer);
  padded.set(message);
  padded[message.length] = 0x80;
  view.setBigUint64(length - 8, BigInt(8 * message.length));

  const constants = rootFractions(ROUNDS, Math.cbrt);
  const schedule = new Int32Array(ROUNDS);
  const word = (index: number): number => schedule[index] ?? 0;
  let state = rootFractions(8, Math.sqrt);
  for (let offset = 0; offset < length; offset += BLOCK_BYTES) {
    let [a, b, c, d, e, f, g, h] = state as State;
    for (const [t, constant] of constants.entries()) {
      if (t < 16) {
        schedule[t] = view.getInt32(offset + 4 * t);
      } else {
        const [x, y] = [word(t - 15), word(t - 2)];
        const sigma0 = rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3);
        const sigma1 = rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10);
        schedule[t] = sigma1 + word(t - 7) + sigma0 + word(t - 16);
      }
      const sum0 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
      const sum1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
      const t1 = h + sum1 + ((e & f) ^ (~e & g)) + constant + word(t);
      const t2 = sum0 + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
    }
    const before = state;
    state = [a, b, c, d, e, f, g, h].map((it, i) => (it + (before[i] ?? 0)) | 0);
  }
  padded.fill(0);
  schedule.fill(0);
  return concatAll(state.map(uint32));
}
