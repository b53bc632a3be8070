// Times all that the media worker does to a frame, in turns with one bare AES-GCM call.
import { concat, equalBytes, toHex } from '../../src/base/bytes.js';
import { systemClock } from '../../src/base/clock.js';
import { randomBytes } from '../../src/base/random.js';
import { Engine } from '../../src/media/worker/engine.js';
import type { EncodedFrame, FrameStep } from '../../src/media/worker/track.js';
import { quantile } from '../harness/measure.js';
import { type Sample, samples } from './samples.js';

/** Ratios are medians, over rounds, of a ratio to the bare calls of the same round. */
export interface FrameCost {
  readonly codec: string;
  readonly bytes: number;
  /** Microseconds to encrypt a frame and then decrypt it, in the median batch. */
  readonly ours: number;
  readonly bare: number;
  readonly ratio: number;
  readonly encryptRatio: number;
  readonly decryptRatio: number;
  /** Bare encryption and one copy of its output: the least that it takes to put a header first. */
  readonly copyRatio: number;
}

type Steps = Record<'encrypt' | 'decrypt', FrameStep>;
type Times = Record<keyof Steps, number>;
type Round = Record<'ours' | 'bare' | 'copying', Times>;

const HEADER_BYTES = 11;
const WARM_UP_ROUNDS = 50;
/** Short batches, so that most of them escape interruption on a busy machine. */
const BATCH_FRAMES = 40;

function ourSteps(): Steps {
  const engine = new Engine(systemClock, () => undefined);
  const id = toHex(randomBytes(32));
  const members = [{ id, name: 'Ada', fingerprint: id }];
  engine.handle({ type: 'begin', epoch: { id, members, secret: randomBytes(64) } });
  engine.handle({ type: 'lease', validForMs: 600_000 });
  engine.handle({ type: 'send', id, position: 0, lane: 1, validForMs: 600_000 });
  return {
    encrypt: engine.attach({ trackId: 0, direction: 'send', from: undefined }, () => undefined),
    decrypt: engine.attach({ trackId: 1, direction: 'receive', from: undefined }, () => undefined),
  };
}

async function timeOurs(steps: Steps, { mimeType, type, bytes }: Sample): Promise<Times> {
  const getMetadata = (): RTCEncodedFrameMetadata => ({ mimeType, synchronizationSource: 1 });
  const frames = Array.from({ length: BATCH_FRAMES }, (): EncodedFrame => {
    return { data: bytes.buffer, type, getMetadata };
  });
  const start = performance.now();
  for (const frame of frames) if (!(await steps.encrypt(frame))) throw new Error('Not encrypted');
  const middle = performance.now();
  for (const frame of frames) if (!(await steps.decrypt(frame))) throw new Error('Not decrypted');
  const end = performance.now();
  if (!equalBytes(new Uint8Array(frames[0]?.data ?? []), bytes)) throw new Error('Not the same');
  return { encrypt: middle - start, decrypt: end - middle };
}

async function timeBare(key: CryptoKey, { bytes }: Sample, copying: boolean): Promise<Times> {
  const gcm = { name: 'AES-GCM', iv: randomBytes(12) };
  const header = new Uint8Array(HEADER_BYTES);
  const frames = Array.from({ length: BATCH_FRAMES }, () => ({ data: bytes.buffer }));
  const start = performance.now();
  for (const frame of frames) {
    frame.data = await crypto.subtle.encrypt(gcm, key, frame.data);
    if (copying) frame.data = concat(header, new Uint8Array(frame.data)).buffer;
  }
  const middle = performance.now();
  for (const frame of copying ? [] : frames) {
    frame.data = await crypto.subtle.decrypt(gcm, key, frame.data);
  }
  return { encrypt: middle - start, decrypt: performance.now() - middle };
}

async function measure(sample: Sample, count: number): Promise<FrameCost> {
  const steps = ourSteps();
  const aes = { name: 'AES-GCM', length: 256 };
  const key = await crypto.subtle.generateKey(aes, false, ['encrypt', 'decrypt']);
  const rounds: Round[] = [];
  for (let i = -WARM_UP_ROUNDS; i < count; i++) {
    const early = i % 2 === 0 ? await timeOurs(steps, sample) : undefined;
    const bare = await timeBare(key, sample, false);
    const ours = early ?? (await timeOurs(steps, sample));
    const copying = await timeBare(key, sample, true);
    if (i >= 0) rounds.push({ ours, bare, copying });
  }
  const median = (of: (round: Round) => number): number => quantile(rounds.map(of), 0.5);
  const total = ({ encrypt, decrypt }: Times): number => encrypt + decrypt;
  return {
    codec: sample.mimeType,
    bytes: sample.bytes.length,
    ours: (1000 * median(({ ours }) => total(ours))) / BATCH_FRAMES,
    bare: (1000 * median(({ bare }) => total(bare))) / BATCH_FRAMES,
    ratio: median(({ ours, bare }) => total(ours) / total(bare)),
    encryptRatio: median(({ ours, bare }) => ours.encrypt / bare.encrypt),
    decryptRatio: median(({ ours, bare }) => ours.decrypt / bare.decrypt),
    copyRatio: median(({ copying, bare }) => copying.encrypt / bare.encrypt),
  };
}

async function measureAll(rounds: number): Promise<FrameCost[]> {
  const costs: FrameCost[] = [];
  for (const sample of samples()) costs.push(await measure(sample, rounds));
  return costs;
}

onmessage = ({ data: rounds }: MessageEvent<number>): void => {
  measureAll(rounds).then((costs) => postMessage(costs), reportError);
};
