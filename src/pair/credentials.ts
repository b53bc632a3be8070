// How a message of the first handshake shows who sent it, and to whom.
import { ascii, type Bytes, equalBytes } from '../base/bytes.js';
import { decode, encode, fixedBytes, struct } from '../base/codec.js';
import { ConclaveError } from '../base/errors.js';
import { hash } from '../core/hash.js';
import {
  computeFingerprint,
  formatFingerprint,
  signingKeyDigest,
} from '../identity/fingerprint.js';
import type { Setup } from './setup.js';

const SIGNING_CONTEXT = /* @__PURE__ */ ascii('pq-conclave/1/session');

export const CREDENTIALS_BYTES = 8 + 32 + 1952 + 3309;
const credentialsLayout = /* @__PURE__ */ struct({
  keyType: /* @__PURE__ */ fixedBytes(8),
  kemKeyDigest: /* @__PURE__ */ fixedBytes(32),
  signingKey: /* @__PURE__ */ fixedBytes(1952),
  signature: /* @__PURE__ */ fixedBytes(3309),
});

function signedDigest(setup: Setup, header: Uint8Array, body: Uint8Array): Bytes {
  return hash('session signed', [setup.binding, header, body], 64);
}

export function makeCredentials(setup: Setup, header: Uint8Array, body: Uint8Array): Bytes {
  const { keyType, kemKeyDigest, signing } = setup.identity;
  const digest = signedDigest(setup, header, body);
  return encode(credentialsLayout, {
    keyType,
    kemKeyDigest,
    signingKey: signing.publicKey,
    signature: setup.signature.sign(digest, SIGNING_CONTEXT, signing.secretKey),
  });
}

export function checkCredentials(
  setup: Setup,
  header: Uint8Array,
  body: Uint8Array,
  credentials: Uint8Array,
): void {
  const { keyType, kemKeyDigest, signingKey, signature } = decode(credentialsLayout, credentials);
  const sender = computeFingerprint(keyType, kemKeyDigest, signingKeyDigest(signingKey));
  if (!equalBytes(sender, setup.peer)) {
    throw new ConclaveError(
      'refused',
      `The message claims to be from ${formatFingerprint(sender)}, which is not this session's peer`,
    );
  }
  const digest = signedDigest(setup, header, body);
  if (!setup.signature.verify(signature, digest, SIGNING_CONTEXT, signingKey)) {
    throw new ConclaveError(
      'handshake-failed',
      "The peer's signature is wrong: it has another peer fingerprint, role or context, or the message is forged",
    );
  }
}
