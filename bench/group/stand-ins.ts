import { createIdentity, type Identity, type Transport } from 'pq-conclave';
import { NO_BYTES, type Bytes } from '../../src/base/bytes.js';
import { decode, encode } from '../../src/base/codec.js';
import type { Inbox, Rounds } from '../../src/group/rounds.js';
import { resolveSuite } from '../../src/group/suite.js';
import type { StaticPublicKey } from '../../src/kem/held-keys.js';
import { prepareCredentials, type Credentials } from '../../src/room/machine/credentials.js';
import { Roster, type Peer } from '../../src/room/machine/roster.js';
import { sealRecords } from '../../src/identity/cards.js';
import { attemptContext } from '../../src/messaging/key-schedule.js';
import {
  memberFrames,
  relayFrames,
  type FrameOf,
  type MemberFrame,
} from '../../src/wire/frames.js';

function required<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`A stand-in lacks ${what}`);
  return value;
}

/**
 * Fills the seats of a large room that are not measured. Each runs the real handshake, but they
 * share one roster: a thousand rosters of a thousand would take gigabytes, and the garbage
 * collector would charge them to whoever is being timed.
 */
export class StandIns {
  #roster: Roster | undefined;
  #peers: readonly Peer[] = [];
  #context: Uint8Array = NO_BYTES;
  /** By fingerprint. */
  readonly #publicKeys = new Map<string, StaticPublicKey>();
  readonly #invite: string;

  constructor(invite: string) {
    this.#invite = invite;
  }

  /** Tells the stand-ins of a public key, as they would learn it from the relay. */
  async introduce(identity: Identity): Promise<Credentials> {
    const options = { invite: this.#invite, identity, name: 'Stand-in' };
    const credentials = prepareCredentials(await resolveSuite(undefined), options);
    this.#publicKeys.set(identity.fingerprint, credentials.staticKeys.publicKey);
    return credentials;
  }

  async seatOne(relay: Transport): Promise<void> {
    const identity = await createIdentity();
    const credentials = await this.introduce(identity);
    const { invite, suite } = credentials;
    // The first to sit down hears of each attempt first, so it keeps the roster for all.
    const roster = this.#roster ? undefined : (this.#roster = new Roster(credentials));
    let rounds: Rounds<Bytes> | undefined;

    const send = (frame: MemberFrame): void => connection.send(encode(memberFrames, frame));
    const advance = async (run: Rounds<Bytes>, inbox?: Inbox): Promise<void> => {
      const step = await (inbox ? run.next(inbox) : run.next());
      send(step.done ? { type: 'done' } : { type: 'submit', ...step.value });
    };
    const connection = await relay.connect({
      signal: new AbortController().signal,
      close: (_, reason) => {
        throw new Error(`The relay dropped a stand-in: ${reason ?? ''}`);
      },
      message: (bytes) => {
        const frame = decode(relayFrames, bytes);
        if (frame.type === 'attempt') {
          if (roster) this.#readAttempt(credentials, roster, frame);
          void advance((rounds = this.#begin(credentials, identity.fingerprint)));
        } else if (frame.type === 'bundle') {
          void advance(required(rounds, 'an attempt'), frame);
        }
      },
    });
    send({
      type: 'join',
      accessProof: invite.accessProof,
      token: NO_BYTES,
      maxMembers: suite.maxMembers,
      needsEveryKemKey: suite.needsEveryPublicKey,
      ...sealRecords(invite.cardKey, credentials.identity, credentials.name),
    });
  }

  #readAttempt({ suite, invite }: Credentials, roster: Roster, frame: FrameOf<'attempt'>): void {
    this.#peers = roster.apply(frame).map((peer) => required(peer, 'a card'));
    const cards = this.#peers.map(({ card }) => card);
    this.#context = attemptContext(suite.id, invite.roomId, frame.attemptId, cards);
  }

  #begin({ suite, invite, staticKeys }: Credentials, fingerprint: string): Rounds<Bytes> {
    const peers = this.#peers;
    return suite.run({
      size: peers.length,
      position: peers.findIndex(({ card }) => card.member.fingerprint === fingerprint),
      context: this.#context,
      inviteSecret: invite.scheduleSecret,
      own: staticKeys,
      publicKeyAt: (position) =>
        required(this.#publicKeys.get(peers[position]?.card.member.fingerprint ?? ''), 'a key'),
    });
  }
}
