import { type Bytes, copyOf, NO_BYTES, toHex, wipe } from '../../base/bytes.js';
import { ConclaveError, describeMember } from '../../base/errors.js';
import { discardRandomPool } from '../../base/random.js';
import {
  GroupFault,
  type Inbox,
  type Outbox,
  payloadBytes,
  type Rounds,
} from '../../group/rounds.js';
import type { StaticPublicKey } from '../../kem/held-keys.js';
import { KeySchedule } from '../../messaging/key-schedule.js';
import type { HandshakeRound } from '../types.js';
import { compute, type Context, type Task } from './effects.js';
import type { Attempt } from './epochs.js';
import type { Peer } from './roster.js';

export type Step =
  | { readonly outcome: 'continue'; readonly outbox: Outbox }
  | { readonly outcome: 'agreed'; readonly secret: Bytes }
  | { readonly outcome: 'failed'; readonly error: ConclaveError; suspects: readonly number[] };

/** One run of the suite's group protocol, over one ring. */
export class Handshake {
  readonly attempt: Attempt;
  readonly finishedRounds: HandshakeRound[] = [];
  readonly #context: Context;
  readonly #rounds: Rounds<Bytes>;
  #roundStartedAt: number;
  #bytesSent = 0;

  constructor(
    context: Context,
    attempt: Attempt,
    ringContext: Uint8Array,
    kemKeys: ReadonlyMap<Peer, StaticPublicKey>,
  ) {
    const { suite, invite, staticKeys } = context.credentials;
    const { ring, self } = attempt;
    this.attempt = attempt;
    this.#context = context;
    this.#roundStartedAt = attempt.begunAt;
    this.#rounds = suite.run({
      size: ring.length,
      position: ring.indexOf(self),
      context: ringContext,
      inviteSecret: invite.scheduleSecret,
      hidesCommitments: ring.every(({ card }) => card.details),
      own: staticKeys,
      publicKeyAt(position: number): StaticPublicKey {
        const peer = ring[position];
        const key = peer === self ? staticKeys.publicKey : peer && kemKeys.get(peer);
        if (key) return key;
        throw new GroupFault('a public key is malformed or does not match its card', [position]);
      },
    });
  }

  /** The round that the next answer is for. */
  get round(): number {
    return this.finishedRounds.length + 1;
  }

  *step(inbox?: Inbox): Task<Step> {
    if (inbox) this.#finishRound(inbox);
    const run = (): Promise<IteratorResult<Outbox, Bytes>> => {
      if (inbox) return this.#rounds.next(inbox);
      discardRandomPool();
      return this.#rounds.next();
    };
    try {
      const result = yield* compute(run, ({ done, value }) => wipe(done ? value : undefined));
      if (result.done) return { outcome: 'agreed', secret: result.value };
      this.#bytesSent = payloadBytes(result.value.broadcast, result.value.directs);
      return { outcome: 'continue', outbox: result.value };
    } catch (error) {
      return this.#failure(error);
    }
  }

  /** Has media install the keys of an epoch before this member confirms it. */
  *prepareMedia(secret: Uint8Array): Task {
    const schedule = new KeySchedule(copyOf(secret));
    const members = this.attempt.peers.map(({ card }) => card.member);
    try {
      yield {
        type: 'prepare',
        candidate: {
          id: toHex(schedule.id),
          members,
          exportKey: schedule.exportKey.bind(schedule),
        },
      };
    } finally {
      schedule.wipe();
    }
  }

  /** Wipes its secrets. */
  abandon(): void {
    void this.#rounds.return(NO_BYTES);
  }

  #finishRound({ broadcasts, directs }: Inbox): void {
    const { now } = this.#context;
    this.finishedRounds.push({
      durationMs: now - this.#roundStartedAt,
      bytesSent: this.#bytesSent,
      bytesReceived: payloadBytes(broadcasts, directs),
    });
    this.#roundStartedAt = now;
  }

  #failure(cause: unknown): Step {
    if (!(cause instanceof GroupFault)) {
      const text = "A handshake failed in this member's own KEM";
      return {
        outcome: 'failed',
        error: new ConclaveError('handshake-failed', text, { cause }),
        suspects: [],
      };
    }
    const { suspects } = cause;
    return {
      outcome: 'failed',
      error: blaming(
        suspects.flatMap((at) => this.attempt.ring[at] ?? []),
        cause.message,
      ),
      suspects,
    };
  }
}

export function blaming(suspects: readonly Peer[], fault: string): ConclaveError {
  const members = suspects.map(({ card }) => card.member);
  const culprit = [...members.map(describeMember), 'the relay'].join(' or ');
  const text = `A handshake failed: ${fault}. The fault lies with ${culprit}`;
  return new ConclaveError('handshake-failed', text, { members });
}
