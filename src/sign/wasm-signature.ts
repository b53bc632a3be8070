import type { Bytes } from '../base/bytes.js';
import { checkAreBytes, checkBytes } from '../base/checks.js';
import { ConclaveError } from '../base/errors.js';
import type { MemoryExports, SignatureExports } from '../core/exports.js';
import type { WasmModule } from '../core/module.js';
import { checkContext, MAX_CONTEXT_BYTES } from './context.js';
import type { Signature } from './types.js';

export type SignatureModule = WasmModule<MemoryExports & SignatureExports>;

export interface WasmSignatureSpec {
  readonly name: string;
  /** The scheme's place in the module's `exported_signatures`. */
  readonly index: number;
  /** The most stack that any operation uses. A test checks that none is left unwiped. */
  readonly stackBytes: number;
}

/** Places a message behind its context, as FIPS 204 frames it. */
function placeFramed(
  module: SignatureModule,
  message: Uint8Array,
  context: Uint8Array,
): [address: number, length: number] {
  const length = 2 + context.length + message.length;
  const address = module.reserve(length);
  module.heap.set([0, context.length], address);
  module.heap.set(context, address + 2);
  module.heap.set(message, address + 2 + context.length);
  return [address, length];
}

/** Calls one `signature` struct of wasm/sign/signature.h. A message must fit the scratch space. */
export function createSignature<Extras extends object = object>(
  module: SignatureModule,
  { name, index, stackBytes }: WasmSignatureSpec,
  extras?: Extras,
): Signature & Extras {
  const { exports } = module;
  const struct = new DataView(module.heap.buffer, exports.signature_lengths_of(index));
  const field = (at: number): number => struct.getUint32(4 * at, true);
  const lengths = { publicKey: field(0), secretKey: field(1), signature: field(2), seed: field(3) };
  const coinsBytes = field(4);

  function keygen(seed: Uint8Array): { publicKey: Bytes; secretKey: Bytes } {
    checkBytes('seed', seed, lengths.seed);
    try {
      const publicKey = module.reserve(lengths.publicKey);
      const secretKey = module.reserve(lengths.secretKey);
      if (!exports.signature_keygen(index, publicKey, secretKey, module.place(seed))) {
        throw new ConclaveError('invalid-argument', `This seed gives no ${name} key`);
      }
      return {
        publicKey: module.take(publicKey, lengths.publicKey),
        secretKey: module.take(secretKey, lengths.secretKey),
      };
    } finally {
      module.release(stackBytes);
    }
  }

  function sign(message: Uint8Array, context: Uint8Array, secretKey: Uint8Array): Bytes {
    checkAreBytes({ message });
    checkContext(context);
    checkBytes('secretKey', secretKey, lengths.secretKey);
    try {
      const signature = module.reserve(lengths.signature);
      const framed = placeFramed(module, message, context);
      const coins = module.placeRandom(undefined, coinsBytes);
      if (!exports.signature_create(index, signature, ...framed, module.place(secretKey), coins)) {
        throw new ConclaveError('invalid-secret-key', `The ${name} secret key is malformed`);
      }
      return module.take(signature, lengths.signature);
    } finally {
      module.release(stackBytes);
    }
  }

  function verify(
    signature: Uint8Array,
    message: Uint8Array,
    context: Uint8Array,
    publicKey: Uint8Array,
  ): boolean {
    checkAreBytes({ signature, message, context, publicKey });
    const fits = signature.length === lengths.signature && publicKey.length === lengths.publicKey;
    if (!fits || context.length > MAX_CONTEXT_BYTES) return false;
    try {
      const claimed = module.place(signature);
      const framed = placeFramed(module, message, context);
      return exports.signature_verify(index, claimed, ...framed, module.place(publicKey)) === 1;
    } finally {
      module.release(stackBytes);
    }
  }

  const scheme = { name, lengths: Object.freeze(lengths), keygen, sign, verify };
  const whole = Object.freeze({ ...(extras as Extras), ...scheme });
  wasmSignatures.add(whole);
  return whole;
}

const wasmSignatures = /* @__PURE__ */ new WeakSet<object>();

/** False for a caller's own scheme, even one spread from ours, whose calls might give promises. */
export function isWasmSignature(value: unknown): value is Signature {
  return wasmSignatures.has(value as object);
}
