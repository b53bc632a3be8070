// Chooses the cases of wire version 2, among the people of version 1.
import { encode } from '../../../src/base/codec.js';
import { rulesText } from '../../../src/messaging/rules-text.js';
import { readText, writeText } from '../credentials.js';
import { accept, drawn, files, refuse, utf8 } from './cases.js';
import { fromJson } from './format.js';
import { SUITES } from './library.js';
import { FRAMES } from './library-2.js';
import { hosted, invite, kemInvite, people, ring } from './make.js';

const [alice, bob, zoe] = people.map(({ seat: { identity, name } }) => ({
  identity,
  name,
  salt: drawn(`${name}'s salt`, 16),
}));
const host = people[0].fingerprintText;

const inviteTo = (name: string, options) =>
  accept('2/invites', name, { suite: SUITES.hash.name, secret: drawn(name, 32), ...options });
const { text: waitingRoom, accessProof } = await inviteTo('a waiting room', {
  host,
  admission: 'host',
});
await inviteTo('contributory', { contributory: true });
await inviteTo('contributory, with a host', { host, contributory: true });
await inviteTo('every flag', { host, admission: 'host', contributory: true });

const payload = readText('conclave-invite-2-', waitingRoom);
const withFlags = (version: number, flags: number) => ({
  is: 'invite',
  text: writeText(
    `conclave-invite-${version}-`,
    payload.with(0, flags).subarray(0, flags & 1 ? 73 : 41),
  ),
});
await accept('2/texts', 'in a link', { is: 'invite', text: `https://example.org/#${waitingRoom}` });
await refuse('2/texts', 'new flags in version 1', withFlags(1, 3));
await refuse('2/texts', 'no new flag in version 2', withFlags(2, 1));
await refuse('2/texts', 'a waiting room without a host', withFlags(2, 2));
await refuse('2/texts', 'an unknown flag', withFlags(2, 9));
await refuse('2/texts', 'version 3', withFlags(3, 3));

const plain = { invite, hasPolicy: false, formerIds: [] };
const { memberId: aliceId, details } = await accept('2/cards', 'no metadata', {
  ...plain,
  ...alice,
});
const { memberId: bobId } = await accept('2/cards', 'a policy, a former seat and text', {
  ...plain,
  ...bob,
  hasPolicy: true,
  formerIds: [drawn('former id', 32)],
  metadataText: 'rôle=guest',
});
const { memberId: zoeId } = await accept('2/cards', 'bytes, and a name that leaves no padding', {
  ...plain,
  ...zoe,
  name: 'Zoë '.repeat(51),
  metadata: '00ff',
});
await refuse('2/cards', 'changed details', { ...plain, ...alice, flip: 1 });
await refuse('2/cards', 'without its details', { ...plain, ...alice, withDetails: '' });
await refuse('2/cards', "with another card's details", { ...plain, ...bob, withDetails: details });

const { secret } = await accept(
  '2/rings',
  'the kem commitment, hidden',
  ring('hidden', kemInvite, [alice, bob]),
);
await accept(
  '2/rings',
  'the kem commitment, beside an old member',
  ring('mixed', kemInvite, [alice, people[1].seat]),
);
await accept('2/epochs', "Bob's burst key", { secret, memberId: bobId });

const randomOf = (name: string) => ({
  rnd: drawn(`${name}/rnd`, 32),
  salt: drawn(`${name}/salt`, 16),
});
const published = { keyNumber: 258, seed: drawn('seat key', 32) };
const seatKey = {
  invite,
  identity: bob.identity,
  memberId: bobId,
  challenge: drawn('challenge', 32),
  ...published,
  ...randomOf('seat key'),
};
await accept('2/seat-keys', "Bob's", seatKey);
await refuse('2/seat-keys', 'a changed salt', { ...seatKey, flip: 0 });
await refuse('2/seat-keys', 'signed by another', { ...seatKey, signedBy: zoe.identity });
await refuse('2/seat-keys', 'under another number', { ...seatKey, claimed: { keyNumber: 259 } });
await refuse('2/seat-keys', 'for another challenge', {
  ...seatKey,
  claimed: { challenge: drawn('later', 32) },
});

const opening = (purpose: string) => ({
  invite,
  identity: alice.identity,
  purpose,
  fromId: aliceId,
  toId: bobId,
  ...published,
  coins: drawn(purpose, 64),
  ...randomOf(purpose),
});
const { pairKey: handing } = await accept('2/openings', 'for hand-overs', opening('handOver'));
const { pairKey: toBob } = await accept('2/openings', 'for messages', opening('messages'));
await refuse('2/openings', 'signed by another', { ...opening('messages'), signedBy: zoe.identity });
await refuse('2/openings', 'for another purpose', { ...opening('messages'), readAs: 'handOver' });
await refuse('2/openings', 'reflected', { ...opening('messages'), isReflected: true });

