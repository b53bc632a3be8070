// The functions in wasm/exports. Every argument is an address or a length.

export interface MemoryExports {
  readonly memory: WebAssembly.Memory;
  readonly _initialize?: () => void;
  scratch_start(): number;
  scratch_length(): number;
  stack_end(): number;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(address: number): void;
}

export interface KemExports {
  kem_keygen(kem: number, publicKey: number, secretKey: number, seed: number): void;
  kem_encapsulate(kem: number, cipher: number, shared: number, key: number, coins: number): number;
  kem_decapsulate(kem: number, shared: number, cipher: number, key: number): number;
  kem_prepare_public(kem: number, prepared: number, key: number): number;
  kem_prepare_secret(kem: number, prepared: number, key: number): number;
  kem_keygen_prepared(kem: number, publicKey: number, prepared: number, seed: number): void;
  kem_encapsulate_prepared(
    kem: number,
    cipher: number,
    shared: number,
    prepared: number,
    coins: number,
  ): void;
  kem_decapsulate_prepared(kem: number, shared: number, cipher: number, prepared: number): void;
}

/** wasm/sign/exports.c. `scheme` is an index into the module's list. All but the first give 0 or 1. */
export interface SignatureExports {
  signature_lengths_of(scheme: number): number;
  signature_keygen(scheme: number, publicKey: number, secretKey: number, seed: number): number;
  signature_create(
    scheme: number,
    signature: number,
    message: number,
    length: number,
    secretKey: number,
    coins: number,
  ): number;
  signature_verify(
    scheme: number,
    signature: number,
    message: number,
    length: number,
    publicKey: number,
  ): number;
}

/** wasm/exports/aead.c. */
interface CipherExports {
  cipher_state_length(): number;
  cipher_init(state: number, key: number, nonce: number): void;
  cipher_associate(state: number, bytes: number, length: number): void;
  cipher_encrypt(state: number, bytes: number, length: number): void;
  cipher_decrypt(state: number, bytes: number, length: number): void;
  cipher_finish(state: number, tag: number): void;
  cipher_verify(state: number, tag: number): number;
}

/** wasm/exports/mldsa.c. `key` is a prepared key. Those with a result give 0 or 1. */
interface MlDsaExports {
  dsa_set_44(): number;
  dsa_set_65(): number;
  dsa_set_87(): number;
  dsa_keygen(set: number, publicKey: number, secretKey: number, seed: number): void;
  dsa_public_key(set: number, publicKey: number, secretKey: number): number;
  dsa_prepare_public(set: number, key: number, publicKey: number): void;
  dsa_prepare_secret(set: number, key: number, secretKey: number): number;
  dsa_sign(set: number, signature: number, mu: number, key: number, coins: number): number;
  dsa_verify(set: number, signature: number, mu: number, key: number): number;
}

export interface MlKemExports extends MemoryExports, KemExports {
  kem_mlkem_512(): number;
  kem_mlkem_768(): number;
  kem_mlkem_1024(): number;
}

export interface CoreExports extends MlKemExports, MlDsaExports, CipherExports {
  kem_xwing(): number;
  x25519_multiply(product: number, scalar: number, point: number): void;
  x25519_multiply_base(product: number, scalar: number): void;

  hash_state_length(): number;
  hash_init(state: number, rate: number): void;
  hash_absorb(state: number, input: number, length: number): void;
  hash_finish(state: number, suffix: number): void;
  hash_squeeze(state: number, output: number, length: number): void;
  hash_check_indexed(
    wrong: number,
    claimed: number,
    prefix: number,
    prefixLength: number,
    items: number,
    itemLength: number,
    firstIndex: number,
    count: number,
  ): void;
}
