// Rekey latency, bytes and relay CPU. A contributory room, whose ring is everyone, is set against
// the same frames on bare `ws`.
import { setTimeout as sleep } from 'node:timers/promises';
import { createInvite } from '../../../src/index.js';
import { joinAll, settle, shareOf, type Stage, waitFor, type Workers } from '../stage.js';
import { quantile, sum } from '../../harness/measure.js';
import type { Run } from '../../harness/run.js';

const SIZES = [2, 10, 30, 100, 300, 1000];
const QUICK_SIZES = [2, 10, 100];
const MAX_LATENCY_RATIO: Partial<Record<number, number>> = { 100: 5, 1000: 20 };
const MAX_CPU_RATIO = 2;
/** Lets the last frames reach the server before its CPU time is read. */
const REST_MS = 30;

interface Server {
  call(name: 'cpuMs'): Promise<number>;
}

interface Worker {
  call(name: 'arm' | 'trigger' | 'finishedAt'): Promise<unknown>;
}

interface Sample {
  readonly latencyMs: number;
  readonly serverCpuMs: number;
}

type Sampler = () => Promise<Sample>;

/** A default room, a contributory one with real members and with stand-ins, and bare `ws`. */
type Contender = 'usual' | 'relay' | 'hollow' | 'baseline';

interface SizeFigures extends Record<Contender, Sample> {
  readonly size: number;
  readonly bytesSent: number;
  readonly bytesReceived: number;
}

/** From one member's request until the last member has finished. */
async function sample(server: Server, workers: readonly [Worker, Worker]): Promise<Sample> {
  await Promise.all(workers.map((worker) => worker.call('arm')));
  const finishes = Promise.all(workers.map((worker) => worker.call('finishedAt')));
  const cpuBefore = await server.call('cpuMs');
  const startedAt = Number(await workers[0].call('trigger'));
  const latencyMs = Math.max(...(await finishes).map(Number)) - startedAt;
  await sleep(REST_MS);
  return { latencyMs, serverCpuMs: (await server.call('cpuMs')) - cpuBefore };
}

/** CPU time is a mean, so that the occasional garbage collection counts. */
function summarise(samples: readonly Sample[]): Sample {
  return {
    latencyMs: quantile(
      samples.map(({ latencyMs }) => latencyMs),
      0.5,
    ),
    serverCpuMs: sum(samples.map(({ serverCpuMs }) => serverCpuMs)) / samples.length,
  };
}

async function startBaseline(
  stage: Stage,
  size: number,
  answerSizes: number[],
  frameSizes: number[],
): Promise<Sampler> {
  const server = stage.start('bare-relay');
  const workers = stage.startWorkers('bare-members');
  const url = await server.call('start', frameSizes);
  await Promise.all(workers.map((it, w) => it.call('connect', url, shareOf(size, w), answerSizes)));
  return () => sample(server, workers);
}

async function startHollow(stage: Stage, size: number, answers: string[]): Promise<Sampler> {
  const relay = stage.start('relay');
  const workers = stage.startWorkers('stand-ins');
  const place = {
    url: await relay.call('start'),
    invite: await createInvite({ contributory: true }),
  };
  await Promise.all(
    workers.map((it, w) => it.call('joinRing', place, shareOf(size, w), w * shareOf(size, 0))),
  );
  await waitFor('the hollow members', async () => (await relay.call('lastEpochSize')) === size);
  await Promise.all(workers.map((it) => it.call('replay', answers)));
  return () => sample(relay, workers);
}

async function startRoom(
  stage: Stage,
  size: number,
  contributory: boolean,
): Promise<[Sampler, Workers<'members'>]> {
  const relay = stage.start('relay');
  const members = stage.startWorkers('members');
  const place = { url: await relay.call('start'), invite: await createInvite({ contributory }) };
  await joinAll(members, Array<typeof place>(size).fill(place));
  return [() => settle(members, size).then(() => sample(relay, members)), members];
}

async function measureSize(stage: Stage, size: number, quick: boolean): Promise<SizeFigures> {
  const [sampleUsual] = await startRoom(stage, size, false);
  const [sampleRelay, members] = await startRoom(stage, size, true);
  await sampleRelay();

  // The other two copy the frames of a real rekey.
  const { sent: answers, receivedSizes } = await members[0].call('recording');
  if (answers.length !== receivedSizes.length) throw new Error('A rekey had stray frames');
  const answerSizes = answers.map((answer) => Buffer.byteLength(answer, 'base64'));
  const sampleBaseline = await startBaseline(stage, size, answerSizes, receivedSizes);
  const sampleHollow = await startHollow(stage, size, answers);

  const count = quick ? 5 : size > 300 ? 9 : 21;
  const warmUps = quick || size > 300 ? 3 : 20;
  const samples: Record<Contender, Sample[]> = { usual: [], baseline: [], hollow: [], relay: [] };
  for (let i = 0; i < warmUps + count; i++) {
    samples.baseline.push(await sampleBaseline());
    samples.hollow.push(await sampleHollow());
    samples.relay.push(await sampleRelay());
    samples.usual.push(await sampleUsual());
    // Lest the relay's spacing of epochs hold the next one back.
    await sleep(Math.min(250, 5 * size));
  }
  await stage.clear();
  return {
    size,
    bytesSent: sum(answerSizes),
    bytesReceived: sum(receivedSizes),
    usual: summarise(samples.usual.slice(warmUps)),
    relay: summarise(samples.relay.slice(warmUps)),
    hollow: summarise(samples.hollow.slice(warmUps)),
    baseline: summarise(samples.baseline.slice(warmUps)),
  };
}

export async function measureRekey(stage: Stage, run: Run): Promise<void> {
  const { quick, sizes = quick ? QUICK_SIZES : SIZES } = run.plan;
  const rows: (string | number)[][] = [
    [
      'members',
      'rekey',
      'relay CPU',
      'contributory',
      'bare',
      'its relay CPU',
      'with stand-ins',
      'bare CPU',
      'bytes sent',
      'received',
    ],
  ];
  for (const size of sizes) {
    run.progress(`rekey: ${size} members`, (rows.length - 1) / sizes.length);
    const { usual, relay, hollow, baseline, bytesSent, bytesReceived } = await measureSize(
      stage,
      size,
      quick,
    );
    const cpu = [relay, hollow, baseline].map(({ serverCpuMs }) => serverCpuMs);
    rows.push([
      size,
      usual.latencyMs,
      usual.serverCpuMs,
      relay.latencyMs,
      baseline.latencyMs,
      ...cpu,
      bytesSent,
      bytesReceived,
    ]);
    const most = MAX_LATENCY_RATIO[size];
    if (most === undefined) continue;
    run.target(
      `Contributory room of ${size}: rekey time over bare ws`,
      relay.latencyMs / baseline.latencyMs,
      'at most',
      most,
    );
    run.target(
      `Contributory room of ${size}: relay CPU over bare ws`,
      relay.serverCpuMs / baseline.serverCpuMs,
      'at most',
      MAX_CPU_RATIO,
    );
  }
  run.table({ title: 'Rekeying, in milliseconds', rows });
}
