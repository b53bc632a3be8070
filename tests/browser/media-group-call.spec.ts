// joinCall over a mesh, in real browsers. tests/media/group-*.test.ts have its logic.
import { setTimeout as sleep } from 'node:timers/promises';
import { createInvite } from '../../src/index.js';
import { createRelay } from '../../server/index.js';
import { freePort } from '../support/ports.js';
import { slowLink } from '../support/slow-link.js';
import { expect, test as base } from './media/fixtures.js';
import { allSeeEachOther, hears, isTold, pairsOf, receives, statsOf } from './media/group-call.js';
import { BOTH, inOneEpoch, sum, until } from './media/peer.js';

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

test('four callers decode 95% of frames through 20 rekeys, a relay restart and a cut', async ({
  callers,
}) => {
  test.slow();
  const address = { port: await freePort(), host: '127.0.0.1' };
  let relay = await createRelay(address);
  const [link, invite] = [await slowLink(relay.url), await createInvite()];
  try {
    const room = (name) => ({ invite, relay: name === 'Di' ? link.url : relay.url });
    const peers = await callers(['Ada', 'Bo', 'Cy', 'Di'], { room });
    const [ada, bo, cy, di] = peers;
    await allSeeEachOther(peers);
    const toldBefore = await Promise.all(
      peers.map(async (it) => (await it.run('callTold')).length),
    );
    const rekey = async (times) => {
      for (let i = 0; i < times; i++)
        await Promise.all([[ada, bo, cy][i % 3].run('rekey'), sleep(300)]);
    };

    await rekey(10);
    await relay.close();
    await sleep(3000);
    relay = await createRelay(address);
    await inOneEpoch(peers);
    await rekey(5);
    // Di is cut off for five seconds, or for as long as the others take over five rekeys.
    link.up = 0;
    link.cut();
    await Promise.all([rekey(5), sleep(5000)]);
    expect((await di.run('roomState')).status).toBe('reconnecting');
    link.up = Infinity;
    await inOneEpoch(peers);
    await allSeeEachOther(peers);

    for (const peer of peers) await peer.run('setMuted', 'camera', true);
    const count = () =>
      Promise.all(
        pairsOf(peers).map(async ([from, to]) => ({
          encoded: (await statsOf(from, to, 'send')).framesEncoded,
          decoded: (await statsOf(to, from, 'receive')).framesDecoded,
        })),
      );
    const pairs = await until('95% of frames decoded on every connection', count, (all) =>
      all.every(({ encoded, decoded }) => decoded >= 0.95 * encoded),
    );
    const worst = Math.min(...pairs.map(({ encoded, decoded }) => decoded / encoded));
    console.log(
      `Decoded ${sum(pairs, 'decoded')} of ${sum(pairs, 'encoded')} frames, at worst ${(100 * worst).toFixed(1)}%`,
    );
    for (const [i, peer] of peers.entries()) {
      // Nobody seemed to leave, and no frame lacked its key.
      const told = (await peer.run('callTold')).slice(toldBefore[i]);
      expect(
        told.filter((line) => /^(leave|trackEnded|state paused|warning missing-key)/.test(line)),
      ).toEqual([]);
    }
  } finally {
    link.close();
    await relay.close();
  }
});

test('a removed member decodes nothing more, though media still reaches it', async ({
  callers,
}) => {
  const peers = await callers(['Ada', 'Bo', 'Cy'], { codec: 'VP9' });
  const [ada, bo, cy] = peers;
  await allSeeEachOther(peers);
  expect((await statsOf(cy, ada, 'receive')).codec).toBe('video/VP9');
  // The others would hang up on it. Here they send on, under their own key, as through an SFU.
  await cy.run('clingOn');
  for (const peer of [ada, bo]) await peer.run('sendOnTo', cy.member.id);

  await ada.run('remove', cy.member.id);
  await Promise.all([isTold(ada, 'leave Cy'), isTold(bo, 'leave Cy')]);
  await allSeeEachOther([ada, bo]);
  const before = await cy.run('everReceived');
  const isEnough = ({ packets }) => packets > before.packets + 40;
  const after = await until('more packets', () => cy.run('everReceived'), isEnough);
  expect(after.frames).toBe(before.frames);
  expect(before.frames).toBeGreaterThan(0);
});

test('callers are told when there is no route between them', async ({ visit, room }) => {
  const peers = [await visit('Ada'), await visit('Bo')];
  for (const peer of peers) {
    await peer.join(room, { withCall: false });
    await peer.run('hideRoutes');
    await peer.run('enterCall', { send: [] });
  }
  for (const [peer, { name }] of pairsOf(peers)) {
    await isTold(peer, `warning no-route: There is no route to "${name}"`);
    expect(await peer.run('callerStates')).toEqual({ [name]: 'unreachable' });
  }
  await peers[0].run('hangUp');
  const withoutCredential = peers[0].run('enterCall', {
    send: [],
    iceServers: [{ urls: 'turn:127.0.0.1' }],
  });
  await expect(withoutCredential).rejects.toThrow('a username and a credential');
});

for (const codec of ['VP8', 'H264']) {
  test(`frames that name no codec, as in Safari before 26, are sent and played in ${codec}`, async ({
    callers,
  }) => {
    const [ada] = await callers(['Ada'], { send: BOTH, codec });
    const [bo] = await callers(['Bo'], { send: BOTH, codec, workerUrl: '/old-safari-worker.js' });
    await Promise.all([allSeeEachOther([ada, bo]), hears(ada, bo), hears(bo, ada)]);
    expect((await statsOf(bo, ada, 'receive')).codec).toBe(`video/${codec}`);
    for (const { dropped } of await bo.run('sourceStats')) expect(dropped['bad-frame']).toBe(0);
  });
}

test('nothing is negotiated until the worker has confirmed its transforms', async ({ callers }) => {
  const peers = await callers(['Ada', 'Bo'], { workerUrl: '/late-worker.js' });
  const describe = async () =>
    (await Promise.all(peers.map((it) => it.run('descriptions')))).flat();
  await until('a connection', describe, (all) => all[0]?.[1] === 3);
  await sleep(1000);
  expect(await describe()).toEqual([[null, 3]]);
  await peers[0].run('letWorkerAttach');
  await allSeeEachOther(peers);
});

test('under Trusted Types a call takes a TrustedScriptURL, and asks for one', async ({
  visit,
  room,
}) => {
  const ada = await (await visit('Ada', '/trusted')).join(room, { withCall: false });
  const asksForOne = expect.stringMatching(/^worker-failed: .*pass a TrustedScriptURL/);
  expect(await ada.run('tryBothCalls')).toEqual([asksForOne, asksForOne]);
  expect(await ada.run('tryBothCalls', '/worker.js')).toEqual([asksForOne, asksForOne]);
  expect(await ada.run('tryBothCalls', '/worker.js', true)).toEqual(['started', 'started']);
});

test('a page with an opaque origin can call, and is told that it cannot host the worker', async ({
  callers,
  visit,
  room,
}) => {
  const [bo] = await callers(['Bo']);
  const ada = await (await visit('Ada', '/sandboxed')).join(room, { withCall: false });
  expect(await ada.page.evaluate('origin')).toBe('null');
  const blamesOrigin = expect.stringMatching(/^worker-failed: .*opaque origin/);
  expect(await ada.run('tryBothCalls', '/worker.js')).toEqual([blamesOrigin, blamesOrigin]);
  expect(await ada.run('tryBothCalls')).toEqual(['started', 'started']);
  await ada.run('enterCall', { send: [] });
  await receives(ada, bo, 'camera');
});
