import { conclave, tsMls } from '../harness/contenders.js';
import type { Benchmark, Case, Traffic } from '../harness/types.js';
import { openMeteredRoom, type MeteredRoom } from './metered-room.js';
import { mlsCases } from './mls.js';
import type { Run } from '../harness/run.js';

function rekeyCase(size: number, room: MeteredRoom): Case {
  let traffic: Traffic = { sent: 0, received: 0 };
  return {
    contender: conclave,
    operation: `one member of ${size}`,
    async run(count) {
      let total = 0;
      for (let done = 0; done < count; done++) {
        const { milliseconds, ...bytes } = await room.rekey();
        total += milliseconds;
        traffic = bytes;
      }
      return total;
    },
    traffic: () => traffic,
  };
}

/** One member's part in a rekey at each size, and a ts-mls member's part in an add. */
const groupBenchmark: Benchmark = {
  name: 'Group',
  slow: true,
  async open() {
    const rooms = new Map<number, MeteredRoom>();
    for (const size of [10, 128, 1000]) rooms.set(size, await openMeteredRoom(size));
    const ours = [...rooms].map(([size, room]) => rekeyCase(size, room));
    return {
      cases: [...ours, ...(await mlsCases(128))],
      async close() {
        for (const room of rooms.values()) await room.close();
      },
    };
  },
};

export default async function (run: Run): Promise<void> {
  await run.measure([groupBenchmark]);
  const rekey = (size: number): number => run.time('Group', conclave, [`one member of ${size}`]);
  const speed = run.ratio('Group', ['one member of 128'], tsMls, conclave);
  run.target('One member of 128: speed of a rekey over a ts-mls add', speed, 'at least', 50);
  run.target(
    "One member's rekey: time at 1,000 over time at 10",
    rekey(1000) / rekey(10),
    'at most',
    4,
  );
}
