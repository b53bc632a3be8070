// The calls of wasm/research/zzdsd/zzdsd.h, for one parameter set.
import type { Bytes } from '../../base/bytes.js';
import { ConclaveError } from '../../base/errors.js';
import type { MemoryExports } from '../../core/exports.js';
import { Family } from '../../core/family.js';
import { builds } from '../../core/generated/zzdsd.js';
import type { WasmModule } from '../../core/module.js';

interface ZzdsdExports extends MemoryExports {
  set_open(id: number): number;
  set_polynomial_bytes(set: number): number;
  set_last_message_bytes(set: number): number;
  set_accepts(set: number, polynomial: number): number;
  state_bytes(): number;
  step_public_key(set: number, publicKey: number, secretKey: number): void;
  step_initiate(set: number, request: number, state: number, party: number): number;
  step_respond(set: number, reply: number, key: number, party: number, request: number): number;
  step_finish(set: number, key: number, state: number, peer: number, reply: number): number;
  step_send(set: number, message: number, key: number, party: number): number;
  step_receive(set: number, key: number, party: number, message: number): number;
}

export type ZzdsdModule = WasmModule<ZzdsdExports>;

/** In the order of `zzdsd_constant`. */
export const REJECTION_CONSTANTS = ['sound', 'paper'] as const;
/** Of a secret key, of coins, of a context and of a shared key. */
export const SEED_BYTES = 32;
const STACK_BYTES = 245_760;

export const zzdsdFamily = /* @__PURE__ */ new Family<ZzdsdExports>(builds);

/** A `zzdsd_party`. Without coins, it draws fresh ones. */
export interface Side {
  readonly secretKey: Uint8Array;
  readonly peerPublicKey: Uint8Array;
  readonly context: Uint8Array;
  readonly constant: (typeof REJECTION_CONSTANTS)[number];
  readonly coins?: Uint8Array;
}

interface Sent {
  readonly message: Bytes;
  readonly tries: number;
}

/** The caller has checked every length. It wipes each key and state that it is given. */
export class ZzdsdSteps {
  readonly polynomialBytes: number;
  readonly lastMessageBytes: number;
  readonly #module: ZzdsdModule;
  readonly #set: number;

  /** `id` is a `zzdsd_set_id`. */
  constructor(module: ZzdsdModule, id: number) {
    this.#module = module;
    this.#set = this.#call(({ exports }) => exports.set_open(id));
    this.polynomialBytes = module.exports.set_polynomial_bytes(this.#set);
    this.lastMessageBytes = module.exports.set_last_message_bytes(this.#set);
  }

  publicKey(secretKey: Uint8Array): Bytes {
    return this.#call((module) => {
      const publicKey = module.reserve(this.polynomialBytes);
      module.exports.step_public_key(this.#set, publicKey, module.place(secretKey));
      return module.take(publicKey, this.polynomialBytes);
    });
  }

  initiate(side: Side): Sent & { state: Bytes } {
    return this.#call((module) => {
      const stateBytes = module.exports.state_bytes();
      const [request, state] = [module.reserve(this.polynomialBytes), module.reserve(stateBytes)];
      const tries = module.exports.step_initiate(this.#set, request, state, this.#place(side));
      if (!tries) throw this.#refusal(side.peerPublicKey);
      const message = module.take(request, this.polynomialBytes);
      return { message, tries, state: module.take(state, stateBytes) };
    });
  }

  respond(side: Side, request: Uint8Array): Sent & { key: Bytes } {
    return this.#sendLast(side, ({ exports }, reply, key, party) =>
      exports.step_respond(this.#set, reply, key, party, this.#module.place(request)),
    );
  }

  finish(state: Uint8Array, peerPublicKey: Uint8Array, reply: Uint8Array): Bytes {
    return this.#receiveLast(peerPublicKey, reply, (module, key, message) => {
      const [stateAt, peer] = [module.place(state), module.place(peerPublicKey)];
      return module.exports.step_finish(this.#set, key, stateAt, peer, message);
    });
  }

  send(side: Side): Sent & { key: Bytes } {
    return this.#sendLast(side, ({ exports }, message, key, party) =>
      exports.step_send(this.#set, message, key, party),
    );
  }

  receive(side: Side, message: Uint8Array): Bytes {
    return this.#receiveLast(side.peerPublicKey, message, ({ exports }, key, messageAt) =>
      exports.step_receive(this.#set, key, this.#place(side), messageAt),
    );
  }

  #sendLast(
    side: Side,
    write: (module: ZzdsdModule, message: number, key: number, party: number) => number,
  ): Sent & { key: Bytes } {
    return this.#call((module) => {
      const [last, key] = [module.reserve(this.lastMessageBytes), module.reserve(SEED_BYTES)];
      const tries = write(module, last, key, this.#place(side));
      if (!tries) throw this.#refusal(side.peerPublicKey);
      const message = module.take(last, this.lastMessageBytes);
      return { message, tries, key: module.take(key, SEED_BYTES) };
    });
  }

  #receiveLast(
    peerPublicKey: Uint8Array,
    message: Uint8Array,
    write: (module: ZzdsdModule, key: number, message: number) => number,
  ): Bytes {
    return this.#call((module) => {
      const key = module.reserve(SEED_BYTES);
      if (!write(module, key, module.place(message))) throw this.#refusal(peerPublicKey);
      return module.take(key, SEED_BYTES);
    });
  }

  #place({ secretKey, peerPublicKey, context, coins, constant }: Side): number {
    const module = this.#module;
    const fields = Uint32Array.of(
      ...[secretKey, peerPublicKey, context].map((bytes) => module.place(bytes)),
      module.placeRandom(coins, SEED_BYTES),
      REJECTION_CONSTANTS.indexOf(constant),
    );
    return module.place(new Uint8Array(fields.buffer));
  }

  /** Says whether the key or the message was at fault. */
  #refusal(peerPublicKey: Uint8Array): ConclaveError {
    if (!this.#module.exports.set_accepts(this.#set, this.#module.place(peerPublicKey))) {
      const text = "The peer's public key has a coefficient out of range";
      return new ConclaveError('invalid-public-key', text);
    }
    return new ConclaveError(
      'handshake-failed',
      "The peer's message has a coefficient out of range, or a challenge with no inverse",
    );
  }

  #call<Result>(use: (module: ZzdsdModule) => Result): Result {
    try {
      return use(this.#module);
    } finally {
      this.#module.release(STACK_BYTES);
    }
  }
}
