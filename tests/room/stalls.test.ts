// Every link stalls again and again, so that each frame takes seconds to arrive.
import { expect, test } from 'vitest';
import { standInSuite as suite } from '../support/stand-in-suite.js';
import { World } from '../support/world.js';

/** Each member sends for five minutes after a departure. Gives the ways in which those sends ended. */
async function outcomesUnder(stallMs, options = {}) {
  const world = await World.create({ suite, ...options });
  const [leaver, ...members] = await world.gather('Di', 'Ada', 'Bo', 'Cy');
  const stall = () => {
    for (const member of members) member.stall(world, stallMs);
    world.clock.after(stallMs, stall);
  };
  stall();
  void leaver.room.leave();
  const outcomes = [];
  for (let turn = 0; turn < 20; turn++) {
    await world.clock.advance(15_000);
    for (const { room } of members)
      outcomes.push(
        room.send('hello').then(
          () => 'sent',
          ({ code }) => code,
        ),
      );
  }
  return new Set(await world.finish(Promise.all(outcomes)));
}

test.each([3000, 8000])('sends go out though all links stall for %i ms at a time', async (ms) => {
  expect(await outcomesUnder(ms)).toEqual(new Set(['sent']));
});

test.each([
  [12_000, {}],
  [25_000, {}],
  [12_000, { contributory: true }],
])('no send waits for ever under stalls of %i ms, with %o', async (ms, options) => {
  expect(['sent', 'not-delivered']).toEqual(
    expect.arrayContaining([...(await outcomesUnder(ms, options))]),
  );
});
