// The compilers of Katz and Yung, and of Bresson, Manulis and Schwenk, which authenticate any
// exchange. Every message is signed with a long-term key, together with its sender, its turn, the
// context and the nonces. Katz and Yung spend a round on the nonces. Bresson's ride beside the
// first turn, so that turn's signatures cover only their sender's nonce.
import { ascii, type Bytes, concat, equalBytes, itemAt, uint32 } from '../../base/bytes.js';
import { randomBytes } from '../../base/random.js';
import { hash } from '../../core/hash.js';
import {
  broadcastRound,
  GroupFault,
  type GroupSetup,
  type Inbox,
  type Outbox,
} from '../../group/rounds.js';
import { maskSignature } from '../../sign/mask.js';
import type { Signature } from '../../sign/types.js';
import { carry, type Channel, type Received, type Turn } from './channel.js';

export type CompilerName = 'katz-yung' | 'bresson';

const NONCE_BYTES = 32;
const CONTEXT = /* @__PURE__ */ ascii('pq-conclave/1/group handshake');

function digestOf(payload: Uint8Array): Bytes {
  return hash('group payload', [payload]);
}

export class SignedChannel implements Channel {
  readonly #setup: GroupSetup;
  readonly #compiler: CompilerName;
  readonly #scheme: Signature;
  readonly #nonce = randomBytes(NONCE_BYTES);
  /** Hashes the context and all nonces, once they are known. */
  #session: Bytes | undefined;
  /** Of every payload that went to everyone. */
  readonly #digests: Bytes[] = [];
  #turnNumber = 0;

  constructor(setup: GroupSetup, compiler: CompilerName, scheme: Signature) {
    this.#setup = setup;
    this.#compiler = compiler;
    this.#scheme = scheme;
  }

  *open(): Generator<Outbox, void, Inbox> {
    if (this.#compiler !== 'katz-yung') return;
    this.#learnNonces(yield* broadcastRound(this.#setup, this.#nonce));
  }

  *take(turn: Turn): Generator<Outbox, Received[], Inbox> {
    const setup = this.#setup;
    const session = this.#session;
    const number = uint32(this.#turnNumber++);
    const statement = (sender: number, nonce: Uint8Array, digest: Bytes): Bytes =>
      hash('group message', [setup.context, session ?? nonce, number, uint32(sender), digest]);

    let signed: Bytes | undefined;
    if (turn.payload) {
      const own = statement(setup.position, this.#nonce, digestOf(turn.payload));
      signed = concat(turn.payload, this.#sign(own));
    }
    const { received, notes } = yield* carry(
      setup,
      { ...turn, bytes: turn.bytes + this.#scheme.lengths.signature, payload: signed },
      session ? undefined : this.#nonce,
    );
    if (!session) this.#learnNonces(notes);

    const verified: Received[] = [];
    for (const { sender, payload: whole } of received) {
      const [payload, signature] = [whole.subarray(0, turn.bytes), whole.subarray(turn.bytes)];
      const digest = digestOf(payload);
      const message = statement(sender, itemAt(notes, NONCE_BYTES, sender), digest);
      // `carry` has compared this member's own broadcast with what it sent.
      const isOwn = sender === setup.position && turn.to === 'everyone';
      if (!isOwn && !this.#isSignedBy(sender, message, signature)) {
        throw new GroupFault('a signature is wrong', [sender]);
      }
      if (turn.to === 'everyone') this.#digests.push(digest);
      verified.push({ sender, payload });
    }
    return verified;
  }

  binding(): Bytes {
    return hash('group transcript', [
      this.#session ?? this.#setup.context,
      concat(...this.#digests),
    ]);
  }

  #sign(statement: Uint8Array): Bytes {
    const { own, inviteSecret } = this.#setup;
    const signature = this.#scheme.sign(statement, CONTEXT, own.secretKey);
    return maskSignature(inviteSecret, statement, signature);
  }

  #isSignedBy(sender: number, statement: Uint8Array, masked: Uint8Array): boolean {
    const signature = maskSignature(this.#setup.inviteSecret, statement, masked);
    return this.#scheme.verify(
      signature,
      statement,
      CONTEXT,
      this.#setup.publicKeyAt(sender).bytes,
    );
  }

  #learnNonces(nonces: Uint8Array): void {
    const { context, position } = this.#setup;
    if (!equalBytes(itemAt(nonces, NONCE_BYTES, position), this.#nonce)) {
      throw new GroupFault('a broadcast came back changed', []);
    }
    this.#session = hash('group session', [context, nonces]);
  }
}
