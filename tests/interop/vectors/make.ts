// Chooses the cases of wire version 1, which never change.
import { encode } from '../../../src/base/codec.js';
import { accept, drawn, files, refuse, utf8 } from './cases.js';
import { fromJson } from './format.js';
import { FRAMES, SUITES } from './library.js';

const people = [];
for (const name of ['Alice', 'Bob', 'Zoë']) {
  const { text, ...keys } = await accept('identities', name, { seed: drawn(name, 32) });
  people.push({ seat: { identity: text, name, nonce: drawn(`${name}'s nonce`, 16) }, ...keys });
}
const [alice, bob, zoe] = people.map(({ seat }) => seat);
await accept('locked-identities', 'a passphrase that NFKC changes', {
  identity: alice.identity,
  passphrase: 'the \ufb01rst cafe\u0301',
  salt: drawn('salt', 16),
});

const inviteTo = (name: string, { name: suite }, rest = {}) =>
  accept('invites', name, { suite, secret: drawn(name, 32), ...rest });
const { text: invite, accessProof } = await inviteTo('no host', SUITES.hash);
const hosted = (await inviteTo('hosted by Alice', SUITES.hash, { host: people[0].fingerprintText }))
  .text;
const kemInvite = (await inviteTo('the kem commitment', SUITES.kem)).text;

const nextLetter = (letter: string) =>
  letter === 'z' ? '2' : letter === '7' ? 'a' : String.fromCharCode(letter.charCodeAt(0) + 1);
const mistyped = (text: string, at: number) =>
  text.slice(0, at) + nextLetter(text[at]) + text.slice(at + 1);
const asInvite = (text: string) => ({ is: 'invite', text });
await accept('texts', 'in a link', asInvite(`https://example.org/#${invite}`));
await accept(
  'texts',
  'quoted, wrapped and in capitals',
  asInvite(hosted.toUpperCase().replace(/.{1,50}/g, '> $&\n')),
);
await accept('texts', 'an identity', { is: 'identity', text: bob.identity });
await refuse('texts', 'one wrong character', asInvite(mistyped(invite, 40)));
await refuse('texts', 'cut short', asInvite(invite.slice(0, -1)));
await refuse('texts', 'another version', asInvite(invite.replace('-1-', '-2-')));
await refuse('texts', 'an identity in place of an invite', asInvite(bob.identity));
await refuse('texts', 'a spare bit that is set', {
  is: 'identity',
  text: mistyped(bob.identity, bob.identity.length - 1),
});

await accept('cards', 'Zoë', { invite, ...zoe });
await refuse('cards', 'a changed name', { invite, ...zoe, flip: 49 });
await refuse('cards', 'from another room', { invite, ...zoe, readIn: hosted });
await refuse('cards', "keys that are not the card's", { invite, ...zoe, keysOf: bob.identity });

function ring(name: string, text: string, seats: object[]) {
  const opening = text === kemInvite ? 44 : 32;
  const lengths =
    seats.length === 1
      ? { soleKey: 32 }
      : { initiator: 32, ephemeralSeed: 32, responder: 32, ephemeralCoins: 64, opening };
  const randomOf = (i: number) =>
    Object.fromEntries(
      Object.entries(lengths).map(([use, length]) => [use, drawn(`${name}/${i}/${use}`, length)]),
    );
  const members = seats.map((seat, i) => ({ ...seat, random: randomOf(i) }));
  return { invite: text, attemptId: drawn(name, 16), members };
}
const two = ring('two', invite, [alice, bob]);
const twoWithKem = ring('two with kem', kemInvite, [alice, bob]);
await accept('rings', 'one member', ring('one', invite, [alice]));
await accept('rings', 'two members', two);
const three = ring('three', invite, [alice, bob, zoe]);
const { secret, memberIds } = await accept('rings', 'three members', three);
await accept('rings', 'two members, the kem commitment', twoWithKem);
await refuse('rings', 'a changed request', { ...two, flip: { round: 1, byte: 0 } });
await refuse('rings', 'a changed opening', { ...two, flip: { round: 4, byte: 40 } });
await refuse('rings', 'a changed kem opening', { ...twoWithKem, flip: { round: 4, byte: 70 } });
await refuse('rings', 'a changed tag', { ...two, flip: { round: 5, byte: 31 } });

