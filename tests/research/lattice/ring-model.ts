// A plain, slow model of wasm/research/ring. A polynomial is an array of BigInt coefficients.
import { createHash } from 'node:crypto';

export type Poly = bigint[];
/** With `isSplit`, q is a prime that is 1 modulo 2n, and elements travel as their transforms. */
export type Ring = { n: number; q: bigint; isSplit: boolean };

export function times<T>(count: number, make: (index: number) => T): T[] {
  const made: T[] = [];
  for (let index = 0; index < Math.floor(count); index++) made.push(make(index));
  return made;
}
export const bit = (holds: boolean) => (holds ? 1n : 0n);
export const abs = (x: bigint) => (x < 0n ? -x : x);
export const mod = (x: bigint, q: bigint) => ((x % q) + q) % q;
/** The residue nearest to zero. */
export const centre = (x: bigint, q: bigint) => mod(x + q / 2n, q) - q / 2n;
export const bitLength = (x: bigint) => x.toString(2).length;

// Arithmetic over the integers, modulo x^n + 1.

export const add = (...terms: Poly[]): Poly =>
  terms[0].map((_, i) => terms.reduce((sum, term) => sum + term[i], 0n));
export const scale = (f: Poly, factor: bigint): Poly => f.map((x) => x * factor);
export const reduce = (f: Poly, q: bigint): Poly => f.map((x) => mod(x, q));

/** Multiplies the values at x = 2^128, whose digits are the coefficients if those fit 127 bits. */
export function multiply(f: Poly, g: Poly): Poly {
  const n = f.length;
  const lift = (count: number) => BigInt(`0x${`8${'0'.repeat(31)}`.repeat(count)}`);
  const digit = (x: bigint) => (x + 2n ** 127n).toString(16).padStart(32, '0');
  const value = (h: Poly) => BigInt(`0x${h.map(digit).reverse().join('')}`) - lift(n);
  const text = (value(f) * value(g) + lift(2 * n)).toString(16).padStart(64 * n, '0');
  const digits = text.match(/.{32}/g).map((hex) => BigInt(`0x${hex}`));
  return times(n, (i) => digits[2 * n - 1 - i] - digits[n - 1 - i]);
}

// Transforms.

export function power(base: bigint, exponent: bigint, p: bigint): bigint {
  if (exponent === 0n) return 1n;
  return (power((base * base) % p, exponent / 2n, p) * (exponent % 2n ? base : 1n)) % p;
}

function powers(base: bigint, count: number, p: bigint): Poly {
  let next = 1n;
  return times(count, (i) => (next = i === 0 ? 1n : (next * base) % p));
}

/** The values of f at each power of w, whose order is f's length. */
function evaluate(f: Poly, w: bigint, p: bigint): Poly {
  if (f.length === 1) return f;
  const half = f.length / 2;
  const part = (first: number) => times(half, (i) => f[2 * i + first]);
  const [even, odd] = [0, 1].map((first) => evaluate(part(first), (w * w) % p, p));
  return powers(w, f.length, p).map((x, k) => mod(even[k % half] + x * odd[k % half], p));
}

const roots = new Map<string, bigint>();

function smallestRoot({ n, q }: Ring): bigint {
  const key = `${n} ${q}`;
  for (let base = 2n; !roots.has(key); base++) {
    const root = power(base, (q - 1n) / BigInt(2 * n), q);
    if (power(root, BigInt(n), q) !== q - 1n) continue;
    const all = powers(root, 2 * n, q);
    roots.set(
      key,
      all.reduce((least, x, k) => (k % 2 && x < least ? x : least), q),
    );
  }
  return roots.get(key);
}

/** Index i of a transform holds the value at root^(2k + 1). This is k: see ntt_forward. */
function placeOf(i: number, n: number): number {
  const transposed = (i & ~15) | ((i & 3) << 2) | ((i >> 2) & 3);
  let reversed = 0;
  for (let mask = 1; mask < n; mask *= 2) reversed = 2 * reversed + (transposed & mask ? 1 : 0);
  return reversed;
}

