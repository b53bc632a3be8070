// Chromium and Firefox call each other in turn. Debian's Firefox has no H.264 for WebRTC.
import puppeteer from 'puppeteer-core';
import { findTestProgram } from '../../../../scripts/setup/test-programs.js';
import { thisHost } from '../../../../scripts/setup/host.js';
import { launchChromium } from '../chromium.js';
import { allSeeEachOther, hears, isTold, pairsOf, receives } from '../group-call.js';
import { BOTH, connect, connectMembers, inOneEpoch, Peer, sum, until } from '../peer.js';
import { startSite } from '../site.js';

const site = await startSite();
const chromium = await launchChromium();
const firefox = await puppeteer.launch({
  browser: 'firefox',
  executablePath: findTestProgram(thisHost, 'firefox'),
  timeout: 120_000,
  extraPrefsFirefox: {
    'media.navigator.streams.fake': true,
    'media.navigator.permission.disabled': true,
    'media.peerconnection.ice.loopback': true,
    'media.peerconnection.ice.obfuscate_host_addresses': false,
    'media.autoplay.default': 0,
  },
});
const room = await site.newRoom();
const ada = await (await Peer.visit('Ada', await chromium.newPage(), site.url)).join(room);
const fox = await (await Peer.visit('Fox', await firefox.newPage(), site.url)).join(room);
await inOneEpoch([ada, fox]);

const talk = () => Promise.all([ada.sees(fox), fox.sees(ada), ada.hears(fox), fox.hears(ada)]);
const codecAt = async (peer, other) => (await peer.rtp(other, 'inbound', 'video'))[0].codec;

const calls = [];
for (const [codec, caller, callee] of [
  ['VP8', ada, fox],
  ['VP9', fox, ada],
  ['AV1', ada, fox],
]) {
  await connectMembers(caller, callee, { codec });
  await talk();
  await caller.run('rekey');
  await talk();
  calls.push({
    codecs: [await codecAt(ada, fox), await codecAt(fox, ada)],
    drops: { ...(await ada.drops()), ...(await fox.drops()) },
  });
  await ada.run('close', 'Fox');
  await fox.run('close', 'Ada');
}

// Ada now has an ordinary connection: it must get only ciphertext, and its plaintext is dropped.
const options = { send: ['video'], codec: 'VP9' };
await connect(ada, fox, { ...options, plain: true }, options);
await ada.receivesMore(fox, 'video', 'packetsReceived', 30);
await fox.receivesMore(ada, 'video', 'packetsReceived', 30);
const withOutsider = {
  decodedByOutsider: await ada.received(fox, 'video', 'framesDecoded'),
  decodedByFirefox: await fox.received(ada, 'video', 'framesDecoded'),
  encrypted: sum(await fox.run('callStats'), 'frames'),
};

// The same two in a group call, through a rekey, an ICE restart and a change of sources.
for (const [peer, other] of pairsOf([ada, fox])) {
  await peer.run('close', other.name);
  await peer.run('closeCall');
}
const talkInGroup = () =>
  Promise.all([allSeeEachOther([ada, fox]), hears(ada, fox), hears(fox, ada)]);
for (const peer of [ada, fox]) await peer.run('enterCall', { send: BOTH });
await talkInGroup();
await fox.run('rekey');
const [fragment] = await fox.run('iceFragments');
await fox.run('restartIce');
await until(
  'an ICE restart',
  () => fox.run('iceFragments'),
  ([now]) => now !== fragment,
);
await talkInGroup();
for (const [peer, other] of pairsOf([ada, fox])) {
  await peer.run('publish', 'screen');
  await Promise.all([receives(other, peer, 'screen'), isTold(other, `speaking ${peer.name}`)]);
}
const inGroup = [];
for (const peer of [ada, fox]) {
  const warnings = (await peer.run('callTold')).filter((line) => line.startsWith('warning'));
  inGroup.push({ warnings, connections: await peer.run('connectionStates') });
}

await Promise.all([chromium.close(), firefox.close(), site.close()]);
console.log(JSON.stringify({ calls, withOutsider, inGroup }));
