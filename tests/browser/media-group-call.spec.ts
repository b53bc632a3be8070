// joinCall over a mesh, in real browsers. tests/media/group-*.test.ts have its logic.
import { expect, test as base } from './media/fixtures.js';
import { allSeeEachOther, hears, isTold, receives, statsOf } from './media/group-call.js';
import { BOTH, inOneEpoch, until } from './media/peer.js';

const test = base.extend({
  /** Opens a page for each name, each in the call with these options. */
  callers: async ({ visit, room }, use) => {
    await use(async (names, options = {}) => {
      const peers = [];
      for (const name of names) {
        const peer = await (
          await visit(name)
        ).join({ ...room, ...options.room?.(name) }, { withCall: false });
        await peer.run('enterCall', { ...options, room: undefined });
        peers.push(peer);
      }
      await inOneEpoch(peers);
      return peers;
    });
  },
});

test('two callers talk, mute, change sources, restart ICE, hang up and rejoin', async ({
  callers,
}) => {
  const [ada, bo] = await callers(['Ada', 'Bo'], { send: BOTH });
  await Promise.all([allSeeEachOther([ada, bo]), hears(ada, bo), hears(bo, ada)]);
  await Promise.all([isTold(ada, 'speaking Bo'), isTold(ada, 'speaking Ada')]);

  await ada.run('publish', 'screen');
  await Promise.all([isTold(bo, 'track Ada screen'), receives(bo, ada, 'screen')]);
  await ada.run('unpublish', 'screen');
  await isTold(bo, 'trackEnded Ada screen');

  await ada.run('setMuted', 'camera', true);
  await isTold(bo, 'mute Ada camera true');
  await ada.run('publish', 'camera', [96, 96]);
  await receives(ada, bo, 'camera');
  const { frames } = await statsOf(ada, bo, 'send');
  await receives(ada, bo, 'camera');
  expect((await statsOf(ada, bo, 'send')).frames).toBe(frames);
  await ada.run('setMuted', 'camera', false);
  const picture = () => statsOf(bo, ada, 'receive');
  await until('the new camera', picture, (it) => it.frameWidth === it.frameHeight);

  // One of the two offers, and the other has to ask it to.
  for (const peer of [ada, bo]) {
    const [before] = await ada.run('iceFragments');
    await peer.run('restartIce');
    await until(
      'a restart',
      () => ada.run('iceFragments'),
      ([now]) => now !== before,
    );
    await allSeeEachOther([ada, bo]);
  }
  expect(await bo.run('connectionStates')).toEqual(['connected']);

  await ada.run('hangUp');
  await isTold(bo, 'leave Ada');
  await ada.run('enterCall');
  await allSeeEachOther([ada, bo]);
  expect(await bo.run('connectionStates')).toEqual(['closed', 'connected']);
  expect((await bo.run('callTold')).filter((line) => line.startsWith('warning'))).toEqual([]);
});
