// CONCLAVE_SCHEDULES and CONCLAVE_FIRST_SEED run more schedules, or repeat one.
import assert from 'node:assert/strict';
import { expect, test } from 'vitest';
import { ConclaveError } from '../../src/index.js';
import { restrictToSingleUse } from '../../src/kem/single-use.js';
import { createSession, resumeSession } from '../../src/pair/index.js';
import { appendChecksum } from '../../src/identity/checksum.js';
import { seeded } from '../support/seeded.js';
import {
  brokenKem,
  converse,
  createSides,
  hex,
  kindOf,
  optionsOf,
  refresh,
  watched,
} from './session-support/sides.js';

const SCHEDULES = Number(process.env.CONCLAVE_SCHEDULES ?? 30);
const FIRST_SEED = Number(process.env.CONCLAVE_FIRST_SEED ?? 0);

/**
 * Two sides, their disks and the messages between them. Each call's key is checked as it comes.
 * With `usesHook`, the `save` option writes the disks, and throws where a save does not end.
 */
async function createWorld(hasServer: boolean, start?: Uint8Array[], usesHook = false) {
  const { kem, seen } = watched(restrictToSingleUse(brokenKem('once')));
  const kems = [kem, brokenKem('reusable'), kem];
  const roles = hasServer ? ['client', 'server'] : ['peer', 'peer'];
  let disk = { writes: true, ends: true };
  const saveFor = (side) => (state) => {
    if (disk.writes) disks[side] = state;
    if (!disk.ends) throw new Error('The disk has failed');
  };
  const options = roles.map((role, side) =>
    optionsOf(side, { kems, role, save: usesHook ? saveFor(side) : undefined }),
  );
  const sides = await Promise.all(
    options.map((each, side) => (start ? resumeSession(start[side], each) : createSession(each))),
  );
  const disks = sides.map((side) => side.export());
  const keys = new Map<number, string>();
  const given = [new Set(), new Set()];
  const inTransit = [];

  function note(side, key) {
    assert.equal(keys.get(key.number) ?? hex(key.secret), hex(key.secret));
    keys.set(key.number, hex(key.secret));
    given[side].add(key.number);
  }

  async function restart(side) {
    sides[side].dispose();
    sides[side] = await resumeSession(disks[side], options[side]);
    const { key } = sides[side];
    if (usesHook && key && (!start || key.number > 1)) note(side, key);
  }

  async function call(side, act, { sends = true, saves = true, crashes = !saves } = {}) {
    disk = { writes: saves, ends: saves && sends };
    const { message, key } = await act(sides[side]).catch((error) => {
      if (disk.ends || error.code !== 'storage-failed') throw error;
      return {};
    });
    if (key) {
      assert(!usesHook || !given[side].has(key.number), 'A saved key is given twice');
      note(side, key);
    }
    if (message && sends) inTransit.push({ to: 1 - side, message });
    if (saves && !usesHook) disks[side] = sides[side].export();
    if (crashes) await restart(side);
  }

  const deliver = ({ to, message }, fate?) => call(to, (side) => side.receive(message), fate);

  /** With no more faults, but in any order, both sides must come to rest on one key. */
  async function settle(below: (bound: number) => number = () => 0) {
    for (let retries = 0; inTransit.length > 0 || sides.some((side) => side.pending); retries++) {
      expect(retries).toBeLessThan(4);
      for (const side of [0, 1]) await call(side, (each) => each.retry());
      for (let steps = 0; inTransit.length > 0; steps++) {
        assert(steps < 2000, 'The messages never end');
        await deliver(inTransit.splice(below(inTransit.length), 1)[0]);
      }
    }
    expect(sides[0].key).toEqual(sides[1].key);
    expect(given[0]).toEqual(given[1]);
    expect(new Set(keys.values()).size).toBe(keys.size);
    expect([...seen.uses.values()].filter((count) => count > 1)).toEqual([]);
  }

  return { sides, disks, keys, inTransit, call, deliver, restart, settle };
}

/** Saved states at key 1, from which a world need not sign anything. */
const established = await Promise.all(
  [false, true].map(async (hasServer) => {
    const world = await createWorld(hasServer);
    await world.call(0, (side) => side.refresh());
    await world.settle();
    return world.disks;
  }),
);

const FATES = {
  'lost message': { sends: false },
  'crash after sending, before saving': { saves: false },
  'crash after saving, before sending': { sends: false, crashes: true },
  'crash after both': { crashes: true },
};
const FAILED_SAVE = { saves: false, crashes: false };

test.each(Object.entries(FATES))('each step of each handshake survives a %s', async (_, fate) => {
  const struck = [];
  for (const start of [undefined, established[0]]) {
    for (const from of [0, 1]) {
      for (let faulty = 1; struck.at(-1) !== 'done' || faulty === 1; faulty++) {
        const world = await createWorld(false, start);
        await world.call(from, (side) => side.refresh());
        for (let step = 1; step < faulty; step++) await world.deliver(world.inTransit.shift());
        struck.push(kindOf(world.inTransit[0].message));
        await world.deliver(world.inTransit.shift(), fate);
        while (world.inTransit.length > 0) await world.deliver(world.inTransit.shift());
        await world.settle();
        expect([...world.keys.keys()]).toEqual([start ? 2 : 1]);
      }
    }
  }
  expect(struck).toHaveLength(6 + 7 + 6 + 5);
});

