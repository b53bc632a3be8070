// The exchange of Peikert's "Lattice Cryptography for the Internet": SIGMA with a KEM in place of
// Diffie-Hellman. docs/pair.md gives the messages.
import { type Bytes, concat, encodeText, equalBytes, wipe } from '../base/bytes.js';
import { checkOptions } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { loadCore } from '../core/load.js';
import { checkKem } from '../kem/checks.js';
import { generateEphemeralKey, type StaticPublicKey } from '../kem/held-keys.js';
import type { EphemeralKem } from '../kem/single-use.js';
import { xWing } from '../kem/standard.js';
import { maskSignature } from '../sign/mask.js';
import { resolveSignature, type SignatureName } from '../sign/schemes.js';
import type { SignatureLike } from '../sign/types.js';
import {
  type Conversation,
  decapsulateFromPeer,
  encapsulateToOffer,
  PAIR_KEY_BYTES,
  type PairSetup,
} from './exchange.js';
import type { Role } from './party.js';
import { createExchange, type Exchange } from './two-party.js';

const SESSION_ID_BYTES = 32;
const TAG_BYTES = 32;

export interface PeikertOptions {
  /** For the key that lasts one exchange, so it may be single-use. X-Wing by default. */
  kem?: EphemeralKem;
  /** For long-term keys: a name, or a scheme. `'ML-DSA-65'` by default. */
  signature?: SignatureName | SignatureLike;
}

/** What one party knows once the KEM has run. */
interface Agreement {
  readonly setup: PairSetup;
  readonly transcript: Uint8Array;
  readonly secret: Uint8Array;
}

/** Keeps each role's signature apart from the other's, and from any other use of the key. */
function contextOf(role: Role): Bytes {
  return encodeText(`pq-conclave/1/peikert ${role}`);
}

function transcriptOf(setup: PairSetup, offer: Uint8Array, cipherText: Uint8Array): Bytes {
  return hash('peikert transcript', [setup.binding, offer, cipherText]);
}

/** Ties the signer's identity to the shared secret, which a signature alone does not. */
function tagOf({ secret, transcript }: Agreement, role: Role, signer: StaticPublicKey): Bytes {
  return hash(`peikert ${role} tag`, [secret, transcript, signer.digest], TAG_BYTES);
}

function deriveKey({ secret, transcript, setup }: Agreement, role: Role): Bytes {
  const digests = [setup.own.publicKey.digest, setup.peer.digest];
  if (role === 'responder') digests.reverse();
  return hash('peikert key', [secret, transcript, ...digests], PAIR_KEY_BYTES);
}

/** Masks or unmasks. The signer's own randomness is in the transcript, so no mask serves twice. */
function masked(
  { setup, transcript }: Omit<Agreement, 'secret'>,
  signer: Role,
  signature: Uint8Array,
): Uint8Array {
  if (!setup.maskSecret) return signature;
  return maskSignature(setup.maskSecret, concat(contextOf(signer), transcript), signature);
}

/** The signature and the tag with which this party proves who it is. */
async function prove(scheme: SignatureLike, agreement: Agreement, role: Role): Promise<Bytes> {
  const { own } = agreement.setup;
  const signature = await scheme.sign(agreement.transcript, contextOf(role), own.secretKey);
  if (signature.length !== scheme.lengths.signature) {
    const text = `Every ${scheme.name} signature must have ${scheme.lengths.signature} bytes`;
    throw new ConclaveError('invalid-argument', text);
  }
  return concat(masked(agreement, role, signature), tagOf(agreement, role, own.publicKey));
}

async function checkSignature(
  scheme: SignatureLike,
  agreement: Omit<Agreement, 'secret'>,
  signer: Role,
  proof: Uint8Array,
): Promise<void> {
  const { setup, transcript } = agreement;
  const signature = masked(agreement, signer, proof.subarray(0, -TAG_BYTES));
  const context = contextOf(signer);
  // A binding to a C library might refuse with -1.
  const verdict: unknown = await scheme.verify(signature, transcript, context, setup.peer.bytes);
  if (verdict === true) return;
  throw new ConclaveError(
    'handshake-failed',
    `The ${signer}'s signature is wrong: it has another key or context, or a message was altered`,
  );
}

function checkTag(agreement: Agreement, signer: Role, proof: Uint8Array): void {
  if (equalBytes(proof.subarray(-TAG_BYTES), tagOf(agreement, signer, agreement.setup.peer)))
    return;
  throw new ConclaveError('handshake-failed', `The ${signer}'s tag is wrong`);
}

async function* initiate(kem: EphemeralKem, scheme: SignatureLike, setup: PairSetup): Conversation {
  const ephemeral = await generateEphemeralKey(kem);
  let secret: Uint8Array | undefined;
  try {
    const offer = concat(randomBytes(SESSION_ID_BYTES), ephemeral.publicKey);
    const reply = yield offer;
    const cipherText = reply.subarray(0, kem.lengths.cipherText);
    const proof = reply.subarray(kem.lengths.cipherText);
    const transcript = transcriptOf(setup, offer, cipherText);
    // First, so that the ephemeral key never meets a stranger's ciphertext.
    await checkSignature(scheme, { setup, transcript }, 'responder', proof);
    secret = await decapsulateFromPeer(ephemeral.secretKey, cipherText);
    const agreement = { setup, transcript, secret };
    checkTag(agreement, 'responder', proof);
    const message = await prove(scheme, agreement, 'initiator');
    return { message, key: deriveKey(agreement, 'initiator') };
  } finally {
    ephemeral.secretKey.dispose();
    wipe(secret);
  }
}

async function* respond(
  kem: EphemeralKem,
  scheme: SignatureLike,
  setup: PairSetup,
  offer: Uint8Array,
): Conversation {
  const { cipherText, sharedSecret: secret } = await encapsulateToOffer(
    kem,
    offer.subarray(SESSION_ID_BYTES),
  );
  try {
    const agreement = { setup, transcript: transcriptOf(setup, offer, cipherText), secret };
    const proof = yield concat(cipherText, await prove(scheme, agreement, 'responder'));
    await checkSignature(scheme, agreement, 'initiator', proof);
    checkTag(agreement, 'initiator', proof);
    return { key: deriveKey(agreement, 'responder') };
  } finally {
    wipe(secret);
  }
}

/** Peikert's three-message exchange, over any KEM and any signature. An impostor gives an error. */
export async function peikert(options: PeikertOptions = {}): Promise<Exchange> {
  checkOptions('The options of peikert', options, ['kem', 'signature']);
  await loadCore();
  const { kem = await xWing(), signature = 'ML-DSA-65' } = options;
  checkKem('kem', kem);
  const scheme = await resolveSignature(signature);
  const proofBytes = scheme.lengths.signature + TAG_BYTES;
  return createExchange({
    name: `Peikert(${kem.name},${scheme.name})`,
    keys: scheme,
    ephemeralKem: kem,
    messageLengths: [
      SESSION_ID_BYTES + kem.lengths.publicKey,
      kem.lengths.cipherText + proofBytes,
      proofBytes,
    ],
    initiate: (setup) => initiate(kem, scheme, setup),
    respond: (setup, offer) => respond(kem, scheme, setup, offer),
  });
}
