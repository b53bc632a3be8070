// A seat key is a short-lived KEM key that a seat signs. Another seat opens a pair key with it.
import { ascii, type Bytes, concat, encodeText, uint32, wipe } from '../base/bytes.js';
import { bytes, encode, rest, struct, tryDecode } from '../base/codec.js';
import { open, seal } from '../core/aead.js';
import { hash } from '../core/hash.js';
import type { Card } from '../identity/cards.js';
import type { InviteKeys } from '../identity/invite.js';
import type { Purpose } from '../wire/frames.js';
import type { Sign, Verify } from './signing.js';

export const SALT_BYTES = 16;
const SIGNED_DIGEST_BYTES = 64;
const SEAT_KEY_CONTEXT = /* @__PURE__ */ ascii('pq-conclave/2/seat key');
const OPENING_CONTEXT = /* @__PURE__ */ ascii('pq-conclave/2/opening');

const signedLayout = struct({ value: bytes(), signature: rest });

/** Seals for holders of the invite. A signature in clear would tell the relay who made it. */
export function sealForRoom(
  label: string,
  { cardKey }: InviteKeys,
  salt: Uint8Array,
  plaintext: Uint8Array,
): Bytes {
  const key = hash(label, [cardKey, salt]);
  const sealed = concat(salt, seal(key, 0, plaintext));
  wipe(key);
  return sealed;
}

export function openForRoom(
  label: string,
  { cardKey }: InviteKeys,
  sealed: Uint8Array,
): Uint8Array | undefined {
  const key = hash(label, [cardKey, sealed.subarray(0, SALT_BYTES)]);
  const plaintext = open(key, 0, sealed.subarray(SALT_BYTES));
  wipe(key);
  return plaintext;
}

/** What a seat signs along with its key. */
export interface SeatKeyClaim {
  readonly owner: Card;
  readonly keyNumber: number;
  readonly challenge: Uint8Array;
}

function seatKeyDigest(
  invite: InviteKeys,
  { owner, keyNumber, challenge }: SeatKeyClaim,
  publicKey: Uint8Array,
): Bytes {
  const inputs = [invite.roomId, owner.digest, uint32(keyNumber), challenge, publicKey];
  return hash('seat key proof', inputs, SIGNED_DIGEST_BYTES);
}

export function sealSeatKey(
  invite: InviteKeys,
  claim: SeatKeyClaim,
  publicKey: Uint8Array,
  sign: Sign,
  salt: Uint8Array,
): Bytes {
  const signature = sign(seatKeyDigest(invite, claim, publicKey), SEAT_KEY_CONTEXT);
  return sealForRoom(
    'seat key record',
    invite,
    salt,
    encode(signedLayout, { value: publicKey, signature }),
  );
}

/** Returns the public key only if its owner signed it with this number and challenge. */
export function openSeatKey(
  invite: InviteKeys,
  claim: SeatKeyClaim,
  record: Uint8Array,
  verify: Verify,
): Uint8Array | undefined {
  const signed = tryDecode(signedLayout, openForRoom('seat key record', invite, record));
  if (!signed) return undefined;
  const digest = seatKeyDigest(invite, claim, signed.value);
  return verify(signed.signature, digest, SEAT_KEY_CONTEXT) ? signed.value : undefined;
}

/** A pair key goes one way, and serves one purpose. */
export interface Pairing {
  readonly from: Card;
  readonly to: Card;
  readonly purpose: Purpose;
  /** The receiver's seat key. */
  readonly publicKey: Uint8Array;
}

export interface Opening {
  readonly cipherText: Uint8Array;
  /** Stands for the pairing and the cipher text. */
  readonly binding: Bytes;
}

export function openingOf(
  invite: InviteKeys,
  { from, to, purpose, publicKey }: Pairing,
  cipherText: Uint8Array,
): Opening {
  const inputs = [
    invite.roomId,
    encodeText(purpose),
    from.digest,
    to.digest,
    publicKey,
    cipherText,
  ];
  return { cipherText, binding: hash('opening', inputs, SIGNED_DIGEST_BYTES) };
}

export function sealOpening(
  invite: InviteKeys,
  { cipherText, binding }: Opening,
  sign: Sign,
  salt: Uint8Array,
): Bytes {
  const signature = sign(binding, OPENING_CONTEXT);
  return sealForRoom(
    'opening record',
    invite,
    salt,
    encode(signedLayout, { value: cipherText, signature }),
  );
}

export function readOpening(
  invite: InviteKeys,
  pairing: Pairing,
  sealed: Uint8Array,
  verify: Verify,
): Opening | undefined {
  const signed = tryDecode(signedLayout, openForRoom('opening record', invite, sealed));
  if (!signed) return undefined;
  const opening = openingOf(invite, pairing, signed.value);
  return verify(signed.signature, opening.binding, OPENING_CONTEXT) ? opening : undefined;
}

/** Wipes `sharedSecret`. */
export function pairKeyOf(
  invite: InviteKeys,
  { binding }: Opening,
  sharedSecret: Uint8Array,
): Bytes {
  const key = hash('pair key', [sharedSecret, invite.scheduleSecret, binding]);
  wipe(sharedSecret);
  return key;
}