test('sides agree on every key, and come to rest, under any mix of faults', async () => {
  const kinds = new Set();
  let keysUnderFaults = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
    const { below, fraction, pick } = seeded(`session ${seed}`);
    const hasServer = seed % 2;
    const isFirst = seed % 10 < 2;
    const usesHook = seed % 3 === 0;
    const world = await createWorld(
      hasServer,
      isFirst ? undefined : established[hasServer],
      usesHook,
    );
    const fates = [...Object.values(FATES), ...(usesHook ? [FAILED_SAVE] : [])];
    const faultRate = pick([0.05, 0.2, 0.4]);
    const fate = () => (fraction() < faultRate ? pick(fates) : undefined);
    const history = [];
    try {
      for (let step = 0; step < (isFirst ? 60 : 150); step++) {
        const { inTransit } = world;
        const choice = fraction();
        if (choice < 0.1) await world.call(below(2), (side) => side.refresh(), fate());
        else if (choice < 0.3 && history.length > 0)
          await world.deliver(pick(history.slice(-12)), fate());
        else if (inTransit.length === 0)
          await world.call(
            below(2),
            (side) => (side.pending ? side.retry() : side.refresh()),
            fate(),
          );
        else {
          history.push(...inTransit.splice(below(inTransit.length), 1));
          kinds.add(kindOf(history.at(-1).message));
          await world.deliver(history.at(-1), fate());
        }
      }
      keysUnderFaults += world.keys.size;
      world.inTransit.push(...history.slice(-6));
      await world.settle(below);
      const last = world.sides[0].key?.number ?? 0;
      await world.call(below(2), (side) => side.refresh());
      await world.settle(below);
      expect(world.sides[1].key.number).toBe(last + 1);
    } catch (cause) {
      throw new Error(`Seed ${seed} fails`, { cause });
    }
  }
  if (SCHEDULES < 20) return;
  expect(kinds.size).toBe(7);
  expect(keysUnderFaults).toBeGreaterThan(SCHEDULES);
}, 0);

function mutate(bytes: Uint8Array, { below, bytes: noise }) {
  const copy = Uint8Array.from(bytes);
  const at = below(below(2) ? Math.min(24, bytes.length) : bytes.length);
  const kind = below(5);
  if (kind === 0) return copy.subarray(0, at);
  if (kind === 1) return Buffer.concat([copy, noise(1 + below(40))]);
  if (kind === 2) return noise(below(200));
  copy[at] ^= 1 + below(255);
  return copy;
}

test('no changed message gives a key, changes a state or spoils the handshake', async () => {
  const random = seeded('session messages');
  const sides = await createSides({ kems: [brokenKem('a'), restrictToSingleUse(brokenKem('b'))] });
  let rejected = 0;
  for (const from of [1, 0, 1, 1]) {
    let step = await sides[from].refresh();
    for (let to = 1 - from; step.message; to = 1 - to) {
      const before = hex(sides[to].export());
      for (let i = 0; i < 40; i++) {
        const outcome = await sides[to]
          .receive(mutate(step.message, random))
          .catch((error) => error);
        if (outcome instanceof ConclaveError) rejected++;
        // A number that is turned into a past one gets the harmless reply to old messages.
        else expect([outcome.key, outcome.message?.length ?? 63]).toEqual([undefined, 63]);
        expect(outcome instanceof Error).toBe(outcome instanceof ConclaveError);
      }
      expect(hex(sides[to].export())).toBe(before);
      step = await sides[to].receive(step.message);
    }
  }
  expect(rejected).toBeGreaterThan(800);
  expect(sides[0].key).toEqual({ number: 4, secret: sides[1].key.secret });
});

test('no changed state is resumed, and one with a mended checksum fails cleanly', async () => {
  const random = seeded('session states');
  const options = { kems: [brokenKem('a'), brokenKem('b')] };
  const sides = await createSides(options);
  await refresh(sides);
  const { message, to } = await refresh(sides, 0, 'held');
  for (const [side, state] of sides.map((each) => each.export()).entries()) {
    const resume = (bytes) => resumeSession(bytes, optionsOf(side, options));
    for (let i = 0; i < 150; i++) {
      await expect(resume(mutate(state, random))).rejects.toBeInstanceOf(ConclaveError);
      await resume(appendChecksum(mutate(state.subarray(0, -4), random)))
        .then((session) => session.retry().then(() => session.receive(message)))
        .catch((error) => expect(error).toBeInstanceOf(ConclaveError));
    }
  }
  await converse(sides, to, await sides[to].receive(message));
  expect(sides[0].key.number).toBe(2);
});
