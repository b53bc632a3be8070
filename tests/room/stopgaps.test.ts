// Newcomers who come while every member is away get a key, but no claim against those members.
import { expect, test } from 'vitest';
import { createIdentity } from '../../src/index.js';
import { journalledWorld } from '../relay/support/journalled-world.js';
import { namesIn, World } from '../support/world.js';

async function cut(world, clients, ms = 3000) {
  for (const client of clients) client.goOffline(world, ms);
  await world.clock.advance(100);
}

test('a banned member who comes then is closed, and an honest newcomer joins the members', async () => {
  const world = await World.create();
  const [ada, bo, first] = await world.gather('Ada', 'Bo', 'Eve');
  await world.finish(ada.room.remove(first.room.self.id, { ban: true }));
  await world.clock.advance(3000);
  await cut(world, [ada, bo]);
  const eve = await world.join('Eve', { identity: first.identity });
  const cy = await world.join('Cy');
  await world.converge([ada, bo, cy], 20_000);
  expect([eve.joinError, ...eve.events.close]).toContainEqual(
    expect.objectContaining({ reason: 'banned' }),
  );
  expect(ada.events.join.map(({ name }) => name)).toEqual(['Bo', 'Eve', 'Cy']);
});

test('strangers who come to a locked room then are told that it is locked', async () => {
  const world = await World.create();
  const [ada, bo] = await world.gather('Ada', 'Bo');
  await world.finish(ada.room.lock());
  await world.clock.advance(1000);
  await cut(world, [ada, bo]);
  const strangers = [await world.join('Eve'), await world.join('Fay')];
  await world.clock.advance(20_000);
  for (const { events } of strangers) expect(events.close).toMatchObject([{ reason: 'locked' }]);
  await world.converge([ada, bo], 1);
});

test('a member who is back last keeps its say on them', async () => {
  const world = await World.create();
  const ada = await world.join('Ada', { admit: ({ name }) => name !== 'Eve' });
  const [bo] = await world.gather('Bo');
  await world.clock.advance(1000);
  ada.goOffline(world, 20_000);
  await cut(world, [bo]);
  const eve = await world.join('Eve');
  await world.converge([ada, bo], 60_000);
  expect(eve.events.close).toMatchObject([{ code: 'refused' }]);
});

test('they move to the members, however many they are, so that one who is still away loses nothing', async () => {
  const world = await World.create();
  const [ada, bo] = await world.gather('Ada', 'Bo');
  bo.goOffline(world, 25_000);
  await cut(world, [ada]);
  for (const name of ['Cy', 'Di', 'Ed']) await world.join(name);
  await world.clock.advance(15_000);
  expect(namesIn(ada.room.epoch)).toEqual(['Ada', 'Bo', 'Cy', 'Di', 'Ed']);
  await world.finish(ada.room.send('one'));
  await world.converge();
  expect([bo.texts, bo.events.gap, ada.events.leave]).toEqual([['one'], [], []]);
});

test('a host who comes then is never closed by the members', async () => {
  const host = await createIdentity();
  const world = await World.create({ host: host.fingerprint });
  const squatter = await world.join('Eve', { admit: () => false });
  await cut(world, [squatter]);
  const ada = await world.join('Ada', { identity: host });
  await world.clock.advance(20_000);
  expect(ada.room.status).toBe('secure');
});

test('a lock that is made at a stopgap never reaches the members', async () => {
  const world = await World.create();
  const [ada, bo] = await world.gather('Ada', 'Bo');
  await cut(world, [ada, bo], 15_000);
  const hooks = { delayMs: () => 200 };
  const [eve] = [await world.join('Eve', { hooks }), await world.join('Cy', { hooks })];
  await world.clock.advance(1000);
  await world.finish(eve.room.lock());
  await world.clock.advance(60_000);
  await world.converge([ada, bo], 1);
  expect([ada.room.locked, namesIn(ada.room.epoch)]).toEqual([false, ['Ada', 'Bo']]);
});

test('a member who reloads is not shut out by a banned one who holds the stopgap', async () => {
  const world = await World.create();
  const [ada, bo, eve] = await world.gather('Ada', 'Bo', 'Eve');
  await world.finish(ada.room.remove(eve.room.self.id, { ban: true }));
  await world.clock.advance(1000);
  const { rules } = bo.room;
  await world.finish(bo.room.leave());
  await world.clock.advance(1000);
  await cut(world, [ada], 10_000);
  const { room } = await world.join('Eve', { identity: eve.identity });
  await world.finish(room.lock());
  await world.converge([ada, await world.join('Bo', { identity: bo.identity, rules })], 60_000);
});

test('two stopgaps merge while the members are still away', async () => {
  const world = await World.create();
  await cut(world, await world.gather('Ada'), 100_000);
  const cy = await world.join('Cy');
  await cut(world, [cy]);
  await world.converge([cy, await world.join('Di')], 20_000);
});

