// Each implementation refuses the other's forged, reflected, replayed and broken messages.
import { describe, expect, it } from 'vitest';
import { eventually } from '../relay/support/members.js';
import { failure } from '../support/failure.js';
import { flipped } from '../support/hooks.js';
import { seeded } from '../support/seeded.js';
import { Sequence } from './bursts.js';
import { agree, hears, meet } from './meeting.js';
import { hex, join, NOTHING } from './notation.js';
import { partsOf } from './streams.js';

const { bytes, below, pick } = seeded('refusals');

/** A private message each way, so that both pair keys are open. */
async function whisper() {
  const [library, client] = (await meet('library client')).members;
  const delivered = [];
  client.tamper = (frame) => [(delivered.push(frame), frame)];
  const sent = await client.seal('from the client', { to: library.id });
  await client.transmit(sent);
  await library.send('from the library', { to: client.id });
  await hears(client, ['from the library']);
  return { library, client, sent, delivered: delivered[0] };
}

describe('the library refuses', () => {
  it("a forged tag, another receiver's tag, and another burst's", async () => {
    const [ada, client, bob] = (await meet('library client library')).members;
    const good = await client.seal('good', { form: 'tagged' });
    await client.transmit(good);
    for (const forAda of [
      (tags) => flipped(tags.subarray(0, 16)),
      (tags) => tags.subarray(16),
      () => good.tags.subarray(0, 16),
    ]) {
      const frame = await client.seal('for Bob alone', { form: 'tagged' });
      await client.transmit({ ...frame, tags: join(forAda(frame.tags), frame.tags.subarray(16)) });
    }
    await client.send('last');
    await hears(bob, ['good', ...Array(3).fill('for Bob alone'), 'last']);
    await hears(ada, ['good', 'last']);
    expect(ada.warnings).toEqual(Array(3).fill('bad-message'));
    expect([new Set(ada.gaps), bob.gaps]).toEqual([new Set([client.id]), []]);
  });

  it('a private message that is replayed, reflected, or only says that it is private', async () => {
    const { library, client, sent, delivered } = await whisper();
    await client.transmit(sent);
    await client.transmit({ ...sent, message: delivered.message });
    await client.send('readable by all', { to: library.id, form: 'signed' });
    await client.send('last', { to: library.id });
    await hears(library, ['from the client', 'last']);
    expect(library.warnings).toEqual(['bad-message', 'bad-message']);
  });

  it('a stream that is truncated or reordered', async () => {
    const { members } = await meet('library client');
    const [library, client] = members;
    const data = bytes(30);
    const cases = [
      [true, (parts) => parts],
      [true, ([start, a, b, , end]) => [start, a, b, { ...end, offset: 20 }]],
      [false, ([start, a, b, , end]) => [start, a, b, end]],
      [false, ([start, a, b, c, end]) => [start, b, a, c, end]],
      [false, ([start, a, b, c]) => [start, a, b, { ...c, part: 'end' }]],
      [false, (parts) => parts.slice(0, -1)],
    ] as const;
    for (const [id, [isSized, alter]] of cases.entries()) {
      await client.sendParts(alter(partsOf(id, data, { chunkBytes: 10, isSized })), {
        form: 'tagged',
      });
    }
    client.seat.write('leave');
    await agree([library]);
    expect(await Promise.all(library.streams.map(({ outcome }) => outcome))).toEqual([
      hex(data),
      ...Array(cases.length - 1).fill(failure('not-delivered')),
    ]);
  });
});

it('both make the same messages of pieces that are repeated, skipped and out of range', async () => {
  const [library, client] = (await meet('library client')).members;
  const model = new Sequence();
  const expected = [];
  const piece = () => {
    const [offset, length, total] = pick([
      [0, 2, 2],
      [0, 2, 4],
      [0, 2, 4],
      [2, 2, 4],
      [2, 2, 4],
      [1, 2, 4],
      [2, 3, 4],
      [0, 2, 2 ** 21],
    ]);
    return { kind: 1, topic: NOTHING, offset, total, data: bytes(length) };
  };
  for (let step = 0; step < 200; step++) {
    const pieces = Array.from({ length: pick([0, 1, 1, 1, 2]) }, piece);
    const burst = {
      isPrivate: true,
      sequence: (step >> 2) + below(2),
      firstSequence: 0,
      earlierSerial: 0,
      pieces,
    };
    for (const taken of model.take(burst))
      if (taken !== 'gap') expected.push(Uint8Array.from(taken.data));
    await client.send('', { to: library.id, burst });
  }
  await client.send('last');
  await hears(library, [...expected, 'last']);
  expect(new Set(expected.map(({ length }) => length))).toEqual(new Set([2, 4]));
  expect(library.gaps).not.toEqual([]);
});

describe('the second client refuses', () => {
  it('a forged tag', async () => {
    const [library, client] = (await meet('library client library')).members;
    const forms = [];
    client.tamper = (frame) => [(forms.push(frame.form), frame)];
    await eventually(async () => {
      await library.send('warming up');
      expect(forms).toContain('tagged');
    });
    await library.send('warm');
    await eventually(() => expect(client.messages.at(-1).data).toBe('warm'));
    client.messages.length = 0;
    for (const forge of [flipped, () => NOTHING]) {
      client.gaps.length = 0;
      client.tamper = (frame) => [{ ...frame, tag: forge(frame.tag) }];
      await library.send('forged');
      await eventually(() => expect(client.gaps).toEqual([library.id]));
    }
    client.tamper = (frame) => [frame];
    await library.send('last');
    await hears(client, ['last']);
  });

  it('a private message that is replayed or reflected', async () => {
    const { library, client, sent, delivered } = await whisper();
    client.tamper = (frame) => [delivered, { ...delivered, message: sent.message }, frame];
    await library.send('last', { to: client.id });
    await hears(client, ['from the library', 'last']);
    expect(client.gaps).toEqual([library.id]);
  });

  it.each([
    ['whole', 'as it was sent', (frames) => frames],
    ['cut off', 'truncated', (frames) => frames.slice(0, -1)],
    ['cut off', 'without a frame', (frames) => frames.toSpliced(2, 1)],
    ['cut off', 'reordered', (frames) => frames.toSpliced(1, 2, frames[2], frames[1])],
  ])('nothing but a whole stream: it is %s if %s', async (state, _, alter) => {
    const [library, client] = (await meet('library client')).members;
    const held = [];
    client.tamper = (frame) => (held.push(frame), []);
    // Each chunk waits for the last to arrive, so each has a frame of its own.
    let count = 0;
    const pull = async (controller) => {
      await eventually(() => expect(held).toHaveLength(count + 1));
      if (count++ < 3) controller.enqueue(bytes(10));
      else controller.close();
    };
    library.room.sendStream(new ReadableStream({ pull })).catch(() => undefined);
    await eventually(() => expect(held).toHaveLength(5));

    client.tamper = (frame) => [...alter(held), frame];
    await library.send('last', { to: client.id });
    await hears(client, ['last']);
    await library.room.leave();
    await agree([client]);
    expect([...client.downloads.values()].map((it) => it.state)).toEqual([state]);
  });
});
