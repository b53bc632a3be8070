// joinCall through a real LiveKit server and a real coturn.
import { hasCoturn, hasLiveKit } from '../support/call-servers.js';
import { inOneEpoch, sum, until } from './media/peer.js';
import { expect, test } from './sfu/fixtures.js';

test.skip(!hasLiveKit || !hasCoturn, "LiveKit's server or coturn is not installed");

const TALKING = ['connected', 'microphone', 'camera'];
const poll = (peer, ...args) => expect.poll(() => peer.run(...args));
const pairsOf = (peers) => peers.flatMap((a) => peers.flatMap((b) => (a === b ? [] : [[a, b]])));
const allSee = (peers, frames = 5) =>
  Promise.all(pairsOf(peers).map(([a, b]) => a.sees(b, frames)));
const statsOf = async (peer, name, source) =>
  (await peer.run('callStats')).find((it) => it.name === name && it.source === source);
const tracksShownTo = async (peer) =>
  (await peer.run('read', 'events')).filter((it) => it.startsWith('track'));

/** The local candidate of the route that a caller's camera arrives by. */
async function routeOf(peer, other) {
  const report = await peer.run('rtpStats', other.name);
  const byId = (id) => report.find((it) => it.id === id);
  const transport = report.find(({ type }) => type === 'transport');
  const pair = byId(transport?.selectedCandidatePairId);
  return { ...byId(pair?.localCandidateId), ufrag: transport?.iceLocalUsernameFragment };
}

test("a relay's tokens are all that a call needs, and its controls work", async ({
  meet,
  liveKit,
}) => {
  const [ada, bo] = await meet({ livekit: liveKit.options }, 'Ada', 'Bo');
  await Promise.all([ada.run('call'), bo.run('call')]);
  await poll(ada, 'callers').toEqual({ Bo: TALKING });
  await Promise.all([allSee([ada, bo]), ada.hears(bo), bo.hears(ada)]);
  expect(await statsOf(ada, 'Ada', 'camera')).toMatchObject({ direction: 'send' });
  await poll(ada, 'read', 'events').toEqual(
    expect.arrayContaining(['speaking Ada', 'speaking Bo']),
  );

  await bo.run('act', 'setMuted', 'microphone', true);
  await poll(ada, 'callers').toEqual({ Bo: ['connected', 'muted microphone', 'camera'] });
  await ada.sees(bo, 5);
  const { frames } = await statsOf(bo, 'Bo', 'microphone');
  await ada.sees(bo, 5);
  expect(await statsOf(bo, 'Bo', 'microphone')).toMatchObject({ frames });
  await bo.run('act', 'setMuted', 'microphone', false);
  await ada.hears(bo);

  await bo.run('publish', 'camera', [120, 120]);
  const isSquare = ([it]) => it.frameWidth === it.frameHeight;
  await until('the new camera', () => ada.rtp(bo, 'inbound', 'video'), isSquare);
  await bo.run('publish', 'screen');
  await poll(ada, 'callers').toEqual({ Bo: [...TALKING, 'screen'] });
  await bo.run('act', 'unpublish', 'screen');
  await poll(ada, 'callers').toEqual({ Bo: TALKING });

  const { ufrag } = await routeOf(ada, bo);
  await ada.run('act', 'restartIce');
  await until(
    'an ICE restart',
    () => routeOf(ada, bo),
    (route) => route.ufrag !== ufrag,
  );
  await allSee([ada, bo]);

  await bo.run('act', 'hangUp');
  await poll(ada, 'callers').toEqual({});
  await bo.run('call');
  await poll(ada, 'callers').toEqual({ Bo: TALKING });
  await Promise.all([allSee([ada, bo]), ada.hears(bo)]);
  for (const peer of [ada, bo]) expect(await peer.run('read', 'warnings')).toEqual([]);
});

