// The "Notation" section of docs/protocol.md. Nothing in this folder's client imports the library.
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { sha3_256, shake256 } from '@noble/hashes/sha3.js';

export type Bytes = Uint8Array;
type Part = Bytes | string;

export const PREFIX = 'pq-conclave/1/';
export const CONTEXT_2 = 'pq-conclave/2/';
export const NOTHING: Bytes = new Uint8Array(0);

export const join = (...parts: Part[]): Buffer => Buffer.concat(parts.map((p) => Buffer.from(p)));
export const hex = (value: Bytes): string => Buffer.from(value).toString('hex');
export const same = (a: Bytes, b: Bytes): boolean => Buffer.compare(a, b) === 0;
export const xor = (a: Bytes, b: Bytes): Bytes => a.map((byte, i) => byte ^ b[i]!);

export const u8 = (n: number): Bytes => Uint8Array.of(n);
export const u16 = (n: number): Bytes => Uint8Array.of(n >>> 8, n);
export const u32 = (n: number): Bytes => Uint8Array.of(n >>> 24, n >>> 16, n >>> 8, n);
export const bytes = (value: Part): Bytes => join(u32(Buffer.byteLength(value)), value);
export const short = (value: Part): Bytes => join(u8(Buffer.byteLength(value)), value);
export const list = (items: Bytes[]): Bytes => join(u16(items.length), ...items);

export function H(label: string, inputs: Part[], length = 32): Bytes {
  const framed = join(bytes(PREFIX + label), ...inputs.map(bytes), u32(length));
  return shake256(framed, { dkLen: length });
}

export const P = (label: string, key: Bytes, i: number, item: Bytes): Bytes =>
  sha3_256(join(PREFIX + label, key, u32(i), item));

const cipher = (key: Bytes, n: number) => chacha20poly1305(key, join(new Uint8Array(8), u32(n)));
export const seal = (key: Bytes, n: number, plain: Bytes): Bytes => cipher(key, n).encrypt(plain);
export const open = (key: Bytes, n: number, sealed: Bytes): Bytes => cipher(key, n).decrypt(sealed);

export function check(condition: boolean, claim: string): asserts condition {
  if (!condition) throw new Error(`It is not true that ${claim}.`);
}

/** Only a failed check or a wrong AEAD tag is a refusal. Any other error is a fault in this code. */
export const isRefusal = (error): boolean =>
  /^It is not true that|^invalid tag/.test(error.message);

export class Reader {
  #rest: Buffer;

  constructor(value: Bytes) {
    this.#rest = Buffer.from(value);
  }

  take(length: number): Buffer {
    check(length <= this.#rest.length, 'the value is long enough');
    const taken = this.#rest.subarray(0, length);
    this.#rest = this.#rest.subarray(length);
    return taken;
  }

  u8 = (): number => this.take(1).readUInt8();
  u16 = (): number => this.take(2).readUInt16BE();
  u32 = (): number => this.take(4).readUInt32BE();
  flag = (): boolean => {
    const value = this.u8();
    check(value <= 1, 'a flag is 0 or 1');
    return value === 1;
  };
  bytes = (): Buffer => this.take(this.u32());
  short = (): Buffer => this.take(this.u8());
  rest = (): Buffer => this.take(this.#rest.length);
  choice = <T>(names: readonly T[]): T => {
    const name = names[this.u8()];
    check(name !== undefined, 'the choice is known');
    return name;
  };
  list = <T>(item: () => T): T[] => Array.from({ length: this.u16() }, item);

  end(): void {
    check(this.#rest.length === 0, 'no bytes are left over');
  }
}
