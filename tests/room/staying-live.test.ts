// Rings that need everyone, as in wire version 1. hand-overs.test.ts has the others.
import { describe, expect, test } from 'vitest';
import { positionHash } from '../../src/core/hash.js';
import { ringSuite } from '../../src/group/index.js';
import { hashCommitment } from '../../src/group/commitments.js';
import { failure } from '../support/failure.js';
import { changePayloads, flipped, inRound, recorder } from '../support/hooks.js';
import { World } from '../support/world.js';

const ROUNDS = [1, 2, 3, 4, 5];

test('thirty simultaneous joins batch into a few attempts', async () => {
  const world = await World.create({ wire: 1 });
  const [ada] = await world.gather('Ada');
  const joiners = await Promise.all(Array.from({ length: 30 }, (_, i) => world.start(`m${i}`)));
  await world.converge([ada, ...joiners]);
  expect(ada.room.epoch.number).toBeLessThanOrEqual(3);
});

test('a rekey carries no card or long-term key again, and a join only what is new', async () => {
  const world = await World.create({ wire: 1 });
  const [ada, bob] = await world.gather('Ada', 'Bob', 'Cy', 'Di');
  const attempts = recorder('attempt');
  bob.down = attempts.hook;
  await world.finish(ada.room.rekey());
  await world.gather('Ed');
  expect(attempts.frames.map(({ added, kemKeys }) => [added.length, kemKeys.length])).toEqual([
    [0, 0],
    [1, 0],
  ]);
});

test.each(Array.from({ length: 30 }, (_, seed) => seed))(
  'requests made the moment that an epoch begins are served without any timeout, seed %i',
  async (seed) => {
    const world = await World.create({ wire: 1, seed });
    const { random } = world;
    const [ada, eve] = await world.gather('Ada', 'Eve');
    const delayed = (ceiling) => ({ delayMs: () => 1 + random.below(ceiling) });
    for (const client of [ada, eve]) Object.assign(client, delayed(random.pick([1, 40])));
    const newcomer = await world.start('New', { hooks: delayed(random.pick([1, 40])) });
    const requests = [
      (room) => room.rekey(),
      (room) => room.remove(eve.room.self.id),
      (room) => room.lock(),
    ];
    const script = newcomer.joined.then(async (room) => {
      for (let i = 0; i < requests.length; i++) await requests[(seed + i) % requests.length](room);
      await room.send('done');
    });
    await world.finish(script, 5000);
    await world.clock.advance(100);
    expect(ada.texts).toEqual(['done']);
    expect(eve.events.close).toMatchObject([{ code: 'removed' }]);
    expect([...ada.events.warning, ...newcomer.events.warning]).toEqual([]);
  },
);

describe.each([...ROUNDS, 6])('in round %i', (round) => {
  async function rekeyWithFault(fault) {
    const world = await World.create({ wire: 1 });
    const [ada, faulty, cy] = await world.gather('Ada', 'Faulty', 'Cy');
    Object.assign(
      faulty,
      inRound(round, () => fault(faulty, world)),
    );
    const epoch = ada.room.rekey();
    await world.converge([ada, cy]);
    await epoch;
    return { world, ada, faulty };
  }

  test('a member that dies is left behind', async () => {
    const { ada } = await rekeyWithFault((faulty, world) => {
      world.isRelayUp = false;
      faulty.cut();
      return [];
    });
    expect(ada.room.epoch.members.map(({ name }) => name)).toEqual(['Ada', 'Cy']);
  });

  test('a member that goes silent is dropped, and comes back on a new seat', async () => {
    const { world, ada, faulty } = await rekeyWithFault(() => []);
    expect(ada.events.warning).toEqual([failure('member-dropped', '"Faulty"')]);
    const { id } = faulty.room.self;
    faulty.up = undefined;
    await world.converge();
    expect(faulty.events.warning).toContainEqual(failure('connection-failed', 'too late'));
    expect(faulty.room.self.id).not.toBe(id);
  });
});

describe.each([
  ['flips a bit', changePayloads(flipped)],
  ['sends too little', changePayloads((bytes) => bytes.subarray(1))],
  ['sends all ones', changePayloads((bytes) => bytes.map(() => 0xff))],
])('a member that always %s', (_, change) => {
  test.each(ROUNDS)('in round %i is named and evicted, though it is the eldest', async (round) => {
    for (const names of ['AB', 'ABCDE']) {
      const world = await World.create({ wire: 1, seed: round });
      const [faulty, ...others] = await world.gather('Faulty', ...names);
      Object.assign(faulty, inRound(round, change));
      others[0].room.rekey();
      await world.clock.advance(10_000);
      await world.converge(others);
      expect(faulty.events.close).toEqual([failure('evicted')]);
      const warnings = others.flatMap(({ events }) => events.warning);
      expect(warnings).toContainEqual(failure('member-dropped', '"Faulty"'));
      // A changed commitment is first noticed by its own sender.
      if (round !== 3) expect(warnings).toContainEqual(failure('handshake-failed', '"Faulty"'));
    }
  });
});

