// The "Suites", "Identities and invites" and "Cards" sections of docs/protocol.md.
import { sha256 } from '@noble/hashes/sha2.js';
import * as native from '@noble/hashes/webcrypto.js';
import { ml_kem768_x25519 as xWing } from '@noble/post-quantum/hybrid.js';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { type Bytes, check, H, hex, join, open, PREFIX, Reader, same } from './notation.js';
import { bytes, list, NOTHING, seal, u16, u32, u8 } from './notation.js';

export type Commitment = 'hash' | 'kem';
export type Identity = ReturnType<typeof readIdentity>;
export type Invite = ReturnType<typeof readInvite>;
export type Card = ReturnType<typeof openCard>;

export const KEY_TYPE = H('key type', ['X-Wing+ML-DSA-65'], 8);
const BASE_32 = 'abcdefghijklmnopqrstuvwxyz234567';

function checksum(value: Bytes): Bytes {
  let crc = ~0;
  for (const byte of value) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return u32(~crc).reverse();
}

export function writeText(prefix: string, value: Bytes): string {
  const bits = [...join(value, checksum(value))].map((byte) => byte.toString(2).padStart(8, '0'));
  const groups = bits.join('').match(/.{1,5}/g)!;
  return prefix + groups.map((group) => BASE_32[parseInt(group.padEnd(5, '0'), 2)]).join('');
}

export function readText(prefix: string, text: string): Bytes {
  check(text.startsWith(prefix), `the text starts with ${prefix}`);
  const bits = [...text.slice(prefix.length)]
    .map((letter) => BASE_32.indexOf(letter).toString(2).padStart(5, '0'))
    .join('');
  const decoded = Uint8Array.from(bits.match(/.{8}/g) ?? [], (byte) => parseInt(byte, 2));
  const value = decoded.subarray(0, -4);
  check(writeText(prefix, value) === text, 'the checksum matches, and the spare bits are zero');
  return value;
}

export const suiteName = (commitment: Commitment): string =>
  `ring/FSXY(X-Wing,X-Wing)/${commitment}/ML-DSA-65`;
export const suiteIdOf = (name: string): Bytes => H('suite id', [name], 8);
export const kemKeyHash = (ek: Bytes): Bytes => H('kem key', [ek]);
export const signingKeyHash = (vk: Bytes): Bytes => H('signing key', [vk]);
export const fingerprintOf = (ekHash: Bytes, vkHash: Bytes): Bytes =>
  H('fingerprint', [KEY_TYPE, ekHash, vkHash]);
export const fingerprintText = (value: Bytes): string => hex(join(value, checksum(value)));

export function readIdentity(text: string) {
  const identity = readText('conclave-identity-1-', text);
  check(same(identity.subarray(0, 8), KEY_TYPE), 'the identity is for X-Wing');
  const { publicKey: ek, secretKey: dk } = xWing.keygen(H('identity kem seed', [identity]));
  const { publicKey: vk, secretKey: sk } = ml_dsa65.keygen(H('identity signing seed', [identity]));
  return { ek, dk, vk, sk, fingerprint: fingerprintOf(kemKeyHash(ek), signingKeyHash(vk)) };
}

export async function lockIdentity(text: string, passphrase: string, salt: Bytes) {
  const iterations = 600_000;
  const header = join(u16(text.length + 16), u32(iterations), salt);
  const options = { c: iterations, dkLen: 32 };
  const key = await native.pbkdf2(native.sha256, passphrase.normalize('NFKC'), header, options);
  return writeText('conclave-locked-1-', join(header, seal(key, 0, join(text))));
}

export function readInvite(text: string) {
  const isNew = text.startsWith('conclave-invite-2-');
  const invite = readText(`conclave-invite-${isNew ? 2 : 1}-`, text);
  const reader = new Reader(invite);
  const flags = reader.u8();
  check((isNew ? [3, 4, 5, 7] : [0, 1]).includes(flags), "the flags are the version's");
  const hasHost = (flags & 1) > 0;
  const suiteId = reader.take(8);
  reader.take(32);
  const host = hasHost ? reader.take(32) : undefined;
  reader.end();

  const commitment = (['hash', 'kem'] satisfies Commitment[]).find((name) =>
    same(suiteId, suiteIdOf(suiteName(name))),
  );
  check(commitment !== undefined, 'the suite is known');
  const accessProof = H('access proof', [invite]);
  return {
    suiteId,
    commitment,
    host,
    hostAdmits: (flags & 2) > 0,
    isContributory: (flags & 4) > 0,
    accessProof,
    roomId: sha256(join(`${PREFIX}room id`, accessProof)),
    cardKey: H('card key', [invite]),
    scheduleSecret: H('schedule secret', [invite]),
  };
}