export function transform(ring: Ring, f: Poly): Poly {
  const { n, q } = ring;
  const root = smallestRoot(ring);
  const twisted = powers(root, n, q).map((x, i) => x * f[i]);
  const values = evaluate(twisted, (root * root) % q, q);
  return times(n, (i) => values[placeOf(i, n)]);
}

export function inverseTransform(ring: Ring, transformed: Poly): Poly {
  const { n, q } = ring;
  const [root, divisor] = [smallestRoot(ring), BigInt(n)].map((x) => power(x, q - 2n, q));
  const values: Poly = Array(n);
  transformed.forEach((value, i) => (values[placeOf(i, n)] = value));
  const twisted = evaluate(values, (root * root) % q, q);
  return powers(root, n, q).map((x, i) => (x * twisted[i] * divisor) % q);
}

// Packing, least significant bit first.

export function pack(numbers: Poly, width = 1): Uint8Array {
  const bytes = new Uint8Array((numbers.length * width) / 8);
  let [pending, count, at] = [0n, 0, 0];
  for (const x of numbers) {
    pending |= BigInt.asUintN(width, x) << BigInt(count);
    for (count += width; count >= 8; count -= 8, pending >>= 8n)
      bytes[at++] = Number(pending & 255n);
  }
  return bytes;
}

export function unpack(bytes: Uint8Array, width = 1): Poly {
  return times((8 * bytes.length) / width, (i) => {
    const first = i * width;
    let x = 0n;
    for (let at = (first + width - 1) >> 3; at >= first >> 3; at--)
      x = 256n * x + BigInt(bytes[at]);
    return BigInt.asUintN(width, x >> BigInt(first & 7));
  });
}

export const elementBytes = ({ n, q }: Ring) => (n * bitLength(q)) / 8;

export function packElement(ring: Ring, f: Poly): Uint8Array {
  return pack(ring.isSplit ? transform(ring, f) : reduce(f, ring.q), bitLength(ring.q));
}

/** Reads the element that the bytes start with. Nothing if a number is not below q. */
export function unpackElement(ring: Ring, bytes: Uint8Array): Poly | undefined {
  const numbers = unpack(bytes.subarray(0, elementBytes(ring)), bitLength(ring.q));
  if (numbers.some((x) => x >= ring.q)) return undefined;
  return ring.isSplit ? inverseTransform(ring, numbers) : numbers;
}

// Sampling.

/** Gives the stream's next bytes, a multiple of 8. */
export type Stream = (length: number) => Buffer;

/** Four SHAKE256 instances give eight bytes each in turn. */
export function stream(seed: Uint8Array, label: number): Stream {
  const squeeze = (instance: number, outputLength: number) =>
    createHash('shake256', { outputLength })
      .update(seed)
      .update(Uint32Array.of(label, instance))
      .digest();
  let outputs = times(4, () => Buffer.alloc(0));
  let word = 0;
  const nextWord = () => {
    const at = 8 * (word >> 2);
    if (at === outputs[0].length) outputs = times(4, (k) => squeeze(k, 2 * at + 1024));
    return outputs[word++ % 4].subarray(at, at + 8);
  };
  return (length) => Buffer.concat(times(length / 8, nextWord));
}

export function words(read: Stream, count: number): Poly {
  const bytes = read(8 * count);
  return times(count, (i) => bytes.readBigUInt64LE(8 * i));
}

export const randomBits = (read: Stream, count: number): Poly => unpack(read(count / 8));

const BATCH = 64;
const inBatches = (count: number, batch: () => Poly): Poly => times(count / BATCH, batch).flat();

