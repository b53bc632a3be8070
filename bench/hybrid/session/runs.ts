// Two sides in memory, with each side's time counted apart.
import { equalBytes } from '../../../src/base/bytes.js';
import { randomBytes } from '../../../src/base/random.js';
import type { EphemeralKem } from '../../../src/kem/single-use.js';
import type { KemLike } from '../../../src/kem/types.js';
import { createSession, type Session } from '../../../src/pair/index.js';
import { createIdentity } from '../../../src/identity/identity.js';

/** The milliseconds and bytes of each side. The client generates the keys. */
export class Meter {
  readonly time = { client: 0, server: 0 };
  readonly sent = { client: 0, server: 0 };

  async charge<T>(side: SideName, work: () => T | Promise<T>): Promise<T> {
    const start = performance.now();
    const started = work();
    const result = started instanceof Promise ? await started : started;
    this.time[side] += performance.now() - start;
    return result;
  }
}

export type SideName = 'client' | 'server';
export type Sides = Record<SideName, Session>;

/** Gives a maker of new sessions between the same two identities. */
export async function prepareSides(kems: readonly EphemeralKem[]): Promise<() => Promise<Sides>> {
  const [client, server] = [await createIdentity(), await createIdentity()];
  return async () => ({
    client: await createSession({
      identity: client,
      peer: server.fingerprint,
      role: 'client',
      kems,
    }),
    server: await createSession({
      identity: server,
      peer: client.fingerprint,
      role: 'server',
      kems,
    }),
  });
}

/** Throws unless both sides come to the next key. */
export async function runHandshake(sides: Sides, meter: Meter): Promise<void> {
  const secrets: Uint8Array[] = [];
  let side: SideName = 'client';
  let step = await meter.charge(side, () => sides.client.refresh());
  for (let { message } = step; message; { message } = step) {
    const bytes = message;
    meter.sent[side] += bytes.length;
    side = side === 'client' ? 'server' : 'client';
    const receiver = sides[side];
    step = await meter.charge(side, () => receiver.receive(bytes));
    if (step.key) secrets.push(step.key.secret);
  }
  const [first, second] = secrets;
  if (!first || !second || !equalBytes(first, second)) throw new Error('The sides do not agree');
}

/** Key generation, encapsulation and decapsulation, and nothing else. */
export async function runBare(kem: KemLike, meter: Meter): Promise<void> {
  const { seed, coins } = kem.lengths;
  const pair = await meter.charge('client', () => kem.keygen(randomBytes(seed)));
  const { cipherText } = await meter.charge('server', () =>
    kem.encapsulate(pair.publicKey, randomBytes(coins)),
  );
  await meter.charge('client', () => kem.decapsulate(cipherText, pair.secretKey));
  meter.sent.client += pair.publicKey.length;
  meter.sent.server += cipherText.length;
}