test('one who gives no verdict keeps nobody else from moving, and one who gets none waits in vain', async () => {
  const world = await World.create();
  const ada = await world.join('Ada', {
    admit: ({ name }) => name !== 'Di' || new Promise(() => {}),
  });
  await cut(world, [ada], 10_000);
  const [cy, di] = [await world.join('Cy'), await world.join('Di')];
  const mute = await world.join('Mute', { admit: () => true });
  mute.up = (frame) => (frame.type === 'verdict' ? [] : frame);
  await world.converge([ada, cy], 30_000);
  await world.clock.advance(130_000);
  expect(di.events.close).toMatchObject([{ reason: 'timeout' }]);
});

test('one who is away when the others move is told of a gap', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  await cut(world, [ada], 5000);
  const [cy, di] = [await world.join('Cy'), await world.join('Di')];
  await world.clock.advance(500);
  await cut(world, [di], 30_000);
  await world.converge([ada, cy], 25_000);
  await world.finish(cy.room.send('not for Di'));
  await world.converge([ada, cy, di]);
  expect([di.texts, di.events.gap.length, cy.events.gap]).toEqual([[], 1, []]);
});

test('a stopgap is still one after the room has moved to another relay', async () => {
  const { world, move } = await journalledWorld();
  const [ada, bo] = await world.gather('Ada', 'Bo');
  await world.finish(ada.room.lock());
  await world.clock.advance(1000);
  await cut(world, [ada, bo], 8000);
  const strangers = [await world.join('Eve'), await world.join('Fay'), await world.join('Gus')];
  await world.clock.advance(500);
  move();
  await world.clock.advance(40_000);
  for (const { events } of strangers) expect(events.close).toMatchObject([{ reason: 'locked' }]);
  await world.converge([ada, bo], 1);
});

test('those who go back to waiting gain no claim when the members drop again', async () => {
  const world = await World.create();
  const answers = [];
  const ada = await world.join('Ada', { admit: () => new Promise((it) => answers.push(it)) });
  await cut(world, [ada]);
  const strangers = [await world.join('Eve'), await world.join('Fay')];
  await world.clock.advance(10_000);
  await cut(world, [ada]);
  await world.clock.advance(15_000);
  for (const answer of answers) answer(false);
  await world.clock.advance(5000);
  for (const { events } of strangers) expect(events.close).toMatchObject([{ code: 'refused' }]);
});

test('a lock that is still on its way when the stopgap ends never shuts the members out', async () => {
  for (const lateMs of [0, 100, 200, 300, 400, 600]) {
    const world = await World.create();
    const [ada] = await world.gather('Ada');
    await cut(world, [ada], 5000);
    // They are too slow for a ring, so they are handed the key and have no chance to object.
    const hooks = { delayMs: () => 250 };
    const [eve, cy] = [await world.join('Eve', { hooks }), await world.join('Cy', { hooks })];
    await world.converge([eve, cy]);
    await world.clock.runUntil(() => ada.room.status === 'secure', 30_000);
    await world.clock.advance(lateMs);
    const hadMet = namesIn(eve.room.epoch).includes('Ada');
    eve.room.lock().catch(() => {});
    await world.clock.advance(20_000);
    expect([lateMs, ada.room.status, ada.room.locked]).toEqual([lateMs, 'secure', hadMet]);
  }
});

test('a ban that is made at a stopgap comes along, and holds while its maker is away', async () => {
  const world = await World.create();
  const [ada, bo] = await world.gather('Ada', 'Bo');
  await world.clock.advance(1000);
  await cut(world, [ada, bo], 10_000);
  const [cy, first] = [await world.join('Cy'), await world.join('Eve')];
  await world.converge([cy, first]);
  await world.finish(cy.room.remove(first.room.self.id, { ban: true }));
  await world.converge([ada, bo, cy], 30_000);
  await world.clock.advance(2000);
  await cut(world, [cy], 10_000);
  const eve = await world.join('Eve', { identity: first.identity });
  expect(eve.joinError).toMatchObject({ reason: 'banned' });
  await world.converge([ada, bo, cy], 30_000);
});

/** Runs the clock until the relay sends `client` such a frame, which is then still on its way. */
async function untilSent(world, client, matches) {
  let isSent = false;
  client.down = (frame) => void (isSent ||= matches(frame));
  expect(await world.clock.runUntil(() => isSent, 30_000)).toBe(true);
}

const isHandOver = ({ type, handOver }) => type === 'attempt' && handOver.length > 0;
/** Too slow for a ring, so it is handed the key and has no chance to object. */
const slow = { hooks: { delayMs: () => 250 } };

test('a lock that is on its way shuts nobody out though the room moves just then', async () => {
  const { world, move } = await journalledWorld();
  const [ada] = await world.gather('Ada');
  await cut(world, [ada], 5000);
  const eve = await world.join('Eve', slow);
  await untilSent(world, eve, isHandOver);
  eve.room.lock().catch(() => {});
  await world.clock.advance(100);
  move();
  await world.clock.advance(30_000);
  expect([ada.room.status, ada.room.locked]).toEqual(['secure', false]);
});

