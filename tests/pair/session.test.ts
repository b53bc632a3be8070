import { describe, expect, test } from 'vitest';
import { createIdentity, importIdentity } from '../../src/index.js';
import { mlKem512, mlKem768 } from '../../src/kem/index.js';
import { restrictToSingleUse } from '../../src/kem/single-use.js';
import { combineWithChannel, createSession, resumeSession } from '../../src/pair/index.js';
import { level1Ingredients } from '../../src/research/hybrid/presets.js';
import { aponSuite } from '../../src/research/rlwe/suites.js';
import { appendChecksum } from '../../src/identity/checksum.js';
import { failure } from '../support/failure.js';
import { flipped } from '../support/hooks.js';
import { sample } from './session-support/sample.js';
import {
  brokenKem,
  converse,
  createSides,
  hex,
  identities,
  kindOf,
  optionsOf,
  refresh,
  watched,
} from './session-support/sides.js';

const [small, medium] = [await mlKem512(), await mlKem768()];
const kems = [small, medium];
const preset = await level1Ingredients();
const bytes = (value: number) => new Uint8Array(32).fill(value);

describe('a session', () => {
  test.each([
    ['the default KEMs', {}],
    ['the level 1 preset', { kems: preset }],
    [
      'asynchronous and single-use KEMs',
      {
        kems: [
          watched(small).kem,
          restrictToSingleUse(medium),
          watched(restrictToSingleUse(small)).kem,
        ],
      },
    ],
  ])('gives both sides each key once, over %s', async (_, options) => {
    const sides = await createSides(options);
    expect([sides[0].key, sides[0].pending, await sides[0].retry()]).toEqual([
      undefined,
      false,
      {},
    ]);
    const secrets = new Set();
    for (let number = 1; number <= 8; number++) {
      const { keys } = await refresh(sides, number % 3 ? 0 : 1);
      expect(keys).toEqual([[sides[1].key], [sides[0].key]]);
      expect(keys[0]).toEqual(keys[1]);
      expect([keys[0][0].number, sides[0].pending, sides[1].pending]).toEqual([
        number,
        false,
        false,
      ]);
      secrets.add(hex(keys[0][0].secret));
    }
    expect(secrets.size).toBe(8);
  });

  test.each([
    ['peer', 'peer', ['a0', 'b1', 'c0', 'a1', 'b0', 'c1', 'a0', 'b1', 'c0']],
    ['server', 'client', ['a1', 'b1', 'c1', 'a1', 'b1', 'c1', 'a1', 'b1', 'c1']],
  ])('between a %s and a %s splits key generation', async (first, second, expected) => {
    const log = [];
    const optionsFor = (role, side) => ({
      role,
      kems: ['a', 'b', 'c'].map((name) => ({
        ...small,
        name,
        keygen: (seed) => (log.push(name + side), small.keygen(seed)),
      })),
    });
    const sides = await createSides(optionsFor(first, 0), optionsFor(second, 1));
    await refresh(sides);
    log.sort();
    for (let i = 0; i < 6; i++) await refresh(sides);
    expect(log).toEqual(expected);
  });

  test('has the sizes that its manual gives', async () => {
    const sides = await createSides({ kems: [brokenKem('a'), brokenKem('b')] });
    await refresh(sides);
    const { messages } = await refresh(sides, 1);
    expect(messages.map(kindOf)).toEqual(['offer', 'answer', 'held', 'ready', 'done']);
    expect(Buffer.concat(messages)).toHaveLength(443 + 32 + 32);
    expect(sides[0].export()).toHaveLength(140);
  });

  test('makes one key of crossed refreshes, and of overlapping calls', async () => {
    const sides = await createSides({ kems: kems.map((kem) => watched(kem).kem) });
    for (const number of [1, 2, 3]) {
      const keys = [[], []];
      const pass = async (side, call) => {
        const { message, key } = await call;
        if (key) keys[side].push(key);
        if (message) await pass(1 - side, sides[1 - side].receive(message));
      };
      await Promise.all([0, 1, 0, 1].map((side) => pass(side, sides[side].refresh())));
      expect(keys).toEqual([[{ number, secret: sides[1].key.secret }], [sides[0].key]]);
    }
  });

  test("takes the next handshake's first message for a lost done", async () => {
    const sides = await createSides({ kems });
    const { to } = await refresh(sides, 0, 'done');
    const { keys } = await refresh(sides, 1 - to);
    expect(keys[to].map(({ number }) => number)).toEqual([1, 2]);
  });

  test("keeps no hold on the caller's buffers", async () => {
    const sides = await createSides({ kems });
    for (let number = 1; number <= 2; number++) {
      let step = await sides[0].refresh();
      for (let to = 1; step.message; to = 1 - to) {
        const sent = Buffer.from(step.message);
        const call = sides[to].receive(sent);
        sent.fill(0);
        const original = hex(step.message);
        step.message.fill(0);
        if (sides[1 - to].pending && kindOf(Buffer.from(original, 'hex')) === 'answer') {
          expect(hex((await sides[1 - to].retry()).message)).toBe(original);
        }
        step = await call;
        step.key?.secret.fill(0);
      }
      expect(sides[0].key).toEqual({ number, secret: sides[1].key.secret });
      expect(sides[0].key.secret).not.toEqual(bytes(0));
    }
  });

  test('limits the calls that wait', async () => {
    const [side] = await createSides({ kems });
    const calls = Array.from({ length: 256 }, () => side.retry());
    await expect(side.retry()).rejects.toEqual(failure('queue-full'));
    await Promise.all(calls);
    expect(await side.retry()).toEqual({});
  });

  test('goes on after a KEM fails', async () => {
    for (const operation of ['keygen', 'encapsulate', 'decapsulate']) {
      let failures = 0;
      const flaky = {
        ...small,
        [operation]: async (...inputs) => {
          if (failures-- > 0) throw new Error('The token is busy');
          return small[operation](...inputs);
        },
      };
      const sides = await createSides({ kems: [flaky, flaky] });
      for (const number of [1, 2]) {
        failures = 1;
        await expect(refresh(sides)).rejects.toThrow('busy');
        await refresh(sides);
        expect(sides[0].key).toEqual({ number, secret: sides[1].key.secret });
      }
    }
  });

  test('disposes of keys that arrive after its own disposal', async () => {
    const once = restrictToSingleUse(small);
    let secretKey;
    const keygen = async (seed) => {
      side.dispose();
      const pair = once.keygen(seed);
      secretKey = pair.secretKey;
      return pair;
    };
    const [side] = await createSides({ kems: [{ ...once, keygen }, medium] });
    await expect(side.refresh()).rejects.toEqual(failure('disposed'));
    expect(() => once.decapsulate(new Uint8Array(768), secretKey)).toThrow(failure('key-used'));
    expect(() => side.export()).toThrow(failure('disposed'));
    await expect(side.receive(bytes(0))).rejects.toEqual(failure('disposed'));
    expect([side.key, side.pending]).toEqual([undefined, false]);
  });

  test('serves a client and a server that share an identity', async () => {
    const shared = { identity: identities[0], peer: identities[0].fingerprint };
    const sides = await createSides({ ...shared, role: 'client' }, { ...shared, role: 'server' });
    await refresh(sides);
    expect(sides[0].key).toEqual({ number: 1, secret: sides[1].key.secret });
  });
});