test('four callers ride out 20 rekeys, a restart of the relay and a cut of 5 s', async ({
  meet,
  liveKit,
}) => {
  const peers = await meet({ livekit: liveKit.options }, 'Ada', 'Bo', 'Cy', 'Di');
  const [ada, , , di] = peers;
  await Promise.all(peers.map((peer) => peer.run('call', { send: ['video'] })));
  await allSee(peers);
  const count = () =>
    Promise.all(
      pairsOf(peers).map(async ([a, b]) => ({
        encoded: sum(await b.rtp(b, 'outbound', 'video'), 'framesEncoded'),
        decoded: await a.received(b, 'video', 'framesDecoded'),
      })),
    );
  const before = await count();
  for (let i = 0; i < 20; i++) await peers[i % 4].run('rekey');
  await peers.restartRelay();
  await allSee(peers);
  await inOneEpoch(peers);

  await di.run('setDown', true);
  await poll(di, 'callState').toBe('reconnecting');
  // Ten frames a second.
  await allSee(peers, 50);
  await ada.run('rekey');
  await allSee(peers, 15);
  await di.run('setDown', false);
  await inOneEpoch(peers);
  await allSee(peers);

  const share = (now, i) => (now.decoded - before[i].decoded) / (now.encoded - before[i].encoded);
  await until('95% decoded', count, (all) => all.every((now, i) => share(now, i) >= 0.95));
  for (const peer of peers) {
    expect(await peer.drops()).toEqual({});
    expect(await tracksShownTo(peer)).toHaveLength(3);
  }
});

test('a removed member decodes nothing more, even if the server still sends to it', async ({
  meet,
  liveKit,
}) => {
  const [ada, eve] = await meet({ livekit: liveKit.options }, 'Ada', 'Eve');
  await Promise.all([ada.run('call', { send: ['video'] }), eve.run('call', { send: [] })]);
  await eve.sees(ada);
  // She never hears of it, and the server never hears that she should get no more.
  await eve.run('setDown', true);
  await ada.page.evaluate((url) => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
      const isPermissions = this.url.startsWith(url) && data.byteLength > 64;
      if (!isPermissions) send.call(this, data);
    };
  }, liveKit.options.url);
  await ada.run('remove', eve.member.id);

  await until(
    'frames that Eve cannot open',
    () => eve.drops(),
    (it) => it['missing-key'] > 2,
  );
  const { frames } = await statsOf(eve, 'Ada', 'camera');
  await eve.receivesMore(ada, 'video', 'packetsReceived', 20);
  expect(await statsOf(eve, 'Ada', 'camera')).toMatchObject({ frames });
});

test('an honest server sends a removed member nothing at all', async ({ meet, liveKit }) => {
  const [ada, eve] = await meet({ livekit: liveKit.options }, 'Ada', 'Eve');
  await Promise.all([ada.run('call'), eve.run('call', { send: [] })]);
  await eve.sees(ada);
  await eve.run('setDown', true);
  await ada.run('remove', eve.member.id);
  await poll(eve, 'callStats').toEqual([]);
});

test('plaintext under the name of a caller is never shown', async ({ meet, visit, accessAs }) => {
  const [ada, bo, cy] = await meet({}, 'Ada', 'Bo', 'Cy');
  await ada.run('call', { send: [], sfu: await accessAs(ada.member.id) });
  for (const [victim, claim] of [
    [bo, false],
    [cy, true],
  ]) {
    await victim.run('call', { sfu: 'never' });
    const forger = await visit('Forger');
    const access = await accessAs(victim.member.id);
    await forger.run('connect', { ...access, claim, send: ['audio', 'video'] });
    await forger.run('say', 'plain');
  }
  await ada.receivesMore(cy, 'video', 'packetsReceived', 20);
  await ada.receivesMore(cy, 'audio', 'packetsReceived', 100);
  expect(await ada.received(cy, 'video', 'framesDecoded')).toBe(0);
  expect(await ada.run('callers')).toEqual({ Bo: ['connected'], Cy: ['connected'] });
  expect(await ada.run('rtpStats', 'Bo')).toEqual([]);
  expect(await tracksShownTo(ada)).toEqual([]);
  expect(await ada.drops()).not.toEqual({});
});

