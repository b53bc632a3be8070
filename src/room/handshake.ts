import { type Bytes, copyOf, NO_BYTES, toHex } from '../base/bytes.js';
import { ConclaveError, describeMember } from '../base/errors.js';
import { discardRandomPool } from '../base/random.js';
import { GroupFault, type Inbox, type Outbox, payloadBytes, type Rounds } from '../group/rounds.js';
import type { StaticPublicKey } from '../kem/held-keys.js';
import type { Card } from '../identity/cards.js';
import { attemptContext, KeySchedule } from '../messaging/key-schedule.js';
import type { RoomParts } from './room-parts.js';
import type { Peer } from './roster.js';
import type { HandshakeRound } from './types.js';

export type Step =
  | { readonly outcome: 'continue'; readonly outbox: Outbox }
  | { readonly outcome: 'agreed'; readonly secret: Bytes }
  | { readonly outcome: 'failed'; readonly error: ConclaveError; suspects: readonly number[] };

export interface Attempt {
  readonly id: Uint8Array;
  /** Counts the attempts that one seat has seen. */
  readonly number: number;
  readonly peers: readonly Peer[];
  readonly position: number;
  readonly self: Card;
  readonly startedAt: number;
}

/** One run of the suite's group protocol, over one roster. */
export class Handshake {
  readonly attempt: Attempt;
  readonly finishedRounds: HandshakeRound[] = [];
  readonly #parts: RoomParts;
  readonly #rounds: Rounds<Bytes>;
  #roundStartedAt: number;
  #bytesSent = 0;
  #isAbandoned = false;

  constructor(parts: RoomParts, attempt: Attempt) {
    const { suite, invite, staticKeys } = parts.credentials;
    const { id, peers, position } = attempt;
    const cards = peers.map(({ card }) => card);
    const size = peers.length;
    // The relay sends a former neighbour's key again when it is next needed.
    if (!suite.needsEveryPublicKey) {
      peers.forEach((peer, other) => {
        const distance = Math.abs(other - position);
        if (peer.kemKey && distance > 1 && distance < size - 1) peer.kemKey = undefined;
      });
    }
    discardRandomPool();
    this.attempt = attempt;
    this.#parts = parts;
    this.#roundStartedAt = attempt.startedAt;
    this.#rounds = suite.run({
      size,
      position,
      context: attemptContext(suite.id, invite.roomId, id, cards),
      inviteSecret: invite.scheduleSecret,
      own: staticKeys,
      publicKeyAt(other: number): StaticPublicKey {
        const key = other === position ? staticKeys.publicKey : peers[other]?.kemKey;
        if (key) return key;
        throw new GroupFault('a public key is malformed or does not match its card', [other]);
      },
    });
  }

  async step(inbox?: Inbox): Promise<Step> {
    if (inbox) this.#finishRound(inbox);
    try {
      const result = await (inbox ? this.#rounds.next(inbox) : this.#rounds.next());
      if (result.done) return { outcome: 'agreed', secret: result.value };
      const outbox = result.value;
      this.#bytesSent = payloadBytes(outbox.broadcast, outbox.directs);
      if (outbox.candidateSecret) await this.#prepareTaps(outbox.candidateSecret);
      return { outcome: 'continue', outbox };
    } catch (error) {
      return this.#failure(error);
    }
  }

  abandon(): void {
    this.#isAbandoned = true;
    void this.#rounds.return(NO_BYTES);
  }

  #finishRound({ broadcasts, directs }: Inbox): void {
    const now = this.#parts.clock.now();
    this.finishedRounds.push({
      durationMs: now - this.#roundStartedAt,
      bytesSent: this.#bytesSent,
      bytesReceived: payloadBytes(broadcasts, directs),
    });
    this.#roundStartedAt = now;
  }

  async #prepareTaps(secret: Uint8Array): Promise<void> {
    const { taps } = this.#parts;
    if (taps.isEmpty || this.#isAbandoned) return;
    if (this.attempt.peers.some((peer) => peer.isExcluded)) return;
    const schedule = new KeySchedule(copyOf(secret));
    try {
      await taps.prepare({
        id: toHex(schedule.id),
        members: this.attempt.peers.map(({ card }) => card.member),
        exportKey: schedule.exportKey.bind(schedule),
      });
    } finally {
      schedule.wipe();
    }
  }

  #failure(cause: unknown): Step {
    if (!(cause instanceof GroupFault)) {
      const text = "A handshake failed in this member's own KEM";
      const error = new ConclaveError('handshake-failed', text, { cause });
      return { outcome: 'failed', error, suspects: [] };
    }
    const { suspects } = cause;
    const members = suspects.flatMap((at) => this.attempt.peers[at]?.card.member ?? []);
    const culprit = [...members.map(describeMember), 'the relay'].join(' or ');
    const text = `A handshake failed: ${cause.message}. The fault lies with ${culprit}`;
    const error = new ConclaveError('handshake-failed', text, { members });
    return { outcome: 'failed', error, suspects };
  }
}
