// A handed key is only as young as the keeper's oldest sign of life, which a new keeper inherits.
import { expect, test } from 'vitest';
import { createIdentity } from '../../src/index.js';
import { standInSuite } from '../support/stand-in-suite.js';
import { World } from '../support/world.js';

test.each([
  [6, 8000],
  [36, 10_000],
])(
  'a room of %i whose keeper leaves every %i ms, with someone always away, keeps its keys young',
  async (size, pauseMs) => {
    const maxEpochAgeMs = 600_000;
    const world = await World.create({ suite: standInSuite });
    const identity = await createIdentity({ suite: standInSuite });
    const ages = [];
    const up = (frame) => void (frame.type === 'hand' && ages.push(frame.ageMs));
    const join = () => world.join('m', { identity, maxEpochAgeMs, hooks: { up } });
    const members = [];
    while (members.length < size) members.push(await join());
    for (let turn = 0; world.clock.time < 1.5 * maxEpochAgeMs; turn++) {
      await world.clock.advance(pauseMs);
      const leaver = members.shift();
      // The relay keeps this seat for the away limit, so no ring holds everyone.
      if (turn % 5 === 0) leaver.goOffline();
      void leaver.room.leave();
      members.push(await join());
    }
    expect(Math.max(...ages)).toBeLessThan(0.75 * maxEpochAgeMs);
    const warnings = world.clients.flatMap(({ events }) => events.warning);
    expect(warnings.filter(({ message }) => /maxEpochAgeMs|seat has ended/.test(message))).toEqual(
      [],
    );
  },
);
