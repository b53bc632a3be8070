// Each operation of docs/vectors/, by the library.
import { toHex } from '../../../src/base/bytes.js';
import { decode, encode, MalformedError } from '../../../src/base/codec.js';
import { ConclaveError } from '../../../src/base/errors.js';
import { agreeOnEdgeKeys } from '../../../src/group/ring-edges.js';
import { GroupFault } from '../../../src/group/rounds.js';
import { resolveSuite, ringSuite } from '../../../src/group/suite.js';
import { opus } from '../../../src/media/codecs/prefix.js';
import { feedKeys } from '../../../src/media/key-feed.js';
import { counterOf } from '../../../src/media/worker/counter.js';
import { EpochMedia, Lane } from '../../../src/media/worker/keyring.js';
import { sealFrame } from '../../../src/media/worker/sealed-frame.js';
import { fsxy } from '../../../src/exchange/fsxy.js';
import { edgeExchangeOf } from '../../../src/exchange/two-party.js';
import { prepareCredentials } from '../../../src/room/machine/credentials.js';
import { HouseRules, withOldVersion } from '../../../src/room/machine/house-rules.js';
import { FOLLOW_KEYS } from '../../../src/room/key-followers.js';
import { openCard, openPublicKey, sealRecords } from '../../../src/identity/cards.js';
import { checkIdentity, createIdentity, importIdentity } from '../../../src/identity/identity.js';
import { createInvite, openInvite, parseInvite } from '../../../src/identity/invite.js';
import { attemptContext, KeySchedule } from '../../../src/messaging/key-schedule.js';
import { openOldMessage, sealOldMessage } from '../../../src/messaging/old-messages.js';
import { signOldNotice } from '../../../src/messaging/notices.js';
import { fromTextForm } from '../../../src/identity/text-form.js';
import { toStoredForm } from '../../../src/storage/stored-form.js';
import { oldMemberFrames, oldRelayFrames } from '../../../src/wire/old-frames.js';
import { agreed, flipped, REFUSED, runRounds } from './format.js';
import { drawing } from './stated-randomness.js';

export const FRAMES = { member: oldMemberFrames, relay: oldRelayFrames };
export const SUITES = { hash: await ringSuite(), kem: await ringSuite({ commitment: 'kem' }) };
const suiteParts = await Promise.all(Object.values(SUITES).map(resolveSuite));
const { signature } = suiteParts[0];

export async function unlessRefused(read: () => unknown) {
  try {
    return await read();
  } catch (error) {
    const refusals = [ConclaveError, GroupFault, MalformedError];
    if (refusals.some((refusal) => error instanceof refusal)) return REFUSED;
    throw error;
  }
}

const keysOfText = async (identity: string) => checkIdentity(await importIdentity(identity));

export async function signerOf(identity: string, rnd: Uint8Array) {
  const key = signature.prepareSecretKey((await keysOfText(identity)).signing.secretKey);
  return (message, context) => key.sign(message, context, rnd.slice());
}

export async function verifierOf(identity: string) {
  const key = signature.preparePublicKey((await keysOfText(identity)).signing.publicKey);
  return (signed, message, context) => key.verify(signed, message, context);
}

export async function credentialsOf(invite: string, identity: string, name = '') {
  const suiteId = toHex(
    fromTextForm('invite', invite, (flags) => (flags & 1 ? 73 : 41)).subarray(1, 9),
  );
  const suite = suiteParts.find(({ id }) => toHex(id) === suiteId);
  const given = {
    suite,
    seatKem: suite.handOverKem,
    invite,
    identity: await importIdentity(identity),
  };
  return prepareCredentials(given, { name });
}

export async function noticeScopeOf(invite: string, identity: string, rnd: Uint8Array) {
  const issuer = await credentialsOf(invite, identity);
  return {
    roomId: issuer.invite.roomId,
    identity: issuer.identity,
    signature,
    sign: await signerOf(identity, rnd),
  };
}

export const readFrame = (layout, frame) =>
  unlessRefused(() => {
    const { type, ...fields } = decode(layout, frame);
    agreed([encode(layout, { type, ...fields }), frame]);
    return { type, ...fields };
  });

function recordsOf({ invite, identity, name }, salt) {
  const { card, kemKey, signingKey } = sealRecords(invite.cardKey, identity, { name, salt });
  return { card, kemKey, signingKey };
}

/** What a member draws before each submission. */
function drawnIn(round: number, random): Uint8Array[] {
  if (random.soleKey) return [random.soleKey];
  const { initiator, ephemeralSeed, responder, ephemeralCoins, opening } = random;
  return [[initiator, ephemeralSeed], [responder, ephemeralCoins], [opening]][round] ?? [];
}

/** What a room in this epoch hands to its media worker. */
function mediaSecretOf(schedule: KeySchedule) {
  const exportKey = schedule.exportKey.bind(schedule);
  const epoch = { id: toHex(schedule.id), members: [], exportKey };
  const room = { [FOLLOW_KEYS]: (follower) => follower.begin(epoch) };
  const commands = [];
  feedKeys(room, { post: (command) => commands.push(command) }, () => {});
  return commands.find(({ type }) => type === 'begin').epoch;
}