describe('a first handshake fails', async () => {
  const stranger = await createIdentity();
  const client = { role: 'client' };
  const server = { role: 'server' };
  test.each([
    ['from a stranger', { ...client, identity: stranger }, server, 'refused', stranger.fingerprint],
    [
      'meant for another',
      { ...client, peer: stranger.fingerprint },
      server,
      'handshake-failed',
      'fingerprint',
    ],
    ['in another context', { context: bytes(1) }, {}, 'handshake-failed', 'context'],
    [
      'under another channel key',
      { channelKey: bytes(1) },
      { channelKey: bytes(2) },
      'bad-message',
      'channelKey',
    ],
    ['with a channel key on one side', { channelKey: bytes(1) }, {}, 'bad-message', 'channelKey'],
    [
      'with KEMs in another order',
      { kems },
      { kems: kems.toReversed() },
      'suite-mismatch',
      'order',
    ],
    ['between a peer and a server', {}, server, 'suite-mismatch', 'roles'],
    ['between two clients', client, client, 'handshake-failed', 'role'],
  ])('%s', async (_, first, second, code, text) => {
    await expect(refresh(await createSides(first, second))).rejects.toEqual(failure(code, text));
  });

  test('with a message of a later version', async () => {
    const sides = await createSides();
    const { message } = await sides[0].refresh();
    message[0] = 2;
    await expect(sides[1].receive(message)).rejects.toEqual(failure('version-mismatch', '2'));
  });
});

