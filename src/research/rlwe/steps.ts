// The calls into wasm/research/rlwe-group. A member's secret is a seed, which each step expands afresh, so
// nothing stays in the module between rounds.
import type { Bytes } from '../../base/bytes.js';
import type { MemoryExports } from '../../core/exports.js';
import { Family } from '../../core/family.js';
import { builds } from '../../core/generated/rlwe.js';
import type { WasmModule } from '../../core/module.js';
import { GroupFault } from '../../group/rounds.js';
import type { Received } from './channel.js';
import { RLWE_SETS, type RlweSetName } from './sets.js';

type Flag = 0 | 1;

interface RlweExports extends MemoryExports {
  set_open(id: number): number;
  set_polynomial_bytes(set: number): number;
  set_hint_bytes(set: number): number;
  set_accepts(set: number, polynomial: number): Flag;
  step_share(set: number, z: number, seed: number): void;
  step_difference(
    set: number,
    x: number,
    left: number,
    right: number,
    seed: number,
    isFirst: number,
  ): Flag;
  step_pass(set: number, sent: number, received: number, seed: number, round: number): Flag;
  step_finish(
    set: number,
    key: number,
    hint: number,
    received: number,
    seed: number,
    isFirst: number,
  ): Flag;
  sum_bytes(): number;
  sum_start(
    set: number,
    sum: number,
    left: number,
    seed: number,
    isChoi: number,
    isLast: number,
  ): Flag;
  sum_add(set: number, sum: number, x: number): Flag;
  sum_hint(set: number, key: number, hint: number, sum: number, seed: number): void;
  sum_key(set: number, key: number, hint: number, sum: number): void;
}

export type RlweModule = WasmModule<RlweExports>;

export const SEED_BYTES = 32;
const STACK_BYTES = 204_800;

export const rlweFamily = /* @__PURE__ */ new Family<RlweExports>(builds);

export interface Reconciled {
  /** The raw bits, which the caller hashes and wipes. */
  readonly key: Bytes;
  readonly hint: Bytes;
}

/** The terms of Apon's or Choi's b_i. */
export interface Sum {
  readonly isChoi: boolean;
  readonly left: Received;
  /** The X to add, from this member's own onwards. */
  readonly differences: readonly Received[];
}

function outOfRange({ sender }: Received): GroupFault {
  return new GroupFault('a polynomial has a coefficient out of range', [sender]);
}

/** One parameter set's arithmetic. The channel has checked the length of all that it received. */
export class RlweSteps {
  readonly polynomialBytes: number;
  readonly hintBytes: number;
  readonly #module: RlweModule;
  readonly #set: number;

  constructor(module: RlweModule, name: RlweSetName) {
    this.#module = module;
    this.#set = this.#call(({ exports }) => exports.set_open(RLWE_SETS[name].id));
    this.polynomialBytes = module.exports.set_polynomial_bytes(this.#set);
    this.hintBytes = module.exports.set_hint_bytes(this.#set);
  }

  /** z = a·s + e. */
  share(seed: Uint8Array): Bytes {
    return this.#polynomial((module, z) => {
      module.exports.step_share(this.#set, z, module.place(seed));
    });
  }

  /** X = (right - left)·s + e'. */
  difference(seed: Uint8Array, left: Received, right: Received, isFirst: boolean): Bytes {
    return this.#polynomial((module, x) => {
      const { exports } = module;
      const [leftAt, rightAt] = [module.place(left.payload), module.place(right.payload)];
      if (!exports.step_difference(this.#set, x, leftAt, rightAt, module.place(seed), +isFirst)) {
        throw outOfRange(exports.set_accepts(this.#set, leftAt) ? right : left);
      }
    });
  }

  checkRange(polynomials: readonly Received[]): void {
    this.#call((module) => {
      const window = module.reserve(this.polynomialBytes);
      for (const polynomial of polynomials) {
        module.heap.set(polynomial.payload, window);
        if (!module.exports.set_accepts(this.#set, window)) throw outOfRange(polynomial);
      }
    });
  }

  /** The key from b_i. The last member is given no hint, and makes it. */
  reconcileSum(seed: Uint8Array, terms: Sum, given?: Uint8Array): Reconciled {
    return this.#reconcile(given, (module, key, hint) => {
      const { exports } = module;
      const { isChoi, left, differences } = terms;
      const sum = module.reserve(exports.sum_bytes());
      const [seedAt, window] = [module.place(seed), module.place(left.payload)];
      if (!exports.sum_start(this.#set, sum, window, seedAt, +isChoi, +!given)) {
        throw outOfRange(left);
      }
      for (const difference of differences) {
        module.heap.set(difference.payload, window);
        if (!exports.sum_add(this.#set, sum, window)) throw outOfRange(difference);
      }
      if (given) exports.sum_key(this.#set, key, hint, sum);
      else exports.sum_hint(this.#set, key, hint, sum, seedAt);
    });
  }

  /** Ding's received·s + 2e. Round 0 has received nothing, and starts from a. */
  pass(seed: Uint8Array, round: number, received?: Received): Bytes {
    return this.#polynomial((module, sent) => {
      const input = received ? module.place(received.payload) : 0;
      const isValid = module.exports.step_pass(this.#set, sent, input, module.place(seed), round);
      if (received && !isValid) throw outOfRange(received);
    });
  }

  /** Ding's key. The first member is given no hint, and makes it. */
  reconcilePass(seed: Uint8Array, received: Received, given?: Uint8Array): Reconciled {
    return this.#reconcile(given, (module, key, hint) => {
      const [input, seedAt] = [module.place(received.payload), module.place(seed)];
      if (!module.exports.step_finish(this.#set, key, hint, input, seedAt, +!given)) {
        throw outOfRange(received);
      }
    });
  }

  #polynomial(write: (module: RlweModule, output: number) => void): Bytes {
    return this.#call((module) => {
      const output = module.reserve(this.polynomialBytes);
      write(module, output);
      return module.take(output, this.polynomialBytes);
    });
  }

  #reconcile(
    given: Uint8Array | undefined,
    write: (module: RlweModule, key: number, hint: number) => void,
  ): Reconciled {
    return this.#call((module) => {
      const key = module.reserve(this.hintBytes);
      const hint = given ? module.place(given) : module.reserve(this.hintBytes);
      write(module, key, hint);
      return { key: module.take(key, this.hintBytes), hint: module.take(hint, this.hintBytes) };
    });
  }

  #call<Result>(use: (module: RlweModule) => Result): Result {
    try {
      return use(this.#module);
    } finally {
      this.#module.release(STACK_BYTES);
    }
  }
}