const toZoe = drawn('pair key', 32);
const attemptId = `00000005${drawn('attempt', 12)}`;
const handOver = {
  invite,
  identity: alice.identity,
  attemptId,
  roster: [
    { seat: 0, memberId: aliceId },
    { seat: 63, memberId: bobId, keyNumber: 258, pairKey: handing },
    { seat: 64, memberId: zoeId, keyNumber: 0, pairKey: toZoe },
    { seat: 2, memberId: drawn('fourth id', 32), keyNumber: 1, pairKey: drawn('fourth key', 32) },
  ],
  ring: [0],
  seed: drawn('seed', 32),
  ageMs: 70_000,
};
await accept('2/hand-overs', 'a lone keeper, and a roster of three blocks', handOver);
await accept('2/hand-overs', 'a ring of two', { ...handOver, ring: [0, 64] });
for (const [name, flip] of Object.entries({ 'epoch id': 0, age: 35, seed: 38, tag: 85 })) {
  await refuse('2/hand-overs', `a changed ${name}`, { ...handOver, flip });
}

const piece = (kind: number, topic: string, data: string, cut = {}) => ({
  kind,
  topic: utf8(topic),
  offset: 0,
  total: data.length / 2,
  data,
  ...cut,
});
const pieces = [
  piece(1, '', 'a1a2', { offset: 70_000, total: 70_002 }),
  piece(0, '', utf8('grüß dich')),
  piece(1, 'cursor', '00ff'),
  piece(1, '', 'b1b2b3', { total: 300 }),
];
const burst = { isPrivate: false, sequence: 261, firstSequence: 258, earlierSerial: 4, pieces };
const sender = { secret, identity: alice.identity, memberId: aliceId, counter: 513 };
const signed = { ...sender, form: 'signed', burst, rnd: drawn('burst', 32) };
const tagged = { ...sender, form: 'tagged', burst, pairKeys: [toBob, toZoe] };
const whisper = {
  isPrivate: true,
  sequence: 3,
  firstSequence: 2,
  earlierSerial: 0,
  pieces: [piece(0, '', utf8('psst'))],
};
const secretly = { ...sender, form: 'private', burst: whisper, pairKeys: [toBob] };
await accept('2/bursts', 'signed', signed);
await accept('2/bursts', 'tagged', tagged);
await accept('2/bursts', 'private', secretly);
await accept('2/bursts', 'to everyone in a room of two', { ...secretly, burst });
await refuse('2/bursts', 'a changed counter', { ...signed, flip: 3 });
await refuse('2/bursts', 'signed by another member', { ...signed, signedBy: zoe.identity });
await refuse('2/bursts', 'a tag that another member made', {
  ...tagged,
  pairKeys: [toZoe],
  readWith: toBob,
});
await refuse('2/bursts', 'tagged, and said to be private', { ...tagged, burst: whisper });
await refuse('2/bursts', 'private, and read by another member', { ...secretly, readWith: toZoe });
await refuse('2/bursts', 'private, and reflected', { ...secretly, readFrom: bobId });

const none = { removed: [], banned: [], approved: [], locks: [], lifted: [], oldNotice: '' };
const rules = {
  ...none,
  removed: [zoeId],
  banned: [people[2].fingerprint],
  locks: [
    { id: drawn('lock', 16), allowed: people.slice(0, 2).map(({ fingerprint }) => fingerprint) },
  ],
  lifted: [drawn('earlier lock', 16)],
  oldNotice: files.notices[0].output.notice,
};
const notice = { invite: hosted, identity: alice.identity, rules, rnd: drawn('notice 2', 32) };
await accept('2/notices', 'a ban, a lock and an unlock', notice);
await accept('2/notices', 'approvals', {
  ...notice,
  invite: waitingRoom,
  rules: { ...none, approved: [aliceId, bobId] },
});
await refuse('2/notices', 'said to be of version 3', { ...notice, flip: 0 });
await refuse('2/notices', 'a changed removal', { ...notice, flip: 7 });
await refuse('2/notices', 'from another room', { ...notice, readIn: waitingRoom });
await refuse('2/notices', 'not from the host', { ...notice, identity: bob.identity });

const text = rulesText(fromJson(['02a1a2a3', '01b1']));
await accept('2/rules', 'two notices', { text });
await refuse('2/rules', 'cut short', { text: text.slice(0, -2) });
await refuse('2/rules', 'another version', { text: text.replace('-1-', '-2-') });
await refuse('2/rules', 'a byte left over', {
  text: writeText('conclave-rules-1-', fromJson('00000003000000')),
});

