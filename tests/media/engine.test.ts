import { expect, test, vi } from 'vitest';
import { concat } from '../../src/base/bytes.js';
import { createCall } from '../../src/media/index.js';
import { encodeHeader } from '../../src/media/sframe/header.js';
import { MAX_STREAMS_PER_SEAT } from '../../src/media/worker/keyring.js';
import { failure } from '../support/failure.js';
import { Caller, callOf, headerOf, PAYLOAD } from './caller.js';

test('a frame is decrypted, and its sender is named', async () => {
  const call = await callOf('Ada', 'Bo');
  const sealed = await call.out.pass();
  expect((await call.in.pass(sealed)).bytes).toEqual(PAYLOAD);
  const member = call.clients[0].room.self;
  expect(call.callers[1].reports).toEqual([{ type: 'sender', trackId: 0, member }]);
  expect(call.in.counts()).toMatchObject({ member, frames: 1 });
});

test('no two tracks, layers, calls, seats or epochs share a key', async () => {
  const { world, clients, callers, rekey } = await callOf('Ada', 'Bo');
  const all = [...callers, new Caller(world, clients[0]), new Caller(world, clients[0])];
  const tracks = all.flatMap((caller) => [caller.track('send'), caller.track('send')]);
  const headers = [];
  for (let epoch = 0; epoch < 2; epoch++) {
    const passes = tracks.flatMap((track) => [1, 2, 1, 2].map((layer) => track.pass({ layer })));
    headers.push(...(await Promise.all(passes)).map(headerOf));
    await rekey();
  }
  expect(new Set(headers.map(({ keyId }) => keyId)).size).toBe(2 * tracks.length * 2);
  expect(new Set(headers.map(({ keyId, counter }) => `${keyId} ${counter}`)).size).toBe(
    headers.length,
  );
});

test('two copies of the media module on one room share no key id', async () => {
  const { world, clients, out } = await callOf('Ada', 'Bo');
  vi.resetModules();
  const copy = await import('./caller.js');
  expect(copy.Caller).not.toBe(Caller);
  const other = new copy.Caller(world, clients[0]).track('send');
  expect(headerOf(await other.pass()).keyId).not.toBe(headerOf(await out.pass()).keyId);
});

test('a call is refused when an epoch has no lane left for it', async () => {
  const { world, clients, rekey } = await callOf('Ada', 'Bo');
  const more = Array.from({ length: 255 }, () => new Caller(world, clients[1]));
  expect(more.at(-2).ended).toEqual([]);
  expect(more.at(-1).ended).toEqual([failure('limit-exceeded')]);
  expect(await more.at(-1).track('send').pass()).toBeUndefined();
  await rekey();
  expect(new Caller(world, clients[0]).ended).toEqual([]);
});

test('a replay is dropped on any track, even at the same moment, and a late frame is not', async () => {
  const call = await callOf('Ada', 'Bo');
  const other = call.callers[1].track('receive');
  const [first, second] = [await call.out.pass(), await call.out.pass()];
  const race = await Promise.all([call.in.plays(second), other.plays(second)]);
  expect(race.sort()).toEqual([false, true]);
  expect(await call.in.plays(first)).toBe(true);
  expect(await call.in.plays(first)).toBe(false);
  expect(await other.plays(first)).toBe(false);
  expect(call.in.counts().repeats + other.counts().repeats).toBe(3);
});

test('a thousand bad frames neither stop the next good one nor use up any limit', async () => {
  const call = await callOf('Ada', 'Bo');
  const good = await call.out.pass();
  const { keyId, length } = headerOf(good);
  const withHeader = (id, counter) =>
    concat(encodeHeader(id, counter), good.bytes.subarray(length));
  for (let i = 1; i <= MAX_STREAMS_PER_SEAT; i++) {
    const forgeries = [
      withHeader(keyId + BigInt(i), 0n),
      withHeader(keyId, BigInt(1000 * i)),
      withHeader(keyId, 2n ** 64n - BigInt(i)),
      crypto.getRandomValues(new Uint8Array(1 + (i % 60))),
    ];
    for (const bytes of forgeries) expect(await call.in.pass({ bytes })).toBeUndefined();
  }
  const { dropped, member } = call.in.counts();
  expect(dropped['bad-frame'] + dropped['missing-key']).toBe(4 * MAX_STREAMS_PER_SEAT);
  expect(member).toBeUndefined();
  expect(call.callers[1].reports).toHaveLength(2);
  expect((await call.in.pass(good)).bytes).toEqual(PAYLOAD);
});

