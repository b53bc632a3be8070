import { createIdentity, type Transport, type TransportConnection } from 'pq-conclave';
import { NO_BYTES } from '../../src/base/bytes.js';
import { decode, encode } from '../../src/base/codec.js';
import { randomBytes } from '../../src/base/random.js';
import { resolveSuite } from '../../src/group/suite.js';
import { openCard, sealRecords } from '../../src/identity/cards.js';
import { keysForSuite } from '../../src/identity/identity.js';
import { openInvite } from '../../src/identity/invite.js';
import { generateKeys } from '../../src/kem/held-keys.js';
import { SALT_BYTES, sealSeatKey } from '../../src/messaging/seat-keys.js';
import { laneOf, type MemberFrame, memberFrames, relayFrames } from '../../src/wire/frames.js';
import * as limits from '../../src/wire/limits.js';

/** Long enough that no timed refresh falls within a measurement. */
export const DAY_MS = 86_400_000;
/** The second byte of the frames that a stand-in does not decode, since they can hold a roster. */
export const [ATTEMPT, BUNDLE] = [0x82, 0x83];

export interface StandIn {
  send(frame: MemberFrame): void;
  leave(): void;
}

/** `onRound` is given each `attempt` and `bundle`. Outside a ring, an `attempt` is a hand-over. */
export type SeatStandIn = (
  relay: Transport,
  onRound?: (frame: Uint8Array) => void,
) => Promise<StandIn>;

/**
 * Fills the seats of a large room that are not measured: a thousand rosters of a thousand would take
 * gigabytes and minutes. A stand-in has a real card and signs real seat keys, so the relay and the
 * members do all their work for it. It opens nothing, and cannot be a keeper.
 */
export async function prepareStandIns(inviteText: string, maxAgeMs = DAY_MS): Promise<SeatStandIn> {
  const suite = await resolveSuite(undefined);
  const invite = openInvite(inviteText, suite);
  const keys = keysForSuite(await createIdentity(), suite);
  if (!suite.handOverKem) throw new Error('The default suite hands no keys over');
  const { publicKey } = await generateKeys(suite.handOverKem);
  const signer = suite.signature.prepareSecretKey(keys.signing.secretKey);
  const details = { hasPolicy: false, formerIds: [], metadata: undefined };

  return async (relay, onRound) => {
    const records = sealRecords(invite.cardKey, keys, {
      name: 'Stand-in',
      salt: randomBytes(SALT_BYTES),
      details,
    });
    const owner = openCard(invite.cardKey, records.card, records.details);
    if (!owner) throw new Error("A stand-in's card does not open");
    const nonce = randomBytes(limits.NONCE_BYTES);
    const read = { control: 0, data: 0 };
    let [keyNumber, untoldFrames, untoldBytes, hasLeft] = [0, 0, 0, false];

    const send = (frame: MemberFrame): void => connection.send(encode(memberFrames, frame));
    function tell(type: 'pong' | 'received'): void {
      untoldFrames = untoldBytes = 0;
      send({ type, read });
    }
    function receive(bytes: Uint8Array): void {
      if (hasLeft) return;
      const frame =
        bytes[1] === ATTEMPT || bytes[1] === BUNDLE ? undefined : decode(relayFrames, bytes);
      const lane = frame ? laneOf(frame) : 'control';
      if (lane) {
        read[lane]++;
        untoldBytes += bytes.length;
        if (++untoldFrames >= limits.UNTOLD_FRAMES || untoldBytes >= limits.UNTOLD_BYTES)
          tell('received');
      }
      if (!frame) onRound?.(bytes);
      else if (frame.type === 'ping') tell('pong');
      else if (frame.type === 'challenge' && owner) {
        const claim = { owner, keyNumber: keyNumber++, challenge: frame.challenge };
        const record = sealSeatKey(
          invite,
          claim,
          publicKey,
          (...args) => signer.sign(...args),
          randomBytes(SALT_BYTES),
        );
        send({ type: 'publish', nonce, ...claim, record });
      }
    }

    const connection: TransportConnection = await relay.connect({
      signal: new AbortController().signal,
      message: receive,
      close(_, reason) {
        if (!hasLeft) throw new Error(`The relay dropped a stand-in: ${reason ?? ''}`);
      },
    });
    send({
      type: 'join',
      accessProof: invite.accessProof,
      token: NO_BYTES,
      resumeSecret: randomBytes(limits.RESUME_SECRET_BYTES),
      stay: new Uint8Array(limits.STAY_ID_BYTES),
      maxMembers: suite.maxMembers,
      needsEveryone: invite.isContributory,
      ...{ needsEveryKemKey: false, vets: false, claimsHost: false, waitsForHost: false },
      ...{ read, maxAgeMs, nonce, company: [] },
      ...records,
    });
    return {
      send,
      leave() {
        hasLeft = true;
        send({ type: 'leave' });
      },
    };
  };
}
