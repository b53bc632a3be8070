// The "Suites", "Identities and invites" and "Cards" sections of docs/protocol.md.
import { sha256 } from '@noble/hashes/sha2.js';
import * as native from '@noble/hashes/webcrypto.js';
import { ml_kem768_x25519 as xWing } from '@noble/post-quantum/hybrid.js';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { type Bytes, check, H, hex, join, open, PREFIX, Reader, same } from './notation.js';
import { seal, u16, u32, u8 } from './notation.js';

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
  const invite = readText('conclave-invite-1-', text);
  const reader = new Reader(invite);
  const hasHost = reader.flag();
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
    accessProof,
    roomId: sha256(join(`${PREFIX}room id`, accessProof)),
    cardKey: H('card key', [invite]),
    scheduleSecret: H('schedule secret', [invite]),
  };
}

export function makeRecords(invite: Invite, identity: Identity, name: string, nonce: Bytes) {
  const seatKey = H('seat key', [invite.cardKey, nonce]);
  const padded = Buffer.alloc(255);
  const length = padded.write(name);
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
  const name = reader.take(255).subarray(0, length).toString();
  reader.end();
  return { id: H('card', [card]), nonce, seatKey, fingerprint, name };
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
