// The relay's memory with many small rooms, each keyed, when a tenth of the members are away and
// each of the others has spoken.
import { createInvite } from '../../../src/index.js';
import { joinAll, settle, type Stage, waitFor, WORKERS } from '../stage.js';
import { sum } from '../../harness/measure.js';
import type { Run } from '../../harness/run.js';

const ROOM_SIZE = 10;

export async function measureCapacity(stage: Stage, run: Run): Promise<void> {
  const { quick } = run.plan;
  const roomCount = quick ? 50 : 1000;
  const relay = stage.start('relay');
  const workers = stage.startWorkers('members');
  const url = await relay.call('start');
  const idle = await relay.call('memory');
  await relay.call('watchRss');

  const invites = await Promise.all(Array.from({ length: roomCount }, () => createInvite()));
  const seats = invites.flatMap((invite) =>
    Array.from({ length: ROOM_SIZE }, () => ({ url, invite })),
  );
  await joinAll(workers, seats);
  await settle(workers, ROOM_SIZE, roomCount);
  const connections = await relay.call('metric', 'connections');
  // The first worker has half of each room, so this is one member in each.
  await workers[0].call('cut', ROOM_SIZE / WORKERS);
  await Promise.all(workers.map((worker) => worker.call('sendFromEach', 'hello')));
  await waitFor('every message to arrive', async () => {
    const counts = await Promise.all(workers.map((worker) => worker.call('messagesReceived')));
    return sum(counts) === roomCount * (ROOM_SIZE - 1) * (ROOM_SIZE - 2);
  });

  const full = await relay.call('memory');
  const peakRssBytes = Math.max(full.rssBytes, await relay.call('peakRssBytes'));
  const seated = await relay.call('metric', 'members');
  const away = seated - (await relay.call('metric', 'connections'));
  const rooms = await relay.call('metric', 'rooms');
  if (connections !== seats.length || seated !== seats.length || away !== roomCount)
    throw new Error('Members were lost');
  const megabytes = [idle.rssBytes, peakRssBytes, full.liveBytes].map((bytes) => bytes / 1e6);
  const heading = ['seats', 'away', 'rooms', 'resident when idle', 'at peak', 'live when full'];
  run.table({ title: 'Capacity, in MB', rows: [heading, [seated, away, rooms, ...megabytes]] });
  run.target(
    '10,000 seats, a tenth of them away',
    quick ? NaN : peakRssBytes / 1e6,
    'at most',
    500,
    ' MB',
  );
}