test.each([
  [{ identity: {} }, 'invalid-argument', 'identity'],
  [{ peer: 'abc' }, 'invalid-fingerprint', 'peer'],
  [{ peer: identities[0].fingerprint }, 'invalid-argument', 'own fingerprint'],
  [{ role: 'host' }, 'invalid-argument', 'role'],
  [{ kems: [small] }, 'invalid-argument', 'number of KEMs'],
  [{ kems: [small, mlKem768] }, 'invalid-argument', 'kems[1]'],
  [{ context: 'text' }, 'invalid-argument', 'context'],
  [{ channelKey: new Uint8Array(15) }, 'invalid-argument', 'channelKey'],
  [{ channelkey: bytes(1) }, 'invalid-argument', 'channelkey'],
  [{ save: true }, 'invalid-argument', 'save'],
])('bad options are named: %#', async (options, code, text) => {
  await expect(createSession(optionsOf(0, options))).rejects.toEqual(failure(code, text));
});

test('a signed first message of version 1 is still accepted', async () => {
  const [client, identity] = await Promise.all(
    sample.identities.map((text) => importIdentity(text)),
  );
  const server = await createSession({
    identity,
    peer: client.fingerprint,
    role: 'server',
    kems: [brokenKem('a'), brokenKem('b')],
    context: Buffer.from('sample'),
    channelKey: bytes(1),
  });
  const { message } = await server.receive(Buffer.from(sample.request, 'base64'));
  expect(kindOf(message)).toBe('offer');
});

test('an identity with another signature scheme is refused', async () => {
  const identity = await createIdentity({ suite: await aponSuite({ signature: 'ML-DSA-44' }) });
  await expect(createSession(optionsOf(0, { identity }))).rejects.toEqual(
    failure('suite-mismatch', 'ML-DSA-65'),
  );
});

test('a combined key depends on the session key, its number and the channel key', async () => {
  await createSides();
  const combined = [
    [1, 1, 1],
    [2, 1, 1],
    [1, 2, 1],
    [1, 1, 2],
  ].map(([number, secret, channel]) =>
    combineWithChannel({ number, secret: bytes(secret) }, bytes(channel)),
  );
  expect(new Set(combined.map(hex)).size).toBe(4);
  expect(() => combineWithChannel(undefined, bytes(1))).toThrow(failure('invalid-argument', 'key'));
  expect(() => combineWithChannel({ number: 1, secret: bytes(1) }, new Uint8Array())).toThrow(
    failure('invalid-argument', 'channelKey'),
  );
});