const exports = [
  { label: 'example', length: 32 },
  { label: 'example', length: 16 },
  { label: 'clé', length: 140 },
];
await accept('epochs', 'of the ring of three', { secret, exports });

const header = { sequence: 261, firstSequence: 258, epochsBack: 2, kind: 0 };
const sender = { secret, identity: bob.identity, nonce: bob.nonce };
const message = { ...sender, ...header, data: utf8('grüß dich'), rnd: drawn('message', 32) };
await accept('messages', 'text from Bob', message);
await refuse('messages', 'a changed sequence number', { ...message, flip: 3 });
await refuse('messages', 'forged by another member', { ...message, signedBy: zoe.identity });

const allowed = people.slice(0, 2).map(({ fingerprint }) => fingerprint);
const rules = { removed: [memberIds[2]], locked: true, allowed };
const notice = { invite: hosted, identity: alice.identity, ...rules, rnd: drawn('notice', 32) };
await accept('notices', 'the host removes a seat and locks the room', notice);
await refuse('notices', 'a lock that is taken off', { ...notice, flip: 38 });
await refuse('notices', 'from another room', { ...notice, readIn: invite });
await refuse('notices', 'not from the host', { ...notice, identity: bob.identity });

const { attemptId } = three;
const directs = [{ position: 2, payload: 'd1d2d3' }];
const frames = {
  member: {
    join: {
      accessProof,
      token: utf8('token'),
      maxMembers: 4096,
      needsEveryKemKey: false,
      card: 'c1c2',
      kemKey: 'e1e2e3',
      signingKey: 'f1',
    },
    submit: { broadcast: 'b1b2', directs },
    done: {},
    object: { refused: [1, 258], undecided: [3] },
    complain: { suspects: [2, 0] },
    decided: {},
    rekey: { lastAttemptId: attemptId },
    send: { message: 'a1a2a3' },
    ping: {},
  },
  relay: {
    welcome: { maxFrameBytes: 2 ** 21 },
    attempt: {
      attemptId,
      removed: [{ seat: 1, closeCode: 4011 }],
      added: [{ seat: 4, card: 'c1c2' }],
      order: [4, 3, 2],
      kemKeys: [{ seat: 3, kemKey: 'e1e2e3' }],
    },
    bundle: { broadcasts: 'b1b2b3b4b5b6', directs },
    departed: { seat: 65_538 },
    signingKey: { seat: 2, signingKey: 'f1' },
    deliver: { attemptId, seat: 2, message: 'a1a2a3' },
    acknowledge: { count: 3 },
    pong: {},
  },
};
for (const [from, types] of Object.entries(frames)) {
  for (const [type, fields] of Object.entries(types)) {
    await accept('frames', type, {
      from,
      frame: encode(FRAMES[from], { type, ...fromJson(fields) }),
    });
  }
}
const joinFrame = files.frames[0].input.frame;
for (const [name, frame] of Object.entries({
  'another wire version': '0203',
  'an unknown type': '010a',
  "a relay's frame from a member": '0188',
  'a byte left over': '010300',
  'a length past the end': '010800000004a1a2a3',
  'three suspects': '01050003000000010002',
  'a flag of 2': joinFrame.replace(`${utf8('token')}100000`, `${utf8('token')}100002`),
})) {
  await refuse('frames', name, { from: 'member', frame });
}

const opus = { secret, frame: drawn('opus', 24) };
await accept('media', 'a first frame', { ...opus, position: 0, call: 1, stream: 1, index: 0 });
await accept('media', 'a later frame', { ...opus, position: 2, call: 2, stream: 4, index: 300 });

export { hosted, invite, kemInvite, people, ring };
