// Each operation of docs/vectors/2/, by the library.
import { concat, toHex } from '../../../src/base/bytes.js';
import { decode, encode } from '../../../src/base/codec.js';
import { hash } from '../../../src/core/hash.js';
import { openCard, sealRecords } from '../../../src/identity/cards.js';
import { xWing } from '../../../src/kem/standard.js';
import * as bursts from '../../../src/messaging/bursts.js';
import * as handOvers from '../../../src/messaging/hand-over.js';
import { handOverContext, KeySchedule } from '../../../src/messaging/key-schedule.js';
import { oldLockId, signNotice } from '../../../src/messaging/notices.js';
import { readRulesText, rulesText } from '../../../src/messaging/rules-text.js';
import * as seatKeys from '../../../src/messaging/seat-keys.js';
import { HouseRules } from '../../../src/room/machine/house-rules.js';
import { RosterDigest } from '../../../src/room/machine/roster-digest.js';
import { Download } from '../../../src/room/streams/download.js';
import { partLayout } from '../../../src/room/streams/parts.js';
import {
  handOverLayout,
  memberFrames,
  openingLayout,
  relayFrames,
} from '../../../src/wire/frames.js';
import { SLICE_BYTES } from '../../../src/wire/limits.js';
import { agreed, flipped, REFUSED } from './format.js';
import { credentialsOf, library, noticeScopeOf, readFrame, signerOf } from './library.js';
import { unlessRefused, verifierOf } from './library.js';

export const FRAMES = { member: memberFrames, relay: relayFrames };
const kem = await xWing();

