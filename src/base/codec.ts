// Binary layouts, each declared once for both writing and reading. Integers are big-endian.
import { type Bytes, copyOf } from './bytes.js';

/** Bytes that do not fit their layout. */
export class MalformedError extends Error {}

export class Reader {
  readonly #bytes: Uint8Array;
  #offset = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get remaining(): number {
    return this.#bytes.length - this.#offset;
  }

  view(length: number): Uint8Array {
    if (length > this.remaining) throw new MalformedError('it ends too early');
    return this.#bytes.subarray(this.#offset, (this.#offset += length));
  }

  integer(length: number): number {
    if (length > this.remaining) throw new MalformedError('it ends too early');
    let value = 0;
    for (let i = 0; i < length; i++) value = value * 256 + (this.#bytes[this.#offset++] ?? 0);
    return value;
  }
}

export interface Layout<T> {
  size(value: T): number;
  /** Returns the offset after the value. */
  write(value: T, target: Uint8Array, offset: number): number;
  read(reader: Reader): T;
}

export type ValueOf<L> = L extends Layout<infer T> ? T : never;

function unsigned(length: number): Layout<number> {
  const limit = 256 ** length;
  return {
    size: () => length,
    write(value, target, offset): number {
      if (!(value >= 0 && value < limit)) throw new RangeError('An integer is too large');
      for (let i = 0; i < length; i++) target[offset + i] = value >>> (8 * (length - 1 - i));
      return offset + length;
    },
    read: (reader) => reader.integer(length),
  };
}

export const u8: Layout<number> = /* @__PURE__ */ unsigned(1);
export const u16: Layout<number> = /* @__PURE__ */ unsigned(2);
export const u32: Layout<number> = /* @__PURE__ */ unsigned(4);

export const flag: Layout<boolean> = {
  size: () => 1,
  write: (value, target, offset) => u8.write(Number(value), target, offset),
  read(reader): boolean {
    const value = u8.read(reader);
    if (value > 1) throw new MalformedError('a flag is neither 0 nor 1');
    return value === 1;
  },
};

/** Reads a copy, so that keeping the value does not keep the whole input alive. */
export function fixedBytes(length: number): Layout<Uint8Array> {
  return {
    size: () => length,
    write(value, target, offset): number {
      if (value.length !== length) throw new RangeError('A field has the wrong length');
      target.set(value, offset);
      return offset + length;
    },
    read: (reader) => copyOf(reader.view(length)),
  };
}

/** A u32 length and then the bytes. Reads a view of the input. */
export function bytes(maxLength = Infinity): Layout<Uint8Array> {
  return {
    size: (value) => 4 + value.length,
    write(value, target, offset): number {
      target.set(value, u32.write(value.length, target, offset));
      return offset + 4 + value.length;
    },
    read(reader): Uint8Array {
      const length = u32.read(reader);
      if (length > maxLength) throw new MalformedError(`a field is over ${maxLength} bytes`);
      return reader.view(length);
    },
  };
}

/** All that is left of the input, as a view. It can only come last. */
export const rest: Layout<Uint8Array> = {
  size: (value) => value.length,
  write(value, target, offset): number {
    target.set(value, offset);
    return offset + value.length;
  },
  read: (reader) => reader.view(reader.remaining),
};

/** A u8 length and then the bytes. Reads a view of the input. */
export const shortBytes: Layout<Uint8Array> = {
  size: (value) => 1 + value.length,
  write: (value, target, offset) =>
    rest.write(value, target, u8.write(value.length, target, offset)),
  read: (reader) => reader.view(u8.read(reader)),
};

/** One of a few names, written as its index. */
export function choice<const Name extends string>(names: readonly Name[]): Layout<Name> {
  return {
    size: () => 1,
    write: (name, target, offset) => u8.write(names.indexOf(name), target, offset),
    read(reader): Name {
      const name = names[u8.read(reader)];
      if (name === undefined) throw new MalformedError('a choice is unknown');
      return name;
    },
  };
}

/** A u16 count and then the items. */
export function list<T>(item: Layout<T>, maxCount: number): Layout<readonly T[]> {
  return {
    size: (values) => values.reduce((total, value) => total + item.size(value), 2),
    write: (values, target, offset) =>
      values.reduce(
        (next, value) => item.write(value, target, next),
        u16.write(values.length, target, offset),
      ),
    read(reader): T[] {
      const count = u16.read(reader);
      if (count > maxCount) throw new MalformedError(`a list has over ${maxCount} items`);
      const values: T[] = [];
      while (values.length < count) values.push(item.read(reader));
      return values;
    },
  };
}

export function struct<Fields extends Record<string, Layout<unknown>>>(
  fields: Fields,
): Layout<{ readonly [Name in keyof Fields]: ValueOf<Fields[Name]> }> {
  type Value = { readonly [Name in keyof Fields]: ValueOf<Fields[Name]> };
  const entries = Object.entries(fields);
  return {
    size: (value) => entries.reduce((total, [name, field]) => total + field.size(value[name]), 0),
    write: (value, target, offset) =>
      entries.reduce((next, [name, field]) => field.write(value[name], target, next), offset),
    read(reader): Value {
      const value: Record<string, unknown> = {};
      for (const [name, field] of entries) value[name] = field.read(reader);
      return value as Value;
    },
  };
}

export function encode<T>(layout: Layout<T>, value: T): Bytes {
  const encoded = new Uint8Array(layout.size(value));
  layout.write(value, encoded, 0);
  return encoded;
}

export function decode<T>(layout: Layout<T>, encoded: Uint8Array): T {
  const reader = new Reader(encoded);
  const value = layout.read(reader);
  if (reader.remaining > 0) throw new MalformedError('it has bytes left over');
  return value;
}

export function tryDecode<T>(layout: Layout<T>, encoded: Uint8Array | undefined): T | undefined {
  try {
    return encoded && decode(layout, encoded);
  } catch (error) {
    if (error instanceof MalformedError) return undefined;
    throw error;
  }
}
