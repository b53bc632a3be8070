// Each operation of docs/vectors/, by the second implementation.
import { fingerprintText, KEY_TYPE, lockIdentity, makeRecords, openCard } from '../credentials.js';
import { openKemKey, openSigningKey, readIdentity, readInvite } from '../credentials.js';
import { makeNewRecords, suiteIdOf, writeText } from '../credentials.js';
import { EpochKeys, readNotice, writeNotice } from '../epoch.js';
import { readFrame, writeFrame } from '../frames.js';
import { sealOpusFrame } from '../media.js';
import { check, isRefusal, join, NOTHING, same, u8 } from '../notation.js';
import { runRing } from '../ring.js';
import { agreed, flipped, REFUSED, runRounds } from './format.js';

export async function unlessRefused(read: () => unknown) {
  try {
    return await read();
  } catch (error) {
    if (isRefusal(error)) return REFUSED;
    throw error;
  }
}

export const second = {
  identities({ seed }) {
    const text = writeText('conclave-identity-1-', join(KEY_TYPE, seed));
    const { fingerprint, dk, ek, vk } = readIdentity(text);
    return {
      keyType: KEY_TYPE,
      text,
      fingerprint,
      fingerprintText: fingerprintText(fingerprint),
      dk,
      ek,
      vk,
    };
  },

  'locked-identities': async ({ identity, passphrase, salt }) => ({
    text: await lockIdentity(identity, passphrase, salt),
  }),

  invites({ suite, secret, host, admission, contributory }) {
    const hostFingerprint = host ? Buffer.from(host, 'hex').subarray(0, 32) : NOTHING;
    const flags = (host ? 1 : 0) + (admission === 'host' ? 2 : 0) + (contributory ? 4 : 0);
    const invite = join(u8(flags), suiteIdOf(suite), secret, hostFingerprint);
    const text = writeText(`conclave-invite-${flags > 1 ? 2 : 1}-`, invite);
    const { suiteId, accessProof, roomId, cardKey, scheduleSecret } = readInvite(text);
    return { suiteId, text, accessProof, roomId, cardKey, scheduleSecret };
  },

  texts: ({ is, text }) =>
    unlessRefused(() => {
      const tidy = text.toLowerCase().replace(/^>+|\s/gm, '');
      const found = tidy.match(/conclave-[a-z]+-\d+-[a-z0-9]*/)[0];
      (is === 'invite' ? readInvite : readIdentity)(found);
      return { text: found };
    }),

  cards({ invite: text, identity, name, nonce, flip, readIn = text, keysOf = identity }) {
    const invite = readInvite(text);
    const { card } = makeRecords(invite, readIdentity(identity), name, nonce);
    const { kemKey, signingKey } = makeRecords(invite, readIdentity(keysOf), name, nonce);
    return unlessRefused(() => {
      const opened = openCard(readInvite(readIn), flipped(card, flip));
      openKemKey(opened, kemKey);
      openSigningKey(opened, signingKey);
      check(opened.name === name, 'the name comes back');
      return { memberId: opened.id, card, kemKey, signingKey };
    });
  },

  rings({ invite: text, attemptId, members, flip }) {
    const invite = readInvite(text);
    const identities = members.map(({ identity }) => readIdentity(identity));
    const memberIds = members.map(({ name, nonce, salt }, i) => {
      const { card } = salt
        ? makeNewRecords(invite, identities[i], name, { hasPolicy: false, salt, formerIds: [] })
        : makeRecords(invite, identities[i], name, nonce);
      return openCard(invite, card).id;
    });
    const kemKeyAt = (i: number) => identities[i].ek;
    const rings = members.map(({ random }, position) =>
      runRing({
        invite,
        identity: identities[position],
        attemptId,
        memberIds,
        position,
        kemKeyAt,
        isNew: members.every(({ salt }) => salt),
        random,
      }),
    );
    return unlessRefused(async () => {
      const { rounds, results } = await runRounds(rings, flip);
      const { context, edgeKeys, secret } = agreed(results);
      return { memberIds, context, rounds, edgeKeys, secret };
    });
  },

  epochs({ secret, exports }) {
    const epoch = new EpochKeys(secret);
    const exported = exports.map(({ label, length }) => epoch.exportKey(label, length));
    return { id: epoch.id, safetyCode: epoch.safetyCode.join(''), exported };
  },

  messages({ secret, identity, nonce, rnd, flip, signedBy = identity, ...content }) {
    const epoch = new EpochKeys(secret);
    const message = epoch.sealMessage({ nonce }, content, readIdentity(signedBy).sk, rnd);
    return unlessRefused(() => {
      const { data } = epoch.openMessage(
        { nonce },
        flipped(message, flip),
        readIdentity(identity).vk,
      );
      check(same(data, content.data), 'the data comes back');
      return { messageKey: epoch.messageKey({ nonce }), message };
    });
  },

  notices({ invite, identity, rnd, flip, readIn = invite, ...rules }) {
    const notice = writeNotice(readInvite(invite), readIdentity(identity), rules, rnd);
    return unlessRefused(() => {
      readNotice(readInvite(readIn), flipped(notice, flip));
      return { notice };
    });
  },

  async frames({ from, frame }, version: 1 | 2 = 1) {
    const fields = await unlessRefused(() => readFrame(version, from, frame));
    if (fields !== REFUSED) agreed([writeFrame(version, from, fields), frame]);
    return fields;
  },

  media: ({ secret, ...where }) => sealOpusFrame(new EpochKeys(secret), where),
};
