import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { Trunk, WINDOW_BYTES } from '../../server/cluster/trunk.js';
import { Outbox } from '../../server/cluster/outbox.js';
import { batchLayout, type Packet, RECORD } from '../../server/cluster/packets.js';
import { Peer } from '../../server/cluster/peer.js';
import { readJoin } from '../../server/hub/hub.js';
import { DEFAULT_LIMITS } from '../../server/relay/limits.js';
import { decode, encode } from '../../src/base/codec.js';
import { CLOSE } from '../../src/wire/close-codes.js';
import { oldMemberFrames } from '../../src/wire/old-frames.js';
import { VirtualClock } from '../support/virtual-clock.js';
import { joinFrame } from './support/raw-client.js';

const TIMEOUT_MS = 1000;

function connectedPair() {
  const clock = new VirtualClock();
  const [a, b] = [0, 1].map(() => {
    const end = {
      waiting: [] as Uint8Array[],
      wire: [] as Omit<Packet, 'from'>[],
      got: [] as Buffer[],
      faults: [] as string[],
    };
    const trunk = new Trunk(clock, TIMEOUT_MS, {
      takeBatch: () => end.waiting.shift(),
      deliverBatch: (batch) => end.got.push(Buffer.from(batch)),
      transmit: (packet) => end.wire.push(packet),
      broken: (cause) => end.faults.push(cause),
    });
    const send = (...batches: Uint8Array[]) => {
      end.waiting.push(...batches);
      trunk.flush();
    };
    return { ...end, trunk, send };
  });
  const carry = () => {
    while (a.wire.length + b.wire.length > 0) {
      for (const packet of a.wire.splice(0)) b.trunk.receive(packet);
      for (const packet of b.wire.splice(0)) a.trunk.receive(packet);
    }
  };
  return { clock, a, b, carry };
}

describe('the trunk between two relays', () => {
  test('carries batches larger than its window, in order, and then rests', async () => {
    const { clock, a, b, carry } = connectedPair();
    const batches = [3 * WINDOW_BYTES + 1, 1, WINDOW_BYTES, 500].map((size) => randomBytes(size));
    a.send(...batches);
    expect(a.wire.reduce((total, { payload }) => total + payload.length, 0)).toBe(WINDOW_BYTES);
    carry();
    expect(b.got.map((batch, i) => batch.equals(batches[i]))).toEqual([true, true, true, true]);
    await clock.advance(TIMEOUT_MS / 2);
    carry();
    expect(clock.pendingTimers).toBe(0);
    expect([...a.faults, ...b.faults]).toEqual([]);
  });

  test('delivers nothing past a lost packet, and tells the sender', () => {
    const { a, b, carry } = connectedPair();
    a.send(Buffer.from('one'), Buffer.from('two'), Buffer.from('three'));
    a.wire.splice(1, 1);
    carry();
    expect(b.got.map(String)).toEqual(['one']);
    expect(a.faults).toEqual(['another relay missed a packet']);
  });

  test('notices when the last packet is lost', async () => {
    const { clock, a } = connectedPair();
    a.send(Buffer.from('one'));
    await clock.advance(TIMEOUT_MS);
    expect(a.faults).toEqual(['another relay acknowledged nothing']);
  });
});

test('a frame for many members crosses once, and order is kept', () => {
  const outbox = new Outbox();
  const members = [0, 1, 2].map((id) => ({ id, queuedBytes: 0 }));
  const [shared, other] = [Uint8Array.of(1), Uint8Array.of(2)];
  for (const [i, frame] of [
    [0, shared],
    [1, shared],
    [2, other],
    [2, shared],
  ] as const) {
    outbox.add(RECORD.send, members[i], frame);
  }
  const records = decode(batchLayout, outbox.takeBatch()!);
  expect(records.map(({ members, data }) => [members, data[0]])).toEqual([
    [[0, 1], 1],
    [[2], 2],
    [[2], 1],
  ]);
  expect([outbox, ...members].map(({ queuedBytes }) => queuedBytes)).toEqual([0, 0, 0, 0]);
});

test('a member that floods the way to its owner is closed, and no other', () => {
  const unused = () => expect.unreachable();
  const peer = new Peer({
    limits: DEFAULT_LIMITS,
    timeoutMs: TIMEOUT_MS,
    host: unused,
    transmit: unused,
    broken: unused,
  });
  const codes: number[][] = [[], []];
  const [flooder, other] = codes.map((seen) =>
    peer.forward(readJoin(encode(oldMemberFrames, joinFrame())), {
      send: unused,
      close: (code) => seen.push(code),
    }),
  );
  for (let i = 0; i < 100; i++) flooder.receive(new Uint8Array(100_000));
  other.receive(new Uint8Array(100_000));
  expect(codes).toEqual([[CLOSE.rateLimited], []]);
  peer.close('over');
  expect(codes).toEqual([[CLOSE.rateLimited], [CLOSE.restarting]]);
});
