// The equations of the lattice KEMs, with the byte layouts of wasm/research/lattice-kem.
import { createHash } from 'node:crypto';
import * as m from './ring-model.js';
import { add, bit, mod, multiply, type Poly, reduce, times } from './ring-model.js';

const join = (...parts: Uint8Array[]) => Uint8Array.from(Buffer.concat(parts));
const xor = (a: Uint8Array, b: Uint8Array) => a.map((byte, i) => byte ^ b[i]);
const sum = (terms: Poly) => terms.reduce((total, x) => total + x);

/** The four coefficients of each key bit. */
const points = (v: Poly) => times(v.length / 4, (i) => times(4, (j) => v[i + (j * v.length) / 4]));

function helpRec(v: Poly, q: bigint, coins: Poly): Poly {
  const hints = points(v).map((point, i) => {
    const x = point.map((value) => 8n * value + 4n * coins[i]);
    const near = x.map((value) => (value / q + 1n) >> 1n);
    const k = bit(sum(x.map((value, j) => m.abs(value - 2n * q * near[j]))) >= 2n * q);
    const u = k ? x.map((value) => (value / q) >> 1n) : near;
    return reduce([u[0] - u[3], u[1] - u[3], u[2] - u[3], k + 2n * u[3]], 4n);
  });
  const c = times(4, (j) => hints.map((hint) => hint[j])).flat();
  return [...c.map((x) => x % 2n), ...c.map((x) => x / 2n)];
}

function rec(w: Poly, q: bigint, hint: Poly): Poly {
  const hints = points(w.map((_, i) => hint[i] + 2n * hint[w.length + i]));
  return points(w).map((point, i) => {
    const c = hints[i];
    const y = point.map((value, j) => 8n * value - q * (j < 3 ? 2n * c[j] + c[3] : c[3]));
    return bit(sum(y.map((value) => m.abs(m.centre(value, 8n * q)))) < 8n * q);
  });
}

/** `send` turns p·r + e into key bits and a hint, and `receive` turns u·s and that into the same. */
const schemes = {
  DXL: {
    send({ n, q }, v, read) {
      const hint = m.parityHint(v, q, m.randomBits(read, n));
      return { key: m.parityKey(v, q, hint), hint: m.pack(hint) };
    },
    receive: ({ q }, w, hint, error) => m.parityKey(reduce(add(w, error()), q), q, m.unpack(hint)),
  },
  BCNS: {
    send({ n, q }, v, read) {
      const { key, hint } = m.peikertHint(v, q, m.randomBits(read, 2 * n));
      return { key, hint: m.pack(hint) };
    },
    receive: ({ q }, w, hint) => m.peikertKey(w, q, m.unpack(hint)),
  },
  LPR: {
    send(ring, v, read) {
      const key = m.randomBits(read, ring.n);
      return { key, hint: m.packElement(ring, add(v, m.scale(key, ring.q / 2n))) };
    },
    receive: (ring, w, hint) =>
      m
        .unpackElement(ring, hint)
        ?.map((v, i) => 4n * mod(v - w[i], ring.q))
        .map((x) => bit(ring.q < x && x < 3n * ring.q)),
  },
  NewHope: {
    send({ n, q }, v, read) {
      const hint = helpRec(v, q, m.randomBits(read, n / 4));
      return { key: rec(v, q, hint), hint: m.pack(hint) };
    },
    receive: ({ q }, w, hint) => rec(w, q, m.unpack(hint)),
  },
};

export const rings = {
  'DXL-76': { n: 512, q: 536881153n, isSplit: true },
  'DXL-150': { n: 1024, q: 2147493889n, isSplit: false },
  'BCNS-91': { n: 512, q: 46565383n, isSplit: false },
  'BCNS-180': { n: 1024, q: 131964963n, isSplit: false },
  'LPR-100': { n: 512, q: 12865537n, isSplit: true },
  'LPR-192': { n: 1024, q: 52457473n, isSplit: true },
  'NewHope-106': { n: 512, q: 12289n, isSplit: true },
  'NewHope-229': { n: 1024, q: 12289n, isSplit: true },
  'NewHope-CCA-106': { n: 512, q: 12289n, isSplit: true },
  'NewHope-CCA-229': { n: 1024, q: 12289n, isSplit: true },
};

const PURPOSES = ['a', 'keygen', 'encaps', 'decaps', 'key', 'reject', 'public', 'coins', 'mask'];
const DOMAIN = Buffer.from('pq-conclave/1/lattice kem'.padEnd(32, '\0'));
const NARROW = m.gaussianTables(319n, 100n);

