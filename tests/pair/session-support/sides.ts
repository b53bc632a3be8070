import { createHash } from 'node:crypto';
import { createIdentity } from '../../../src/index.js';
import { createSession } from '../../../src/pair/index.js';

export const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
export const KINDS = ['request', 'offer', 'answer', 'held', 'ready', 'done', 'lost'];
export const kindOf = (message: Uint8Array) => KINDS[message[1]];
export const numberOf = (message: Uint8Array) => Buffer.from(message).readUInt32BE(3);

/** In the order of the sides that they take as peers. */
export const identities = (await Promise.all([createIdentity(), createIdentity()])).sort((a, b) =>
  a.fingerprint < b.fingerprint ? -1 : 1,
);

export function optionsOf(side: number, options = {}) {
  return { identity: identities[side], peer: identities[1 - side].fingerprint, ...options };
}

export const createSides = (first = {}, second = first) =>
  Promise.all([first, second].map((options, side) => createSession(optionsOf(side, options))));

/** Passes messages to and fro until there is none, or until one of kind `until` is in hand. */
export async function converse(sides, from: number, step, until?: string) {
  const messages = [];
  const keys = [[], []];
  for (let side = from; ; step = await sides[(side = 1 - side)].receive(step.message)) {
    if (step.key) keys[side].push(step.key);
    if (step.message) messages.push(step.message);
    if (!step.message || kindOf(step.message) === until) {
      return { messages, keys, message: step.message, to: 1 - side };
    }
  }
}

export const refresh = async (sides, from = 0, until?: string) =>
  converse(sides, from, await sides[from].refresh(), until);

/** Its ciphertext is its secret, for all to read. */
export function brokenKem(name: string) {
  const digest = (bytes) => Uint8Array.from(createHash('sha256').update(bytes).digest());
  return {
    name,
    lengths: {
      publicKey: 32,
      secretKey: 32,
      cipherText: 32,
      sharedSecret: 32,
      seed: 32,
      coins: 32,
    },
    keygen: (seed) => ({ publicKey: digest(seed), secretKey: seed.slice() }),
    encapsulate: (_, coins) => ({ cipherText: coins.slice(), sharedSecret: coins.slice() }),
    decapsulate: (cipherText) => Uint8Array.from(cipherText),
  };
}

/** Notes what a KEM does. `uses` counts the decapsulations of each public key. */
export function watched(kem) {
  const seen = { keygens: 0, uses: new Map(), secrets: new Map(), secretKeys: [] };
  const publicKeys = new WeakMap();
  const spy = {
    ...kem,
    async keygen(seed) {
      seen.keygens++;
      const pair = await kem.keygen(seed);
      publicKeys.set(pair.secretKey, hex(pair.publicKey));
      seen.secretKeys.push(hex(seed), ...(kem.singleUse ? [] : [hex(pair.secretKey)]));
      return pair;
    },
    async encapsulate(publicKey, coins) {
      const result = await kem.encapsulate(publicKey, coins);
      seen.secrets.set(hex(result.cipherText), result.sharedSecret.slice());
      return result;
    },
    async decapsulate(cipherText, secretKey) {
      const id = kem.singleUse ? publicKeys.get(secretKey) : hex(secretKey);
      seen.uses.set(id, (seen.uses.get(id) ?? 0) + 1);
      return kem.decapsulate(cipherText, secretKey);
    },
  };
  return { kem: spy, seen };
}