const part = (type: string, offset: number, data = '') => ({
  part: type,
  id: 258,
  offset,
  isText: false,
  data,
});
const [first, second, end] = [part('chunk', 0, 'a1a2a3'), part('chunk', 3, 'b1b2'), part('end', 5)];
const [sized, unsized] = [{ ...part('start', 6, utf8('a.bin')), isText: true }, part('start', 0)];
await accept('2/streams', 'with a size and metadata', { parts: [sized, first, second, end] });
await accept('2/streams', 'of unknown size', { parts: [unsized, first, second, end] });
await accept('2/streams', 'empty', { parts: [part('start', 1), part('end', 0)] });
await refuse('2/streams', 'shorter than its size', { parts: [sized, first, part('end', 3)] });
await refuse('2/streams', 'without its last chunk', { parts: [unsized, first, end] });
await refuse('2/streams', 'reordered', { parts: [unsized, second, first, end] });
await refuse('2/streams', 'a chunk twice', { parts: [unsized, first, first, second, end] });
await refuse('2/streams', 'an end with data', { parts: [unsized, first, part('end', 3, 'b1b2')] });
await refuse('2/streams', 'an end 4 GiB further on', {
  parts: [unsized, first, part('end', 2 ** 32 + 3)],
});
await refuse('2/streams', 'aborted', { parts: [unsized, first, part('abort', 3)] });

/** Each frame takes the fields that it has. */
const fields = {
  accessProof,
  token: utf8('token'),
  resumeSecret: drawn('resume', 32),
  stay: drawn('stay', 8),
  read: { control: 258, data: 3 },
  maxMembers: 4096,
  maxAgeMs: 600_000,
  needsEveryKemKey: false,
  needsEveryone: true,
  vets: true,
  claimsHost: false,
  waitsForHost: true,
  nonce: drawn('nonce', 16),
  company: [drawn('company', 8)],
  card: 'c1c2',
  details: 'c3',
  kemKey: 'e1e2e3',
  signingKey: 'f1',
  serial: 5,
  round: 3,
  broadcast: 'b1b2',
  broadcasts: 'b1b2b3b4',
  directs: [{ position: 1, payload: 'd1d2d3' }],
  suspects: [2, 0],
  number: 7,
  form: 'tagged',
  to: 0,
  tags: drawn('tag', 16),
  tag: drawn('tag', 16),
  message: 'a1a2a3',
  epochId: drawn('epoch id', 32),
  ageMs: 70_000,
  slices: drawn('slice', 50),
  handOver: '91',
  seat: 65_538,
  seats: [1, 258],
  keyNumber: 259,
  challenge: drawn('challenge', 32),
  record: '8182',
  opening: '0103ab',
  purpose: 'hostProof',
  notice: '7172',
  notices: ['7172', '73'],
  isOn: true,
  isAway: true,
  maxFrameBytes: 2 ** 21,
  awayMs: 120_000,
  accepted: 6,
  controlEnd: 260,
  closedSerial: 4,
  closeCode: 4013,
  attemptId,
  removed: [{ seat: 1, closeCode: 4011 }],
  added: [{ seat: 4, card: 'c1c2', details: 'c3' }],
  order: [4, 3, 2],
  ring: [3, 2],
  json: '7b7d',
  kemKeys: [{ seat: 3, kemKey: 'e1e2e3' }],
  cards: [{ seat: 4, card: 'c1c2', details: '' }],
};
const verdicts = 'admitted host undecided denied removed locked banned retired unproven'
  .split(' ')
  .map((verdict, seat) => ({ seat, verdict }));
const types = {
  member:
    'join submit done object complain verdict rekey send ping hand pong received publish open fetch post media ready leave permit',
  relay:
    'welcome attempt bundle departed introduce deliver acknowledge pong ping again handOver challenge seatKey opening ask presence board passed switch waiting permit missed',
};
for (const [from, names] of Object.entries(types)) {
  for (const type of names.split(' ')) {
    await accept('2/frames', type, {
      from,
      frame: encode(FRAMES[from], { ...fromJson(fields), verdicts, type }),
    });
  }
}
for (const [name, frame] of Object.entries({
  'wire version 1': '0109',
  'an unknown type': '027f',
  "a relay's frame from a member": '0294',
  'a byte left over': '020900',
  'an unknown verdict': '020600010000000109',
  'an unknown form': `0208${'00'.repeat(8)}05${'00'.repeat(8)}`,
  'a challenge past the end': `020d${'00'.repeat(18)}02a1`,
  'nine seat keys at once': `020f0009${'00'.repeat(36)}`,
})) {
  await refuse('2/frames', name, { from: 'member', frame });
}

export const vectors = files;
