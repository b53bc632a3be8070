// A session's messages: a clear header, then a body that is sealed, or only tagged if it has no secret.
import { type Bytes, concat, copyOf, equalBytes, NO_BYTES, wipe } from '../base/bytes.js';
import { encode, fixedBytes, Reader, struct, u8, u32 } from '../base/codec.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { KEY_BYTES } from '../kem/combine/derivation.js';
import { totalLength } from '../kem/combine/ingredients.js';
import { open, seal, TAG_BYTES } from '../core/aead.js';
import { checkCredentials, CREDENTIALS_BYTES, makeCredentials } from './credentials.js';
import { planFor, type Side } from './plan.js';
import { RECIPE_ID_BYTES, type Setup } from './setup.js';

const VERSION = 1;
export const ID_BYTES = 32;
const HEADER_BYTES = 7 + RECIPE_ID_BYTES + ID_BYTES;
const KINDS = ['request', 'offer', 'answer', 'held', 'ready', 'done', 'lost'] as const;

export type Kind = (typeof KINDS)[number];

const headerLayout = /* @__PURE__ */ struct({
  version: u8,
  kind: u8,
  side: u8,
  number: u32,
  recipeId: /* @__PURE__ */ fixedBytes(RECIPE_ID_BYTES),
  id: /* @__PURE__ */ fixedBytes(ID_BYTES),
});

export interface Header {
  readonly kind: Kind;
  /** Of the key that is being agreed. */
  readonly number: number;
  /** Random, so that a side that is restored from its saved state never repeats a nonce. */
  readonly id: Uint8Array;
}

// In the order of the wire. `about` is the id of an earlier message.
const FIELDS = ['about', 'cipherTexts', 'publicKeys', 'mac'] as const;
type Field = (typeof FIELDS)[number];
export type Body = Readonly<Record<Field, Uint8Array>>;
type Lengths = Partial<Record<Field, number>>;

/** A message of the right shape, which is not yet authenticated. */
export interface Envelope extends Header {
  readonly side: Side;
  readonly lengths: Lengths;
  readonly head: Bytes;
  readonly sealed: Bytes;
}

export function badMessage(problem: string): ConclaveError {
  return new ConclaveError('bad-message', `The session message ${problem}`);
}

export function newId(): Bytes {
  return randomBytes(ID_BYTES);
}

/** Nothing if that side never sends such a message. */
function lengthsOf(setup: Setup, { kind, number }: Header, sender: Side): Lengths | undefined {
  const { offerer, requested, offered } = planFor(setup, number);
  const about = ID_BYTES;
  if (kind === 'done') return {};
  if (kind === 'lost') return { about };
  if (sender === offerer) {
    if (kind === 'held') return { about };
    if (kind === 'request') return number === 1 ? {} : undefined;
    if (kind !== 'offer') return undefined;
    const publicKeys = totalLength(offered, 'publicKey');
    if (number > 1) return { publicKeys };
    return { about, cipherTexts: totalLength(requested, 'cipherText'), publicKeys };
  }
  if (kind === 'ready') return { about };
  if (kind === 'request') return { publicKeys: totalLength(requested, 'publicKey') };
  if (kind !== 'answer') return undefined;
  return { about, cipherTexts: totalLength(offered, 'cipherText'), mac: KEY_BYTES };
}

function isSigned({ kind, number }: Header): boolean {
  return number === 1 && kind !== 'done';
}

/** The other messages hold at most an id that was already in the clear, and a tag is quicker. */
function isEncrypted(header: Header): boolean {
  return header.kind === 'offer' || header.kind === 'answer' || isSigned(header);
}

function tagOf(chain: Uint8Array, head: Uint8Array, body: Uint8Array): Bytes {
  return hash('session tag', [chain, head, body], TAG_BYTES);
}

function withMessageKey<T>(chain: Uint8Array, header: Uint8Array, use: (key: Bytes) => T): T {
  const key = hash('session message', [chain, header]);
  try {
    return use(key);
  } finally {
    wipe(key);
  }
}