test('a ban that is made at a stopgap comes along though the room moves meanwhile', async () => {
  const { world, move } = await journalledWorld();
  const [ada] = await world.gather('Ada');
  await cut(world, [ada], 10_000);
  const [cy, eve] = [await world.join('Cy', slow), await world.join('Eve')];
  await world.converge([cy, eve]);
  await world.finish(cy.room.remove(eve.room.self.id, { ban: true }));
  await untilSent(world, cy, isHandOver);
  move();
  await world.clock.advance(30_000);
  expect(ada.room.rules).toBe(cy.room.rules);
});

test('a lock that is lifted while it is on its way shuts nobody out', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  await cut(world, [ada], 5000);
  const eve = await world.join('Eve', slow);
  await untilSent(world, eve, isHandOver);
  await world.clock.advance(249);
  const locks = [eve.room.lock()];
  await world.clock.advance(10);
  locks.push(eve.room.unlock());
  await world.finish(Promise.all(locks));
  await world.converge([ada, eve], 20_000);
});

test('a lock that is lifted while its maker waits shuts nobody out', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  await cut(world, [ada], 5000);
  const eve = await world.join('Eve');
  await world.finish(eve.room.lock());
  await untilSent(world, eve, ({ type }) => type === 'ask');
  await world.clock.advance(100);
  await world.finish(eve.room.unlock());
  await world.converge([ada, eve], 20_000);
});

test('locks that were lifted at a stopgap shut nobody out, whoever passes them on', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  await cut(world, [ada], 10_000);
  const [eve, cy] = [await world.join('Eve'), await world.join('Cy', slow)];
  await world.converge([eve, cy]);
  for (const call of ['lock', 'lock', 'unlock']) await world.finish(eve.room[call]());
  eve.up = (frame) => (frame.type === 'post' ? [] : frame);
  await world.converge([ada, eve, cy], 30_000);
  await world.clock.advance(5000);
  await world.converge([ada, eve, cy], 1);
});

test('a lock that a newcomer only saw at a stopgap does not count when its maker comes back', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  await cut(world, [ada], 5000);
  const first = await world.join('Eve');
  await world.finish(first.room.lock());
  const cy = await world.join('Cy');
  await world.converge([ada, cy], 30_000);
  await world.clock.advance(5000);
  const eve = await world.join('Eve', { identity: first.identity });
  await world.converge([ada, cy, eve], 20_000);
});

test('one who is parted from a stopgap gains no claim against the members', async () => {
  const world = await World.create();
  const [ada] = await world.gather('Ada');
  await world.finish(ada.room.lock());
  await cut(world, [ada], 10_000);
  const strangers = [await world.join('Eve'), await world.join('Fay'), await world.join('Gus')];
  await world.converge(strangers);
  const [eve, fay] = strangers;
  // The others never read the notice, so there is no majority.
  eve.up = (frame) => (frame.type === 'post' ? [] : frame);
  eve.room.remove(fay.room.self.id).catch(() => {});
  await world.clock.advance(40_000);
  for (const { events } of strangers) expect(events.close).toMatchObject([{ reason: 'locked' }]);
});

test('a lock that is made at a stopgap does not follow one who has left it', async () => {
  const world = await World.create();
  const admit = ({ name }) => name !== 'Di' || new Promise(() => {});
  const ada = await world.join('Ada', { admit });
  await cut(world, [ada], 5000);
  const [cy, di] = [await world.join('Cy'), await world.join('Di')];
  await world.converge([cy, di]);
  await cut(world, [di], 20_000);
  di.room.lock().catch(() => {});
  await world.converge([ada, cy], 19_000);
  await world.clock.advance(30_000);
  await world.converge([ada, cy], 1);
});

async function untilFirstRing() {
  const { world, move } = await journalledWorld();
  const [ada] = await world.gather('Ada');
  await world.clock.advance(500);
  await cut(world, [ada], 5000);
  const hooks = { delayMs: () => 40 };
  const [eve, cy] = [await world.join('Eve', { hooks }), await world.join('Cy', { hooks })];
  await world.converge([eve, cy]);
  await untilSent(world, cy, ({ type, added }) => type === 'attempt' && added.length > 0);
  await world.clock.advance(100);
  return { world, move, ada, eve, cy };
}

test('probation lasts until an epoch with the members, though a move cuts the first ring short', async () => {
  const { world, move, ada, cy } = await untilFirstRing();
  move();
  await untilSent(world, cy, ({ type }) => type === 'board');
  cy.room.lock().catch(() => {});
  await world.clock.advance(30_000);
  expect([ada.room.status, ada.room.locked]).toEqual(['secure', true]);
});

test('one whom a cut has left out of the roster gets in, though the room moves meanwhile', async () => {
  const { world, move, ada, eve, cy } = await untilFirstRing();
  await cut(world, [cy]);
  await world.clock.advance(1000);
  move();
  await world.converge([ada, eve, cy], 20_000);
});