test('tracks that the server gives the wrong names are never shown', async ({
  meet,
  liveKit,
  context,
}) => {
  const ids = [];
  // Only connections that are made once `ids` is filled are lied to.
  await context.routeWebSocket(`${liveKit.options.url}/**`, (page) => {
    const [a, b] = ids;
    const swap = (text) => text.replace(new RegExp(`${a}|${b}`, 'g'), (id) => (id === a ? b : a));
    page.connectToServer().onMessage((data) => {
      page.send(a ? Buffer.from(swap(data.toString('latin1')), 'latin1') : data);
    });
  });
  const [ada, bo, cy] = await meet({ livekit: liveKit.options }, 'Ada', 'Bo', 'Cy');
  await Promise.all([bo, cy].map((peer) => peer.run('call', { send: ['video'] })));
  await allSee([bo, cy], 1);
  ids.push(bo.member.id, cy.member.id);
  await ada.run('call', { send: [] });
  await until(
    'the wrong senders',
    () => ada.drops(),
    (it) => it['wrong-sender'] > 20,
  );
  expect(await tracksShownTo(ada)).toEqual([]);
});

test('a call comes back after LiveKit restarts, and on a new seat', async ({ meet, liveKit }) => {
  const limits = { awayTimeoutMs: 1000 };
  const [ada, bo] = await meet({ livekit: liveKit.options, limits }, 'Ada', 'Bo');
  await Promise.all([ada.run('call'), bo.run('call')]);
  await allSee([ada, bo]);
  await bo.run('act', 'setMuted', 'microphone', true);
  await liveKit.restart();
  await poll(ada, 'read', 'events').toContain('trackEnded Bo camera');
  await poll(ada, 'callers').toEqual({ Bo: expect.arrayContaining(['connected', 'camera']) });
  await poll(bo, 'callers').toEqual({ Ada: TALKING });
  await allSee([ada, bo]);
  expect(await statsOf(bo, 'Bo', 'microphone')).toMatchObject({ frames: 0 });
  await bo.run('act', 'setMuted', 'microphone', false);

  const { epoch } = await ada.run('roomState');
  await bo.run('setDown', true);
  await poll(ada, 'roomState').not.toMatchObject({ epoch });
  await bo.run('setDown', false);
  await poll(bo, 'self').not.toMatchObject({ id: bo.member.id });
  await inOneEpoch([ada, bo]);
  await poll(ada, 'callers').toEqual({ Bo: TALKING });
  await poll(bo, 'callers').toEqual({ Ada: TALKING });
  await allSee([ada, bo]);
});

test('what a connection to LiveKit was doing when it closed holds up no mute, and no speaker', async ({
  meet,
  liveKit,
}) => {
  const [ada, bo] = await meet({ livekit: liveKit.options }, 'Ada', 'Bo');
  await Promise.all([ada.run('call'), bo.run('call', { send: ['video'] })]);
  await allSee([ada, bo]);
  await ada.run('act', 'setMuted', 'microphone', true);
  await ada.run('beginWhatNeverSettles');
  await liveKit.restart();
  await poll(ada, 'read', 'events').toEqual(expect.arrayContaining(['changed', 'counted']));

  await ada.run('forgetEvents');
  await ada.run('act', 'setMuted', 'microphone', false);
  await poll(ada, 'read', 'events').toContain('speaking Ada');
});

test('what keeps a call from LiveKit is named', async ({ meet, accessAs }) => {
  const [ada, bo] = await meet({}, 'Ada', 'Bo');
  await expect(ada.run('call', { sfu: true })).rejects.toThrow('--livekit-url');
  await expect(ada.run('call', { sfu: { url: 1 } })).rejects.toThrow('sfu.url must be a string');
  await ada.run('call', { sfu: await accessAs('someone else') });
  await poll(ada, 'read', 'events').toContain('close invalid-argument');

  await ada.run('call', { sfu: await accessAs(ada.member.id) });
  await bo.run('call', { sfu: { ...(await accessAs(bo.member.id)), token: 'not a token' } });
  await poll(bo, 'read', 'warnings').toContain('connection-failed');
  await poll(ada, 'callers').toEqual({ Bo: ['unreachable'] });
  expect(await ada.run('read', 'warnings')).toEqual(['no-route']);
});

