import { type Bytes, concat, encodeText, equalBytes, NO_BYTES, wipe } from '../base/bytes.js';
import { checkOptions, wrongType } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import { randomBytes } from '../base/random.js';
import { hash } from '../core/hash.js';
import { resolveSuite, type Suite, SUITE_ID_BYTES, type SuiteParts } from '../group/suite.js';
import { ACCESS_PROOF_BYTES, ROOM_ID_LABEL } from '../wire/limits.js';
import { FINGERPRINT_BYTES, formatFingerprint, parseFingerprint } from './fingerprint.js';
import { checkIdentity, type Identity } from './identity.js';
import { sha256 } from './sha256.js';
import { fromTextForm, toTextForm } from './text-form.js';

const SECRET_BYTES = 32;
// A payload is a byte of flags, the suite id, the secret, and the host if there is one.
const FLAG = { host: 1, hostAdmits: 2, contributory: 4 } as const;
const HOST_OFFSET = 1 + SUITE_ID_BYTES + SECRET_BYTES;

export interface InviteOptions {
  suite?: Suite;
  /** An identity or its fingerprint. Only the host may then remove members or lock the room. */
  host?: Identity | string;
  /** With `'host'`, nobody gets a key until the host has let them in. */
  admission?: 'open' | 'host';
  /** Every member takes part in making every key, so the room waits for its slowest member. */
  contributory?: boolean;
}

/** What an invite gives a member. Only `accessProof` and `roomId` ever reach the relay. */
export interface InviteKeys {
  readonly host: string | undefined;
  readonly hostAdmits: boolean;
  readonly isContributory: boolean;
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

function flagsOf({ host, admission = 'open', contributory = false }: InviteOptions): number {
  if (!['open', 'host'].includes(admission)) {
    throw new ConclaveError('invalid-argument', "admission is 'open' or 'host'");
  }
  if (admission === 'host' && host === undefined) {
    throw new ConclaveError('invalid-argument', "admission: 'host' needs the option host");
  }
  if (typeof contributory !== 'boolean') throw wrongType('contributory', 'a boolean', contributory);
  return (
    (host === undefined ? 0 : FLAG.host) |
    (admission === 'host' ? FLAG.hostAdmits : 0) |
    (contributory ? FLAG.contributory : 0)
  );
}

/** An invite is of version 2 only if it needs to be, so that old members can use the others. */
function textOf(payload: Uint8Array): string {
  return toTextForm('invite', payload, versionFor(payload[0] ?? 0));
}

function versionFor(flags: number): number {
  return flags > FLAG.host ? 2 : 1;
}

/** Makes a new room. The text is secret: put it in a URL's fragment, which servers never see. */
export async function createInvite(options: InviteOptions = {}): Promise<string> {
  checkOptions('The options of createInvite', options, [
    'suite',
    'host',
    'admission',
    'contributory',
  ]);
  const flags = flagsOf(options);
  const suite = await resolveSuite(options.suite);
  const host = hostFingerprint(options.host);
  const secret = randomBytes(SECRET_BYTES);
  const payload = concat(Uint8Array.of(flags), suite.id, secret, host);
  const invite = textOf(payload);
  wipe(secret, payload);
  return invite;
}

function readPayload(invite: unknown): Bytes {
  return fromTextForm('invite', invite, (flags, { version }) => {
    const isKnown = flags < 2 * FLAG.contributory && (flags & 3) !== FLAG.hostAdmits;
    if (!isKnown || versionFor(flags) !== version) {
      throw new ConclaveError('invalid-invite', 'The invite is mistyped: its flags are unknown');
    }
    return HOST_OFFSET + (flags & FLAG.host ? FINGERPRINT_BYTES : 0);
  });
}

function has(payload: Uint8Array, flag: number): boolean {
  return ((payload[0] ?? 0) & flag) !== 0;
}

function isFor(payload: Uint8Array, suite: SuiteParts): boolean {
  return equalBytes(payload.subarray(1, 1 + SUITE_ID_BYTES), suite.id);
}

function hostIn(payload: Uint8Array): string | undefined {
  return has(payload, FLAG.host) ? formatFingerprint(payload.subarray(HOST_OFFSET)) : undefined;
}

/** Checks pasted text without joining, and returns the bare invite and its host, if it has one. */
export function parseInvite(pasted: string): { invite: string; host: string | undefined } {
  const payload = readPayload(pasted);
  const parsed = { invite: textOf(payload), host: hostIn(payload) };
  wipe(payload);
  return parsed;
}

/** What a lobby can tell before joining: how the room was set up, and whether it runs `suite`. */
export async function inspectInvite(
  pasted: string,
  options: Pick<InviteOptions, 'suite'> = {},
): Promise<{ admission: 'open' | 'host'; contributory: boolean; fitsSuite: boolean }> {
  checkOptions('The options of inspectInvite', options, ['suite']);
  const suite = await resolveSuite(options.suite);
  const payload = readPayload(pasted);
  const admission = has(payload, FLAG.hostAdmits) ? 'host' : 'open';
  const [contributory, fitsSuite] = [has(payload, FLAG.contributory), isFor(payload, suite)];
  wipe(payload);
  return { admission, contributory, fitsSuite };
}

/** The host's fingerprint, if the invite has a waiting room. */
export function doorkeeperOf(invite: string): string | undefined {
  const payload = readPayload(invite);
  const host = has(payload, FLAG.hostAdmits) ? hostIn(payload) : undefined;
  wipe(payload);
  return host;
}

function roomIdOf(accessProof: Uint8Array): Bytes {
  return sha256(concat(encodeText(ROOM_ID_LABEL), accessProof));
}

export function openInvite(invite: unknown, suite: SuiteParts): InviteKeys {
  const payload = readPayload(invite);
  try {
    if (!isFor(payload, suite)) {
      throw new ConclaveError(
        'suite-mismatch',
        `The invite is for another suite than ${suite.name}. Pass the suite that it was made with`,
      );
    }
    // Each key hashes the whole payload, so an invite with its host taken out names another room.
    const accessProof = hash('access proof', [payload], ACCESS_PROOF_BYTES);
    return {
      host: hostIn(payload),
      hostAdmits: has(payload, FLAG.hostAdmits),
      isContributory: has(payload, FLAG.contributory),
      accessProof,
      roomId: roomIdOf(accessProof),
      cardKey: hash('card key', [payload]),
      scheduleSecret: hash('schedule secret', [payload]),
    };
  } finally {
    wipe(payload);
  }
}
