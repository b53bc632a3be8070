// docs/protocol/hand-overs.md: seat keys, pair keys and slices.
import { ml_kem768_x25519 as xWing } from '@noble/post-quantum/hybrid.js';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import type { Invite } from './credentials.js';
import { type Bytes, bytes, check, CONTEXT_2, H, join, open, Reader } from './notation.js';
import { same, seal, u16, u32, xor } from './notation.js';

/** A signing key, and the `rnd` for one signature. */
export interface Signer {
  sk: Bytes;
  rnd: Bytes;
}

export const sign = (use: string, message: Bytes, { sk, rnd }: Signer): Bytes =>
  ml_dsa65.sign(message, sk, { context: join(CONTEXT_2 + use), extraEntropy: rnd });

export function verify(use: string, message: Bytes, signature: Bytes, vk: Bytes): void {
  const options = { context: join(CONTEXT_2 + use) };
  check(ml_dsa65.verify(signature, message, vk, options), `the ${use} is signed`);
}

export const wrap = (invite: Invite, label: string, salt: Bytes, plain: Bytes): Bytes =>
  join(salt, seal(H(label, [invite.cardKey, salt]), 0, plain));

export const unwrap = (invite: Invite, label: string, wrapped: Bytes): Bytes =>
  open(H(label, [invite.cardKey, wrapped.subarray(0, 16)]), 0, wrapped.subarray(16));

interface Claim {
  memberId: Bytes;
  keyNumber: number;
  challenge: Bytes;
}

const proofOf = (invite: Invite, { memberId, keyNumber, challenge }: Claim, ek: Bytes) =>
  H('seat key proof', [invite.roomId, memberId, u32(keyNumber), challenge, ek], 64);

export function writeSeatKey(invite: Invite, claim: Claim, ek: Bytes, signer: Signer, salt: Bytes) {
  const signature = sign('seat key', proofOf(invite, claim, ek), signer);
  return wrap(invite, 'seat key record', salt, join(bytes(ek), signature));
}

export function readSeatKey(invite: Invite, claim: Claim, record: Bytes, vk: Bytes): Bytes {
  const reader = new Reader(unwrap(invite, 'seat key record', record));
  const ek = reader.bytes();
  verify('seat key', proofOf(invite, claim, ek), reader.rest(), vk);
  return ek;
}

interface Pairing {
  purpose: string;
  from: Bytes;
  to: Bytes;
  /** The receiver's seat key, and its number. */
  ek: Bytes;
  keyNumber: number;
}

const bindingOf = (invite: Invite, { purpose, from, to, ek }: Pairing, cipherText: Bytes) =>
  H('opening', [invite.roomId, purpose, from, to, ek, cipherText], 64);
const pairKeyOf = (invite: Invite, shared: Bytes, binding: Bytes) =>
  H('pair key', [shared, invite.scheduleSecret, binding]);

export function writeOpening(
  invite: Invite,
  pairing: Pairing,
  signer: Signer,
  random: { coins: Bytes; salt: Bytes },
) {
  const { cipherText, sharedSecret } = xWing.encapsulate(pairing.ek, random.coins);
  const binding = bindingOf(invite, pairing, cipherText);
  const signed = join(bytes(cipherText), sign('opening', binding, signer));
  const opening = join(u16(pairing.keyNumber), wrap(invite, 'opening record', random.salt, signed));
  return { opening, pairKey: pairKeyOf(invite, sharedSecret, binding) };
}

/** Returns the pair key. */
export function readOpening(
  invite: Invite,
  pairing: Pairing,
  opening: Bytes,
  vk: Bytes,
  dk: Bytes,
) {
  const reader = new Reader(unwrap(invite, 'opening record', opening.subarray(2)));
  const cipherText = reader.bytes();
  const binding = bindingOf(invite, pairing, cipherText);
  verify('opening', binding, reader.rest(), vk);
  return pairKeyOf(invite, xWing.decapsulate(cipherText, dk), binding);
}

export function rosterDigest(roster: { seat: number; id: Bytes }[]): Bytes {
  const blocks: Bytes[][] = [];
  roster.forEach(({ seat, id }, i) => {
    if (i === 0 || roster[i - 1]!.seat >>> 6 !== seat >>> 6) blocks.push([]);
    blocks.at(-1)!.push(id);
  });
  return H('roster', [join(...blocks.map((ids) => H('roster block', [join(...ids)])))]);
}

export const handOverContext = (invite: Invite, attemptId: Bytes, roster: Bytes, ring: Bytes[]) =>
  H('context', [u32(2), invite.suiteId, invite.roomId, attemptId, roster, join(...ring)]);

const secretOf = (invite: Invite, context: Bytes, seed: Bytes) =>
  H('handed secret', [context, invite.scheduleSecret, seed]);
const padOf = (pairKey: Bytes, context: Bytes, epochId: Bytes, ageMs: number) =>
  H('slice', [pairKey, H('hand-over', [context, epochId, u32(ageMs)])], 48);

export function hand(
  invite: Invite,
  context: Bytes,
  seed: Bytes,
  ageMs: number,
  pairs: { keyNumber: number; pairKey: Bytes }[],
) {
  const secret = secretOf(invite, context, seed);
  const epochId = H('epoch id', [secret]);
  const slices = pairs.map(({ keyNumber, pairKey }) =>
    join(
      u16(keyNumber),
      xor(padOf(pairKey, context, epochId, ageMs), join(seed, new Uint8Array(16))),
    ),
  );
  return { secret, epochId, slices };
}

export function takeHandOver(
  invite: Invite,
  context: Bytes,
  handOver: Bytes,
  pairKeyFor: (keyNumber: number) => Bytes,
) {
  const reader = new Reader(handOver);
  const [epochId, ageMs, keyNumber] = [reader.take(32), reader.u32(), reader.u16()];
  const plain = xor(padOf(pairKeyFor(keyNumber), context, epochId, ageMs), reader.take(48));
  reader.end();
  check(same(plain.subarray(32), new Uint8Array(16)), 'the keeper made the slice');
  const seed = plain.subarray(0, 32);
  const secret = secretOf(invite, context, seed);
  check(same(H('epoch id', [secret]), epochId), 'the seed gives the epoch id');
  return { seed, secret, ageMs, keyNumber };
}