for (const sfu of [false, true]) {
  const carrier = sfu ? 'LiveKit' : 'a mesh';
  test(`${carrier} runs through coturn on the relay's credentials`, async ({
    meet,
    liveKit,
    coturn,
  }) => {
    const [ada, bo] = await meet({ turn: coturn.options, livekit: liveKit.options }, 'Ada', 'Bo');
    await Promise.all(
      [ada, bo].map((peer) => peer.run('call', { sfu, iceTransportPolicy: 'relay' })),
    );
    await Promise.all([allSee([ada, bo]), ada.hears(bo)]);
    for (const [peer, other] of pairsOf([ada, bo])) {
      expect(await routeOf(peer, other)).toMatchObject({ relayProtocol: 'udp' });
    }
  });
}

test('coturn refuses credentials made with another secret', async ({ meet, coturn }) => {
  const turn = { ...coturn.options, secret: 'not the secret of coturn' };
  const [ada, bo] = await meet({ turn }, 'Ada', 'Bo');
  await Promise.all([ada, bo].map((peer) => peer.run('call', { iceTransportPolicy: 'relay' })));
  await poll(ada, 'callers').toEqual({ Bo: expect.arrayContaining(['unreachable']) });
});

test.describe("an app's own LiveKit room, with the key provider's guard", () => {
  async function connect(peers, accessAs, keys) {
    const identities = Object.fromEntries(peers.map(({ name, member }) => [name, member.id]));
    for (const peer of peers) {
      await peer.run('know', { ...identities, Forger: 'forger' });
      await peer.run('connect', { ...(await accessAs(peer.member.id)), keys, send: ['video'] });
    }
    await allSee(peers);
  }

  test('plays and delivers only what decrypts', async ({ meet, visit, accessAs }) => {
    const [ada, bo] = await meet({}, 'Ada', 'Bo');
    await connect([ada, bo], accessAs, {});
    const [forger, bystander] = [await visit('Forger'), await visit('Bystander')];
    await bystander.run('connect', await accessAs('bystander'));
    await forger.run('connect', { ...(await accessAs('forger')), send: ['video'] });
    await forger.run('say', 'plain data');
    await forger.run('chat', 'plain chat');
    await poll(bystander, 'read', 'data').toEqual(['plain data', 'plain chat']);
    await bo.run('say', 'data');
    await bo.run('chat', 'chat');
    await poll(ada, 'read', 'data').toEqual(['data', 'chat']);
    await ada.receivesMore(forger, 'video', 'packetsReceived', 20);
    expect(await ada.received(forger, 'video', 'framesDecoded')).toBe(0);

    expect(await ada.run('areEnabled', bo.member.id)).toEqual([true]);
    // LiveKit throws this from its own listener.
    await ada.page.evaluate("addEventListener('error', (event) => event.preventDefault())");
    await ada.run('blankCodecs');
    await bystander.run('connect', { ...(await accessAs('second forger')), send: ['video'] });
    await poll(ada, 'areEnabled', 'second forger').toEqual([false]);
  });

  test('loses no data in an outage, and goes on from a new seat', async ({ meet, accessAs }) => {
    const [ada, bo] = await meet({}, 'Ada', 'Bo');
    await connect([ada, bo], accessAs, { rideOutMs: 0 });
    await bo.run('setDown', true);
    await poll(bo, 'hasKey').toBe(false);
    const saying = Promise.all([bo.run('say', 'one'), bo.run('say', 'two')]);
    await ada.run('rekey');
    await bo.receivesMore(ada, 'video', 'packetsReceived', 20);
    await ada.run('say', 'three');
    await bo.receivesMore(ada, 'video', 'packetsReceived', 5);
    await bo.run('setDown', false);
    await saying;
    await poll(ada, 'read', 'data').toEqual(['one', 'two']);
    await poll(bo, 'read', 'data').toEqual(['three']);

    // A page that the browser brings back takes a new seat.
    for (const name of ['pagehide', 'pageshow']) {
      await bo.page.evaluate(
        `dispatchEvent(new PageTransitionEvent('${name}', { persisted: true }))`,
      );
    }
    await poll(bo, 'self').not.toMatchObject({ id: bo.member.id });
    await inOneEpoch([ada, bo]);
    await bo.run('say', 'four');
    await poll(ada, 'read', 'data').toEqual(['one', 'two', 'four']);
    await allSee([ada, bo], 30);
  });
});