test("one seat's streams are limited until the next epoch, and others' are not", async () => {
  const call = await callOf('Ada', 'Bo', 'Cy');
  const playsLayer = async (layer) => call.in.plays(await call.out.pass({ layer }));
  for (let layer = 0; layer < MAX_STREAMS_PER_SEAT; layer++)
    expect(await playsLayer(layer)).toBe(true);
  expect(await playsLayer(-1)).toBe(false);
  expect(call.in.counts().dropped['limit-exceeded']).toBe(1);
  expect(await playsLayer(0)).toBe(true);
  const fromCy = await call.callers[2].track('send').pass();
  expect(await call.callers[1].track('receive').plays(fromCy)).toBe(true);
  await call.rekey();
  expect(await playsLayer(-1)).toBe(true);
});

test('a track stays with its first sender until the app says otherwise', async () => {
  const call = await callOf('Ada', 'Bo', 'Cy');
  const [, bo, cy] = call.callers;
  const fromCy = cy.track('send');
  await call.in.pass(await call.out.pass());
  const misplaced = await fromCy.pass();
  expect(await call.in.plays(misplaced)).toBe(false);
  expect(call.in.counts().dropped['wrong-sender']).toBe(1);
  expect(await bo.track('receive').plays(misplaced)).toBe(true);

  bo.tell({ type: 'reassign', trackId: call.in.trackId });
  expect(await call.in.plays(await fromCy.pass({ type: 'key' }))).toBe(true);
  bo.tell({ type: 'expect', trackId: call.in.trackId, member: call.clients[0].room.self });
  bo.tell({ type: 'reassign', trackId: call.in.trackId });
  expect(await call.in.plays(await fromCy.pass())).toBe(false);
  expect(await call.in.plays(await call.out.pass({ type: 'key' }))).toBe(true);
});

test.each(['key', 'delta'])("no member's deltas are drawn on another's %s frame", async (type) => {
  const call = await callOf('Ada', 'Bo', 'Cy');
  const [, bo, cy] = call.callers;
  const senders = () => bo.reports.map(({ member }) => member.name);
  expect(await call.in.plays(await cy.track('send').pass({ type }))).toBe(true);
  bo.tell({ type: 'expect', trackId: call.in.trackId, member: call.clients[0].room.self });
  expect(await call.in.plays(await call.out.pass())).toBe(false);
  expect([senders(), bo.keyFrameRequests]).toEqual([['Cy'], 1]);
  expect(await call.in.plays(await call.out.pass({ type: 'key' }))).toBe(true);
  expect(await call.in.plays(await call.out.pass())).toBe(true);
  expect(senders()).toEqual(['Cy', 'Ada']);
});

test('a vacated track takes a new sender from its first key frame, until one is expected', async () => {
  const call = await callOf('Ada', 'Bo', 'Cy');
  const [, bo, cy] = call.callers;
  const fromCy = cy.track('send');
  const plays = async (sender, type) => call.in.plays(await sender.pass({ type }));
  expect(await plays(call.out, 'key')).toBe(true);
  bo.tell({ type: 'vacate', trackId: call.in.trackId });
  expect(await plays(call.out, 'delta')).toBe(true);
  expect([await plays(fromCy, 'delta'), bo.keyFrameRequests]).toEqual([false, 1]);
  expect([await plays(fromCy, 'key'), await plays(fromCy, 'delta')]).toEqual([true, true]);
  expect(call.in.counts().dropped['wrong-sender']).toBe(0);
  bo.tell({ type: 'expect', trackId: call.in.trackId, member: call.clients[2].room.self });
  expect([await plays(call.out, 'key'), await plays(fromCy, 'delta')]).toEqual([false, true]);
});

test("a key frame is requested after the sender's gap, until one comes", async () => {
  const call = await callOf('Ada', 'Bo');
  const { world, clients, callers } = call;
  const relay = (options = {}) => call.out.pass(options).then(call.in.plays);
  await relay();
  // The last frames of the handshake must land, or the cut would cause a new epoch.
  await world.clock.advance(100);
  world.isRelayUp = false;
  clients[0].cut();
  await world.clock.advance(2100);
  expect(await call.out.pass()).toBeUndefined();
  world.isRelayUp = true;
  await world.converge();

  expect([await relay(), await relay(), callers[1].keyFrameRequests]).toEqual([true, true, 1]);
  await world.clock.advance(600);
  expect([await relay(), callers[1].keyFrameRequests]).toEqual([true, 2]);
  await relay({ type: 'key' });
  await world.clock.advance(600);
  expect([await relay(), callers[1].keyFrameRequests]).toEqual([true, 2]);
});

