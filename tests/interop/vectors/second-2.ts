// Each operation of docs/vectors/2/, by the second implementation.
import { ml_kem768_x25519 as xWing } from '@noble/post-quantum/hybrid.js';
import { openBurst, sealBurst } from '../bursts.js';
import { makeNewRecords, openCard, openDetails, readIdentity, readInvite } from '../credentials.js';
import { EpochKeys } from '../epoch.js';
import { hand, handOverContext, readOpening, readSeatKey, rosterDigest } from '../hand-overs.js';
import { takeHandOver, writeOpening, writeSeatKey } from '../hand-overs.js';
import { join, u32 } from '../notation.js';
import { fromBoard, oldLockId, readNewNotice, readRulesText, toBoard } from '../notices.js';
import { writeNewNotice, writeRulesText } from '../notices.js';
import { Download, readPart, writePart } from '../streams.js';
import { agreed, flipped } from './format.js';
import { second, unlessRefused } from './second.js';

const signerOf = (identity: string, rnd) => ({ sk: readIdentity(identity).sk, rnd });

export const second2 = {
  invites: second.invites,
  texts: second.texts,
  rings: second.rings,
  frames: (input) => second.frames(input, 2),

  cards({
    invite: text,
    identity,
    name,
    salt,
    hasPolicy,
    formerIds,
    metadataText,
    metadata = metadataText,
    flip,
    withDetails,
  }) {
    const invite = readInvite(text);
    const details = { hasPolicy, salt, formerIds, metadata };
    const records = makeNewRecords(invite, readIdentity(identity), name, details);
    return unlessRefused(() => {
      const card = openCard(invite, records.card);
      agreed([openDetails(invite, card, withDetails ?? flipped(records.details, flip)), details]);
      return { memberId: card.id, ...records };
    });
  },

  epochs({ secret, memberId }) {
    const keys = new EpochKeys(secret);
    return { longSafetyCode: keys.longSafetyCode.join(''), burstKey: keys.burstKey(memberId) };
  },

  'seat-keys'({
    invite: text,
    identity,
    memberId,
    keyNumber,
    challenge,
    seed,
    rnd,
    salt,
    flip,
    signedBy = identity,
    claimed,
  }) {
    const [invite, claim] = [readInvite(text), { memberId, keyNumber, challenge }];
    const record = writeSeatKey(
      invite,
      claim,
      xWing.keygen(seed).publicKey,
      signerOf(signedBy, rnd),
      salt,
    );
    const { vk } = readIdentity(identity);
    return unlessRefused(() => ({
      ek: readSeatKey(invite, { ...claim, ...claimed }, flipped(record, flip), vk),
      record,
    }));
  },

  openings({
    invite: text,
    identity,
    purpose,
    fromId: from,
    toId: to,
    keyNumber,
    seed,
    coins,
    rnd,
    salt,
    signedBy = identity,
    readAs = purpose,
    isReflected,
  }) {
    const invite = readInvite(text);
    const { publicKey: ek, secretKey: dk } = xWing.keygen(seed);
    const pairing = { purpose, from, to, ek, keyNumber };
    const made = writeOpening(invite, pairing, signerOf(signedBy, rnd), { coins, salt });
    const claimed = { ...pairing, purpose: readAs, ...(isReflected && { from: to, to: from }) };
    return unlessRefused(() => {
      agreed([
        readOpening(invite, claimed, made.opening, readIdentity(identity).vk, dk),
        made.pairKey,
      ]);
      return made;
    });
  },

  'hand-overs'({ invite: text, attemptId, roster, ring, seed, ageMs, flip }) {
    const invite = readInvite(text);
    const digest = rosterDigest(roster.map(({ seat, memberId: id }) => ({ seat, id })));
    const ringIds = ring.map((seat) => roster.find((it) => it.seat === seat).memberId);
    const context = handOverContext(invite, attemptId, digest, ringIds);
    const others = roster.filter(({ seat }) => seat !== ring[0]);
    const { epochId, slices } = hand(invite, context, seed, ageMs, others);
    return unlessRefused(() => {
      const handOver = flipped(join(epochId, u32(ageMs), slices[0]), flip);
      const { secret } = takeHandOver(invite, context, handOver, () => others[0].pairKey);
      return { rosterDigest: digest, context, secret, epochId, slices };
    });
  },

  bursts({
    secret,
    identity,
    memberId,
    form,
    counter,
    burst,
    rnd,
    pairKeys = [],
    flip,
    signedBy = identity,
    readWith = pairKeys[0],
    readFrom = memberId,
  }) {
    const keys = new EpochKeys(secret);
    const signer = signerOf(signedBy, rnd);
    const sealed = sealBurst(form, burst, {
      burstKey: keys.burstKey(memberId),
      counter,
      signer,
      pairKeys,
    });
    const frame = {
      form,
      message: flipped(sealed.message, flip),
      tag: sealed.tags.subarray(0, 16),
    };
    const held = {
      burstKey: keys.burstKey(readFrom),
      vk: readIdentity(identity).vk,
      pairKeys: [readWith],
    };
    return unlessRefused(() => {
      const { pieces, ...header } = openBurst(frame, held);
      const inOrder = pieces.map(({ kind, topic, offset, total, data }) => ({
        kind,
        topic,
        offset,
        total,
        data,
      }));
      agreed([{ ...header, pieces: inOrder }, burst]);
      return sealed;
    });
  },

  notices({ invite: text, identity, rnd, rules, flip, readIn = text }) {
    const [invite, issuer] = [readInvite(text), readIdentity(identity)];
    const notice = writeNewNotice(invite, issuer, rules, rnd);
    const record = toBoard(invite, notice);
    return unlessRefused(() => {
      const read = readNewNotice(readInvite(readIn), flipped(fromBoard(invite, record), flip));
      agreed([read, { issuer: issuer.fingerprint, ...rules }]);
      return { notice, record, oldLockId: oldLockId(rules.oldNotice) };
    });
  },

  rules: ({ text }) =>
    unlessRefused(() => {
      const notices = readRulesText(text);
      agreed([writeRulesText(notices), text]);
      return { notices };
    }),

  streams: ({ parts }) =>
    unlessRefused(() => {
      const encoded = parts.map(writePart);
      const [start, ...rest] = encoded.map(readPart);
      const download = new Download(start);
      for (const part of rest) download.take(part);
      return { encoded, data: download.data };
    }),
};
