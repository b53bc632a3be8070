import { createRelay } from 'pq-conclave/relay';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ringSuite, simulateGroup } from '../../src/group/index.js';
import { createIdentity, createInvite, importIdentity, joinRoom } from '../../src/index.js';
import { mlKem1024, mlKem512, mlKem768 } from '../../src/kem/index.js';
import * as research from '../../src/research/index.js';
import { failure } from '../support/failure.js';

const MCELIECE = ['348864', '460896', '6688128', '6960119', '8192128'];
const PAPER_SETS = Object.entries({
  mlKem512,
  mlKem768,
  mlKem1024,
  ...Object.fromEntries(
    [
      ...['lightSaber', 'saber', 'fireSaber'],
      ...['ntruHps2048509', 'ntruHps2048677', 'ntruHps4096821', 'ntruHrss701'],
      ...MCELIECE.flatMap((size) => [`mceliece${size}`, `mceliece${size}f`]),
    ].map((name) => [name, research[name]]),
  ),
});

/** Makes two real key pairs and hands them out in turn, since McEliece takes seconds for each. */
function withFewKeygens(kem) {
  const pairs = [];
  let calls = 0;
  const keygen = (seed) => {
    const { publicKey, secretKey } = (pairs[calls++ % 2] ??= kem.keygen(seed));
    return { publicKey, secretKey: secretKey.slice() };
  };
  return { ...kem, keygen };
}

test.each(PAPER_SETS)('the ring runs on %s with both commitments', async (name, load) => {
  const kem = name.startsWith('mceliece') ? withFewKeygens(await load()) : await load();
  for (const commitment of ['hash', 'kem']) {
    const suite = await ringSuite({ staticKem: kem, ephemeralKem: kem, commitment });
    const { keys } = await simulateGroup({ size: 3, suite });
    expect([keys.length, new Set(keys.map(String)).size]).toEqual([3, 1]);
  }
});

// As docs/research/schemes.md gives them. The long rounds allow for a busy machine.
const LARGE_KEYS = {
  limits: { maxKeyBytes: 1_400_000, maxFrameBytes: 1_500_000, roundTimeoutMs: 100_000 },
};

describe('through the relay', () => {
  async function startRelay(options = {}) {
    const relay = await createRelay({ port: 0, host: '127.0.0.1', ...options });
    onTestFinished(() => relay.close());
    return relay.url;
  }

  const both = async (loading) => ({ staticKem: await loading, ephemeralKem: await loading });

  test.each([
    ['ML-KEM', () => both(mlKem768())],
    ['Saber', () => both(research.saber())],
    ['NTRU', () => both(research.ntruHrss701())],
    ['HQC', () => both(research.hqc128())],
    ['Classic McEliece', () => both(research.mceliece348864f())],
    ['FO_AKE', async () => ({ exchange: await research.foAke768(), commitment: 'kem' })],
    [
      'the largest McEliece with ML-KEM-EtM',
      async () => ({
        staticKem: (await research.mceliece8192128f()).withWorker(),
        ephemeralKem: await research.mlKem768EtM(),
      }),
    ],
  ])(
    'three members on %s share a key and talk',
    async (_, options) => {
      const suite = await ringSuite(await options());
      const relay = await startRelay(LARGE_KEYS);
      const invite = await createInvite({ suite });
      const rooms = [];
      onTestFinished(() => Promise.all(rooms.map((room) => room.leave())));
      for (const name of ['Ada', 'Bob', 'Cy']) {
        const identity = await createIdentity({ suite });
        rooms.push(await joinRoom({ relay, invite, identity, name, suite }));
      }
      const heard = new Promise((resolve) => rooms[0].on('message', resolve));
      await rooms[2].send('hello');
      const { data, epoch } = await heard;
      expect([data, epoch.members.length]).toEqual(['hello', 3]);
      expect(epoch.exportKey('test', 32)).toEqual(rooms[2].epoch.exportKey('test', 32));
    },
    240_000,
  );

  test('a key above the default limit is refused, with the limit named', async () => {
    const suite = await ringSuite({ staticKem: await research.mceliece348864f() });
    const [invite, identity] = [await createInvite({ suite }), await createIdentity({ suite })];
    await expect(
      joinRoom({ relay: await startRelay(), invite, identity, name: 'Ada', suite }),
    ).rejects.toEqual(failure('limit-exceeded', '65536 bytes'));
  });
});

test('an identity with research keys opens again with its suite', async () => {
  const suite = await ringSuite({ staticKem: await research.saber() });
  const identity = await createIdentity({ suite });
  await expect(importIdentity(identity.export())).rejects.toEqual(failure('suite-mismatch'));
  expect(await importIdentity(identity.export(), { suite })).toHaveProperty(
    'fingerprint',
    identity.fingerprint,
  );
});