describe('the save function', () => {
  test('ends before its call does, and before the next begins', async () => {
    const log = [];
    const save = async () => {
      log.push('saving');
      await new Promise(setImmediate);
      log.push('saved');
    };
    const sides = await createSides({ kems, save }, { kems });
    const { message: offer } = await refresh(sides, 0, 'offer');
    log.length = 0;
    await Promise.all(
      [sides[0].receive(offer), sides[0].retry()].map((call) =>
        call.then(() => log.push('resolved')),
      ),
    );
    expect(log).toEqual(['saving', 'saved', 'resolved', 'resolved']);
  });

  test('ends before a new key can be read', async () => {
    const seen = [];
    const save = () => void seen.push(sides[0].key);
    const sides = await createSides({ kems, save }, { kems });
    await refresh(sides);
    const first = sides[0].key;
    await refresh(sides);
    expect(seen).toEqual([undefined, undefined, undefined, first, first, first]);
  });

  test('holds the session back while it fails, and no key is lost', async () => {
    let disk;
    let isFull = false;
    const save = (state) => {
      if (isFull) throw new Error('The disk is full');
      disk = state;
    };
    const sides = await createSides({ kems, save }, { kems });
    const { message: done } = await refresh(sides, 0, 'done');
    isFull = true;
    await expect(sides[0].receive(done)).rejects.toEqual(failure('storage-failed'));
    await expect(sides[0].refresh()).rejects.toEqual(failure('storage-failed'));
    // The peer has finished, so only `pending` can prompt the call that gives the key.
    expect([sides[0].pending, sides[1].pending]).toEqual([true, false]);
    isFull = false;
    expect(await sides[0].retry()).toEqual({ key: sides[1].key });
    expect(sides[0].pending).toBe(false);
    expect(disk).toEqual(sides[0].export());
  });
});

describe('a saved state', async () => {
  const sides = await createSides({ kems });
  await refresh(sides);
  const state = sides[0].export();
  const resume = (saved, options = {}) => resumeSession(saved, optionsOf(0, { kems, ...options }));
  const newer = state.with(19, 2);

  test.each([
    ['cut short', state.subarray(0, -1), {}, 'storage-failed', 'cut short'],
    ['empty', new Uint8Array(), {}, 'storage-failed', 'cut short'],
    ['altered', flipped(state), {}, 'storage-failed', 'checksum'],
    ['of something else', bytes(1), {}, 'storage-failed', 'something else'],
    ['not bytes', hex(state), {}, 'invalid-argument', 'Uint8Array'],
    ['newer', newer, {}, 'version-mismatch', 'version 2'],
    ['of other KEMs', state, { kems: [small, brokenKem('other')] }, 'suite-mismatch', 'KEMs'],
    ["the other side's", sides[1].export(), {}, 'invalid-argument', 'another identity'],
    ['of another context', state, { context: bytes(1) }, 'invalid-argument', 'context'],
    ['given a channel key', state, { channelKey: bytes(1) }, 'invalid-argument', 'channelKey'],
  ])('that is %s says so', async (_, saved, options, code, text) => {
    await expect(resume(saved, options)).rejects.toEqual(failure(code, text));
  });

  test('that is stale gets an error, and leaves the peer as it was', async () => {
    await refresh(sides);
    const before = sides[1].export();
    const stale = await resume(state);
    await expect(refresh([stale, sides[1]])).rejects.toEqual(failure('bad-message', 'stale copy'));
    expect([stale.key.number, sides[1].export()]).toEqual([1, before]);
  });

  test('at the last number refreshes no more', async () => {
    const last = await resume(appendChecksum(state.slice(0, -4).fill(255, 65, 69)));
    expect(last.key.number).toBe(2 ** 32 - 1);
    await expect(last.refresh()).rejects.toEqual(failure('limit-exceeded'));
  });

  test('of version 1 still resumes, in the middle of a refresh', async () => {
    const both = await Promise.all(sample.identities.map((text) => importIdentity(text)));
    const states = sample.states.map((text) => Uint8Array.from(Buffer.from(text, 'base64')));
    const resumed = await Promise.all(
      states.map((saved, i) =>
        resumeSession(saved, { identity: both[i], peer: both[1 - i].fingerprint }),
      ),
    );
    expect(resumed.map((side) => side.export())).toEqual(states);
    expect(hex(resumed[0].key.secret)).toBe(sample.keys[0]);
    const step = await resumed[sample.heldIsFor].receive(Buffer.from(sample.held, 'base64'));
    await converse(resumed, sample.heldIsFor, step);
    expect(resumed.map((side) => hex(side.key.secret))).toEqual([sample.keys[1], sample.keys[1]]);
    await refresh(resumed);
    expect(resumed[0].key).toEqual({ number: 3, secret: resumed[1].key.secret });
  });
});
