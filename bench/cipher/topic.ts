// ChaCha20-Poly1305 as rooms call it: bytes in, fresh bytes out, and the module's memory wiped.
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { type Bytes, equalBytes, NO_BYTES } from '../../src/base/bytes.js';
import { randomBytes } from '../../src/base/random.js';
import { decrypt, encrypt, KEY_BYTES, NONCE_BYTES } from '../../src/core/aead.js';
import { instantiateCore } from '../../src/core/load.js';
import type { Backend } from '../../src/core/module.js';
import { conclave, portableBuild } from '../harness/contenders.js';
import { casesOfCalls } from '../harness/measure.js';
import type { Run } from '../harness/run.js';
import type { Benchmark, Case, Contender } from '../harness/types.js';

const SIZES = { '32 bytes': 32, '50 bytes': 50, '1 KiB': 1024, '1 MiB': 1024 * 1024 };
const noble: Contender = { name: '@noble/ciphers', kind: 'package' };

interface Cipher {
  readonly contender: Contender;
  seal(plaintext: Bytes): Uint8Array;
  open(sealed: Uint8Array): Uint8Array | undefined;
}

const inputs = {
  key: randomBytes(KEY_BYTES),
  nonce: randomBytes(NONCE_BYTES),
  associated: NO_BYTES,
};

async function ours(contender: Contender, backend: Backend): Promise<Cipher> {
  const core = await instantiateCore(backend);
  return {
    contender,
    seal: (plaintext) => encrypt(core, inputs, plaintext),
    open: (sealed) => decrypt(core, inputs, sealed),
  };
}

const theirs: Cipher = {
  contender: noble,
  seal: (plaintext) => chacha20poly1305(inputs.key, inputs.nonce).encrypt(plaintext),
  open: (sealed) => chacha20poly1305(inputs.key, inputs.nonce).decrypt(sealed),
};

function casesOf(cipher: Cipher, plaintext: Bytes): Case[] {
  const sealed = theirs.seal(plaintext);
  const opened = cipher.open(sealed) ?? NO_BYTES;
  if (!equalBytes(cipher.seal(plaintext), sealed) || !equalBytes(opened, plaintext)) {
    throw new Error(`${cipher.contender.name} disagrees with ${noble.name}`);
  }
  return casesOfCalls(cipher.contender, {
    seal: () => cipher.seal(plaintext),
    open: () => cipher.open(sealed),
  });
}

function benchmarkOf([size, length]: [string, number]): Benchmark {
  return {
    name: `ChaCha20-Poly1305, ${size}`,
    async open() {
      const ciphers = [await ours(conclave, 'simd'), await ours(portableBuild, 'portable'), theirs];
      const plaintext = randomBytes(length);
      return { cases: ciphers.flatMap((cipher) => casesOf(cipher, plaintext)) };
    },
  };
}

export default async function (run: Run): Promise<void> {
  await run.measure(Object.entries(SIZES).map(benchmarkOf));
  for (const operation of ['seal', 'open']) {
    const ratio = run.ratio('ChaCha20-Poly1305, 1 MiB', [operation], noble, conclave);
    run.target(`ChaCha20-Poly1305 against ${noble.name}: ${operation} 1 MiB`, ratio, 'at least', 4);
  }
}
