// A handed key is only as young as the keeper's oldest sign of life, which a new keeper inherits.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createIdentity } from '../../src/index.js';
import { Keeper } from '../../src/room/machine/keeper.js';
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

describe('a keeper that overstates the age', () => {
  function overstate(name, byMs) {
    const { survey } = Keeper.prototype;
    const spy = vi.spyOn(Keeper.prototype, 'survey').mockImplementation(function (attempt) {
      const { aliveAfter, unproven } = survey.call(this, attempt);
      const isLiar = attempt.self.card.member.name === name;
      return { aliveAfter: aliveAfter - (isLiar ? byMs : 0), unproven };
    });
    onTestFinished(() => spy.mockRestore());
  }

  test('so that nobody can send is replaced', async () => {
    const world = await World.create({ suite: standInSuite });
    const [, ada, bo, cy] = await world.gather('Mal', 'Ada', 'Bo', 'Cy');
    overstate('Mal', 1e6);
    bo.goOffline();
    await world.finish(cy.room.leave());
    await world.clock.advance(100);
    await world.finish(ada.room.send('hello'), 1500);
    expect(ada.room.epoch.ring[0].name).not.toBe('Mal');
  });

  test('gets no member ended that is away', async () => {
    const world = await World.create({ suite: standInSuite });
    const [ada, bo, mal, cy] = await world.gather('Ada', 'Bo', 'Mal', 'Cy');
    bo.goOffline(world, 100_000);
    await world.clock.advance(16_000);
    overstate('Mal', 380_000);
    await world.finish(ada.room.leave());
    await world.clock.advance(80_000);
    await world.converge([bo, mal, cy]);
    expect(cy.events.leave.map(({ member }) => member.name)).toEqual(['Ada']);
  });
});
