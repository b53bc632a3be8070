// Data that only one identity can open, at any later time: HPKE to an X-Wing key that the identity
// derives for this use alone, and signs. docs/sealing.md has the format.
import { CipherSuite, type Key, OpenError } from 'hpke';
import {
  ascii,
  type Bytes,
  concat,
  copyOf,
  encodeText,
  equalBytes,
  isBytes,
  wipe,
} from '../base/bytes.js';
import { checkOptions, checkText, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { hash } from '../core/hash.js';
import { hpkeChaCha20Poly1305, hpkeKem, hpkeShake256 } from '../hpke/index.js';
import { xWing } from '../kem/standard.js';
import { formatFingerprint, parseFingerprint } from './fingerprint.js';
import { checkIdentity, type Identity } from './identity.js';
import { readStatement, signStatement } from './statement.js';

const MAGIC = /* @__PURE__ */ ascii('PQCS');
const VERSION = 1;
const SEED_BYTES = 32;

/** Someone else's identity, to which data can be sealed. */
export interface PublicIdentity {
  readonly fingerprint: string;
}

interface SealOptions {
  /** What the data is, such as a document's id. It is not stored, and opening needs it again. */
  context?: string | undefined;
}

const recipients = /* @__PURE__ */ new WeakMap<PublicIdentity, { key: Key; info: Bytes }>();
const ownKeys = /* @__PURE__ */ new WeakMap<Identity, Key>();

async function loadSuite(): Promise<CipherSuite> {
  return new CipherSuite(hpkeKem(await xWing()), hpkeShake256, hpkeChaCha20Poly1305);
}

/** Anyone can sign a sealing key as their own, so the data is bound to the fingerprint as well. */
function infoFor(fingerprint: Uint8Array): Bytes {
  return concat(encodeText('pq-conclave/1/sealed'), fingerprint);
}

function sealingSeedOf(identity: Identity): Bytes {
  return hash('identity sealing seed', [checkIdentity(identity).secret], SEED_BYTES);
}

async function ownKeyOf(suite: CipherSuite, identity: Identity): Promise<Key> {
  const seed = sealingSeedOf(identity);
  try {
    const key = ownKeys.get(identity) ?? (await suite.DeserializePrivateKey(seed));
    ownKeys.set(identity, key);
    return key;
  } finally {
    wipe(seed);
  }
}

function contextOf(caller: string, options: SealOptions): Bytes {
  checkOptions(`The options of ${caller}`, options, ['context']);
  const { context = '' } = options;
  checkText('context', context);
  // hpke refuses an array of another realm, which is what a test sandbox's TextEncoder gives.
  return copyOf(encodeText(context));
}

/** Gives public text, with which anyone can seal data to this identity. */
export async function exportPublicIdentity(identity: Identity): Promise<string> {
  const kem = await xWing();
  const seed = sealingSeedOf(identity);
  const { publicKey, secretKey } = kem.keygen(seed);
  wipe(seed, secretKey);
  return signStatement('public', identity, publicKey);
}

/** Checks the text from `exportPublicIdentity`, and with `fingerprint`, that it is that identity's. */
export async function importPublicIdentity(
  text: string,
  options: { fingerprint?: string } = {},
): Promise<PublicIdentity> {
  checkOptions('The options of importPublicIdentity', options, ['fingerprint']);
  // An `undefined` from a failed look-up must not turn the check off.
  const expected = 'fingerprint' in options ? parseFingerprint(options.fingerprint) : undefined;
  const suite = await loadSuite();
  const statement = await readStatement('public', text, suite.KEM.Npk);
  const fail = (problem: string): ConclaveError =>
    new ConclaveError('invalid-identity', `The public identity ${problem}`);
  if (!statement) throw fail('is forged: its signature is wrong');
  const fingerprint = formatFingerprint(statement.fingerprint);
  if (expected && !equalBytes(expected, statement.fingerprint)) {
    throw fail(`is someone else's: its fingerprint is ${fingerprint}`);
  }
  const key = await suite.DeserializePublicKey(statement.body).catch(() => {
    throw fail('has a malformed sealing key');
  });
  const recipient = Object.freeze({ fingerprint });
  recipients.set(recipient, { key, info: infoFor(statement.fingerprint) });
  return recipient;
}

/** Encrypts `data` so that only the recipient can open it. The result does not say who sealed it. */
export async function sealTo(
  recipient: PublicIdentity,
  data: Uint8Array,
  options: SealOptions = {},
): Promise<Bytes> {
  const { key, info } = recipients.get(recipient) ?? {};
  if (!key) throw wrongType('recipient', 'the result of `await importPublicIdentity()`', recipient);
  if (!isBytes(data)) throw wrongType('data', 'a Uint8Array', data);
  const aad = contextOf('sealTo', options);
  // The caller may wipe its own bytes before this resolves.
  const plaintext = copyOf(data);
  try {
    const suite = await loadSuite();
    const { encapsulatedSecret, ciphertext } = await suite.Seal(key, plaintext, { info, aad });
    return concat(MAGIC, Uint8Array.of(VERSION), encapsulatedSecret, ciphertext);
  } finally {
    wipe(plaintext);
  }
}

function unopened(problem: string): ConclaveError {
  return new ConclaveError('bad-message', `The sealed data ${problem}`);
}

/** A copy of what follows the header. */
function bodyOf(sealed: unknown): Bytes {
  if (!isBytes(sealed)) throw wrongType('sealed', 'a Uint8Array', sealed);
  const version = sealed[MAGIC.length];
  if (version === undefined || !equalBytes(sealed.subarray(0, MAGIC.length), MAGIC)) {
    throw unopened('is missing: these bytes do not come from sealTo');
  }
  if (version !== VERSION) {
    throw new ConclaveError(
      'version-mismatch',
      `The sealed data has format version ${version}, and this pq-conclave reads version ${VERSION}`,
    );
  }
  return copyOf(sealed.subarray(MAGIC.length + 1));
}

/** Opens what `sealTo` made for this identity under this context, or rejects. */
export async function openSealed(
  identity: Identity,
  sealed: Uint8Array,
  options: SealOptions = {},
): Promise<Bytes> {
  const info = infoFor(checkIdentity(identity).fingerprint);
  const aad = contextOf('openSealed', options);
  const body = bodyOf(sealed);
  const suite = await loadSuite();
  const { Nenc } = suite.KEM;
  if (body.length < Nenc + suite.AEAD.Nt) throw unopened('is cut short');
  const key = await ownKeyOf(suite, identity);
  try {
    const opened = await suite.Open(key, body.subarray(0, Nenc), body.subarray(Nenc), {
      info,
      aad,
    });
    return opened as Bytes;
  } catch (error) {
    if (!(error instanceof OpenError)) throw error;
    throw unopened('is cut or altered, or is for another identity or context');
  }
}
