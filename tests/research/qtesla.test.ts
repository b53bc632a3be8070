import { sha3_256, shake128 } from '@noble/hashes/sha3.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { simulateGroup } from 'pq-conclave/group';
import { peikert } from 'pq-conclave/pair';
import { aponSuite, blissI, choiSuite, qTeslaPI } from 'pq-conclave/research';
import { describe, expect, test } from 'vitest';
import { qTeslaFamily, qTeslaIn } from '../../src/research/qtesla.js';
import { seeded } from '../support/seeded.js';
import { testVectors, toHex } from '../support/vectors.js';
import { backends, watchMemory, withBitFlipped } from './kem-behaviour.js';
import { firstSignatureRecord } from './nist-kat.js';
import { traced } from './trace.js';

const SIGNATURE_BYTES = 2592;
const NOISE_BYTES = 5 * 1024;
const Q = 343_576_577;

/**
 * Digests of what PQClean's code, from the crate pqcrypto-qtesla 0.1.1, gives for 34 zero bytes.
 * No npm package has that code.
 */
const pqclean = {
  /** The signers of native-bench/schemes.c. `npm run bench -- qtesla --runtime native` prints it. */
  signers: 'ccebc362fa0a99ec78157334900beda402b4f89a877aa3d939b45a42a88fd418',
  /** The signature of signer 0 with coins 473, whose mask skips a draw, as one in 1,024 does. */
  skipping: 'b7bb41ca0a3769145a39af65e10ba15f647ad9c55b91222f2db0de2edc8e3f8a',
};

const numbered = (number: number) =>
  new Uint8Array(Uint32Array.of(number, 0, 0, 0, 0, 0, 0, 0).buffer);

/** With chosen coins, and without the framing of a context. */
function signBare(module, message: Uint8Array, secretKey: Uint8Array, coins: Uint8Array) {
  const output = module.reserve(SIGNATURE_BYTES);
  const inputs = [module.place(message), message.length, module.place(secretKey)];
  module.exports.signature_create(0, output, ...inputs, module.place(coins));
  const signature = module.take(output, SIGNATURE_BYTES);
  module.release(module.exports.stack_end());
  return signature;
}

