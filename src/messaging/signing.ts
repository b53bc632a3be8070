/** Signs as one identity. `context` keeps the uses of its key apart. */
export type Sign = (message: Uint8Array, context: Uint8Array) => Uint8Array;

/** Checks a signature of one identity. */
export type Verify = (signature: Uint8Array, message: Uint8Array, context: Uint8Array) => boolean;