export const library = {
  async identities({ seed }) {
    const identity = await drawing([seed], createIdentity);
    const { keyType, fingerprint, kem, signing } = checkIdentity(identity);
    return {
      keyType,
      text: identity.export(),
      fingerprint,
      fingerprintText: identity.fingerprint,
      dk: kem.secretKey,
      ek: kem.publicKey,
      vk: signing.publicKey,
    };
  },

  'locked-identities': async ({ identity, passphrase, salt }) => ({
    text: await drawing([salt], () => toStoredForm(identity, passphrase)),
  }),

  async invites({ suite: suiteName, secret, ...options }) {
    const suite = Object.values(SUITES).find(({ name }) => name === suiteName);
    const parts = await resolveSuite(suite);
    const text = await drawing([secret], () => createInvite({ suite, ...options }));
    const { accessProof, roomId, cardKey, scheduleSecret } = openInvite(text, parts);
    return { suiteId: parts.id, text, accessProof, roomId, cardKey, scheduleSecret };
  },

  texts: ({ is, text }) =>
    unlessRefused(async () => ({
      text: is === 'invite' ? parseInvite(text).invite : (await importIdentity(text)).export(),
    })),

  async cards({ invite, identity, name, nonce, flip, readIn = invite, keysOf = identity }) {
    const { card } = recordsOf(await credentialsOf(invite, identity, name), nonce);
    const records = recordsOf(await credentialsOf(invite, keysOf, name), nonce);
    const reader = await credentialsOf(readIn, identity);
    const scope = { cardKey: reader.invite.cardKey, keyType: reader.identity.keyType };
    const opened = openCard(scope.cardKey, flipped(card, flip));
    const opens = (kind) => openPublicKey(kind, scope, opened, records[kind]);
    if (!opened || !['kemKey', 'signingKey'].some(opens)) return REFUSED;
    agreed([opened.member.name, name]);
    agreed([opens('kemKey'), reader.identity.kem.publicKey]);
    agreed([opens('signingKey'), reader.identity.signing.publicKey]);
    return { memberId: opened.digest, ...records };
  },

  /** A member has a `nonce` in version 1, and the `salt` of its details in version 2. */
  async rings({ invite: text, attemptId, members, flip }) {
    const [everyone, cards] = [[], []];
    for (const { identity, name, nonce, salt } of members) {
      const member = await credentialsOf(text, identity, name);
      everyone.push(member);
      const details = salt && { hasPolicy: false, formerIds: [] };
      const records = sealRecords(member.invite.cardKey, member.identity, {
        name,
        salt: salt ?? nonce,
        details,
      });
      cards.push(openCard(member.invite.cardKey, records.card, records.details));
    }
    const { suite, invite } = everyone[0];
    const context = attemptContext(suite.id, invite.roomId, attemptId, cards);
    const setups = everyone.map(({ staticKeys }, position) => ({
      size: members.length,
      position,
      context,
      inviteSecret: invite.scheduleSecret,
      hidesCommitments: cards.every(({ details }) => details),
      own: staticKeys,
      publicKeyAt: (other: number) => everyone[other].staticKeys.publicKey,
    }));
    const run = (start, length = Infinity) =>
      runRounds(setups.map(start), flip, (step, position, round) =>
        drawing(round < length ? drawnIn(round, members[position].random) : [], step),
      );

    // A ring never gives its edge keys out, so its first two rounds are run again on their own.
    async function edgeKeys() {
      if (members.length === 1) return [members[0].random.soleKey];
      const exchange = edgeExchangeOf(await fsxy());
      const { results } = await run((setup) => agreeOnEdgeKeys(exchange, setup, (key) => key), 2);
      return results.map(({ leftKey }) => leftKey);
    }

    return unlessRefused(async () => {
      const { rounds, results } = await run((setup) => suite.run(setup));
      const memberIds = cards.map(({ digest }) => digest);
      return { memberIds, context, rounds, edgeKeys: await edgeKeys(), secret: agreed(results) };
    });
  },

  epochs({ secret, exports }) {
    const schedule = new KeySchedule(secret);
    const exported = exports.map(({ label, length }) => schedule.exportKey(label, length));
    return { id: schedule.id, safetyCode: schedule.safetyCode, exported };
  },

  async messages({ secret, identity, nonce, rnd, flip, signedBy = identity, ...content }) {
    const origin = { schedule: new KeySchedule(secret), sender: { nonce } };
    const message = sealOldMessage(origin, content, await signerOf(signedBy, rnd));
    const opened = openOldMessage(origin, flipped(message, flip), await verifierOf(identity));
    if (!opened) return REFUSED;
    agreed([opened.data, content.data]);
    return { messageKey: origin.schedule.messageKey(origin.sender), message };
  },

  async notices({ invite, identity, rnd, flip, readIn = invite, removed, locked, allowed }) {
    const scope = await noticeScopeOf(invite, identity, rnd);
    const notice = signOldNotice(scope, { removed, isLocked: locked, allowed });
    const reader = new HouseRules({ credentials: await credentialsOf(readIn, identity) });
    return reader.verify(withOldVersion(flipped(notice, flip))) ? { notice } : REFUSED;
  },

  frames: ({ from, frame }) => readFrame(FRAMES[from], frame),

  async media({ secret, position, call, stream, index, frame }) {
    const epoch = mediaSecretOf(new KeySchedule(secret));
    const baseKey = epoch.secret.slice();
    const lane = new Lane(new EpochMedia(epoch), position, call);
    const key = await Array.from({ length: stream }, () => lane.streamOf({})).at(-1).key;
    const sealed = await sealFrame(opus, key, counterOf(index, false), frame);
    return { baseKey, keyId: key.id.toString(16).padStart(16, '0'), sealed };
  },
};
