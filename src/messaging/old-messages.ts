// In wire version 1 each message is signed, and then sealed under its sender's key for the epoch.
import { ascii, type Bytes, concat, uint32, wipe } from '../base/bytes.js';
import { bytes, encode, struct, tryDecode, u32, u8 } from '../base/codec.js';
import { hash } from '../core/hash.js';
import type { Signature } from '../sign/types.js';
import { open, seal, TAG_BYTES } from '../core/aead.js';
import type { Card } from '../identity/cards.js';
import type { KeySchedule } from './key-schedule.js';
import type { Sign, Verify } from './signing.js';

const SIGNED_DIGEST_BYTES = 64;
const CONTEXT = /* @__PURE__ */ ascii('pq-conclave/1/message');

// The sequence number is the nonce, so changing it makes the message fail to open.
const envelope = struct({ sequence: u32, sealed: bytes() });
const contents = struct({
  firstSequence: u32,
  epochsBack: u32,
  kind: u8,
  data: bytes(),
  signature: bytes(),
});
// The integers and lengths in the two layouts above.
const FRAMING_BYTES = 8 + 17;

export interface OldMessage {
  /** Counts all that a seat sends, across epochs. */
  readonly sequence: number;
  /** The sequence number of the seat's first message in this epoch. */
  readonly firstSequence: number;
  /** How many epochs ago the seat sent the message before that one, or 0 if it sent none. */
  readonly epochsBack: number;
  readonly kind: number;
  readonly data: Uint8Array;
}

export interface Origin {
  readonly schedule: KeySchedule;
  readonly sender: Card;
}

export function sealedLength(signature: Signature, dataLength: number): number {
  return FRAMING_BYTES + TAG_BYTES + signature.lengths.signature + dataLength;
}

function signedDigest({ schedule, sender }: Origin, message: OldMessage): Bytes {
  const { sequence, firstSequence, epochsBack, kind, data } = message;
  const header = concat(...[sequence, firstSequence, epochsBack].map(uint32), Uint8Array.of(kind));
  return hash('message', [schedule.id, sender.nonce, header, data], SIGNED_DIGEST_BYTES);
}

export function sealOldMessage(origin: Origin, message: OldMessage, sign: Sign): Bytes {
  const signature = sign(signedDigest(origin, message), CONTEXT);
  const plaintext = encode(contents, { ...message, signature });
  const key = origin.schedule.messageKey(origin.sender);
  const sealed = seal(key, message.sequence, plaintext);
  wipe(key, plaintext);
  return encode(envelope, { sequence: message.sequence, sealed });
}

/** Returns nothing unless this seat signed and sealed the message for this epoch. */
export function openOldMessage(
  origin: Origin,
  encoded: Uint8Array,
  verify: Verify,
): OldMessage | undefined {
  const outer = tryDecode(envelope, encoded);
  if (!outer) return undefined;
  const key = origin.schedule.messageKey(origin.sender);
  const inner = tryDecode(contents, open(key, outer.sequence, outer.sealed));
  wipe(key);
  if (!inner) return undefined;
  const message = { ...inner, sequence: outer.sequence };
  const digest = signedDigest(origin, message);
  return verify(inner.signature, digest, CONTEXT) ? message : undefined;
}