/** `done` goes under the chain key of its own number, and all else under the one before. */
export function sealMessage(
  setup: Setup,
  chain: Uint8Array,
  header: Header,
  fields: Partial<Body> = {},
): Bytes {
  const { side, recipeId } = setup;
  const { number, id } = header;
  const kind = KINDS.indexOf(header.kind);
  const head = encode(headerLayout, { version: VERSION, kind, side, number, recipeId, id });
  const body = concat(...FIELDS.map((field) => fields[field] ?? NO_BYTES));
  if (!isEncrypted(header)) return concat(head, body, tagOf(chain, head, body));
  const plain = isSigned(header) ? concat(body, makeCredentials(setup, head, body)) : body;
  return withMessageKey(chain, head, (key) => concat(head, seal(key, 0, plain)));
}

/** Each message has one possible length, so a peer can make nothing grow. */
export function readEnvelope(setup: Setup, bytes: Uint8Array): Envelope {
  if (bytes.length < HEADER_BYTES) throw badMessage('is cut short');
  const fields = headerLayout.read(new Reader(bytes));
  const { version, number, id, side } = fields;
  if (version !== VERSION) {
    throw new ConclaveError(
      'version-mismatch',
      `The session message has version ${version}, and this pq-conclave reads version ${VERSION}`,
    );
  }
  if (!equalBytes(fields.recipeId, setup.recipeId)) {
    throw new ConclaveError(
      'suite-mismatch',
      'The session message is for other KEMs, another order of them, or other roles',
    );
  }
  const kind = KINDS[fields.kind];
  if (!kind || number === 0 || (side !== 0 && side !== 1)) throw badMessage('has a bad header');
  const header = { kind, number, id };
  const lengths = lengthsOf(setup, header, side);
  if (!lengths) throw badMessage('is of a kind that its sender may not send');
  const overhead = HEADER_BYTES + (isSigned(header) ? CREDENTIALS_BYTES : 0) + TAG_BYTES;
  const length = FIELDS.reduce((total, field) => total + (lengths[field] ?? 0), overhead);
  if (bytes.length !== length) {
    throw badMessage(`must be ${length} bytes long, but has ${bytes.length}`);
  }
  // Copies, since the caller may reuse its buffer while the message waits its turn.
  const sealed = copyOf(bytes.subarray(HEADER_BYTES));
  return { kind, number, id, side, lengths, head: copyOf(bytes.subarray(0, HEADER_BYTES)), sealed };
}

function unseal(chain: Uint8Array, envelope: Envelope): Uint8Array | undefined {
  const { head, sealed } = envelope;
  if (isEncrypted(envelope)) return withMessageKey(chain, head, (key) => open(key, 0, sealed));
  const body = sealed.slice(0, -TAG_BYTES);
  return equalBytes(tagOf(chain, head, body), sealed.slice(-TAG_BYTES)) ? body : undefined;
}

export function openMessage(setup: Setup, chain: Uint8Array, envelope: Envelope): Body {
  const { head, lengths } = envelope;
  const plain = unseal(chain, envelope);
  if (!plain) {
    const other = isSigned(envelope) ? 'under another channelKey' : 'of another session';
    throw badMessage(`is damaged, forged or ${other}`);
  }
  if (isSigned(envelope)) {
    const end = plain.length - CREDENTIALS_BYTES;
    checkCredentials(setup, head, plain.subarray(0, end), plain.subarray(end));
  }
  if (envelope.side === setup.side) throw badMessage("is this side's own");
  const reader = new Reader(plain);
  const take = (length?: number): Uint8Array => (length ? reader.view(length) : NO_BYTES);
  return {
    about: take(lengths.about),
    cipherTexts: take(lengths.cipherTexts),
    publicKeys: take(lengths.publicKeys),
    mac: take(lengths.mac),
  };
}
