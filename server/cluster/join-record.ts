// A join as relays pass it on. The token, the access proof and the resume secret stay out of Redis.
import { type Bytes, NO_BYTES } from '../../src/base/bytes.js';
import { decode, encode, flag, MalformedError, struct } from '../../src/base/codec.js';
import { memberFrames } from '../../src/wire/frames.js';
import { NONCE_BYTES, STAY_ID_BYTES } from '../../src/wire/limits.js';
import type { JoinRequest } from '../hub/hub.js';

/** The frame holds the room id in place of the access proof, and the secret's hash in place of the secret. */
const recordLayout = struct({ isOld: flag, frame: memberFrames });
const HASH_BYTES = 32;

export function encodeJoin({ roomId, join }: JoinRequest): Bytes {
  const { seatHash } = join;
  const blanks = {
    stay: new Uint8Array(STAY_ID_BYTES),
    nonce: new Uint8Array(NONCE_BYTES),
    maxAgeMs: 2 ** 32 - 1,
  };
  return encode(recordLayout, {
    isOld: seatHash === undefined,
    frame: {
      ...join,
      ...(seatHash === undefined && blanks),
      type: 'join',
      token: NO_BYTES,
      accessProof: Buffer.from(roomId, 'hex'),
      resumeSecret:
        seatHash === undefined ? new Uint8Array(HASH_BYTES) : Buffer.from(seatHash, 'hex'),
    },
  });
}

export function decodeJoin(bytes: Uint8Array): JoinRequest {
  const { isOld, frame } = decode(recordLayout, bytes);
  if (frame.type !== 'join') throw new MalformedError('it is not a join');
  const seatHash = isOld ? undefined : Buffer.from(frame.resumeSecret).toString('hex');
  return { roomId: Buffer.from(frame.accessProof).toString('hex'), join: { ...frame, seatHash } };
}