test('a member that commits to a false X is named alone, and no edge key is shown', async ({
  onTestFinished,
}) => {
  const world = await World.create({ wire: 1 });
  const [ada, liar, ...others] = await world.gather('Ada', 'Liar', 'Cy', 'Di');
  const { commit } = hashCommitment;
  onTestFinished(() => void (hashCommitment.commit = commit));
  const xs = [];
  hashCommitment.commit = ({ context, position, size }, opening) => {
    if (size === 4 && xs.length < 4) {
      if (position === 1) opening[0] ^= 1;
      xs.push(opening.slice(0, 32));
    }
    return positionHash('commit', context, position, opening);
  };
  const submissions = recorder('submit');
  ada.up = submissions.hook;
  await world.finish(ada.room.rekey());

  for (const { events } of [ada, ...others]) {
    expect(events.warning.map(({ members }) => members)).toEqual([[liar.room.self]]);
  }
  // Two 16-byte digests, where two keys would take 64 bytes.
  expect(submissions.frames[4].broadcast).toHaveLength(32);
});

test('a member that complains falsely is the one evicted', async () => {
  const world = await World.create({ wire: 1 });
  const [liar, ...others] = await world.gather('Liar', 'A', 'B', 'C');
  Object.assign(
    liar,
    inRound(3, () => ({ type: 'complain', suspects: [2] })),
  );
  others[0].room.rekey();
  await world.clock.advance(10_000);
  await world.converge(others);
  expect(liar.events.close).toEqual([failure('evicted')]);
});

test('a newcomer that never makes up its mind does not hold up the room', async () => {
  const world = await World.create({ wire: 1 });
  const [ada] = await world.gather('Ada', 'Bob');
  const dither = [{ type: 'object', refused: [], undecided: [0] }, { type: 'decided' }];
  await world.start('Eve', {
    hooks: { up: (frame) => (frame.type === 'submit' ? dither : frame) },
  });
  await world.clock.advance(20);
  const epoch = await world.finish(ada.room.rekey(), 200);
  expect(epoch.members).toHaveLength(2);
});

test('a member whose timers never fire takes part in every round', async () => {
  const world = await World.create({ wire: 1 });
  const clock = { now: world.clock.now, after: () => () => {} };
  const tab = await world.join('Tab', { clock });
  const [ada] = await world.gather('Ada', 'Bob');
  await world.clock.advance(1_000_000);
  await world.finish(ada.room.send('still there?').then(() => tab.room.send('yes')));
  await world.converge();
  expect([tab.texts, ada.texts, tab.events.warning]).toEqual([['still there?'], ['yes'], []]);
});

test('a room on the KEM commitment gets every key that it needs', async () => {
  const world = await World.create({ wire: 1, suite: await ringSuite({ commitment: 'kem' }) });
  // WebCrypto answers in real time, so the virtual clock must not run ahead of it.
  const clients = await Promise.all([...'ABCDE'].map((name) => world.start(name)));
  while (!clients.every(({ room }) => room?.epoch.members.length === 5)) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    await world.clock.advance(1);
  }
  expect(new Set(clients.map(({ room }) => room.epoch.safetyCode)).size).toBe(1);
  expect(clients.flatMap(({ events }) => events.warning)).toEqual([]);
});

describe('epoch age', () => {
  test('the room refreshes once at half the maximum age', async () => {
    const world = await World.create({ wire: 1 });
    const [ada] = await world.gather('Ada', 'Bob', 'Cy');
    const { number } = ada.room.epoch;
    await world.clock.advance(299_000);
    expect(ada.room.epoch.number).toBe(number);
    await world.clock.advance(2000);
    expect(ada.room.epoch.number).toBe(number + 1);
  });

  test('a relay that will not refresh gets no message past it', async () => {
    const world = await World.create({ wire: 1 });
    const up = (frame) => (frame.type === 'rekey' ? [] : frame);
    const ada = await world.join('Ada', { maxEpochAgeMs: 20_000, hooks: { up } });
    await world.clock.advance(19_000);
    await world.finish(ada.room.send('in time'));
    await world.clock.advance(1000);
    const { epoch } = ada.room;
    const late = ada.room.send('too late').then(() => ada.room.epoch.id);
    await world.clock.advance(100_000);
    expect(ada.room.status).toBe('rekeying');
    expect(() => epoch.exportKey('a', 32)).toThrow(failure('epoch-expired'));
    // In the end the member gives up on that connection, and gets a fresh key on the next.
    expect(await world.finish(late)).not.toBe(epoch.id);
  });
});