const labelOf = (name: string, purpose: string) =>
  256 * Object.keys(rings).indexOf(name) + PURPOSES.indexOf(purpose);

function hash(name: string, purpose: string, ...parts: Uint8Array[]): Uint8Array {
  const label = Uint32Array.of(labelOf(name, purpose));
  const digest = createHash('sha3-256').update(DOMAIN).update(label);
  return join(digest.update(join(...parts)).digest());
}

function cpaModel(name: string) {
  const ring = rings[name];
  const { n, q } = ring;
  const size = m.elementBytes(ring);
  const kind = name.split('-')[0];
  const hasOwnA = /^NewHope-\d/.test(name);
  const open = (seed, purpose) => m.stream(seed, labelOf(name, purpose));
  const noise = (read) =>
    kind === 'NewHope' ? m.binomial(read, n, n === 512 ? 24 : 16) : m.gaussian(read, n, NARROW);
  const error = (read) => m.scale(noise(read), kind === 'DXL' ? 2n : 1n);
  const noisy = (f, g, read) => reduce(add(multiply(f, g), error(read)), q);

  function expandA(seed: Uint8Array): Poly {
    const read = open(seed, 'a');
    if (kind !== 'NewHope') return m.uniform(read, n, q);
    const kept = m.unpack(read(3 * n), 16).filter((x) => x < 5n * q);
    return m.inverseTransform(ring, reduce(kept.slice(0, n), q));
  }

  const fixedA = hasOwnA ? undefined : expandA(DOMAIN);
  const reject = (cipherText, secretKey) =>
    hash(name, 'reject', secretKey.subarray(n, n + 32), cipherText);

  return {
    reject,
    keygen(seed) {
      const read = open(seed, 'keygen');
      const [z, seedOfA, s] = [read(32), read(hasOwnA ? 32 : 0), noise(read)];
      return {
        publicKey: join(m.packElement(ring, noisy(fixedA ?? expandA(seedOfA), s, read)), seedOfA),
        secretKey: join(m.pack(s, 8), z),
      };
    },
    encapsulate(publicKey, coins) {
      const read = open(coins, 'encaps');
      const r = noise(read);
      const v = noisy(m.unpackElement(ring, publicKey), r, read);
      const { key, hint } = schemes[kind].send(ring, v, read);
      const u = noisy(fixedA ?? expandA(publicKey.subarray(size)), r, read);
      return {
        cipherText: join(m.packElement(ring, u), hint),
        sharedSecret: hash(name, 'key', m.pack(key)),
      };
    },
    decapsulate(cipherText, secretKey) {
      const s = m.unpack(secretKey.subarray(0, n), 8).map((x) => BigInt.asIntN(8, x));
      const u = m.unpackElement(ring, cipherText);
      const key =
        u &&
        schemes[kind].receive(ring, reduce(multiply(u, s), q), cipherText.subarray(size), () =>
          error(open(secretKey.subarray(n), 'decaps')),
        );
      return key ? hash(name, 'key', m.pack(key)) : reject(cipherText, secretKey);
    },
  };
}

function ccaModel(name: string) {
  const cpa = cpaModel(name);
  function seal(publicKey, rho, key) {
    const coins = hash(name, 'coins', hash(name, 'public', publicKey), rho, key);
    const { cipherText, sharedSecret } = cpa.encapsulate(publicKey, coins);
    return join(cipherText, xor(sharedSecret, rho), xor(hash(name, 'mask', rho), key));
  }
  return {
    keygen(seed) {
      const { publicKey, secretKey } = cpa.keygen(seed);
      return { publicKey, secretKey: join(secretKey, publicKey, hash(name, 'public', publicKey)) };
    },
    encapsulate(publicKey, coins) {
      const [rho, key] = [coins.slice(0, 32), coins.slice(32)];
      return { cipherText: seal(publicKey, rho, key), sharedSecret: key };
    },
    decapsulate(cipherText, secretKey) {
      const rho = xor(cpa.decapsulate(cipherText, secretKey), cipherText.subarray(-64));
      const key = xor(hash(name, 'mask', rho), cipherText.subarray(-32));
      const sealed = seal(secretKey.subarray(rings[name].n + 32, -32), rho, key);
      return Buffer.from(sealed).equals(cipherText) ? key : cpa.reject(cipherText, secretKey);
    },
  };
}

export const modelOf = (name: string) => (name.includes('CCA') ? ccaModel(name) : cpaModel(name));
