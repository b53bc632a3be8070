// The formats of docs/protocol/rules.md.
import { fingerprintOf, type Identity, type Invite, kemKeyHash } from './credentials.js';
import { readText, signingKeyHash, writeText } from './credentials.js';
import { sign, unwrap, verify, wrap } from './hand-overs.js';
import { type Bytes, bytes, check, H, join, list, NOTHING, Reader, same, u8 } from './notation.js';

export interface Rules {
  removed: Bytes[];
  banned: Bytes[];
  approved: Bytes[];
  locks: { id: Bytes; allowed: Bytes[] }[];
  lifted: Bytes[];
  oldNotice: Bytes;
}

export const NO_RULES: Rules = {
  removed: [],
  banned: [],
  approved: [],
  locks: [],
  lifted: [],
  oldNotice: NOTHING,
};

const digestOf = (invite: Invite, rules: Bytes) => H('notice', [invite.roomId, rules], 64);
const saltOf = (invite: Invite, notice: Bytes) => H('notice salt', [invite.cardKey, notice], 16);
export const oldLockId = (oldNotice: Bytes): Bytes => H('old lock', [oldNotice], 16);

export function writeNewNotice(invite: Invite, issuer: Identity, rules: Rules, rnd: Bytes): Bytes {
  const { removed, banned, approved, lifted, oldNotice } = rules;
  const locks = rules.locks.map(({ id, allowed }) => join(id, list(allowed)));
  const encoded = join(...[removed, banned, approved, locks, lifted].map(list), bytes(oldNotice));
  const signature = sign('notice', digestOf(invite, encoded), { sk: issuer.sk, rnd });
  return join(u8(2), bytes(encoded), kemKeyHash(issuer.ek), bytes(issuer.vk), bytes(signature));
}

export function readNewNotice(invite: Invite, notice: Bytes): Rules & { issuer: Bytes } {
  const outer = new Reader(notice);
  check(outer.u8() === 2, 'the notice is of version 2');
  const [encoded, ekHash, vk] = [outer.bytes(), outer.take(32), outer.bytes()];
  verify('notice', digestOf(invite, encoded), outer.bytes(), vk);
  outer.end();
  const issuer = fingerprintOf(ekHash, signingKeyHash(vk));
  check(same(issuer, invite.host ?? issuer), 'the issuer is the host');

  const reader = new Reader(encoded);
  const digests = () => reader.list(() => reader.take(32));
  const rules = {
    removed: digests(),
    banned: digests(),
    approved: digests(),
    locks: reader.list(() => ({ id: reader.take(16), allowed: digests() })),
    lifted: reader.list(() => reader.take(16)),
    oldNotice: reader.bytes(),
  };
  reader.end();
  return { issuer, ...rules };
}

export const toBoard = (invite: Invite, notice: Bytes): Bytes =>
  wrap(invite, 'notice record', saltOf(invite, notice), notice);
export const fromBoard = (invite: Invite, record: Bytes): Bytes =>
  unwrap(invite, 'notice record', record);

export const writeRulesText = (notices: Bytes[]): string =>
  writeText('conclave-rules-1-', bytes(list(notices.map(bytes))));

export function readRulesText(text: string): Bytes[] {
  const outer = new Reader(readText('conclave-rules-1-', text));
  const reader = new Reader(outer.bytes());
  const notices = reader.list(reader.bytes);
  outer.end();
  reader.end();
  return notices;
}
