import { sha256 } from '@noble/hashes/sha2.js';
import { type Bytes, concat, encodeText, equalBytes, NO_BYTES, wipe } from '../base/bytes.js';
import { checkOptions } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { resolveSuite, type Suite, SUITE_ID_BYTES, type SuiteParts } from '../group/suite.js';
import { ACCESS_PROOF_BYTES, ROOM_ID_LABEL } from '../wire/limits.js';
import { FINGERPRINT_BYTES, formatFingerprint, parseFingerprint } from './fingerprint.js';
import { checkIdentity, type Identity } from './identity.js';
import { fromTextForm, toTextForm } from './text-form.js';

const SECRET_BYTES = 32;
// A payload is a flag that says whether a host follows, the suite id, the secret, and the host.
const HOST_OFFSET = 1 + SUITE_ID_BYTES + SECRET_BYTES;

export interface InviteOptions {
  suite?: Suite;
  /** An identity or its fingerprint. Only the host may then remove members or lock the room. */
  host?: Identity | string;
}

/** What an invite gives a member. Only `accessProof` and `roomId` ever reach the relay. */
export interface InviteKeys {
  readonly host: string | undefined;
  readonly accessProof: Bytes;
  readonly roomId: Bytes;
  readonly cardKey: Bytes;
  readonly scheduleSecret: Bytes;
}

function hostFingerprint(host: InviteOptions['host']): Uint8Array {
  if (host === undefined) return NO_BYTES;
  if (typeof host === 'object') return checkIdentity(host).fingerprint;
  return parseFingerprint(host, "host's fingerprint");
}

/** Makes a new room. The text is secret: put it in a URL's fragment, which servers never see. */
export async function createInvite(options: InviteOptions = {}): Promise<string> {
  checkOptions('The options of createInvite', options, ['suite', 'host']);
  const suite = await resolveSuite(options.suite);
  const host = hostFingerprint(options.host);
  const secret = randomBytes(SECRET_BYTES);
  const payload = concat(Uint8Array.of(host.length > 0 ? 1 : 0), suite.id, secret, host);
  const invite = toTextForm('invite', payload);
  wipe(secret, payload);
  return invite;
}

function readPayload(invite: unknown): Bytes {
  const lengthFor = (flag: number): number => HOST_OFFSET + (flag ? FINGERPRINT_BYTES : 0);
  const payload = fromTextForm('invite', invite, lengthFor);
  if (payload[0] === 0 || payload[0] === 1) return payload;
  wipe(payload);
  throw new ConclaveError('invalid-invite', 'The invite is malformed: its flag is neither 0 nor 1');
}

function hostIn(payload: Uint8Array): string | undefined {
  return payload[0] ? formatFingerprint(payload.subarray(HOST_OFFSET)) : undefined;
}

/** Checks pasted text without joining, and returns the bare invite and its host, if it has one. */
export function parseInvite(pasted: string): { invite: string; host: string | undefined } {
  const payload = readPayload(pasted);
  const parsed = { invite: toTextForm('invite', payload), host: hostIn(payload) };
  wipe(payload);
  return parsed;
}

function roomIdOf(accessProof: Uint8Array): Bytes {
  return sha256(concat(encodeText(ROOM_ID_LABEL), accessProof));
}

export function openInvite(invite: unknown, suite: SuiteParts): InviteKeys {
  const payload = readPayload(invite);
  try {
    if (!equalBytes(payload.subarray(1, 1 + SUITE_ID_BYTES), suite.id)) {
      throw new ConclaveError(
        'suite-mismatch',
        `The invite is for another suite than ${suite.name}. Pass the suite that it was made with`,
      );
    }
    // Each key hashes the whole payload, so an invite with its host taken out names another room.
    const accessProof = hash('access proof', [payload], ACCESS_PROOF_BYTES);
    return {
      host: hostIn(payload),
      accessProof,
      roomId: roomIdOf(accessProof),
      cardKey: hash('card key', [payload]),
      scheduleSecret: hash('schedule secret', [payload]),
    };
  } finally {
    wipe(payload);
  }
}
