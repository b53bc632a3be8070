// Frames that are well formed, but that no honest relay would send.
import { expect, test } from 'vitest';
import { resolveSuite } from '../../src/group/suite.js';
import { CARD_NONCE_BYTES, sealRecords } from '../../src/identity/cards.js';
import { keysForSuite } from '../../src/identity/identity.js';
import { openInvite } from '../../src/identity/invite.js';
import { createIdentity, createInvite } from '../../src/index.js';
import { Roster } from '../../src/room/machine/roster.js';
import { World } from '../support/world.js';

test.each([3400, 3821])(
  'a frame limit of %i, too small for a burst, neither throws from the machine nor stops it',
  async (maxFrameBytes) => {
    const world = await World.create();
    const down = (frame) => (frame.type === 'welcome' ? { ...frame, maxFrameBytes } : frame);
    const ada = await world.join('Ada', { hooks: { down } });
    const [bo] = await world.gather('Bo');
    await world.finish(ada.room.send('hello'), 1000);
    await world.clock.advance(100);
    expect(bo.texts).toEqual(['hello']);
  },
);

test("a copy of a departed card's nonce does not make the roster forget its departure", async () => {
  const suite = await resolveSuite(undefined);
  const invite = openInvite(await createInvite(), suite);
  const details = { hasPolicy: false, formerIds: [], metadata: undefined };
  const profile = { name: 'Ada', salt: new Uint8Array(CARD_NONCE_BYTES), details };
  const recordsOf = async () =>
    sealRecords(invite.cardKey, keysForSuite(await createIdentity(), suite), profile);
  const [real, copy] = [await recordsOf(), await recordsOf()];
  const roster = new Roster({ suite, invite });

  roster.apply({ removed: [], added: [{ seat: 1, ...real }], order: [] });
  roster.apply({ removed: [{ seat: 1, closeCode: 1000 }], added: [], order: [] });
  roster.learn({ seat: 2, ...copy });
  expect(roster.learn({ seat: 3, ...real })).toBeUndefined();
  roster.depart({ seat: 2, closeCode: 1000 });
  expect(roster.isRetired(roster.learn({ seat: 4, ...real }).card)).toBe(true);
});
