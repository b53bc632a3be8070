/** @jest-environment ./jsdom-environment.cjs */
import * as library from 'pq-conclave';
import { keepsKeyFile } from '../src/extras.js';
import { meet } from '../src/meet.js';

test('a room, and a stream in it', async () => {
  const outcome = await meet(library, process.env.RELAY, async (room, other) => {
    const arrival = new Promise((resolve) => other.on('stream', resolve));
    const sending = room.sendStream(Uint8Array.of(1, 2, 3));
    const received = [];
    for await (const piece of (await arrival).stream) received.push(...piece);
    await sending;
    expect(received).toEqual([1, 2, 3]);
  });
  expect(outcome).toEqual(JSON.parse(process.env.MET));
});

test('sealed data', async () => expect(await keepsKeyFile()).toBe(true));
