// NIST's known-answer records, as PQClean hashes them for `nistkat-sha256`.
import { createCipheriv, createHash } from 'node:crypto';

const KEY_BYTES = 32;
const BLOCK_BYTES = 16;
const SEED_BYTES = KEY_BYTES + BLOCK_BYTES;

/** Gives the next `length` bytes. Each call is one call of `randombytes`. */
export type Draw = (length: number) => Uint8Array;

/**
 * AES-256 CTR_DRBG without a derivation function (SP 800-90A, 10.2.1). It rekeys after each draw,
 * so its output depends on how the draws are split.
 */
export function nistDrbg(seed: Uint8Array): Draw {
  let state: Uint8Array = new Uint8Array(SEED_BYTES);

  /** Encrypts `input` with the counter blocks that follow V. */
  function encrypt(input: Uint8Array): Uint8Array {
    const cipher = createCipheriv(
      'aes-256-ctr',
      state.subarray(0, KEY_BYTES),
      state.subarray(KEY_BYTES),
    );
    cipher.update(new Uint8Array(BLOCK_BYTES));
    return Uint8Array.from(cipher.update(input));
  }

  state = encrypt(seed);
  return (length) => {
    const wholeBlocks = Math.ceil(length / BLOCK_BYTES) * BLOCK_BYTES;
    const stream = encrypt(new Uint8Array(wholeBlocks + SEED_BYTES));
    state = stream.slice(wholeBlocks);
    return stream.slice(0, length);
  };
}

/** The seed of the first record, which seeds the generator that the scheme draws from. */
export function firstKatSeed(): Uint8Array {
  return nistDrbg(Uint8Array.from({ length: SEED_BYTES }, (_, i) => i))(SEED_BYTES);
}

/** Several draws, joined. */
export function drawEach(draw: Draw, lengths: readonly number[]): Uint8Array {
  return Uint8Array.from(Buffer.concat(lengths.map((length) => draw(length))));
}

export interface KemRecord {
  readonly publicKey: Uint8Array;
  readonly secretKey: Uint8Array;
  readonly cipherText: Uint8Array;
  readonly sharedSecret: Uint8Array;
}

/** SHA-256 of the first record's text, in hex. */
export function katDigest(record: KemRecord, seed = firstKatSeed()): string {
  const fields = {
    seed,
    pk: record.publicKey,
    sk: record.secretKey,
    ct: record.cipherText,
    ss: record.sharedSecret,
  };
  const hash = createHash('sha256').update('count = 0\n');
  for (const [name, bytes] of Object.entries(fields)) {
    hash.update(`${name} = ${Buffer.from(bytes).toString('hex').toUpperCase()}\n`);
  }
  return hash.digest('hex');
}

/** The first record of a signature scheme, whose randomness comes from `nistDrbg(seed)`. */
export function firstSignatureRecord() {
  const records = nistDrbg(Uint8Array.from({ length: SEED_BYTES }, (_, i) => i));
  const [seed, message] = [records(SEED_BYTES), records(33)];
  const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex').toUpperCase();
  const digestOf = ({ publicKey, secretKey }, signature: Uint8Array) =>
    createHash('sha256')
      .update(`count = 0\nseed = ${hex(seed)}\nmlen = ${message.length}\nmsg = ${hex(message)}\n`)
      .update(`pk = ${hex(publicKey)}\nsk = ${hex(secretKey)}\n`)
      .update(
        `smlen = ${signature.length + message.length}\nsm = ${hex(signature)}${hex(message)}\n`,
      )
      .digest('hex');
  return { draw: nistDrbg(seed), message, digestOf };
}