export function uniform(read: Stream, count: number, q: bigint): Poly {
  const kept: Poly = [];
  while (kept.length < count) {
    const candidates = words(read, BATCH).map((word) => BigInt.asUintN(bitLength(q), word));
    kept.push(...candidates.filter((x) => x < q));
  }
  return kept.slice(0, count);
}

/** The number of ones in 2k bits, less k. */
export function binomial(read: Stream, count: number, k: number): Poly {
  const ones = times(256, (byte) => BigInt(byte.toString(2).replaceAll('0', '').length));
  return inBatches(count, () => {
    const rows = times(k / 4, () => Array.from(read(BATCH), (byte) => ones[byte]));
    return add(...rows).map((sum) => sum - BigInt(k));
  });
}

const ONE = 2n ** 320n;

/** Entry k is floor(2^126·P(|x| > k)). The variance is a multiple of 1 / ONE. */
function tailTable(variance: bigint): Poly {
  let base = 0n; // exp(-1 / 2σ²)
  for (let k = 1n, term = ONE; term !== 0n; term = (-term * ONE) / (2n * variance * k++)) {
    base += term;
  }
  const weights = [ONE];
  for (let ratio = base; weights.at(-1) > 0n; ratio = (ratio * base * base) / ONE / ONE) {
    weights.push((weights.at(-1) * ratio) / ONE);
  }
  const beyond = (k: number) => 2n * weights.slice(k + 1).reduce((sum, x) => sum + x, 0n);
  const total = ONE + beyond(0);
  return weights.map((_, k) => (beyond(k) << 126n) / total).filter((entry) => entry > 0n);
}

/** The tables for σ = numerator / denominator: one, and then one of σ = 9 for each step. */
export function gaussianTables(numerator: bigint, denominator = 1n): Poly[] {
  let variance = (ONE * numerator ** 2n) / denominator ** 2n;
  let steps = 0;
  for (; variance >= 17n * 81n * ONE; steps++) variance = (variance - 81n * ONE) / 16n;
  return [tailTable(variance), ...Array(steps).fill(tailTable(81n * ONE))];
}

export function gaussian(read: Stream, count: number, tables: Poly[]): Poly {
  const fromTable = (table: Poly) => {
    const [low, high] = [words(read, BATCH), words(read, BATCH)];
    return times(BATCH, (i) => {
      const u = (BigInt.asUintN(63, high[i]) << 63n) + BigInt.asUintN(63, low[i]);
      const magnitude = BigInt(table.filter((entry) => u < entry).length);
      return high[i] >> 63n ? -magnitude : magnitude;
    });
  };
  return inBatches(count, () => tables.map(fromTable).reduce((x, y) => add(scale(x, 4n), y)));
}

// Reconciliation, of coefficients in [0, q).

/** Ding's Sig, which without coins is the Cha of Zhang et al. */
export const parityHint = (v: Poly, q: bigint, coins?: Poly): Poly =>
  v.map((x, i) => bit(abs(centre(x, q) - (coins?.[i] ?? 0n)) > q / 4n));

/** Mod2. */
export const parityKey = (v: Poly, q: bigint, hint: Poly): Poly =>
  v.map((x, i) => mod(centre(x + (hint[i] * (q - 1n)) / 2n, q), 2n));

/** For each 64 coefficients, the coins have 64 bits to subtract and then 64 to add. */
export function peikertHint(v: Poly, q: bigint, coins: Poly): { hint: Poly; key: Poly } {
  const quarters = v.map((x, i) => {
    const at = i + 64 * (i >> 6);
    return (2n * mod(2n * x - coins[at] + coins[at + 64], 2n * q)) / q;
  });
  return { hint: quarters.map((x) => x % 2n), key: quarters.map((x) => bit(x === 1n || x === 2n)) };
}

export const peikertKey = (w: Poly, q: bigint, hint: Poly): Poly =>
  w.map((x, i) =>
    bit(hint[i] ? q <= 8n * x && 8n * x < 5n * q : 3n * q <= 8n * x && 8n * x < 7n * q),
  );