test('media resumes within a second after a cut that swallowed the end of a handshake', async () => {
  const call = await callOf('Ada', 'Bo');
  const { world, clients } = call;
  const { id } = clients[0].room.epoch;
  clients[0].goOffline(world, 2100);
  await world.clock.advance(2100);
  await world.converge();
  expect(clients[0].room.epoch.id).not.toBe(id);
  await world.clock.advance(1000);
  expect(await call.out.pass().then(call.in.plays)).toBe(true);
});

test("a key frame is requested after the receiver's gap, but not while frames fail", async () => {
  const call = await callOf('Ada', 'Bo');
  await call.in.pass({ bytes: PAYLOAD });
  expect(call.callers[1].keyFrameRequests).toBe(0);
  await call.in.pass(await call.out.pass());
  expect(call.callers[1].keyFrameRequests).toBe(1);
});

// Older browsers give the RTP timestamp on the frame, and not in its metadata.
test.each(['rtpTimestamp', 'timestamp'])(
  'a resent piece of an H.264 frame is known by its %s, and is no gap',
  async (field) => {
    const { callers } = await callOf('Ada', 'Bo');
    const mimeType = 'video/H264';
    const incoming = callers[1].track('receive', { mimeType });
    const pps = Uint8Array.of(0, 0, 0, 1, 0x68, 0xce, 0x3c, 0x80);
    const bytes = concat(pps, Uint8Array.of(0, 0, 0, 1, 0x65, 0x88, 0x80), PAYLOAD);
    const sealed = await callers[0].track('send', { mimeType }).pass({ bytes });
    const piece = sealed.bytes.subarray(pps.length);
    expect(await incoming.plays({ ...sealed, [field]: 7 })).toBe(true);
    expect(await incoming.plays({ bytes: piece, [field]: 7 })).toBe(false);
    expect(incoming.counts()).toMatchObject({ repeats: 1, dropped: { 'bad-frame': 0 } });
    expect(await incoming.plays({ bytes: piece, [field]: 8 })).toBe(false);
    expect(incoming.counts()).toMatchObject({ repeats: 1, dropped: { 'bad-frame': 1 } });
  },
);

test('audio that cannot be decrypted becomes silence', async () => {
  const { callers } = await callOf('Ada', 'Bo');
  const audio = callers[1].track('receive', { mimeType: 'audio/opus' });
  expect((await audio.pass({ bytes: PAYLOAD })).bytes).toEqual(Uint8Array.of(0xf8, 0xff, 0xfe));
});

test('a frame of an unknown codec is neither sent nor played', async () => {
  const { callers } = await callOf('Ada', 'Bo');
  for (const direction of ['send', 'receive']) {
    const track = callers[0].track(direction, { mimeType: 'video/H265' });
    expect(await track.pass()).toBeUndefined();
    expect(track.counts().dropped['unsupported-codec']).toBe(1);
  }
});

test('createCall checks its arguments and its platform', async () => {
  const { world, clients } = await callOf('Ada', 'Bo');
  const { room } = clients[0];
  await expect(createCall({})).rejects.toEqual(failure('invalid-argument', 'room'));
  await expect(createCall(room, { worker: '' })).rejects.toEqual(failure('invalid-argument'));
  await expect(createCall(room, { workerUrl: 1 })).rejects.toEqual(failure('invalid-argument'));
  await expect(createCall(room)).rejects.toEqual(failure('unsupported-platform'));
  await world.finish(room.leave());
  await expect(createCall(room)).rejects.toEqual(failure('closed'));
});

test('a frame that names no codec is read as any that was negotiated, and as no other', async () => {
  const { callers } = await callOf('Ada', 'Bo');
  const unnamed = (caller, direction, codecs) => {
    const track = caller.track(direction, { isNamed: false });
    const payloadTypes = new Map(codecs.map((codec, i) => [96 + i, `video/${codec}`]));
    caller.tell({ type: 'negotiated', trackId: track.trackId, payloadTypes });
    return track;
  };
  const incoming = unnamed(callers[1], 'receive', ['h264', 'vp8', 'vp9']);
  for (const mimeType of ['video/VP9', 'video/VP8', 'video/VP9']) {
    const frame = await callers[0].track('send', { mimeType }).pass();
    expect((await incoming.pass(frame)).bytes).toEqual(PAYLOAD);
  }
  const frame = await unnamed(callers[0], 'send', ['vp9', 'vp8']).pass();
  expect(await unnamed(callers[1], 'receive', ['h264', 'vp8']).plays(frame)).toBe(false);
  expect(await callers[1].track('receive').plays(frame)).toBe(true);
  expect(await unnamed(callers[0], 'send', []).pass()).toBeUndefined();
});
