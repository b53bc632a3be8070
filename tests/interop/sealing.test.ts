// The "Formats" section of docs/sealing.md on the @noble packages, against the library.
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { shake256 } from '@noble/hashes/sha3.js';
import { ml_kem768_x25519 as xWing } from '@noble/post-quantum/hybrid.js';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { expect, test } from 'vitest';
import * as library from '../../src/identity/index.js';
import { createIdentity } from '../../src/index.js';
import { failure } from '../support/failure.js';
import {
  fingerprintText,
  kemKeyHash,
  KEY_TYPE,
  readIdentity,
  readText,
  writeText,
} from './credentials.js';
import { H, hex, join, NOTHING, PREFIX, u16, u8 } from './notation.js';

const identity = await createIdentity();
const own = readIdentity(identity.export());
const secret = readText('conclave-identity-1-', identity.export());
const sealing = xWing.keygen(H('identity sealing seed', [secret]));
const head = join(KEY_TYPE, kemKeyHash(own.ek), own.vk);
const fingerprint = fingerprintText(own.fingerprint);
const login = { challenge: 'what the server drew', audience: 'https://example.org' };

const digestOf = (kind, body, implied) =>
  H(`${kind} statement`, [own.fingerprint, body, ...implied], 64);
const optionsOf = (kind) => ({ context: join(`${PREFIX}${kind} statement`) });

function write(kind, body, implied = [], options = optionsOf(kind)) {
  const signature = ml_dsa65.sign(digestOf(kind, body, implied), own.sk, options);
  return writeText(`conclave-${kind}-1-`, join(head, body, signature));
}

function expectStatement(text, kind, body, implied = []) {
  const payload = readText(`conclave-${kind}-1-`, text);
  const signature = payload.subarray(-3309);
  expect(hex(payload)).toBe(hex(join(head, body, signature)));
  expect(ml_dsa65.verify(signature, digestOf(kind, body, implied), own.vk, optionsOf(kind))).toBe(
    true,
  );
}

/** HPKE's base mode with a one-stage KDF, for its first message. */
function cipherOf(sharedSecret, context) {
  const sized = (value) => join(u16(value.length), value);
  const input = join(
    ...[sized(NOTHING), sized(sharedSecret), 'HPKE-v1', 'HPKE', u16(0x647a), u16(0x11), u16(3)],
    ...[sized('secret'), u16(32 + 12 + 64), u8(0), sized(NOTHING)],
    sized(join(`${PREFIX}sealed`, own.fingerprint)),
  );
  const keys = shake256(input, { dkLen: 44 });
  return chacha20poly1305(keys.subarray(0, 32), keys.subarray(32), join(context));
}

test('each side reads the public identity and the login proof that the other writes', async () => {
  const implied = [login.audience, login.challenge];
  expectStatement(await library.exportPublicIdentity(identity), 'public', sealing.publicKey);
  expectStatement(await library.signChallenge(identity, login), 'login', NOTHING, implied);
  expect(await library.importPublicIdentity(write('public', sealing.publicKey))).toEqual({
    fingerprint,
  });
  expect(await library.verifyChallenge(write('login', NOTHING, implied), login)).toEqual({
    fingerprint,
  });
});

test('each side opens what the other seals', async () => {
  const [data, context] = [join('a key'), 'Zoë’s notes'];
  const recipient = await library.importPublicIdentity(write('public', sealing.publicKey));
  const sealed = await library.sealTo(recipient, data, { context });
  expect(hex(sealed.subarray(0, 5))).toBe(hex(join('PQCS', u8(1))));
  const received = xWing.decapsulate(sealed.subarray(5, 1125), sealing.secretKey);
  expect(hex(cipherOf(received, context).decrypt(sealed.subarray(1125)))).toBe(hex(data));

  const { cipherText, sharedSecret } = xWing.encapsulate(sealing.publicKey);
  const theirs = join('PQCS', u8(1), cipherText, cipherOf(sharedSecret, context).encrypt(data));
  expect(hex(await library.openSealed(identity, theirs, { context }))).toBe(hex(data));
});

test("the handshake's key and the rooms' contexts serve for none of this", async () => {
  const { cipherText, sharedSecret } = xWing.encapsulate(own.ek);
  const sealed = join('PQCS', u8(1), cipherText, cipherOf(sharedSecret, '').encrypt(NOTHING));
  await expect(library.openSealed(identity, sealed)).rejects.toEqual(failure('bad-message'));
  for (const context of ['message', 'notice', 'session', 'public statement']) {
    const proof = write('login', NOTHING, [login.audience, login.challenge], {
      context: join(PREFIX + context),
    });
    await expect(library.verifyChallenge(proof, login)).rejects.toEqual(failure('unauthorized'));
  }
});

test('a sealing key that is signed but malformed is refused', async () => {
  await expect(
    library.importPublicIdentity(write('public', new Uint8Array(1216).fill(0xff))),
  ).rejects.toEqual(failure('invalid-identity', 'malformed'));
});
