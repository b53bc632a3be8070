// The bytes and CPU time of small messages, at the sender and at each receiver.
import { MeteredRoom } from '../group/metered-room.js';
import { conclave } from '../harness/contenders.js';
import { casesOfLaps, type Lap } from '../harness/laps.js';
import { casesOfCalls } from '../harness/measure.js';
import type { Run } from '../harness/run.js';
import type { Benchmark, Contender } from '../harness/types.js';
import { contenders } from '../sign/contenders.js';

/** As large as a keystroke in Yjs. */
const DATA = new Uint8Array(19).fill(1);
const BURST = 100;
/** Twenty a second, as a cursor that moves. */
const SPACING_MS = 50;
/** Until then a sender signs, and the engine is not warm. */
const WARM_UP_LAPS = 30;
const CURSORS = 'Four cursors, for one second';
const [SENDER, RECEIVER] = ['the sender', 'each receiver'];

/** The least that a message costs in wire version 1, on the C that the first release signed with. */
const oneSignature: Contender = { name: "one signature, PQClean's WASM", kind: 'package' };

const steadyName = (size: number): string => `Steady sender in a room of ${size}`;
const burstName = (size: number): string => `Burst of ${BURST} in a room of ${size}`;

function inRoom(name: string, size: number, lap: (room: MeteredRoom) => Promise<Lap>): Benchmark {
  return {
    name,
    async open() {
      const room = await MeteredRoom.open(size);
      for (let done = 0; done < WARM_UP_LAPS; done++) await lap(room);
      return { cases: await casesOfLaps(conclave, () => lap(room)) };
    },
  };
}

/** Each figure is for one message. */
async function fromOne(room: MeteredRoom, turns: number, each: number): Promise<Lap> {
  const [sender, receiver] = await room.talk(DATA, {
    senders: 1,
    turns,
    each,
    spacingMs: SPACING_MS,
  });
  return { [SENDER]: sender.over(turns * each), [RECEIVER]: receiver.over(turns * each) };
}

async function cursors(room: MeteredRoom): Promise<Lap> {
  const script = {
    senders: 4,
    turns: 1000 / SPACING_MS,
    each: 1,
    spacingMs: SPACING_MS,
    topic: 'cursor',
  };
  return { 'each member': (await room.talk(DATA, script))[0] };
}

const signature: Benchmark = {
  name: steadyName(8),
  async open() {
    const signer = await contenders
      .find(({ name }) => name.startsWith('pqclean'))
      ?.load('ML-DSA-65');
    if (!signer) throw new Error('The pqclean package did not load');
    const { publicKey, secretKey } = await signer.keygen();
    const signed = await signer.sign(DATA, secretKey);
    const calls = {
      [SENDER]: () => signer.sign(DATA, secretKey),
      [RECEIVER]: () => signer.verify(signed, DATA, publicKey),
    };
    return { cases: casesOfCalls(oneSignature, calls) };
  },
};

export async function measureSmall(run: Run): Promise<void> {
  const { sizes = [2, 8, 128] } = run.plan;
  await run.measureTogether([
    ...sizes.map((size) => inRoom(steadyName(size), size, (room) => fromOne(room, 100, 1))),
    signature,
    inRoom(CURSORS, 4, cursors),
    inRoom(burstName(1000), 1000, (room) => fromOne(room, 1, BURST)),
  ]);
  const overhead = (name: string): number =>
    (run.find(name, conclave, RECEIVER)?.traffic?.received ?? NaN) - DATA.length;
  for (const name of sizes.map(steadyName))
    run.target(`${name}: overhead`, overhead(name), 'at most', 80, ' bytes');
  run.target(`${burstName(1000)}: overhead`, overhead(burstName(1000)), 'at most', 150, ' bytes');
  for (const end of [SENDER, RECEIVER]) {
    const speed = run.ratio(steadyName(8), [end], oneSignature, conclave);
    run.target(`${steadyName(8)}, ${end}: speed over one signature`, speed, 'at least', 20);
  }
}