describe.each(backends)('%s qTESLA', { timeout: 120_000 }, async (backend) => {
  const module = await qTeslaFamily.instantiate(backend);
  const { bytes } = seeded('qTESLA');
  // The first call builds public tables.
  const { publicKey, secretKey } = qTeslaIn(module).keygen(numbered(0));
  const scheme = watchMemory(module)(qTeslaIn(module));
  const [message, context] = [bytes(100), bytes(20)];

  testVectors(
    'pqclean-nistkat',
    ({ sha256 }) => {
      const record = firstSignatureRecord();
      const keys = scheme.keygen(record.draw(32));
      const signature = signBare(module, record.message, keys.secretKey, record.draw(32));
      expect(record.digestOf(keys, signature)).toBe(sha256);
    },
    ({ id }) => id === 'qtesla-p-I',
  );

  test("gives PQClean's keys and signatures, and accepts them", () => {
    const framed = new Uint8Array(34);
    const transcript = shake128.create({ dkLen: 32 });
    for (let number = 0; number < 16; number++) {
      const keys = scheme.keygen(numbered(number));
      const signature = signBare(module, framed, keys.secretKey, numbered(number));
      transcript.update(concatBytes(keys.publicKey, keys.secretKey, signature));
      expect(scheme.verify(signature, framed.slice(2), Uint8Array.of(), keys.publicKey)).toBe(true);
    }
    expect(toHex(transcript.digest())).toBe(pqclean.signers);
    const skipping = signBare(module, framed, secretKey, numbered(473));
    expect(toHex(sha3_256(skipping))).toBe(pqclean.skipping);
  });

  test('accepts only the signed message and context, under the key and a fresh signature', () => {
    const signature = scheme.sign(message, context, secretKey);
    expect(scheme.sign(message, context, secretKey)).not.toEqual(signature);
    const inputs = [signature, message, context, publicKey];
    expect(scheme.verify(...inputs)).toBe(true);
    for (const [index, input] of inputs.entries()) {
      // Bit 27 of a key is a high bit of t.
      for (const bit of [27, 8 * input.length - 1]) {
        expect(scheme.verify(...inputs.with(index, withBitFlipped(input, bit)))).toBe(false);
      }
    }
  });

  test('accepts a key that is near its own, as its note says, but none that is not reduced', () => {
    const signature = signBare(module, Uint8Array.of(0, 0), secretKey, numbered(0));
    const acceptsWith = (addend: number) => {
      const key = Buffer.from(publicKey);
      // Every eighth coefficient starts a byte. Take one with room for q in its 29 bits.
      let at = 0;
      while ((key.readUInt32LE(at) % 2 ** 29) + Q >= 2 ** 29) at += 29;
      key.writeUInt32LE(key.readUInt32LE(at) + addend, at);
      return scheme.verify(signature, Uint8Array.of(), Uint8Array.of(), key);
    };
    expect([1, Q].map(acceptsWith)).toEqual([true, false]);
  });

  test('refuses to sign with a key whose s or e is too long', () => {
    for (const first of [0, NOISE_BYTES - 25]) {
      expect(() =>
        scheme.sign(message, context, secretKey.slice().fill(23, first, first + 25)),
      ).toThrow(expect.objectContaining({ code: 'invalid-secret-key' }));
    }
  });

  // Keys with the same seeds try the same masks, and for these coins reject them at the same steps.
  test('signs with the same branches, selects and addresses whatever s and e are', async () => {
    const { default: wasm } = await import(`../../src/core/generated/qtesla-${backend}.ts`);
    const tracer = await traced(wasm, true);
    const other = scheme.keygen(numbered(1)).secretKey;
    other.set(secretKey.subarray(NOISE_BYTES), NOISE_BYTES);
    const traceOf = (key: Uint8Array, coins: number) =>
      tracer.traceOf(() => signBare(tracer.module, message, key, numbered(coins)));
    // This one also builds the tables.
    traceOf(secretKey, 0);
    expect(traceOf(other, 0)).toBe(traceOf(secretKey, 0));
    expect(traceOf(secretKey, 1)).not.toBe(traceOf(secretKey, 0));
  });
});

describe('qTeslaPI()', () => {
  test.each([aponSuite, choiSuite])('signs for $name', async (load) => {
    const signature = await qTeslaPI();
    const suite = await load({ signature });
    expect(suite.name).toMatch(/\/qTESLA-p-I$/);
    expect(suite).toMatchObject({ status: 'experimental' });
    expect(suite.security).toContain(signature.security);
    const { keys } = await simulateGroup({ size: 3, suite });
    expect(keys).toEqual([keys[0], keys[0], keys[0]]);
  });

  test("signs for Peikert's exchange, which binds the key that qTESLA does not", async () => {
    const exchange = await peikert({ signature: await qTeslaPI() });
    const [ada, bob] = [await exchange.generateKeyPair(), await exchange.generateKeyPair()];
    async function run(bobsKey: Uint8Array) {
      const initiator = exchange.initiator({ keyPair: ada, peerPublicKey: bobsKey });
      const responder = exchange.responder({ keyPair: bob, peerPublicKey: ada.publicKey });
      const reply = await responder.next((await initiator.next()).message);
      const last = await initiator.next(reply.message);
      return [last.key, (await responder.next(last.message)).key];
    }
    const [first, second] = await run(bob.publicKey);
    expect(first).toHaveLength(32);
    expect(second).toEqual(first);
    await expect(run(withBitFlipped(bob.publicKey, 0))).rejects.toMatchObject({
      code: 'handshake-failed',
    });
  });

  test('a suite is as weak as its signature, and refuses one that could give a promise', async () => {
    expect(await aponSuite({ signature: await blissI() })).toMatchObject({ status: 'weak' });
    const signature = { ...(await qTeslaPI()), verify: async () => false };
    await expect(aponSuite({ signature })).rejects.toMatchObject({ code: 'invalid-argument' });
  });
});
