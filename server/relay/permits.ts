// Short-lived credentials for a TURN server and for LiveKit, made from secrets shared with them.
import { createHash, createHmac } from 'node:crypto';
import { encodeText, uint32 } from '../../src/base/bytes.js';
import type { IceServer, Permit } from '../../src/wire/permit.js';
import type { IssuePermit } from '../hub/types.js';
import type { CallServers } from './call-servers.js';

/** A token only opens a connection. LiveKit renews it for as long as that lasts. */
const LIVEKIT_TTL_SECONDS = 300;
const MEMBER_ID_BYTES = 32;

/** `hash("card", card)` of docs/protocol.md. */
function memberIdOf(card: Uint8Array): string {
  const shake = createHash('shake256', { outputLength: MEMBER_ID_BYTES });
  for (const part of [encodeText('pq-conclave/1/card'), card]) {
    shake.update(uint32(part.length)).update(part);
  }
  return shake.update(uint32(MEMBER_ID_BYTES)).digest('hex');
}

/** Section 2.2 of draft-uberti-behave-turn-rest-00, which is coturn's `use-auth-secret`. */
function turnServer(
  { urls, secret, ttlSeconds }: NonNullable<CallServers['turn']>,
  memberId: string,
  now: number,
): IceServer {
  const username = `${now + ttlSeconds}:${memberId}`;
  const credential = createHmac('sha1', secret).update(username).digest('base64');
  return { urls: [urls].flat(), username, credential };
}

/** The hub answers in the turn in which it decides, and jose signs only asynchronously. */
function signedToken(claims: object, secret: string): string {
  const body = [{ alg: 'HS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${body}.${createHmac('sha256', secret).update(body).digest('base64url')}`;
}

function liveKitAccess(
  { url, apiKey, apiSecret }: NonNullable<CallServers['livekit']>,
  callId: string,
  memberId: string,
  now: number,
): Permit['livekit'] {
  // LiveKit is not told the room's id, which an app's own tokens may name.
  const room = createHash('sha256').update(`pq-conclave/livekit/${callId}`).digest('hex');
  const video = {
    room,
    roomJoin: true,
    canSubscribe: true,
    canPublish: true,
    canPublishData: false,
    canUpdateOwnMetadata: false,
  };
  const claims = { iss: apiKey, sub: memberId, exp: now + LIVEKIT_TTL_SECONDS, video };
  return { url, room, token: signedToken(claims, apiSecret) };
}

export function permitIssuer({ iceServers, turn, livekit }: CallServers): IssuePermit {
  const seconds = Math.min(turn?.ttlSeconds ?? Infinity, LIVEKIT_TTL_SECONDS);
  return (callId, card) => {
    const memberId = memberIdOf(card);
    const now = Math.ceil(Date.now() / 1000);
    return {
      iceServers: [...iceServers, ...(turn ? [turnServer(turn, memberId, now)] : [])],
      ...(livekit && { livekit: liveKitAccess(livekit, callId, memberId, now) }),
      validForMs: 1000 * seconds,
    };
  };
}