const padName = (...parts: (string | Bytes)[]): Bytes =>
  join(...parts, new Uint8Array(255)).subarray(0, 255);

/** Without `padding`, these are an old member's records. */
export function makeRecords(
  invite: Invite,
  identity: Identity,
  name: string,
  nonce: Bytes,
  padding = NOTHING,
) {
  const seatKey = H('seat key', [invite.cardKey, nonce]);
  const [length, padded] = [Buffer.byteLength(name), padName(name, padding)];
  return {
    card: join(nonce, seal(seatKey, 0, join(identity.fingerprint, u8(length), padded))),
    kemKey: seal(seatKey, 1, join(signingKeyHash(identity.vk), identity.ek)),
    signingKey: seal(seatKey, 2, join(kemKeyHash(identity.ek), identity.vk)),
  };
}

export function openCard(invite: Invite, card: Bytes) {
  const nonce = card.subarray(0, 16);
  const seatKey = H('seat key', [invite.cardKey, nonce]);
  const reader = new Reader(open(seatKey, 0, card.subarray(16)));
  const fingerprint = reader.take(32);
  const length = reader.u8();
  const padded = reader.take(255);
  const name = padded.subarray(0, length).toString();
  reader.end();
  return { id: H('card', [card]), nonce, seatKey, fingerprint, name, padded };
}

export interface Details {
  hasPolicy: boolean;
  salt: Bytes;
  formerIds: Bytes[];
  metadata?: string | Bytes;
}

const markOf = (invite: Invite, start: Bytes) =>
  H('card mark', [invite.cardKey, start.subarray(0, 12)], 4);

function commitmentTo(invite: Invite, details: Bytes) {
  const digest = H('card details', [invite.cardKey, details], 44);
  return {
    nonce: join(digest.subarray(0, 12), markOf(invite, digest)),
    padding: digest.subarray(12),
  };
}

export function makeNewRecords(invite: Invite, identity: Identity, name: string, details: Details) {
  const { hasPolicy, salt, formerIds, metadata } = details;
  const kind = metadata === undefined ? 0 : typeof metadata === 'string' ? 1 : 2;
  const encoded = join(
    u8(2),
    u8(Number(hasPolicy)),
    salt,
    list(formerIds),
    u8(kind),
    bytes(metadata ?? NOTHING),
  );
  const { nonce, padding } = commitmentTo(invite, encoded);
  return {
    ...makeRecords(invite, identity, name, nonce, padding),
    details: seal(H('seat key', [invite.cardKey, nonce]), 3, encoded),
  };
}

/** Gives nothing for an old member's card. */
export function openDetails(invite: Invite, card: Card, record: Bytes): Details | undefined {
  if (!same(markOf(invite, card.nonce), card.nonce.subarray(12))) return undefined;
  check(record.length >= 16, 'a marked card has details');
  const encoded = open(card.seatKey, 3, record);
  const { nonce, padding } = commitmentTo(invite, encoded);
  check(
    same(nonce, card.nonce) && same(padName(card.name, padding), card.padded),
    'the card names these details',
  );
  const reader = new Reader(encoded);
  check(reader.u8() === 2, 'the details are of version 2');
  const [hasPolicy, salt, formerIds] = [
    reader.flag(),
    reader.take(16),
    reader.list(() => reader.take(32)),
  ];
  const [kind, data] = [reader.choice(['none', 'text', 'bytes'] as const), reader.bytes()];
  reader.end();
  check(formerIds.length <= 16 && data.length <= 4096, 'the details are within their limits');
  const metadata = { none: undefined, text: data.toString(), bytes: Uint8Array.from(data) }[kind];
  return { hasPolicy, salt, formerIds, metadata };
}

export function openKemKey(card: Card, record: Bytes): Bytes {
  const plain = open(card.seatKey, 1, record);
  const ek = plain.subarray(32);
  const fingerprint = fingerprintOf(kemKeyHash(ek), plain.subarray(0, 32));
  check(same(fingerprint, card.fingerprint), "the KEM key is the card's");
  return ek;
}

export function openSigningKey(card: Card, record: Bytes): Bytes {
  const plain = open(card.seatKey, 2, record);
  const vk = plain.subarray(32);
  const fingerprint = fingerprintOf(plain.subarray(0, 32), signingKeyHash(vk));
  check(same(fingerprint, card.fingerprint), "the signing key is the card's");
  return vk;
}
