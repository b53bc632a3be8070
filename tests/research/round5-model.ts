// Round5's CPA KEM without a ring, for τ = 2, in the plainest terms. No package has its designers'
// code, so this stands in for a peer. It shares nothing with the C.
import { cshake128, cshake256 } from '@noble/hashes/sha3-addons.js';
import { concatBytes } from '@noble/hashes/utils.js';

/** q, p, t and b are numbers of bits. */
export const round5Sets = {
  R5N1_1KEM_0d: { kappa: 16, d: 594, h: 238, q: 13, p: 10, t: 7, b: 3, width: 7, xof: cshake128 },
  R5N1_5KEM_0d: { kappa: 32, d: 1186, h: 712, q: 15, p: 12, t: 7, b: 4, width: 8, xof: cshake256 },
};

const POOL = 2048;
const times = (count: number, each) => Array.from({ length: count }, (_, i) => each(i));

function pack(numbers: number[], bits: number): Uint8Array {
  const bytes = new Uint8Array(Math.ceil((numbers.length * bits) / 8));
  for (let at = 0; at < numbers.length * bits; at++) {
    bytes[at >> 3] |= ((numbers[Math.floor(at / bits)] >> (at % bits)) & 1) << (at % 8);
  }
  return bytes;
}

/** Bits beyond the end are zero. */
function unpack(bytes: Uint8Array, count: number, bits: number): number[] {
  const numbers = new Array(count).fill(0);
  for (let at = 0; at < count * bits; at++) {
    numbers[Math.floor(at / bits)] |= (((bytes[at >> 3] ?? 0) >> (at % 8)) & 1) << (at % bits);
  }
  return numbers;
}

const round = (value: number, constant: number, from: number, to: number) =>
  ((value + constant) >> (from - to)) & (2 ** to - 1);

/** The inner product with a secret column. */
function dot(places: number[], vector: Uint16Array): number {
  let sum = 0;
  for (let i = 0; i < places.length; i += 2) sum += vector[places[i]] - vector[places[i + 1]];
  return sum;
}

function transpose(rows: Uint16Array[]): Uint16Array[] {
  const columns = times(rows[0].length, () => new Uint16Array(rows.length));
  for (let i = 0; i < rows.length; i++) {
    for (let j = 0; j < columns.length; j++) columns[j][i] = rows[i][j];
  }
  return columns;
}

const inRows = (numbers: number[], length: number): Uint16Array[] =>
  times(numbers.length / length, (i) =>
    Uint16Array.from(numbers.slice(i * length, (i + 1) * length)),
  );

export function round5Model(name: keyof typeof round5Sets) {
  const { kappa, d, h, q, p, t, b, width, xof } = round5Sets[name];
  const mu = Math.ceil((8 * kappa) / b);
  const matrixBytes = Math.ceil((d * width * p) / 8);
  const h1 = 2 ** (q - p - 1);
  const h2 = 2 ** (q - Math.max(p, q - p + t) - 1);
  const h3 = 2 ** (p - t - 1) + 2 ** (p - b - 1) - h2;

  function drbg(seed: Uint8Array, personalization?: Uint8Array): () => number {
    const stream = xof.create({ personalization }).update(seed);
    return () => Buffer.from(stream.xof(2)).readUInt16LE();
  }

  /** Its rows. Bits from q up do not matter. */
  function createA(sigma: Uint8Array): Uint16Array[] {
    const pool = times(POOL, drbg(sigma));
    const twice = Uint16Array.from([...pool, ...pool]);
    const [next, starts] = [drbg(sigma, Uint8Array.of(0, 1)), new Set<number>()];
    while (starts.size < d) starts.add(next() % POOL);
    return [...starts].map((start) => twice.subarray(start, start + d));
  }

  /** For each column, the places of its 1s and -1s in turn. */
  function createSecret(seed: Uint8Array): number[][] {
    const next = drbg(seed);
    return times(width, () => {
      const places = new Set<number>();
      while (places.size < h) {
        const place = Math.floor(next() / Math.floor(2 ** 16 / d));
        if (place < d) places.add(place);
      }
      return [...places];
    });
  }

  const derive = (message: Uint8Array, cipherText: Uint8Array) =>
    xof(concatBytes(message, cipherText), { dkLen: kappa });
  /** The first entries of a matrix of this width, by rows. */
  const entries = (count: number, entry) =>
    times(count, (i) => entry(Math.floor(i / width), i % width));

  return {
    keygen(seed: Uint8Array) {
      const [sigma, secretKey] = [seed.slice(0, kappa), seed.slice(kappa)];
      const [A, S] = [createA(sigma), createSecret(secretKey)];
      const B = entries(d * width, (row, k) => round(dot(S[k], A[row]), h1, q, p));
      return { publicKey: concatBytes(sigma, pack(B, p)), secretKey };
    },

    encapsulate(publicKey: Uint8Array, coins: Uint8Array) {
      const [message, R] = [coins.slice(0, kappa), createSecret(coins.slice(kappa))];
      const A = transpose(createA(publicKey.slice(0, kappa)));
      const B = transpose(inRows(unpack(publicKey.slice(kappa), d * width, p), width));
      const U = R.flatMap((places) => A.map((column) => round(dot(places, column), h2, q, p)));
      const X = entries(mu, (k, l) => round(dot(R[l], B[k]), h2, p, t));
      const v = unpack(message, mu, b).map((symbol, i) => X[i] + (symbol << (t - b)));
      const cipherText = concatBytes(pack(U, p), pack(v, t));
      return { cipherText, sharedSecret: derive(message, cipherText) };
    },

    decapsulate(cipherText: Uint8Array, secretKey: Uint8Array) {
      const [S, U] = [createSecret(secretKey), inRows(unpack(cipherText, d * width, p), d)];
      const X = entries(mu, (k, l) => dot(S[k], U[l]));
      const v = unpack(cipherText.slice(matrixBytes), mu, t);
      const symbols = v.map((each, i) => round((each << (p - t)) - X[i], h3, p, b));
      return derive(pack(symbols, b).slice(0, kappa), cipherText);
    },
  };
}
