// A metered room in a process of its own, which is bundled with a higher limit on seats.
import { MeteredRoom } from '../../group/metered-room.js';
import type { Lap } from '../../harness/laps.js';
import { serve } from '../remote.js';

const api = {
  async laps(size: number, count: number): Promise<Lap[]> {
    const room = await MeteredRoom.open(size - 1);
    const laps: Lap[] = [];
    while (laps.length < count) laps.push(await room.lap());
    return laps;
  },
};

export type SimulationApi = typeof api;
serve(api);