export const library2 = {
  invites: library.invites,
  texts: library.texts,
  rings: library.rings,
  frames: ({ from, frame }) => readFrame(FRAMES[from], frame),

  async cards({
    invite: text,
    identity: owner,
    name,
    salt,
    hasPolicy,
    formerIds,
    metadataText,
    metadata = metadataText,
    flip,
    withDetails,
  }) {
    const { invite, identity } = await credentialsOf(text, owner);
    const details = { hasPolicy, formerIds: formerIds.map(toHex), metadata };
    const records = sealRecords(invite.cardKey, identity, { name, salt, details });
    const card = openCard(
      invite.cardKey,
      records.card,
      withDetails ?? flipped(records.details, flip),
    );
    if (!card) return REFUSED;
    agreed([card.details, details]);
    agreed([card.member.name, name]);
    return { memberId: card.digest, ...records };
  },

  epochs({ secret, memberId }) {
    const schedule = new KeySchedule(secret);
    return {
      longSafetyCode: schedule.longSafetyCode,
      burstKey: schedule.burstKey({ digest: memberId }),
    };
  },

  async 'seat-keys'({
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
    const { invite } = await credentialsOf(text, identity);
    const claim = { owner: { digest: memberId }, keyNumber, challenge };
    const { publicKey } = kem.keygen(seed);
    const record = seatKeys.sealSeatKey(
      invite,
      claim,
      publicKey,
      await signerOf(signedBy, rnd),
      salt,
    );
    const ek = seatKeys.openSeatKey(
      invite,
      { ...claim, ...claimed },
      flipped(record, flip),
      await verifierOf(identity),
    );
    return ek ? { ek, record } : REFUSED;
  },

  async openings({
    invite: text,
    identity,
    purpose,
    fromId,
    toId,
    keyNumber,
    seed,
    coins,
    rnd,
    salt,
    signedBy = identity,
    readAs = purpose,
    isReflected,
  }) {
    const { invite } = await credentialsOf(text, identity);
    const { publicKey, secretKey } = kem.keygen(seed);
    const [from, to] = [{ digest: fromId }, { digest: toId }];
    const { cipherText, sharedSecret } = kem.encapsulate(publicKey, coins);
    const made = seatKeys.openingOf(invite, { from, to, purpose, publicKey }, cipherText);
    const sealed = seatKeys.sealOpening(invite, made, await signerOf(signedBy, rnd), salt);
    const pairing = {
      ...(isReflected ? { from: to, to: from } : { from, to }),
      purpose: readAs,
      publicKey,
    };
    const read = seatKeys.readOpening(invite, pairing, sealed, await verifierOf(identity));
    if (!read) return REFUSED;
    const pairKey = agreed([
      seatKeys.pairKeyOf(invite, made, sharedSecret),
      seatKeys.pairKeyOf(invite, read, kem.decapsulate(read.cipherText, secretKey)),
    ]);
    return { opening: encode(openingLayout, { keyNumber, sealed }), pairKey };
  },

  async 'hand-overs'({ invite: text, identity, attemptId, roster, ring, seed, ageMs, flip }) {
    const { invite, suite } = await credentialsOf(text, identity);
    const peers = roster.map(({ seat, memberId }) => ({ seat, card: { digest: memberId } }));
    const rosterDigest = new RosterDigest().of(peers);
    const cards = ring.map((seat) => peers.find((peer) => peer.seat === seat).card);
    const context = handOverContext(suite.id, invite.roomId, attemptId, rosterDigest, cards);
    const secretOf = (it) => handOvers.handedSecret(context, invite.scheduleSecret, it);
    const { id: epochId } = new KeySchedule(secretOf(seed));
    const others = roster.filter(({ seat }) => seat !== ring[0]);
    const slices = others.map(({ pairKey: key, keyNumber }) => {
      const slice = new Uint8Array(SLICE_BYTES);
      handOvers.writeSlice(
        slice,
        { key, keyNumber },
        handOvers.handOverBinding(context, epochId, ageMs),
        seed,
      );
      return slice;
    });
    const got = decode(
      handOverLayout,
      flipped(encode(handOverLayout, { epochId, ageMs, slice: slices[0] }), flip),
    );
    const read = handOvers.readSlice(
      got.slice,
      others[0].pairKey,
      handOvers.handOverBinding(context, got.epochId, got.ageMs),
    );
    if (!read || toHex(new KeySchedule(secretOf(read)).id) !== toHex(got.epochId)) return REFUSED;
    return { rosterDigest, context, secret: secretOf(read), epochId, slices };
  },

  async bursts({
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
    const keyOf = (digest) => new KeySchedule(secret).burstKey({ digest });
    const under = { key: keyOf(memberId), counter };
    const sign = rnd && (await signerOf(signedBy, rnd));
    const sealed = {
      signed: () => bursts.sealSigned(under, burst, sign),
      tagged: () => bursts.sealTagged(under, burst, pairKeys),
      private: () => bursts.sealPrivate(under, burst, pairKeys[0]),
    }[form]();
    const [key, message, verify] = [
      keyOf(readFrom),
      flipped(sealed.message, flip),
      await verifierOf(identity),
    ];
    const opened = {
      signed: () => bursts.openSigned(key, message, verify),
      tagged: () => bursts.openTagged(key, message, sealed.tags.subarray(0, 16), [readWith]),
      private: () => bursts.openPrivate(key, message, [readWith]),
    }[form]();
    if (!opened) return REFUSED;
    agreed([opened, burst]);
    return sealed;
  },

  async notices({ invite: text, identity, rnd, rules, flip, readIn = text }) {
    const notice = signNotice(await noticeScopeOf(text, identity, rnd), rules);
    const credentials = await credentialsOf(readIn, identity);
    const read = new HouseRules({ credentials }).verify(flipped(notice, flip));
    if (!read) return REFUSED;
    agreed([read.rules, rules]);
    const { invite } = credentials;
    const salt = hash('notice salt', [invite.cardKey, notice], seatKeys.SALT_BYTES);
    const record = seatKeys.sealForRoom('notice record', invite, salt, notice);
    return { notice, record, oldLockId: oldLockId(rules.oldNotice) };
  },

  rules: ({ text }) =>
    unlessRefused(() => {
      const notices = readRulesText(text);
      agreed([rulesText(notices), text]);
      return { notices };
    }),

  streams: ({ parts }) =>
    unlessRefused(async () => {
      const encoded = parts.map((part) => encode(partLayout, part));
      const [start, ...rest] = encoded.map((bytes) => decode(partLayout, bytes.slice()));
      const download = new Download(
        { id: '', name: '', fingerprint: '' },
        start,
        async () => {},
        () => {},
      );
      for (const part of rest) download.receive(part);
      const chunks = [];
      for await (const chunk of download.stream) chunks.push(chunk);
      return { encoded, data: concat(...chunks) };
    }),
};
