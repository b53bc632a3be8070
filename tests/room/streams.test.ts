import { describe, expect, test } from 'vitest';
import { Upload } from '../../src/room/streams/upload.js';
import { standInSuite } from '../support/stand-in-suite.js';
import { failure } from '../support/failure.js';
import { World } from '../support/world.js';

const MIB = 2 ** 20;

/** A source that counts how much has been taken from it. */
function sourceOf(bytes, chunkBytes = 100_000) {
  const source = { taken: 0, wasCancelled: false };
  const pull = (controller) => {
    if (source.taken === bytes.length) return controller.close();
    const chunk = bytes.subarray(source.taken, source.taken + chunkBytes);
    source.taken += chunk.length;
    controller.enqueue(chunk);
  };
  const cancel = () => void (source.wasCancelled = true);
  return Object.assign(source, {
    stream: new ReadableStream({ pull, cancel }, { highWaterMark: 0 }),
  });
}

async function readAll(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks);
}

const offered = ({ room }) => new Promise((resolve) => room.on('stream', resolve));
/** Resolves with the bytes, or with the error that cut them off. */
const received = (client) =>
  offered(client).then(({ stream }) => readAll(stream).catch((error) => error));

async function scene(size = 3 * MIB) {
  const world = await World.create({ suite: standInSuite });
  const [ada, bob, cy] = await world.gather('Ada', 'Bob', 'Cy');
  const bytes = world.random.bytes(size);
  return { world, ada, bob, cy, bytes, source: sourceOf(bytes) };
}

test('a stream reaches everyone whole through a rekey and cuts at both ends, with progress', async () => {
  const { world, ada, bob, cy, bytes, source } = await scene();
  const copies = Promise.all([received(bob), received(cy)]);
  const progress = [];
  const sent = ada.room.sendStream(source.stream, {
    onProgress: ({ received }) => progress.push(received),
  });
  for (const [mark, act] of [
    () => cy.room.rekey(),
    () => ada.goOffline(world, 3000),
    () => bob.goOffline(world, 3000),
  ].entries()) {
    await world.clock.runUntil(() => source.taken > 0.7 * MIB * (mark + 1), 20_000);
    act();
  }
  await world.finish(sent);
  expect((await copies).map((copy) => copy.equals(bytes))).toEqual([true, true]);
  expect([progress.length > 10, progress.at(-1)]).toEqual([true, bytes.length]);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
});

test.each([0, 5])(
  'a blob of %i bytes goes to one member, with its size, topic and metadata',
  async (size) => {
    const { world, ada, bob, cy, bytes } = await scene(size);
    const offer = offered(bob);
    cy.room.on('stream', () => expect.unreachable());
    const sent = ada.room.sendStream(new Blob([bytes]), {
      to: bob.room.self.id,
      topic: 'files',
      metadata: 'a.txt',
    });
    // A blob is read in real time.
    await new Promise((resolve) => setTimeout(resolve, 50));
    await world.finish(sent);
    const { stream, ...details } = await offer;
    expect(details).toEqual({
      from: ada.room.self,
      topic: 'files',
      metadata: 'a.txt',
      size,
      isPrivate: true,
    });
    expect((await readAll(stream)).equals(bytes)).toBe(true);
  },
);

test('the slowest reader sets the pace, and chat does not wait behind the stream', async () => {
  const { world, ada, bob, cy, bytes, source } = await scene();
  const [offer, copy] = [offered(bob), received(cy)];
  ada.bytesPerSecond.up = 200_000;
  const sent = ada.room.sendStream(source.stream);
  await world.clock.advance(500);
  await world.finish(ada.room.send('chat'), 1000);
  await world.clock.advance(60_000);
  expect([source.taken < 700_000, bob.texts]).toEqual([true, ['chat']]);
  const late = readAll((await offer).stream);
  await world.finish(sent);
  expect([(await late).equals(bytes), (await copy).equals(bytes)]).toEqual([true, true]);
});

test('a receiver cannot hold a stream open by claiming to read what was never sent', async () => {
  const sent = [];
  const world = await World.create({ suite: standInSuite });
  const receiver = { id: 'a', name: 'Eve', fingerprint: '' };
  const upload = new Upload(world.clock, async (part) => void sent.push(part), {
    id: 0,
    receivers: [receiver],
  });
  const outcome = upload
    .run(sourceOf(new Uint8Array(9)).stream.getReader())
    .catch((error) => error);
  for (let i = 0; i < 5; i++) {
    await world.clock.advance(100_000);
    upload.receive(receiver, { part: 'read', offset: MIB });
  }
  expect(await world.finish(outcome, 0)).toEqual(failure('not-delivered', 'stopped reading'));
  expect(sent.at(-1).part).toBe('abort');
});

test('many tiny chunks arrive as a few', async () => {
  const { world, ada, bob, bytes } = await scene(2000);
  const offer = offered(bob);
  await world.finish(ada.room.sendStream(sourceOf(bytes, 1).stream, { to: bob.room.self.id }));
  const lengths = [];
  for await (const { length } of (await offer).stream) lengths.push(length);
  expect(lengths).toEqual([1024, 976]);
});

describe('a stream that is cut off is an error, never a short file', () => {
  const meddle =
    (change) =>
    ({ bob }) => {
      let count = 0;
      let held = [];
      bob.down = (frame) => {
        if (frame.type !== 'deliver') return frame;
        return count++ === 0 ? ((held = change(frame)), []) : [frame, ...held.splice(0)];
      };
    };

  test.each([
    ['its sender cancels', ({ controller }) => controller.abort(), 'aborted'],
    ['its sender leaves', ({ ada }) => ada.room.leave(), 'closed'],
    ['its receiver is removed', ({ cy, bob }) => cy.room.remove(bob.room.self.id), undefined],
    ['the relay drops a piece', meddle(() => []), 'not-delivered'],
    ['the relay swaps two pieces', meddle((frame) => [frame]), 'not-delivered'],
  ])('when %s', async (_, act, code) => {
    const { source, ...parts } = await scene();
    const { world, ada, bob } = parts;
    const controller = new AbortController();
    const copy = received(bob);
    const sent = ada.room
      .sendStream(source.stream, { to: bob.room.self.id, signal: controller.signal })
      .catch((error) => error);
    await world.clock.runUntil(() => source.taken > MIB, 10_000);
    act({ ...parts, controller });
    expect(await world.finish(copy, 5000)).toEqual(failure('not-delivered', 'cut off'));
    expect(await world.finish(sent, 5000)).toEqual(
      failure(code ?? expect.stringMatching(/not-delivered|unknown-member/)),
    );
    expect(source.wasCancelled).toBe(true);
  });

  test('when its source fails', async () => {
    const { world, ada, bob } = await scene(0);
    const copy = received(bob);
    const fault = new Error('The disk is gone');
    const stream = new ReadableStream({
      start: (it) => it.enqueue(new Uint8Array(9)),
      pull: (it) => it.error(fault),
    });
    await expect(world.finish(ada.room.sendStream(stream))).rejects.toBe(fault);
    expect(await world.finish(copy)).toEqual(failure('not-delivered'));
  });
});

describe('a sender is told', () => {
  test.each([
    ['declines', (bob) => bob.room.on('stream', ({ stream }) => stream.cancel()), 'declined'],
    ['does not listen', () => {}, 'declined'],
    ['never reads', (bob) => bob.room.on('stream', () => {}), 'stopped reading'],
  ])('when its one receiver %s', async (_, prepare, text) => {
    const { world, ada, bob, source } = await scene();
    prepare(bob);
    await expect(
      world.finish(ada.room.sendStream(source.stream, { to: bob.room.self.id })),
    ).rejects.toEqual(
      failure('not-delivered', `"Bob" (${bob.identity.fingerprint.slice(0, 8)}) ${text}`),
    );
  });

  test('nothing of a bystander that does not listen', async () => {
    const { world, ada, bob, bytes, source } = await scene();
    const copy = received(bob);
    await world.finish(ada.room.sendStream(source.stream));
    expect((await copy).equals(bytes)).toBe(true);
  });

  test('what is wrong with its arguments', async () => {
    const { world, ada } = await scene(0);
    const text = new ReadableStream({ start: (it) => it.enqueue('text') });
    for (const [source, options, code] of [
      ['text', {}, 'invalid-argument'],
      [text, {}, 'invalid-argument'],
      [new Blob([]), { too: 'Bob' }, 'invalid-argument'],
      [new Blob([]), { signal: AbortSignal.abort() }, 'aborted'],
      [sourceOf(new Uint8Array(1)).stream, { to: 'Bob' }, 'unknown-member'],
    ]) {
      await expect(world.finish(ada.room.sendStream(source, options))).rejects.toEqual(
        failure(code),
      );
    }
  });
});
